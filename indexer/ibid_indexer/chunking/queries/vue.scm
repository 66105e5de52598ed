; The options of a component.
((pair key: (_) @_option value: (object [(method_definition name: (_) @name)
                                         (pair key: (_) @name value: [(arrow_function) (function_expression)])] @definition.method))
  (#any-of? @_option "methods" "computed"))
(export_statement value: (call_expression arguments: (arguments (object (method_definition name: (_) @name) @definition.method))))
