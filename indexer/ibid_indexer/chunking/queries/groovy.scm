[(comment) (groovy_doc)] @comment
(annotation) @decorator
(argument_list (closure) @local)

(class_definition "interface" name: (_) @name) @definition.interface
(class_definition name: (_) @name) @definition.class
[(function_definition function: (_) @name) (function_declaration function: (_) @name)] @definition.function
(declaration name: (_) @name) @definition.variable

(function_call function: [(identifier) @call (dotted_identifier (identifier) @call .)])
(juxt_function_call function: [(identifier) @call (dotted_identifier (identifier) @call .)])
(class_definition superclass: (_) @base)
(groovy_import import: (_) @import)
