; SCSS uses these too.
(comment) @comment

; Of `.menu .item:hover`, the rule is about `item`.
(rule_set
  (selectors [(class_selector (class_name) @name) (id_selector (id_name) @name)
              (pseudo_class_selector (class_selector (class_name) @name))
              (descendant_selector (class_selector (class_name) @name) .)
              (child_selector (class_selector (class_name) @name) .)])
  (block) @body) @definition.selector
((declaration (property_name) @name) @definition.key (#match? @name "^--"))
(keyframes_statement (keyframes_name) @name (keyframe_block_list) @body) @definition.selector

(import_statement [(string_value) @module (call_expression (arguments (_) @module))])
