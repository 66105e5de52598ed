(comment) @comment
[(let_expression) (fun_expression)] @local

(module_definition (module_binding (module_name) @name body: (_)? @body)) @definition.module
(module_type_definition (module_type_name) @name) @definition.interface
(class_binding (class_name) @name) @definition.class
(method_definition (method_name) @name) @definition.method
(type_binding name: (_) @name) @definition.type
(exception_definition (constructor_declaration (constructor_name) @name)) @definition.type
(let_binding pattern: (value_name) @name . (parameter)) @definition.function
(let_binding pattern: (value_name) @name body: [(fun_expression) (function_expression)]) @definition.function
(let_binding pattern: (value_name) @name) @definition.variable
[(value_specification (value_name) @name) (external (value_name) @name)] @definition.function

(application_expression function: (value_path (value_name) @call))
((infix_expression operator: (_) @_operator right: (value_path (value_name) @call)) (#eq? @_operator "|>"))
((infix_expression left: (value_path (value_name) @call) operator: (_) @_operator) (#eq? @_operator "@@"))
(open_module module: (_) @import)
(type_constructor_path (type_constructor) @type)
