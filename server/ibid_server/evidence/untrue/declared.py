"""The names in a file of code that docs could speak of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ibid_indexer.types import FUNCTION_KINDS, Definition
from ibid_server.corpus.statements import FileStatements, Kind, Statement
from ibid_server.query.words import is_code_shaped

OPTION = re.compile(r"--[a-z][\w-]+|[A-Za-z]\w*(?:_\w+)+")
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]+")
_DESTRUCTURING = re.compile(r"(?:const|let|var) \{|.*\b(?:function\b[\w ]*|constructor ?)\(\{")
_DESTRUCTURED = re.compile(r"(?:^|[{,] ?)([A-Za-z]\w*)(?= ?(?:[,}]|= |$))")
_PARAMETER = re.compile(r"[(,] ?([A-Za-z]\w*)(?=\??[:=,)])")
_FIELD = re.compile(r"\b(?:self|this|\w*(?:[oO]pts|[oO]ptions|[cC]onfig|[sS]ettings))\.([A-Za-z]\w*)\b(?!\()")
_KEY = re.compile(r"([A-Za-z]\w*)\??: ")
# In the others, a caller never writes a parameter's name.
_KEYWORD_ARGUMENTS = ("python", "ruby", "kotlin", "swift", "scala", "csharp", "php", "dart")
_CONSTRUCTORS = ("__init__", "initialize", "constructor", "__construct")


@dataclass(frozen=True, order=True)
class Declared:
    name: str
    path: str
    owner: str = ""
    """The type that it is a member of, or the function that it is a parameter of."""
    kind: str = "option"
    """Or `definition`, `parameter`, or the `key` of an object."""


def declared(file: FileStatements) -> Iterator[Declared]:
    path = file.file.path
    for one in (one for one in file.definitions.values() if _is_own(one, path)):
        yield Declared(one.name, path, "".join(one.scope[-1:]), "definition")
        if one.kind in FUNCTION_KINDS and file.file.language in _KEYWORD_ARGUMENTS:
            parameters = _PARAMETER.findall(one.signature)
            yield from (Declared(name, path, _called(one), "parameter") for name in parameters)
    for statement in () if path.endswith((".d.ts", "package.json")) else file.statements:
        if statement.kind is Kind.CODE:
            keys = [] if statement.definition else filter(is_code_shaped, _KEY.findall(statement.code))
            yield from (Declared(name, path, kind="key") for name in keys)
            yield from (Declared(name, path) for name in _options(statement))


def _is_own(definition: Definition, path: str) -> bool:
    """A manifest's other keys are for tools. A member that is only typed is another library's."""
    if path.endswith("package.json"):
        return definition.scope[:1] in (("scripts",), ("bin",), ("contributes",))
    if path.endswith(".d.ts"):
        return not definition.scope
    return "dependencies" not in "".join(definition.scope).lower()


def _options(statement: Statement) -> Iterator[str]:
    """Fields, flags and the names of settings."""
    code, parent = statement.code, statement.parent
    names = _FIELD.findall(code)
    if _DESTRUCTURING.match(code) or (parent and parent.code in ("const {", "let {", "var {")):
        names += _DESTRUCTURED.findall(code.partition("}")[0]) if "require(" not in code else []
    yield from filter(is_code_shaped, names)
    for text in statement.strings:
        if text.startswith("-"):
            yield from _FLAG.findall(text)
        elif OPTION.fullmatch(text) or (text.isupper() and text == statement.sets):
            yield text


def _called(function: Definition) -> str:
    return function.scope[-1] if function.name in _CONSTRUCTORS and function.scope else function.name
