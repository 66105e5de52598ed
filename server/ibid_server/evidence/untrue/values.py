"""The lines that give the old value of a constant, or the old default of a setting."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ibid_server.corpus.statements import FileStatements, Kind, Statement
from ibid_server.evidence.exact.facts import Item
from ibid_server.evidence.untrue.declared import OPTION
from ibid_server.evidence.untrue.pages import is_example, mentions, sentence_at
from ibid_server.markdown import code_span
from ibid_server.query.words import is_code_shaped
from ibid_server.ranking.search import View

PARAGRAPHS_UNDER_A_TITLE = 6
_SETTING = re.compile(
    r"""(?<![\w-])([A-Za-z][\w-]*)["']?\]?(?:\??: ?[\w.|\[\] ]{1,60}?"""
    r"""| (?:u?int\d*|float\d+|string|bool|time\.Duration))? ?"""
    r"""(?::?=|:|(?<=["']),|\|\||\?\?|\bor|== null \?) ?"""
    r"""(-?\d[\d_.]*(?:e\d)?|(?i:true|false|none|null|nil)|"[^"\n]{1,80}"|'[^'\n]{1,80}')"""
    r"""(?= ?(?:[,;:)}\]#]|//|$))""",
    re.MULTILINE,
)
_ANY_VALUE = ("default", "value", "defaultValue", "default_value")
# A default often becomes one of these when it moves to where the setting is used.
_UNSET = ("none", "null", "nil")


def of_values(view: View, old: Sequence[FileStatements], new: Sequence[FileStatements]) -> Iterator[Item]:
    was, now = _values(old), _values(new)
    for (holder, name), values in was.items():
        # A default may have moved out of a function, into a table.
        present = now.get((holder, name)) or (now.get(("", name), set()) if is_code_shaped(name) else set())
        if not len(values) == len(present) == 1 or values == present:
            continue
        [earlier], [later] = values, present
        # A parameter's name may be many functions'.
        has_rivals = any(same == name and held != {later} for (_, same), held in now.items())
        for one, line in () if later.lower() in _UNSET else mentions(view, name):
            is_its = not has_rivals or holder.rpartition(".")[2] in f"{one.symbol} {one.text}"
            for near, place in _stating(one, line, name, earlier) if is_its else ():
                if not _value(later).search(near.file.lines[place - 1]):
                    yield Item(name, near, f"{code_span(name)} is now {code_span(later)}", place)


def _values(files: Sequence[FileStatements]) -> dict[tuple[str, str], set[str]]:
    """By the function that holds a name, and the name."""
    found = defaultdict[tuple[str, str], set[str]](set)
    statements = (one for file in files for one in file.statements if one.kind is Kind.CODE)
    for one in (one for one in statements if not one.is_guard):
        holder = (one.function and one.function.symbol) or ""
        for name, written in _SETTING.findall(re.sub(" +", " ", one.text[:2000])):
            if not (value := written.strip("\"'")).startswith("--"):
                found[holder, _option(one) if name in _ANY_VALUE else name].add(_plain(value))
    return {key: values for key, values in found.items() if key[1]}


def _option(statement: Statement) -> str:
    """What a `default` belongs to: a flag beside it, the name that it is under, or a `name` beside it."""
    if flags := [text for text in statement.strings if OPTION.fullmatch(text)]:
        return flags[0]
    if statement.sets not in _ANY_VALUE or not statement.parent:
        return statement.sets
    names = (one.strings[-1] for one in statement.parent.children if one.sets == "name" and one.strings)
    return next(names, statement.parent.sets)


def _plain(value: str) -> str:
    if re.fullmatch(r"\d{1,15}e\d", value):
        return str(int(float(value)))
    return value.replace("_", "") if value[:1].isdigit() else value


def _stating(paragraph: Statement, line: int, name: str, value: str) -> Iterator[tuple[Statement, int]]:
    """The lines with a value in the sentence that names its setting, or with its default under that name."""
    lines = paragraph.file.lines
    is_plain = not is_code_shaped(name) and "-" not in name
    if is_example(paragraph, line) or (
        is_plain and not re.search(rf"[`*]{name}[`*]|^{name}$", lines[line - 1])
    ):
        return
    for one in (paragraph, *_under(paragraph, name)):
        for place in range(max(one.start, line - 1), one.end + 1):
            sentence = sentence_at(one, place)
            is_stated = "default" in sentence.lower() or (name in sentence and not name.islower())
            if is_stated and _value(value).search(lines[place - 1]) and not is_example(one, place):
                yield one, place


def _under(title: Statement, name: str) -> Iterator[Statement]:
    """Nothing unless it is a heading, or a directive that opens an entry."""
    if title.kind is Kind.HEADING or re.match(rf"\s*\.\. [\w:]+:: {re.escape(name)}", title.text):
        following = title.file.statements[title.place + 1 : title.place + 1 + PARAGRAPHS_UNDER_A_TITLE]
        yield from takewhile(
            lambda one: one.kind is not Kind.HEADING and not one.text.startswith(".. "), following
        )


def _value(value: str) -> re.Pattern[str]:
    """A number may have commas in prose, or an exponent."""
    written = f"{value}|{int(value):,}" if value.isdecimal() else re.escape(value)
    written += f"|{value[:-3]}e3" if re.fullmatch(r"\d+000", value) else ""
    return re.compile(rf"(?<![\w.,-])(?:{written})(?!\w|[.,]\d)", re.IGNORECASE)
