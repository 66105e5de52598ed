"""Where the docs name something, and whether they speak of the present there."""

import re
from collections.abc import Iterator

from ibid_indexer.store.snapshot import Mask
from ibid_indexer.terms import Field, words
from ibid_server.anchors.cited_file import indentation
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.decisions import is_decision
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import Kind, Statement, statements_in
from ibid_server.query.english import stem
from ibid_server.ranking.search import View

_OF_THE_PAST = re.compile(
    r"\b(?:was|were|used to be|formerly|previously|no longer|(?<!will be )removed|renamed|replaced"
    r"|instead of|version(?:changed|added)|legacy|migrat\w+|old(?:er)?|(?:before|until|prior to) v?\d)\b",
    re.IGNORECASE,
)
_HISTORY = re.compile(
    r"upgrad|migrat|legacy|deprecations|whats-?new|\bnews\b|breaking|contributors|\bauthors\b", re.IGNORECASE
)
_PINNED_PACKAGES = re.compile(r"(?:requirements|constraints).*\.txt$")
_VERSION_NOTE = re.compile(r"\s*\.\. (?:version|deprecated)")


def mentions(view: View, name: str) -> Iterator[tuple[Statement, int]]:
    """A dated note tells of its own day."""
    corpus, pattern = view.corpus, whole(name)
    for row in rows_with(corpus, name, view.searched & (corpus.roles == Role.NOTE)):
        file = corpus.snapshot.file(row)
        is_exempt = file.metadata.date or is_decision(file) or _PINNED_PACKAGES.search(file.path)
        for one in () if is_exempt else statements_in(corpus, row):
            lines = range(one.start, one.end + 1)
            yield from ((one, line) for line in lines if pattern.search(one.file.lines[line - 1]))


def rows_with(corpus: Corpus, name: str, among: Mask) -> list[int]:
    rows = corpus.snapshot.rows_with(Field.BODY, stem(max(words(name), key=len, default="")))
    return [row for row in rows[among[rows]].tolist() if name in corpus.snapshot.text(row)]


def whole(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")


def tells_of_the_past(paragraph: Statement, line: int) -> bool:
    titles = [one.text for one in paragraph.ancestors() if one.kind is Kind.HEADING]
    return (
        any(map(_HISTORY.search, [paragraph.file.file.path, *titles]))
        or any(map(_VERSION_NOTE.match, _openers(paragraph, line)))
        or bool(_OF_THE_PAST.search(sentence_at(paragraph, line)))
    )


def is_example(paragraph: Statement, line: int) -> bool:
    """It is in a block of code."""
    above = paragraph.file.lines[:line]
    fences = sum(text.lstrip().startswith(("```", "~~~")) for text in above)
    opens_code = re.compile(r"\s*(?:\.\. (?:code|sourcecode|testcode|doctest)|(?!\s*\.\. ).*::\s*$)")
    return fences % 2 == 1 or any(map(opens_code.match, _openers(paragraph, line)))


def sentence_at(paragraph: Statement, line: int) -> str:
    """The line, with the rest of any sentence that runs over its ends."""
    lines = paragraph.file.lines
    before = " ".join(lines[max(paragraph.start, line - 2) - 1 : line - 1]) + " "
    after = " ".join([lines[line - 1][-1:], *lines[line : min(paragraph.end, line + 2)]])
    return re.split(r"[.!?] ", before)[-1] + lines[line - 1][:-1] + re.split(r"[.!?] ", after)[0]


def _openers(paragraph: Statement, line: int) -> Iterator[str]:
    """The lines that it is indented under, the innermost first."""
    depth = indentation(paragraph.file.lines[line - 1])
    for text in reversed(paragraph.file.lines[: line - 1]):
        if not depth:
            return
        if text.strip() and indentation(text) < depth:
            depth = indentation(text)
            yield text
