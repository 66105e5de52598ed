(comment) @comment

; Terraform's own addresses: `aws_s3_bucket.logs`, and the label alone for a variable, an output or a module.
(block (string_lit (template_literal) @owner) . (string_lit (template_literal) @name) . (block_start) @body) @definition.resource
(block . (identifier) . (string_lit (template_literal) @name) . (block_start) @body) @definition.block
(block . (identifier) @name . (block_start)) @definition.key
(attribute (identifier) @name) @definition.key

(function_call (identifier) @call)
((attribute (identifier) @_key (expression (literal_value (string_lit) @module))) (#eq? @_key "source"))
((variable_expr) . (get_attr (identifier) @type))
