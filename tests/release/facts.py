"""An interface as data: for each command, method or tool, a list of facts that a program may rely on."""

import json

REQUIRES = "requires "
OF_SOME_PASSAGES = {"page", "source", "commit", "textUri", "author", "date", "symbol", "retirement"}
KEYED_BY_DATA = {"signals", "timings", "changes"}
JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}


def broken(released, today):
    """What a program could trip over: whatever is gone, and whatever it now has to give."""
    found = [f"{name} is gone" for name in released if name not in today]
    for name in sorted(released.keys() & today.keys()):
        then, now = set(released[name]), set(today[name])
        now |= {fact.rpartition(": ")[0] for fact in now}  # A field that was null has no type to keep.
        found += [f"{name} lost `{fact}`" for fact in sorted(then - now) if not fact.startswith(REQUIRES)]
        found += [f"{name} now {fact}" for fact in sorted(now - then) if fact.startswith(REQUIRES)]
    return found


def fields(value, whole=False, path="$"):
    """Ranking decides which kinds of passage a result has, so their own fields count only if `whole`."""
    yield path if value is None else f"{path}: {JSON_TYPES[type(value)]}"
    # Whether there is anything to give notice of is a matter of timing.
    if isinstance(value, list) and not path.endswith(".notices"):
        for item in value:
            yield from fields(item, whole, f"{path}[]")
    elif isinstance(value, dict):
        left_out = OF_SOME_PASSAGES if "startLine" in value and not whole else set()
        for key in value.keys() - left_out:
            name = "*" if path.rpartition(".")[2] in KEYED_BY_DATA else key
            yield from fields(value[key], whole, f"{path}.{name}")


def values(value, path="$"):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from values(item, f"{path}.{key}")
    elif isinstance(value, list):
        yield from (f"{path} has {json.dumps(item)}" for item in value)
    else:
        yield f"{path} = {json.dumps(value)}"


def schema_facts(schema, definitions=None, path="$"):
    definitions = schema.get("$defs", definitions)
    if "$ref" in schema:
        yield from schema_facts(definitions[schema["$ref"].rpartition("/")[2]], definitions, path)
    if "type" in schema:
        yield f"{path}: {schema['type']}"
    if "default" in schema:
        yield f"{path} = {json.dumps(schema['default'])}"
    yield from (f"{path} may be {choice}" for choice in schema.get("enum", ()))
    for option in schema.get("anyOf", ()):
        yield from schema_facts(option, definitions, path)
    if "items" in schema:
        yield from schema_facts(schema["items"], definitions, f"{path}[]")
    for name, inner in schema.get("properties", {}).items():
        yield from schema_facts(inner, definitions, f"{path}.{name}")


def extension_facts(folder):
    manifest = json.loads((folder / "package.json").read_bytes())
    offered = manifest["contributes"]
    settings = {key: one for group in offered["configuration"] for key, one in group["properties"].items()}
    return {
        "name": [f"{manifest['publisher']}.{manifest['name']}"],
        "commands": [one["command"] for one in offered["commands"]],
        "views": [view["id"] for views in offered["views"].values() for view in views],
        "settings": [fact for key, one in settings.items() for fact in schema_facts(one, path=key)],
    }
