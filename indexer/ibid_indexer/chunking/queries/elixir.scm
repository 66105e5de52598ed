; Nearly everything is a call, so names tell them apart.
(comment) @comment
((unary_operator operand: (call target: (identifier) @_attribute)) @comment (#eq? @_attribute "doc"))
((unary_operator operand: (call target: (identifier) @_attribute)) @decorator (#any-of? @_attribute "spec" "impl"))

((call target: (identifier) @_keyword (arguments . (alias) @name) (do_block) @body) @definition.module (#eq? @_keyword "defmodule"))
((call target: (identifier) @_keyword (arguments . (alias) @name) (do_block) @body) @definition.interface (#eq? @_keyword "defprotocol"))
((call
  target: (identifier) @_keyword
  (arguments . [(identifier) @name
                (call target: (identifier) @name)
                (binary_operator left: (call target: (identifier) @name) operator: "when")])
  (do_block)? @body) @definition.function
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate"))
((unary_operator operator: "@" operand: (call target: (identifier) @name)) @definition.constant
  (#not-match? @name "^(doc|moduledoc|typedoc|spec|impl|typep?|opaque|callback|behaviour|derive|tag|deprecated)$"))

((call target: (identifier) @call) (#not-match? @call "^(def[a-z]*|alias|import|require|use|doc|moduledoc|spec|impl|if|unless|case|cond|with|for)$"))
(call target: (dot left: [(alias) (atom)] right: (identifier) @call))
(binary_operator operator: "|>" right: (identifier) @call)
((call target: (identifier) @_keyword (arguments . [(alias) @import (dot right: (tuple (alias) @import))]))
  (#any-of? @_keyword "alias" "import" "require" "use"))
((call target: (identifier) @_keyword (arguments . (alias) @base)) (#eq? @_keyword "behaviour"))
(struct (alias) @type)
