(comment) @comment

(pair key: (_) @name) @definition.key
