"""The workspace as a checker reads it: without the file that is being checked, or a model's saved words.

Filters narrow what an answer is made from, and not what is true, so they play no part here.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_indexer.types import Definition
from ibid_server.checking.regions import ReadFile, Region
from ibid_server.checking.statement import Token
from ibid_server.corpus import bm25
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.symbols import symbols_named
from ibid_server.corpus.vocabulary import Vocabulary
from ibid_server.query.parsing import parse_query
from ibid_server.query.words import content_terms
from ibid_server.ranking.rank import rank
from ibid_server.ranking.search import View

MOST_DEFINITIONS = 12


@dataclass(frozen=True)
class Defined:
    source: ReadFile
    definition: Definition

    @property
    def body(self) -> Region:
        return self.source.region(self.definition.start_line, self.definition.end_line)

    @property
    def head(self) -> Region:
        return self.source.region(self.definition.line, self.definition.line)


class RegionFinder(Vocabulary):
    def __init__(self, view: View, exclude: tuple[Path, str] | None = None, commits: bool = False) -> None:
        super().__init__(view.corpus, exclude, commits)
        self._view = replace(
            view, allowed=self._open_files[self._snapshot.file_numbers] & self._snapshot.live
        )
        self._sources: dict[int, ReadFile] = {}

    def source(self, number: int) -> ReadFile:
        if number not in self._sources:
            self._sources[number] = ReadFile(self.corpus, number)
        return self._sources[number]

    def search(self, text: str, limit: int) -> list[Region]:
        return [self.region_of(hit.row) for hit in rank(self._view, parse_query(text), limit).hits]

    def sharing_words(self, text: str, limit: int, files: Mask | None = None) -> list[Region]:
        """A claim is borne out by its words, so they alone find its lines, faster than a full search."""
        scores = bm25.chunk_scores(self.corpus, dict.fromkeys(content_terms(text), 1.0))
        rows = np.flatnonzero(
            (scores > 0) & (self._open_files if files is None else files)[self._snapshot.file_numbers]
        )
        return [self.region_of(int(row)) for row in rows[np.argsort(-scores[rows], kind="stable")[:limit]]]

    def region_of(self, row: int) -> Region:
        chunk = self._snapshot.chunk(row)
        return self.source(int(self._snapshot.file_numbers[row])).region(chunk.start_line, chunk.end_line)

    def region_for(self, passage: Passage) -> Region | None:
        """A passage whose lines are not the index's, such as an unsaved selection, keeps its own."""
        number = self._snapshot.find_file(passage.file.root, passage.file.path)
        if number is None or not self._open_files[number]:
            return None
        source, before = self.source(number), passage.start_line - 1
        if tuple(source.lines[before : passage.end_line]) != passage.lines:
            source = ReadFile(self.corpus, number)
            source.lines, source.definitions = [""] * before + list(passage.lines), []
        return source.region(passage.start_line, passage.end_line)

    def definitions(self, name: Token) -> list[Defined]:
        """Where the name has an owner, as in `Session.send`, and that owner has such a member, only those."""
        symbols = [symbol for symbol in symbols_named(self.corpus, name.symbol) if self._is_open(symbol.row)]
        owned = [symbol for symbol in symbols if name.owner in symbol.definition.scope]
        return [
            Defined(self.source(int(self._snapshot.file_numbers[symbol.row])), symbol.definition)
            for symbol in (owned or symbols)[:MOST_DEFINITIONS]
        ]

    def files_at(self, path: str) -> list[ReadFile]:
        found = (self.source(number) for number in self.corpus.files_named(path))
        return [source for source in found if f"/{source.file.path}".endswith(f"/{path.removeprefix('./')}")]

    def _is_open(self, row: int) -> bool:
        return bool(self._open_files[self._snapshot.file_numbers[row]])
