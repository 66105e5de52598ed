"""Lists of what the workspace holds: its TODOs, a folder's files, the notes with a tag or of some days."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ibid_indexer.history import is_commit
from ibid_indexer.terms import Field, word_terms
from ibid_server.corpus.dates import files_of
from ibid_server.corpus.filters import allowed_files
from ibid_server.corpus.mentions import files_in_folder
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import FileStatements, Kind, statements_of
from ibid_server.evidence.exact.facts import MOST_ITEMS, Fact, Item, listed
from ibid_server.markdown import code_span, counted, joined
from ibid_server.query.filters import parse_filter, quoted
from ibid_server.query.periods import Period
from ibid_server.ranking.search import View

MOST_FILES_READ = 500
PARAGRAPHS_SHOWN = 12
_NO_SUMMARY = re.compile(r"\A(?:---|\+\+\+|#!)|copyright|licen[sc]e|coding[:=]", re.IGNORECASE)


def marks(view: View, wanted: Sequence[str]) -> Iterator[Fact]:
    """`wanted` are words such as TODO, which count in comments and notes."""
    corpus, words = view.corpus, "|".join(wanted)
    pattern = re.compile(rf"(?<![\w`])(?:(?:{words})(?![\w`])|(?i:(?:{words})[:(]|(?<=@)(?:{words})\b))")
    rows = np.concatenate([corpus.snapshot.rows_with(Field.BODY, word_terms(word)[-1]) for word in wanted])
    rows = rows[view.searched[rows] & (corpus.roles[rows] != Role.COMMIT)]
    holding = [row for row in rows.tolist() if pattern.search(corpus.snapshot.text(row))]
    numbers = np.unique(corpus.snapshot.file_numbers[holding]).tolist()
    numbers.sort(key=lambda number: corpus.snapshot.files[number].path)
    files = (statements_of(corpus, number) for number in numbers[:MOST_FILES_READ])
    if items := [item for file in files for item in _marked(file, pattern)]:
        unread = [f"Only {MOST_FILES_READ} of the {len(numbers):,} files that have one were read."]
        which, lines = " or ".join(map(code_span, wanted)), counted(len(items), "line")
        sentence = f"{which} stands on {lines} of comments and notes."
        yield Fact(sentence, items, unread if len(numbers) > MOST_FILES_READ else ())


def folder(view: View, path: str) -> Iterator[Fact]:
    """One fact for each folder whose path ends so."""
    files, inside = view.corpus.snapshot.files, defaultdict[str, list[int]](list)
    numbers = _searched(view, files_in_folder(view.corpus, path))
    for number in sorted(numbers, key=lambda number: (files[number].path.count("/"), files[number].path)):
        above = f"/{files[number].path}".partition(f"/{path}")[0]
        inside[f"{above}/{path}".lstrip("/")].append(number)
    for whole, own in inside.items():
        entries = (files[number].path.removeprefix(whole).partition("/") for number in own)
        names = listed((name + slash for name, slash, _ in entries), 40)
        yield Fact(
            f"{code_span(whole)} holds {counted(len(own), 'indexed file')}: {names}.", *_openings(view, own)
        )


def tagged(view: View, tag: str) -> Iterator[Fact]:
    having = np.flatnonzero(allowed_files(view.corpus, parse_filter(f"tag:{quoted(tag)}"))).tolist()
    if numbers := _searched(view, having):
        names = listed(view.corpus.snapshot.files[number].path for number in numbers)
        yield Fact(
            f"The tag {code_span(tag)} is on {counted(len(numbers), 'note')}: {names}.",
            *_openings(view, numbers),
        )


def of_period(view: View, period: Period) -> Iterator[Fact]:
    """A few notes are shown by their paragraphs, and many by their openings."""
    snapshot = view.corpus.snapshot
    dated = files_of(snapshot, period, by_history=False)
    numbers = _searched(view, dated or files_of(snapshot, period, by_history=True))
    commits = sum(is_commit(snapshot.files[number].path) for number in numbers)
    counts = [counted(n, noun) for noun, n in (("note", len(numbers) - commits), ("commit", commits)) if n]
    if numbers:
        verb = ("is dated", "are dated") if dated else ("was last changed", "were last changed")
        sentence = f"{joined(counts)} {verb[len(numbers) > 1]} {period.in_words}."
        yield Fact(sentence, *_openings(view, numbers, max(PARAGRAPHS_SHOWN // len(numbers), 1)))


def _marked(file: FileStatements, pattern: re.Pattern[str]) -> Iterator[Item]:
    for line, (text, code) in enumerate(zip(file.lines, file.code, strict=True), 1):
        if any(file.is_prose or code[found.start()] == " " for found in pattern.finditer(text)):
            yield from (Item("", one, line=line) for one in file.within(line, line))


def _searched(view: View, numbers: Sequence[int]) -> list[int]:
    return [number for number in numbers if view.searched[view.corpus.snapshot.file_starts[number]]]


def _openings(view: View, numbers: Sequence[int], each: int = 1) -> tuple[list[Item], list[str]]:
    """The first statements of each file that say something, and what that leaves out."""
    items, caveats = [], []
    for number in numbers[:MOST_ITEMS]:
        statements = statements_of(view.corpus, number).statements
        telling = (one for one in statements if one.kind in (Kind.PROSE, Kind.COMMENT) or one.definition)
        found = [one for one in telling if not _NO_SUMMARY.search(one.text)] or statements
        items += [Item("", one) for one in found[:each]]
        if 1 < each < len(found):
            caveats = ["Of a long note, only the beginning is shown."]
    if len(numbers) > MOST_ITEMS:
        caveats.append(f"The first {MOST_ITEMS} are shown; a `path:` narrows them.")
    return items, caveats
