(comments) @comment

(package_statement (package_name) @name) @definition.module
(function_definition name: (_) @name) @definition.function
(source_file (binary_expression . (variable_declaration variable_name: (_) @name)) @definition.variable)

(call_expression_with_bareword function_name: (_) @call)
(method_invocation function_name: (identifier) @call)
(use_parent_statement [(string_single_quoted) (string_double_quoted)] @base)
[(use_no_statement package_name: (_) @import) (require_statement package_name: (_) @import)]
(use_no_statement (word_list_qw (list_item) @import))
