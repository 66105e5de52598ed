"""The lines of docs and notes that a change makes untrue: they name what is gone, or give an old value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_indexer.terms import Field, word_terms, words
from ibid_indexer.types import FUNCTION_KINDS
from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.decisions import is_decision
from ibid_server.corpus.roles import PROSE_ROLES, Role, role_of_file
from ibid_server.corpus.statements import FileStatements, Kind, Statement, statements_in
from ibid_server.corpus.symbols import symbols_named
from ibid_server.evidence.exact.facts import Item
from ibid_server.markdown import code_span
from ibid_server.query.words import is_code_shaped
from ibid_server.ranking.search import View

_OPTION = re.compile(r"--[a-z][\w-]+|[A-Za-z]\w*(?:_\w+)+")
_PARAMETER = re.compile(r"[(,] ?\**([A-Za-z]\w*)(?=\??[:=,)])")
_SETTING = re.compile(
    r"""(?<![\w-])([A-Za-z][\w-]*)["']?\]?(?:\??: ?[\w.|\[\] ]{1,60}?| [\w.]+)? ?(?::?=|:|(?<=["']),) ?"""
    r"""(-?\d[\d_.]*|(?i:true|false|none|null|nil)|"[^"\n]{1,80}"|'[^'\n]{1,80}')(?= ?(?:[,;)}\]#]|//|$))""",
    re.MULTILINE,
)
_OF_THE_PAST = re.compile(
    r"\b(?:was|were|used to|formerly|previously|no longer|removed|renamed|deprecated|replace[sd]|instead of"
    r"|version(?:changed|added)|legacy|migrat\w+|old(?:er)?)\b",
    re.IGNORECASE,
)
_ANY_VALUE = ("default", "value", "defaultValue", "default_value")
_DECLARING = (Role.CODE, Role.DATA)


def untrue_lines(view: View, before: Sequence[FileStatements], after: Sequence[FileStatements]) -> list[Item]:
    """`before` and `after` are the files that differ. A line that the change wrote is taken as meant."""
    old, new = ([file for file in side if role_of_file(file.file) in _DECLARING] for side in (before, after))
    written = _prose_lines(after) - _prose_lines(before)
    found = [*_of_names(view, old, new), *_of_values(view, old, new)]
    kept = {
        (item.statement.file.file.path, item.line): item
        for item in reversed(found)
        if item.passage.text not in written and not _tells_of_the_past(item)
    }
    return [kept[place] for place in sorted(kept)]


def _of_names(view: View, old: Sequence[FileStatements], new: Sequence[FileStatements]) -> Iterator[Item]:
    for name in sorted(_declared(old) - _declared(new)):
        owner, _, own = name.rpartition(".")
        if _is_gone(view.corpus, own) if not owner else _is_member_gone(view.corpus, owner, own):
            for one, line in _mentions(view, name):
                yield Item(name, one, f"{code_span(name)} is gone", line)
    for path in sorted({file.file.path for file in old} - {file.file.path for file in new}):
        if not view.corpus.files_named(name := path.rpartition("/")[2]):
            yield from (
                Item(name, one, f"{code_span(path)} is gone", line) for one, line in _mentions(view, name)
            )


def _declared(files: Sequence[FileStatements]) -> set[str]:
    """What docs could speak of: definitions, also with their owners, parameters, flags and keys."""
    names = set[str]()
    for file in files:
        for one in file.definitions.values():
            names |= {one.name, ".".join([*one.scope[-1:], one.name])}
            parameters = _PARAMETER.findall(one.signature) if one.kind in FUNCTION_KINDS else []
            names.update(filter(is_code_shaped, parameters))
        strings = (text for one in file.statements if one.kind is Kind.CODE for text in one.strings)
        names.update(filter(_OPTION.fullmatch, strings))
    return names


def _is_gone(corpus: Corpus, name: str) -> bool:
    """No code but the tests' has it any more. A flag may be spelled as a parameter, as `dry_run`."""
    spellings = {name, name.removeprefix("--").replace("-", "_")} if "-" in name[2:] else {name}
    is_code = ~np.isin(corpus.roles, (*PROSE_ROLES, Role.TEST, Role.EXAMPLE))
    return not any(
        one.kind is not Kind.COMMENT and _whole(spelling).search(one.text)
        for spelling in spellings
        for row in _rows(corpus, spelling, is_code)
        for one in statements_in(corpus, row)
    )


