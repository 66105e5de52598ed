(comment) @comment

[(block_mapping_pair key: (flow_node) @name) (flow_pair key: (_) @name)] @definition.key
