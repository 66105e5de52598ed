(comment) @comment
(spec) @decorator

(module_attribute name: (_) @name) @definition.module
(fun_decl (function_clause name: (_) @name body: (_) @body)) @definition.function
(record_decl name: (_) @name) @definition.struct
(record_field name: (_) @name) @definition.key
(type_alias name: (type_name name: (_) @name)) @definition.type
(pp_define lhs: (macro_lhs name: (_) @name)) @definition.macro

(call expr: (atom) @call)
(behaviour_attribute name: (_) @base)
[(pp_include file: (_) @module) (pp_include_lib file: (_) @module)]
(import_attribute module: (_) @import)