def _is_member_gone(corpus: Corpus, owner: str, name: str) -> bool:
    """Its name may live on in another type, from which it is not inherited."""
    owners = {base for one in symbols_named(corpus, name) for base in one.definition.scope[-1:]}
    return _is_gone(corpus, name) or (bool(owners) and owners.isdisjoint(graph.lineage(corpus, owner)))


def _of_values(view: View, old: Sequence[FileStatements], new: Sequence[FileStatements]) -> Iterator[Item]:
    was, now = _values(old), _values(new)
    for (holder, name), values in was.items():
        if len(values) == len(now.get((holder, name), ())) == 1 and values != now[holder, name]:
            [earlier], [later] = values, now[holder, name]
            # A parameter's name may be many functions'.
            rivals = {
                value
                for (other, same), held in now.items()
                if same == name and other != holder
                for value in held
            }
            for one, line in _mentions(view, name):
                is_its = not rivals or holder.rpartition(".")[2] in f"{one.symbol} {one.text}"
                for near, place in _stating(one, line, earlier) if is_its else ():
                    if not _value(later).search(near.file.lines[place - 1]):
                        yield Item(name, near, f"{code_span(name)} is now {code_span(later)}", place)


def _values(files: Sequence[FileStatements]) -> dict[tuple[str, str], set[str]]:
    """By the function that holds a name, and the name. An option's `default` goes by the option."""
    found = defaultdict[tuple[str, str], set[str]](set)
    for one in (
        one for file in files for one in file.statements if one.kind is Kind.CODE and not one.is_guard
    ):
        options = [text for text in one.strings if _OPTION.fullmatch(text)] or [one.sets]
        holder = (one.function and one.function.symbol) or ""
        for name, value in _SETTING.findall(one.text[:2000]):
            if not value.strip("\"'").startswith("--"):
                found[holder, options[0] if name in _ANY_VALUE else name].add(
                    value.strip("\"'").replace("_", "" if value[0].isdigit() else "_")
                )
    return dict(found)


def _stating(paragraph: Statement, line: int, value: str) -> Iterator[tuple[Statement, int]]:
    """The lines with a value in the paragraph that names its setting, or in those that a title opens."""
    file, is_title = (
        paragraph.file,
        paragraph.kind is Kind.HEADING or paragraph.text.lstrip().startswith(".. "),
    )
    is_code = paragraph.text.lstrip().startswith(("```", "~~~"))
    following = file.statements[paragraph.place + 1 : paragraph.place + 4] if is_title else []
    own = takewhile(lambda one: one.kind is not Kind.HEADING and not one.text.startswith(".. "), following)
    for one in () if is_code else (paragraph, *own):
        for place in range(max(one.start, line - 1), one.end + 1):
            if _value(value).search(file.lines[place - 1]):
                yield one, place


def _mentions(view: View, name: str) -> Iterator[tuple[Statement, int]]:
    """A plain word counts only where it is written as code. A dated note tells of its own day."""
    corpus, pattern = view.corpus, _whole(name)
    if not (is_code_shaped(name) or re.search(r"[.-]", name)):
        pattern = re.compile(rf"`(?:[\w.~]*\.)?{re.escape(name)}(?:\(\))?`|:: {re.escape(name)}\b(?![.:])")
    for row in _rows(corpus, name, view.searched & (corpus.roles == Role.NOTE)):
        file = corpus.snapshot.file(row)
        for one in () if file.metadata.date or is_decision(file) else statements_in(corpus, row):
            yield from (
                (one, line)
                for line in range(one.start, one.end + 1)
                if pattern.search(one.file.lines[line - 1])
            )


def _rows(corpus: Corpus, name: str, among: Mask) -> list[int]:
    term = "".join(word_terms(max(words(name), key=len, default=""))[-1:])
    rows = corpus.snapshot.rows_with(Field.BODY, term)
    return [row for row in rows[among[rows]].tolist() if name in corpus.snapshot.text(row)]


def _tells_of_the_past(item: Item) -> bool:
    near = item.statement.file.statements[max(item.statement.place - 1, 0) : item.statement.place + 1]
    is_versioned = any(one.text.lstrip().startswith((".. version", ".. deprecated")) for one in near)
    return is_versioned or bool(_OF_THE_PAST.search(item.passage.text))


def _prose_lines(files: Sequence[FileStatements]) -> set[str]:
    return {line for file in files if file.is_prose for line in file.lines}


def _whole(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")


def _value(value: str) -> re.Pattern[str]:
    """A number may have commas in prose."""
    written = f"{value}|{int(value):,}" if value.isdecimal() else re.escape(value)
    return re.compile(rf"(?<![\w.,-])(?:{written})(?!\w|[.,]\d)", re.IGNORECASE)
