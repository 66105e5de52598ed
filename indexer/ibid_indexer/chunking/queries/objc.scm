(class_interface . (identifier) @name [(instance_variables) (property_declaration) (method_declaration) "@end"] @body) @definition.class
(class_implementation . (identifier) @name [(instance_variables) (implementation_definition) "@end"] @body) @definition.class
(protocol_declaration . (identifier) @name [(property_declaration) (method_declaration) "@end"] @body) @definition.interface
; A method goes by the first part of its selector.
(method_declaration (method_type) . (identifier) @name) @definition.method
(method_definition (method_type) . (identifier) @name (compound_statement) @body) @definition.method
(property_declaration (struct_declaration (struct_declarator (_) @declarator))) @definition.property

(message_expression receiver: (_) . method: (identifier) @call)
(class_interface superclass: (_) @base)
(class_interface (parameterized_arguments (type_name) @base))
(protocol_reference_list (identifier) @base)
(module_import path: (_) @import)
