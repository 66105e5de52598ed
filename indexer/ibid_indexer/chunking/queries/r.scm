(comment) @comment
(function_definition) @local

(binary_operator lhs: (identifier) @name operator: ["<-" "=" "<<-"] rhs: (function_definition body: (_) @body)) @definition.function
(program (binary_operator lhs: (identifier) @name operator: ["<-" "="]) @definition.variable)

(call function: [(identifier) @call (namespace_operator rhs: (_) @call) (extract_operator rhs: (_) @call)])
((call function: (identifier) @_loader arguments: (arguments (argument !name value: [(identifier) (string)] @module)))
  (#any-of? @_loader "library" "require" "source"))
