"""What an expression may stand for. None is what is not known, and a type stands for its instances too."""

from dataclasses import dataclass
from typing import TypeAlias

from ibid_server.corpus.resolution.source import Site
from ibid_server.corpus.symbols import Symbol


@dataclass(frozen=True)
class Module:
    """Of the workspace."""

    name: str
    importer: int


@dataclass(frozen=True)
class Outside:
    """A module, a type or a value that the workspace does not define. It may hold some that it does."""

    name: str = ""
    parts: "tuple[Value, ...]" = ()


@dataclass(frozen=True)
class Function:
    """An anonymous one, or the type of one."""

    parameters: "tuple[Value, ...]"
    result: "Value"


@dataclass(frozen=True)
class Either:
    options: "tuple[Value, ...]"


@dataclass(frozen=True)
class Literal:
    """A script's object, at its opening brace."""

    site: Site


Value: TypeAlias = Symbol | Module | Outside | Function | Either | Literal | None
TUPLE = "tuple"


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Either) else (value,)


def either(values: list[Value]) -> Value:
    """Never one inside another, or unions that name each other would multiply."""
    options = tuple(dict.fromkeys(one for value in values for one in options_of(value)))
    return Either(options) if len(options) > 1 else next(iter(options), None)
