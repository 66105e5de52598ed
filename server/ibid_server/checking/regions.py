"""Some lines of a file as a verdict cites them, and the verdict itself."""

from dataclasses import dataclass

from ibid_server.corpus.corpus import Corpus, symbol_of
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.spans import span
from ibid_server.corpus.statements import FileStatements, Statement
from ibid_server.types import Grounds, Verdict


@dataclass(frozen=True)
class Region:
    file: FileStatements
    start: int
    end: int

    @classmethod
    def of(cls, statement: Statement) -> "Region":
        return cls(statement.file, statement.start, statement.end)

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(self.file.lines[self.start - 1 : self.end])

    @property
    def label(self) -> str:
        return span(self.file.file, self.start, self.end).label

    @property
    def statements(self) -> list[Statement]:
        return self.file.within(self.start, self.end)

    def passage(self, corpus: Corpus) -> Passage:
        chunk = corpus.snapshot.chunk(corpus.row_at(self.file.number, self.start))
        return Passage(self.file.file, self.start, self.lines, symbol_of(self.file.file, chunk))


@dataclass(frozen=True)
class Finding:
    """A verdict with its reason and its lines."""

    verdict: Verdict
    reason: str | None = None
    lines: tuple[Region, ...] = ()
    grounds: Grounds | None = None
