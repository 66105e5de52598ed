(comment) @comment
(block) @local

(function_declaration name: (_) @name) @definition.function
(variable_declaration . (identifier) @name [(struct_declaration "{" @body) (opaque_declaration "{" @body)]) @definition.struct
(variable_declaration . (identifier) @name (enum_declaration "{" @body)) @definition.enum
(variable_declaration . (identifier) @name (union_declaration "{" @body)) @definition.union
((variable_declaration . (identifier) @name (builtin_function (builtin_identifier) @_callee)) @definition.ignored (#eq? @_callee "@import"))
(variable_declaration . (identifier) @name) @definition.variable
(enum_declaration (container_field name: (_) @name) @definition.member)
(container_field name: (_) @name) @definition.field

(call_expression function: [(identifier) @call (field_expression member: (_) @call)])
((builtin_function (builtin_identifier) @_callee (arguments (string) @module)) (#eq? @_callee "@import"))
(parameter type: (identifier) @type)
