[(comment) (description)] @comment

(object_type_definition (description)? @doc (name) @name (fields_definition)? @body) @definition.class
(object_type_extension (name) @name) @definition.scope
(input_object_type_definition (description)? @doc (name) @name (input_fields_definition)? @body) @definition.struct
(interface_type_definition (description)? @doc (name) @name (fields_definition)? @body) @definition.interface
(enum_type_definition (description)? @doc (name) @name (enum_values_definition)? @body) @definition.enum
[(union_type_definition (name) @name) (scalar_type_definition (name) @name)] @definition.type
(enum_value_definition (enum_value) @name) @definition.member
(field_definition (description)? @doc (name) @name) @definition.field
(input_fields_definition (input_value_definition (description)? @doc (name) @name) @definition.field)
(operation_definition (name) @name (selection_set) @body) @definition.function
(fragment_definition (fragment_name) @name (selection_set) @body) @definition.function

(fragment_spread (fragment_name) @call)
(implements_interfaces (named_type) @base)
(named_type) @type
