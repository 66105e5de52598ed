[(comment) (multiline_comment)] @comment
(attribute) @decorator
[(lambda_literal) (computed_property) (deinit_declaration)] @local

(class_declaration declaration_kind: "extension" name: (_) @name) @definition.scope
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration name: (_) @name) @definition.class
(protocol_declaration name: (_) @name) @definition.interface
(enum_entry name: (simple_identifier) @name) @definition.member
(function_declaration name: (simple_identifier) @name) @definition.function
(protocol_function_declaration name: (simple_identifier) @name) @definition.function
(init_declaration "init" @name) @definition.constructor
(typealias_declaration name: (type_identifier) @name) @definition.type
(property_declaration (pattern bound_identifier: (_) @name)) @definition.variable
(protocol_property_declaration (pattern bound_identifier: (_) @name)) @definition.variable

(call_expression . (simple_identifier) @call)
(call_expression . (navigation_expression suffix: (_) @call))
; The grammar reads `a + f(x)` as a call of `a + f`.
(call_expression . [(additive_expression rhs: (_) @call) (multiplicative_expression rhs: (_) @call) (prefix_expression target: (_) @call)])
(inheritance_specifier inherits_from: (_) @base)
(import_declaration (identifier) @import)
(type_identifier) @type
