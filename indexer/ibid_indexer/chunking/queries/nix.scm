(comment) @comment

(binding attrpath: (_) @name expression: (function_expression body: (_) @body)) @definition.function
(binding attrpath: (_) @name) @definition.key

(apply_expression function: [(variable_expression) @call (select_expression attrpath: (_) @call)])
(apply_expression argument: (path_expression) @module)
