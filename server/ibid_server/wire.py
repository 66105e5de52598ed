"""Records as the JSON that every front end prints: camelCase keys, and no key for an absent value."""

from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

_PLAIN = (str, int, float)


def to_wire(value: object) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if is_dataclass(value):
        record: type = type(value)
        keys = _keys(record)
        return {key: to_wire(item) for name, key in keys if (item := getattr(value, name)) is not None}
    if isinstance(value, dict):
        return {key: to_wire(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_wire(item) for item in value]
    return str(value) if isinstance(value, Path) else value


@cache
def _keys(record: type) -> list[tuple[str, str]]:
    return [(field.name, camel_case(field.name)) for field in fields(record)]


@cache
def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))
