(comment) @comment

(function_statement (function_name) @name "{" @body) @definition.function
(class_statement . (simple_name) @name "{" @body) @definition.class
(class_method_definition (simple_name) @name "{" @body) @definition.method
(class_property_definition (variable) @name) @definition.field
(enum_statement (simple_name) @name "{" @body) @definition.enum
(enum_member (simple_name) @name) @definition.member
((program (statement_list (pipeline (assignment_expression (left_assignment_expression) @name) @definition.variable)))
  (#match? @name "^[$][A-Za-z0-9_]+ *$"))

(command command_name: (command_name) @call)
(invokation_expression (member_name) @call)
(class_statement (simple_name) (simple_name) @base)
((command command_name: (command_name) @_loader (command_elements (generic_token) @module .))
  (#match? @_loader "^([Ii]mport-[Mm]odule|using)$"))
(command (command_invokation_operator) (command_name_expr (command_name) @module))
