(single_line_comment) @comment
(block) @local

[(mixin_statement (name) @name (block) @body) (function_statement (name) @name (block) @body)] @definition.function
(declaration (variable_name) @name) @definition.variable

(include_statement (identifier) @call)
(call_expression (function_name) @call)
(use_statement (string_value) @module)
