(comment) @comment

[(module (module_statement (name) @name) . (_) @body) (program (program_statement (name) @name) . (_) @body)] @definition.module
[(function (function_statement name: (_) @name) . (_) @body) (subroutine (subroutine_statement name: (_) @name) . (_) @body)] @definition.function
(derived_type_definition (derived_type_statement (type_name) @name) . (_) @body) @definition.struct
(variable_declaration declarator: [(identifier) @name (init_declarator left: (identifier) @name)]) @definition.variable

(call_expression . (identifier) @call)
(subroutine_call subroutine: (_) @call)
(use_statement (module_name) @import)
(included_items (identifier) @import)
