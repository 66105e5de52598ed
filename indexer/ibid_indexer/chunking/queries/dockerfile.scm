(comment) @comment

(from_instruction as: (_) @name) @definition.target
[(arg_instruction name: (_) @name) (env_pair name: (_) @name)] @definition.key

(image_spec name: (_) @module)
