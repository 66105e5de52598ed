"""A document's extracted text, with the headings, tables and pages that shape its chunks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.headings import Heading, chunk_under_headings, paragraph_costs
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.config import IndexConfig
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import split_lines
from ibid_indexer.types import ChunkedFile, Metadata

_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\ud800-\udfff\ufeff\ufffe\uffff]")
_DEEPEST_MARK = 6


class Document(NamedTuple):
    text: str
    chunked: ChunkedFile


class Draft:
    """It reads like Markdown, but is never parsed as such: a paragraph may start with `#`."""

    def __init__(self, config: IndexConfig) -> None:
        self.rows: list[str] = []
        self.headings: list[Heading] = []
        self.pages: list[int] = []
        self._breaks: list[int] = []
        self._contexts: dict[int, str] = {}
        self._limit = self._room = config.max_file_bytes

    def page(self, carried: int = 0) -> None:
        """Its first `carried` lines end a sentence of the page before, and stay in that page's chunk."""
        if carried and self.rows:
            self.rows.pop()
        self.pages.append(len(self.rows) + 1)
        self._breaks.append(len(self.rows) + carried)

    def block(self, text: str, header: str = "") -> None:
        """`header` is the first row of the table that the text is part of."""
        rows = [row.rstrip() for row in split_lines(printable(text))]
        if not any(rows):
            return
        self._room -= len(text)
        if self._room < 0:
            raise SkippedError(too_much_text(self._limit))
        if header:
            below = range(len(self.rows) + (rows[0] == header), len(self.rows) + len(rows))
            self._contexts.update(dict.fromkeys(below, header[: limits.MAX_CONTEXT]))
        self.rows += [*rows, ""] if rows[-1] else rows

    def heading(self, level: int, text: str) -> None:
        if title := one_line(text):
            self.headings.append(Heading(len(self.rows), len(self.rows), level, title))
            self.block(f"{'#' * min(max(level, 1), _DEEPEST_MARK)} {title}")

    def end_sections(self) -> None:
        """What follows is under no heading."""
        self.headings.append(Heading(len(self.rows), len(self.rows) - 1, 0, ""))

    def table(self, cells: Iterable[Sequence[str]]) -> None:
        """The first row is the header."""
        rows = [f"| {' | '.join(map(one_line, row))} |" for row in cells if any(map(one_line, row))]
        self.block("\n".join(rows), "".join(rows[:1]))

    def finish(self, language: str, metadata: Metadata) -> Document:
        lines = Lines("\n".join(self.rows))
        breaks = sorted(self._breaks)
        chunks = chunk_under_headings(lines, self.headings, paragraph_costs(lines), self._contexts, breaks)
        metadata = replace(metadata, extracted=True, pages=tuple(self.pages))
        return Document(lines.text, ChunkedFile(language, chunks, metadata=metadata))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(" ".join(text.split())).split())


def too_much_text(limit: int) -> str:
    return f"more than {limit:,} characters of text; raise `max_file_bytes` to index it"
