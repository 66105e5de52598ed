"""The few cited lines that stand under a sentence, for the reader to judge it by."""

import re
import textwrap
from collections.abc import Iterator, Sequence

import click

from ibid_server.cli.terminal import plain
from ibid_server.types import Citation

MOST_PLACES = 3
MOST_ROWS_A_LINE = 2
LONG_LINE = 200
"""A longer line is a paragraph, whose sentences count as its lines."""
_SENTENCE_END = re.compile(r"(?<=[.!?]) +|(?<=。)")
_WORD = re.compile(r"[^\W_]{4,}")


def claim_lines(sentence: str, citations: Sequence[Citation], room: int) -> list[str]:
    """Three lines of one place, two each of two, or one each of three."""
    shown = citations[:MOST_PLACES]
    width = max((len(str(one.end_line)) for one in shown), default=0)
    rows = []
    for citation in shown:
        numbers, lines = zip(*_nearest(sentence, citation, MOST_PLACES + 1 - len(shown)), strict=True)
        for number, line in zip(numbers, textwrap.dedent("\n".join(lines)).split("\n"), strict=True):
            # A page's lines have numbers that no reader can see.
            rows += _rows("" if citation.page else str(number), width, line, room)
    return rows


def _nearest(sentence: str, citation: Citation, most: int) -> list[tuple[int, str]]:
    """The run of lines that shares most words with the sentence; among equals, the first."""
    words, lines = set(_WORD.findall(sentence.lower())), list(_numbered(citation))
    runs = [lines[start : start + most] for start in range(len(lines))] or [[(citation.start_line, "")]]
    return max(runs, key=lambda run: sum(any(word in line.lower() for _, line in run) for word in words))


def _numbered(citation: Citation) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(plain(citation.quote).expandtabs(4).split("\n"), citation.start_line):
        parts = _SENTENCE_END.split(line) if len(line) > LONG_LINE else [line]
        yield from ((number, part) for part in parts if part.strip())


def _rows(number: str, width: int, line: str, room: int) -> list[str]:
    rows = textwrap.wrap(line, room - width - 2, max_lines=MOST_ROWS_A_LINE, placeholder=" ...")
    return [
        click.style(f"{'' if index else number:>{width}}| ", dim=True) + row for index, row in enumerate(rows)
    ]
