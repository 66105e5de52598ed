[(comment) (marginalia)] @comment

(create_table (object_reference name: (_) @name) (column_definitions)? @body) @definition.table
[(create_view (object_reference name: (_) @name)) (create_materialized_view (object_reference name: (_) @name))] @definition.view
(create_function (keyword_function) . (object_reference name: (_) @name) (function_body)? @body) @definition.function
(create_trigger (keyword_trigger) . (object_reference name: (_) @name)) @definition.function
(create_type (object_reference name: (_) @name)) @definition.type
(column_definition name: (_) @name) @definition.key

(invocation (object_reference name: (_) @call))
(create_trigger (keyword_function) . (object_reference name: (_) @call))
(object_reference name: (_) @type)
