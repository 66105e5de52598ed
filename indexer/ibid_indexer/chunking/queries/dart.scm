[(comment) (documentation_comment)] @comment
(annotation) @decorator
(function_body) @local

(class_definition name: (_) @name) @definition.class
(mixin_declaration (identifier) @name) @definition.trait
(extension_declaration class: (type_identifier) @name) @definition.scope
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.member
(type_alias . (type_identifier) @name) @definition.type
; A body stands beside its signature, and not inside it.
(program [(function_signature name: (_) @name) (getter_signature name: (_) @name)] @definition.function . (function_body) @body)
((method_signature [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @definition.function
  . (function_body) @body)
((method_signature [(constructor_signature (identifier) @name . (formal_parameter_list))
                    (factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
  . (function_body) @body)
(declaration [(function_signature name: (_) @name) (getter_signature name: (_) @name)]) @definition.function
(declaration [(constructor_signature (identifier) @name . (formal_parameter_list))
              (constant_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
(static_final_declaration . (identifier) @name) @definition.variable
(initialized_identifier . (identifier) @name) @definition.variable

((identifier) @call . (selector (argument_part)))
((selector (_ (identifier) @call)) . (selector (argument_part)))
(cascade_section (cascade_selector) @call . (argument_part))
[(new_expression (type_identifier) @call) (const_object_expression (type_identifier) @call)]
[(superclass (type_identifier) @base) (mixins (type_identifier) @base) (interfaces (type_identifier) @base)]
(configurable_uri (uri) @module)
(combinator "show" (identifier) @import)
(type_identifier) @type
