"""What a name is set to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ibid_server.corpus import graph
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import Statement
from ibid_server.corpus.symbols import Symbol
from ibid_server.corpus.uses import MOST_USES, Usage, Use, files_reaching, first_uses
from ibid_server.evidence.exact.facts import Fact, Item, definitions_of, listed
from ibid_server.evidence.exact.source import Source, can_be_shown
from ibid_server.markdown import code_span
from ibid_server.query.parsing import Name
from ibid_server.query.words import is_code_shaped
from ibid_server.ranking.search import View

MOST_FILES_READ = 40
MOST_SETTINGS = 4
_TYPE = r"(?:[^=,;(){}\[\]\n]|\[[^][=]{0,80}\]){1,60}?"
_ASSIGNS = rf"""["']?\]?(?:\??: ?{_TYPE}| +[\w.*]+|\[\w*\])? *:?=(?![=>~])\s*"""
_LABELS = r"""["']? ?(?::(?![:=])|=>)\s*"""
_DEFINES = re.compile(r"#\s*define \w+ ")
_OPENS_A_VALUE = re.compile(r"= ?[\w.]* ?[({\[]|export default")
_OPENS_A_TYPE = re.compile(r"\b(?:type|interface|struct) \w")
_AFTER_ANOTHER_NAME = re.compile(r"[^({]*\w, *")
_LITERAL = re.compile(r"""[-\d"'\[{]|(?i:true|false|none|null|nil)\b|[A-Z][A-Z\d_]+\b""")
_WITH_BARE_TUPLES = ("python", "ruby", "yaml", "ini")


@dataclass(frozen=True)
class Setting:
    use: Use
    value: str | None
    """As it is written. It is None where the statement only changes a value, and empty if it is unclear."""


def values(view: View, name: Name, owner: str = "") -> Iterator[Fact]:
    """Where the main code gives a name its value. `owner` is a function or a type."""
    found = settings(view, Name(name.text, 1, owner or name.qualifier))
    written = {one.use.statement: one.value for one in found if one.value is not None}
    # Beside a value that is written out, those that only hand one on are not what is asked for.
    written = {one: value for one, value in written.items() if _is_stated(one, name.text, value)} or written
    if len(written) > MOST_SETTINGS or not all(written.values()) or all(map(_is_worked_out, written)):
        return
    changes = [_place(one.use.statement, name.text) for one in found if one.use.statement not in written]
    caveats = [f"It is also set or changed in {listed(changes)}."] if changes else []
    for statement, value in written.items():
        items, said = [Item("", statement)], code_span(value)
        is_constant = value.isidentifier() and (value.isupper() or is_code_shaped(value))
        behind = settings(view, Name(value, 1)) if is_constant else []
        if len(behind) == 1 and behind[0].value and Usage.DEFINE in behind[0].use.usage:
            items.append(Item("", behind[0].use.statement))
            said += f", which is {code_span(behind[0].value)}"
        place = _place(statement, name.text)
        opening = f"In {code_span(place)}, " if place != statement.file.file.path or len(written) > 1 else ""
        verb = "defaults" if statement.is_function else "is set"
        yield Fact(f"{opening}{code_span(name.text)} {verb} to {said}.", items, caveats)


def settings(view: View, name: Name) -> list[Setting]:
    corpus, definitions = view.corpus, definitions_of(view.corpus, name)
    files = files_reaching(corpus, name.text, view.searched & (corpus.roles == Role.CODE))
    is_no_value = any(graph.is_function(one) or graph.is_container(one) for one in definitions)
    if is_no_value or len(files) > MOST_FILES_READ:
        return []
    uses, found = first_uses(corpus, files, name.text, MOST_USES), dict[Statement, Setting]()
    for use in uses if len(uses) < MOST_USES else ():
        if use.statement in found or not _is_about(use, name, definitions):
            continue
        is_written = Usage.WRITE in use.usage and not use.usage & (Usage.LABEL | Usage.DEFINE)
        may_set = Usage.WRITE in use.usage or Usage.DEFINE in use.usage or use.statement.is_function
        value = _value(use, name.text) if may_set or use.statement.sets == name.text else None
        # `self.wait = wait` only keeps what it was given.
        if value != name.text and (value is not None or (is_written and not use.statement.is_function)):
            found[use.statement] = Setting(use, value)
    return list(found.values())


def _is_stated(statement: Statement, name: str, value: str) -> bool:
    is_defined = statement.definition is not None and statement.definition.name == name
    return is_defined or statement.is_function or bool(_LITERAL.match(value))


def _is_worked_out(statement: Statement) -> bool:
    return statement.function is not None and not (statement.is_function or statement.has_literal)


def _is_about(use: Use, name: Name, definitions: list[Symbol]) -> bool:
    if use.is_certain and use.target:
        return any(graph.is_same(use.target, one) for one in definitions)
    if name.qualifier:
        return name.qualifier in (use.statement.symbol or "").split(".") or use.receiver == name.qualifier
    if definitions:
        return use.statement.is_function or not (use.is_certain or Usage.LABEL in use.usage)
    return True


def _value(use: Use, name: str) -> str | None:
    statement, end = use.statement, use.statement.end
    if use.target and Usage.DEFINE in use.usage:
        end = use.target.definition.end_line
    source = Source.of(statement.file, use.line, end)
    first_line = source.text.partition("\n")[0] + "\n"
    found = re.search(rf"(?<![\w$]){re.escape(name)}(?:{_binding(use, name)})", first_line)
    if found is None:
        return None
    # In `a, b = 1, 2` no value stands beside its name.
    if _AFTER_ANOTHER_NAME.fullmatch(source.code, 0, found.start()) and not statement.is_function:
        return ""
    pieces = source.after(found.end()).pieces()
    is_listed = statement.is_function or use.usage & (Usage.LABEL | Usage.STRING)
    is_tuple = statement.file.file.language in _WITH_BARE_TUPLES and not is_listed
    value = ", ".join(pieces if is_tuple else pieces[:1])
    return value if can_be_shown(value) and not re.search(r"\biota\b", value) else ""


def _binding(use: Use, name: str) -> str:
    """The pattern of what stands between the name and its value."""
    statement = use.statement
    if _DEFINES.match(statement.code) and statement.sets == name:
        return r"\s+"
    if _is_table_entry(use):
        return f"{_LABELS}|{_ASSIGNS}"
    is_argument = Usage.LABEL in use.usage and not statement.is_function and statement.sets != name
    return "(?!)" if is_argument else _ASSIGNS


def _is_table_entry(use: Use) -> bool:
    """Whether a colon after the name gives a value, and not a type."""
    statement, language = use.statement, use.statement.file.file.language
    if statement.is_function:
        return language == "ruby"
    if Usage.STRING in use.usage:
        return Usage.WRITE in use.usage
    if language in ("yaml", "ini"):
        return statement.sets != ""
    around = " ".join(one.code for one in (statement, *statement.ancestors()))
    is_in_value = _OPENS_A_VALUE.search(around) and not _OPENS_A_TYPE.search(around)
    return bool(Usage.LABEL in use.usage and is_in_value and not statement.function)


def _place(statement: Statement, name: str) -> str:
    """The function or the type around it, or else its file."""
    scope = ((statement.function or statement).symbol or "").split(".")
    return ".".join(scope[:-1] if scope[-1] == name.lstrip("$") else scope) or statement.file.file.path
