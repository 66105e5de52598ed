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


def either(values: list[Value]) -> Value:
    options = tuple(dict.fromkeys(values))
    return Either(options) if len(options) > 1 else next(iter(options), None)
