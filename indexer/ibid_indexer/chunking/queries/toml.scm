(comment) @comment

[(table . [(bare_key) (quoted_key) (dotted_key)] @name)
 (table_array_element . [(bare_key) (quoted_key) (dotted_key)] @name)
 (pair . (_) @name)] @definition.key
