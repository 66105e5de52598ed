[(line_comment) (bracket_comment)] @comment

(function_def (function_command (argument_list . (argument) @name)) (body) @body) @definition.function
(macro_def (macro_command (argument_list . (argument) @name)) (body) @body) @definition.function
((normal_command (identifier) @_command (argument_list . (argument) @name)) @definition.variable
  (#any-of? @_command "set" "SET" "option" "OPTION") (#not-match? @name "[$]"))
((normal_command (identifier) @_command (argument_list . (argument) @name)) @definition.target
  (#any-of? @_command "add_library" "add_executable" "add_custom_target") (#not-match? @name "[$]"))

(normal_command (identifier) @call)
((normal_command (identifier) @_command (argument_list . (argument) @module))
  (#any-of? @_command "include" "add_subdirectory" "find_package"))
