"""The workspace as a checker reads it: without the file that is being checked, or a model's saved words.

Filters narrow what an answer is made from, and not what is true, so they play no part here.
"""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_indexer.terms import Field, word_terms
from ibid_indexer.types import Definition
from ibid_server.checking.passage import Passage
from ibid_server.checking.regions import ReadFile, Region
from ibid_server.checking.statement import Token
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role, file_roles
from ibid_server.corpus.symbols import symbols_named
from ibid_server.query.query import content_terms, parse_query
from ibid_server.ranking import bm25
from ibid_server.ranking.retriever import Retriever

MOST_DEFINITIONS = 12
MOST_ROWS_FOR_A_PART = 60
LEAST_LIKENESS = 0.7
SHARE_OF_FILES_FOR_EVERYWHERE = 0.25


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


class RegionFinder:
    def __init__(
        self, retriever: Retriever, exclude: tuple[Path, str] | None = None, commits: bool = False
    ) -> None:
        """Commit messages speak of code that may be gone, so they are left out unless `commits` is set."""
        self.corpus, self._snapshot = retriever.corpus, retriever.corpus.snapshot
        own = self._snapshot.find_file(*exclude) if exclude else None
        self._open_files = ~commit_files(self.corpus) | commits
        self._open_files[self.corpus.saved_answers + ([] if own is None else [own])] = False
        open_rows = self._open_files[self._snapshot.file_numbers] & self._snapshot.live
        self.retriever = replace(retriever, allowed=open_rows)
        self._sources: dict[int, ReadFile] = {}

    def source(self, number: int) -> ReadFile:
        if number not in self._sources:
            self._sources[number] = ReadFile(self.corpus, number)
        return self._sources[number]

    def search(self, text: str, limit: int) -> list[Region]:
        return [self.region_of(hit.row) for hit in self.retriever.search(parse_query(text), limit)]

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

    def rows_with(self, *words: str) -> list[int]:
        """The rows that hold every one of some words, however they are spelled."""
        rows = [
            self._snapshot.rows_with(Field.BODY, term) for word in words for term in word_terms(word)[-1:]
        ]
        found = reduce(np.intersect1d, rows) if rows else np.zeros(0, np.intp)
        return [int(row) for row in found[self._open_files[self._snapshot.file_numbers[found]]]]

    def mentions(self, word: str) -> bool:
        in_paths = (len(self._snapshot.rows_with(Field.PATH, term)) for term in word_terms(word)[-1:])
        return bool(self.rows_with(word)) or any(in_paths)

    def is_everywhere(self, word: str) -> bool:
        """Such as the project's own name, which a sentence may bring in from any page."""
        files = len(set(self._snapshot.file_numbers[self.rows_with(word)]))
        return files >= max(
            int((self._open_files & self._snapshot.live_files).sum()) * SHARE_OF_FILES_FOR_EVERYWHERE, 5
        )

    def files_at(self, path: str) -> list[ReadFile]:
        found = (self.source(number) for number in self.corpus.files_named(path))
        return [source for source in found if f"/{source.file.path}".endswith(f"/{path.removeprefix('./')}")]

    def closest_names(self, name: str, least: float = LEAST_LIKENESS) -> list[str]:
        names = {found.lower(): found for found in self._names_sharing_a_part(name)}
        return [names[close] for close in difflib.get_close_matches(name.lower(), names, 3, least)]

    def _names_sharing_a_part(self, name: str) -> Iterator[str]:
        for term in word_terms(name):
            rows = self._snapshot.rows_with(Field.TITLE, term)
            for row in rows[np.argsort(self.corpus.roles[rows], kind="stable")][:MOST_ROWS_FOR_A_PART]:
                yield from (definition.name for definition in self._snapshot.definitions(row))

    def _is_open(self, row: int) -> bool:
        return bool(self._open_files[self._snapshot.file_numbers[row]])


def commit_files(corpus: Corpus) -> Mask:
    mask: Mask = file_roles(corpus.snapshot) == Role.COMMIT
    return mask
