"""The part of a log or a diff that a question is about."""

import re
from collections.abc import Collection, Sequence

from ibid_indexer.terms import terms

LONGEST_LINE = 1000
MOST_TROUBLES_READ = 500
_TROUBLE = re.compile(r"error|exception|panic|fatal|fail|critical|traceback|abort|segmentation", re.I)
_NO_TROUBLE = re.compile(r"\s|.*(?:\b(?:0|no) (?:errors|fail)|\b(?:INFO|DEBUG)\b)")
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


def lines_of(material: str) -> list[str]:
    """Without colours, and with a trace that a JSON log holds in one string on lines of its own."""
    lines = _ESCAPES.sub("", material).splitlines()
    unfolded = (_unescaped(line) if line.startswith("{") else line for line in lines)
    return [line[:LONGEST_LINE] for text in unfolded for line in text.split("\n")]


def is_trouble(line: str) -> bool:
    return bool(_TROUBLE.search(line)) and not _NO_TROUBLE.match(line)


def focus_of(lines: Sequence[str], asked: Collection[str]) -> int:
    """The latest failure among those with most of the question's terms. Without one, the first line."""
    troubles = [place for place, line in enumerate(lines) if is_trouble(line)][-MOST_TROUBLES_READ:]
    topics = {term for term in asked if not _TROUBLE.search(term)}
    return max(reversed(troubles), key=lambda place: len(topics.intersection(terms(lines[place]))), default=0)


def around(lines: Sequence[str], core: range, most_chars: int, bounds: range | None = None) -> range:
    """Some lines, counted from 0, with as many on either side as fit."""
    bounds, start, stop = bounds or range(len(lines)), core.start, core.stop
    room = most_chars - sum(len(line) + 1 for line in lines[start:stop])
    while True:
        size = stop - start
        if stop in bounds and len(lines[stop]) < room:
            room, stop = room - len(lines[stop]) - 1, stop + 1
        if start - 1 in bounds and len(lines[start - 1]) < room:
            room, start = room - len(lines[start - 1]) - 1, start - 1
        if stop - start == size:
            return range(start, stop)


def _unescaped(line: str) -> str:
    return line.replace("\\n", "\n").replace("\\t", "\t").replace('\\"', '"')
