[(line_comment) (block_comment)] @comment
[(source_file (string_literal) @comment) (module_definition (block (string_literal) @comment))]

(module_definition name: (_) @name (block)? @body) @definition.module
(struct_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))]) (block)? @body) @definition.struct
(abstract_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @definition.interface
(struct_definition (block (typed_expression . (identifier) @name) @definition.field))
; A return type and a `where` each wrap the call.
(function_definition
  (signature [(call_expression . [(identifier) @name (field_expression (identifier) @name .)])
              (_ . (call_expression . [(identifier) @name (field_expression (identifier) @name .)]))
              (_ . (_ . (call_expression . [(identifier) @name (field_expression (identifier) @name .)])))])
  (block)? @body) @definition.function
(macro_definition (signature (call_expression . (identifier) @name)) (block)? @body) @definition.macro
(assignment . [(call_expression . [(identifier) @name (field_expression (identifier) @name .)])
               (where_expression . (call_expression . (identifier) @name))]) @definition.function
(const_statement (assignment . (identifier) @name)) @definition.constant

(call_expression . [(identifier) @call (field_expression (identifier) @call .)])
(broadcast_call_expression . [(identifier) @call (field_expression (identifier) @call .)])
(macro_identifier (identifier) @call)
(type_head (binary_expression (_) @base .))
[(using_statement [(identifier) (import_path)] @import) (import_statement [(identifier) (import_path)] @import) (selected_import (_) @import)]
((call_expression . (identifier) @_loader (argument_list (string_literal) @module)) (#eq? @_loader "include"))
(typed_expression (identifier) @type .)
