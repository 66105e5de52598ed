"""Some consecutive lines of a file, and the citations made of them."""

from dataclasses import dataclass, field, replace

from ibid_indexer.types import File
from ibid_server.anchors import make_anchor
from ibid_server.corpus.corpus import Corpus, symbol_of
from ibid_server.corpus.decisions import retirement
from ibid_server.corpus.spans import span
from ibid_server.types import Citation, Span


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
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def span(self) -> Span:
        return span(self.file, self.start_line, self.end_line)

    def part(self, start: int, stop: int) -> "Passage":
        """The lines from one offset up to another, less the blank ones at either end."""
        filled = [offset for offset in range(start, stop) if self.lines[offset].strip()] or [start]
        return replace(
            self, start_line=self.start_line + filled[0], lines=self.lines[filled[0] : filled[-1] + 1]
        )


class Citations:
    """Numbers passages from 1, and gives the same lines the same number."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._made: dict[Passage, Citation] = {}

    def cite(self, passage: Passage) -> Citation:
        if passage not in self._made:
            self._made[passage] = Citation(
                **vars(passage.span),
                id=len(self._made) + 1,
                quote=passage.text,
                anchor=make_anchor(
                    self._corpus.snapshot,
                    passage.file.root,
                    passage.file.path,
                    passage.start_line,
                    passage.lines,
                ),
                symbol=passage.symbol,
                retirement=retirement(self._corpus, passage.file),
            )
        return self._made[passage]

    def passages(self) -> list[Passage]:
        return list(self._made)

    def all(self) -> list[Citation]:
        return list(self._made.values())
