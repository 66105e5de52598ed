"""The stretches of a file that a claim can be about: a function, a class, a part of a page."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ibid_indexer.terms import terms, words
from ibid_indexer.types import FUNCTION_KINDS, Definition
from ibid_server.checking.statement import NUMBER, exact, number_term
from ibid_server.corpus.corpus import Corpus, symbol_of
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.roles import Role, is_prose, role_of_file
from ibid_server.corpus.spans import span
from ibid_server.types import Verdict

MARGIN = 6
MOST_TOUCHED = 10
LONGEST_LINE = 2000
# What punctuation and keywords say in English.
_IDIOMS = {
    re.compile(r"[^=!<>]=[^=]"): terms("set"),
    re.compile(r"[=!<>]=|\s[<>]\s"): terms("compare"),
    re.compile(r"\w ?= ?[^=].*[,)]|\.get\(.*,"): terms("default"),
    re.compile(r"\bclass \w+ ?[(:<] ?\w"): terms("inherit"),
    re.compile(r"\) ?->|=>"): terms("return"),
    re.compile(r"(?:=|return) [\w.]*\b[A-Z]\w+\("): terms("create"),
}


class ReadFile:
    """A file's lines and definitions."""

    def __init__(self, corpus: Corpus, number: int) -> None:
        self.corpus, self.number = corpus, number
        self.file = corpus.snapshot.files[number]
        self.lines = corpus.snapshot.lines(number)
        self.is_note, self.role = is_prose(self.file), role_of_file(self.file)
        self.is_commit = self.role is Role.COMMIT

    @cached_property
    def definitions(self) -> list[Definition]:
        snapshot = self.corpus.snapshot
        return [found for row in snapshot.rows_of_file(self.number) for found in snapshot.definitions(row)]

    @cached_property
    def name(self) -> str:
        if not self.is_commit:
            return self.file.path
        metadata = self.file.metadata
        return " ".join(
            [span(self.file, 1, 1).label, metadata.author, metadata.date, *metadata.touched[:MOST_TOUCHED]]
        )

    def region(self, start: int, end: int) -> "Region":
        return Region(self, max(start, 1), min(end, len(self.lines)))

    def around(self, start: int, end: int) -> list["Region"]:
        """The functions that some lines belong to, and the lines themselves unless one function has all."""
        functions = [
            self.region(found.start_line, found.end_line)
            for found in self.definitions
            if found.kind in FUNCTION_KINDS and found.start_line <= end and start <= found.end_line
        ]
        if any(region.start <= start and end <= region.end for region in functions):
            return functions
        return [*functions, self.region(start - MARGIN, end + MARGIN)]

    def scope_at(self, line: int) -> tuple[str, ...]:
        """The symbols or headings that hold a line, outermost first."""
        if self.is_note:
            return self.corpus.snapshot.chunk(self.corpus.row_at(self.number, line)).scope
        holders = [found for found in self.definitions if found.start_line <= line <= found.end_line]
        return max(((*found.scope, found.name) for found in holders), key=len, default=())

    def passage(self, start: int, end: int) -> Passage:
        chunk = self.corpus.snapshot.chunk(self.corpus.row_at(self.number, start))
        return Passage(self.file, start, tuple(self.lines[start - 1 : end]), symbol_of(self.file, chunk))


@dataclass(frozen=True)
class Region:
    source: ReadFile
    start: int
    end: int

    @property
    def lines(self) -> list[str]:
        return self.source.lines[self.start - 1 : self.end]

    @property
    def label(self) -> str:
        return span(self.source.file, self.start, self.end).label

    @cached_property
    def line_terms(self) -> list[frozenset[str]]:
        return [terms_of(line, not self.source.is_note) for line in self.lines]

    @cached_property
    def heading(self) -> frozenset[str]:
        """The terms of its path and of what holds it, which are true of every line in it."""
        return terms_of(" ".join([self.source.name, *self.source.scope_at((self.start + self.end) // 2)]))

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.heading.union(*self.line_terms)

    def overlaps(self, other: "Region") -> bool:
        return self.source is other.source and self.start <= other.end and other.start <= self.end

    def passage(self) -> Passage:
        return self.source.passage(self.start, self.end)


@lru_cache(maxsize=1 << 14)
def terms_of(line: str, is_code: bool = False) -> frozenset[str]:
    line = line[:LONGEST_LINE]
    idioms = [term for pattern, said in _IDIOMS.items() if is_code and pattern.search(line) for term in said]
    return frozenset(
        [*terms(line), *map(exact, words(line)), *map(number_term, NUMBER.findall(line)), *idioms]
    )


@dataclass(frozen=True)
class Finding:
    """A verdict with its reason and its lines."""

    verdict: Verdict
    reason: str | None = None
    lines: tuple[Region, ...] = ()
