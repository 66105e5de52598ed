[(comment) (haddock)] @comment
(pragma) @decorator
(match) @local

[(data_type name: (_) @name) (newtype name: (_) @name) (type_synomym name: (_) @name)] @definition.type
(class name: (_) @name declarations: (_)? @body) @definition.trait
(instance patterns: (_) @name) @definition.scope
(function name: (variable) @name match: (_) @body) @definition.function
(signature name: (variable) @name) @definition.function
(declarations (bind name: (variable) @name) @definition.function)
(instance_declarations (bind name: (variable) @name) @definition.function)

(apply function: [(variable) @call (qualified id: (variable) @call)])
(infix_id [(variable) @call (qualified id: (_) @call)])
((infix left_operand: [(variable) @call (qualified id: (variable) @call)] operator: (operator) @_operator)
  (#any-of? @_operator "$" "$!" "." "<$>"))
(instance name: (_) @base)
(import module: (_) @import)
(import_name) @import
(name) @type
