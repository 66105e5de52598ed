(comment) @comment

[(contract_declaration name: (_) @name) (library_declaration name: (_) @name)] @definition.class
(interface_declaration name: (_) @name) @definition.interface
(struct_declaration name: (_) @name) @definition.struct
(enum_declaration name: (_) @name) @definition.enum
((enum_value) @name @definition.member)
[(event_definition name: (_) @name) (error_declaration name: (_) @name)] @definition.type
[(function_definition name: (_) @name) (modifier_definition name: (_) @name)] @definition.function
(constructor_definition "constructor" @name) @definition.constructor
[(state_variable_declaration name: (_) @name) (struct_member name: (_) @name)] @definition.field

(call_expression function: (expression [(identifier) @call (member_expression property: (_) @call)]))
(modifier_invocation . (identifier) @call)
(emit_statement name: (_) @call)
(inheritance_specifier ancestor: (_) @base)
(import_directive source: (_) @module)
(import_directive import_name: (_) @import)
(user_defined_type) @type
