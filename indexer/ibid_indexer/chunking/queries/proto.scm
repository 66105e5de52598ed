(comment) @comment

(message (message_name) @name) @definition.struct
(enum (enum_name) @name) @definition.enum
(enum_field (identifier) @name) @definition.member
(service (service_name) @name "{" @body) @definition.interface
(rpc (rpc_name) @name) @definition.method
[(field (identifier) @name) (map_field (identifier) @name) (oneof_field (identifier) @name)] @definition.field

(import path: (_) @module)
(message_or_enum_type) @type
