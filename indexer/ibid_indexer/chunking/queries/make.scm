(comment) @comment

((rule (targets (word) @name) (recipe)? @body) @definition.target (#not-match? @name "^[.%]"))
(define_directive name: (_) @name value: (_) @body) @definition.function
(variable_assignment name: (word) @name) @definition.variable

((rule (targets) @_targets (prerequisites (word) @call)) (#not-match? @_targets "^[.]") (#not-match? @call "[./%]"))
(include_directive (list (word) @module))
