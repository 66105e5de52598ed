"""Some consecutive lines of a file."""

from dataclasses import dataclass, field, replace

from ibid_indexer.types import File
from ibid_server.corpus.corpus import Corpus, symbol_of
from ibid_server.corpus.decisions import retirement
from ibid_server.corpus.spans import span
from ibid_server.types import Span


@dataclass(frozen=True)
class Passage:
    file: File
    start_line: int
    lines: tuple[str, ...]
    symbol: str | None = None
    retirement: str | None = field(default=None, compare=False)
    """Why its file, a decision record, no longer holds."""

    @classmethod
    def of_row(cls, corpus: Corpus, row: int) -> "Passage":
        file, chunk = corpus.snapshot.file(row), corpus.snapshot.chunk(row)
        lines = tuple(chunk.text.split("\n"))
        return cls(file, chunk.start_line, lines, symbol_of(file, chunk), retirement(corpus, file))

    @property
    def end_line(self) -> int:
        return self.start_line + len(self.lines) - 1

    @property
    def numbers(self) -> range:
        return range(self.start_line, self.end_line + 1)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def span(self) -> Span:
        return span(self.file, self.start_line, self.end_line)

    def overlaps(self, other: "Passage") -> bool:
        same_file = (self.file.root, self.file.path) == (other.file.root, other.file.path)
        return same_file and self.start_line <= other.end_line and other.start_line <= self.end_line

    def holds(self, other: "Passage") -> bool:
        return (
            self.overlaps(other) and self.start_line <= other.start_line and other.end_line <= self.end_line
        )

    def rows_in(self, corpus: Corpus) -> range:
        number = corpus.snapshot.find_file(self.file.root, self.file.path)
        if number is None:
            return range(0)
        return range(corpus.row_at(number, self.start_line), corpus.row_at(number, self.end_line) + 1)

    def part(self, start: int, stop: int) -> "Passage":
        """The lines from one offset up to another, less the blank ones at either end."""
        filled = [offset for offset in range(start, stop) if self.lines[offset].strip()] or [start]
        return replace(
            self, start_line=self.start_line + filled[0], lines=self.lines[filled[0] : filled[-1] + 1]
        )
