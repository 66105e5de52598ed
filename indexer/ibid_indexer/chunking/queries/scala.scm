[(comment) (block_comment)] @comment
(annotation) @decorator
[(lambda_expression) (block)] @local

(class_definition name: (_) @name) @definition.class
(trait_definition name: (_) @name) @definition.trait
(object_definition name: (_) @name) @definition.object
(enum_definition name: (_) @name) @definition.enum
[(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @definition.member
[(function_definition name: (_) @name) (function_declaration name: (_) @name)] @definition.function
(type_definition name: (_) @name) @definition.type
[(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name) (val_declaration name: (_) @name)] @definition.variable
(class_parameter name: (_) @name) @definition.field

(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(generic_function function: [(identifier) @call (field_expression field: (_) @call) (infix_expression right: (identifier) @call)])
(infix_expression operator: (identifier) @call)
(instance_expression [(type_identifier) (generic_type)] @call)
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)
(import_declaration (identifier) @import .)
(namespace_selectors [(identifier) @import (_ name: (identifier) @import)])
(type_identifier) @type
