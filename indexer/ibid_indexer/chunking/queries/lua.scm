(comment) @comment
(function_definition) @local

; By custom `M` is the module itself, and no type.
((function_declaration name: (dot_index_expression table: (_) @_table field: (_) @name)) @definition.function (#any-of? @_table "M" "_M"))
(function_declaration name: [(identifier) @name
                             (dot_index_expression table: (_) @owner field: (_) @name)
                             (method_index_expression table: (_) @owner method: (_) @name)]) @definition.function
(assignment_statement
  (variable_list . name: [(identifier) @name (dot_index_expression field: (_) @name)])
  (expression_list . value: (function_definition))) @definition.function
(field name: (identifier) @name value: (function_definition)) @definition.function
((assignment_statement (variable_list name: (_) @name) (expression_list (function_call name: (_) @_callee))) @definition.ignored
  (#eq? @_callee "require"))
(assignment_statement (variable_list name: [(identifier) @name (dot_index_expression field: (_) @name)])) @definition.variable

(function_call name: [(identifier) @call (dot_index_expression field: (_) @call) (method_index_expression method: (_) @call)])
((function_call name: (_) @_callee arguments: (arguments (string content: (_) @import))) (#eq? @_callee "require"))
