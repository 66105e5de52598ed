(comment) @comment

((list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) . (str_lit)? @doc) @definition.function
  (#any-of? @_form "defn" "defn-" "defmacro" "defmulti" "defmethod" "deftest"))
((list_lit . (sym_lit) @_form . (sym_lit name: (_) @name)) @definition.variable (#any-of? @_form "def" "defonce"))
((list_lit . (sym_lit) @_form . (sym_lit name: (_) @name)) @definition.struct (#any-of? @_form "defrecord" "deftype"))
((list_lit . (sym_lit) @_form . (sym_lit name: (_) @name)) @definition.interface (#eq? @_form "defprotocol"))

((list_lit . (sym_lit name: (_) @call)) (#not-match? @call "^(def[a-z-]*|ns|let|if|when|do|fn)$"))
((list_lit . (kwd_lit) @_clause [(sym_lit) @import (vec_lit . (sym_lit) @import)]) (#any-of? @_clause ":require" ":use"))
