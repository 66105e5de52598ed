"""A snapshot with the statistics that ranking needs, each computed once."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ibid_indexer.chunking.saved_answers import CONVERSATION_MARK, is_saved_answer, written_rows
from ibid_indexer.store.snapshot import Mask, Snapshot
from ibid_indexer.terms import Field
from ibid_indexer.types import Chunk, File
from ibid_server.corpus.roles import file_roles, is_prose, superseded_files
from ibid_server.corpus.spans import span
from ibid_server.types import Hit

Scores = NDArray[np.float32]


class Corpus:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.chunk_count = int(snapshot.live.sum())
        self.file_count = int(snapshot.live_files.sum())
        self._importers: dict[str, int] = {}

    @cached_property
    def relative_lengths(self) -> Scores:
        return _relative(self.snapshot.lengths, self.snapshot.live)

    @cached_property
    def relative_file_lengths(self) -> Scores:
        return _relative(
            np.add.reduceat(self.snapshot.lengths, self.snapshot.file_starts), self.snapshot.live_files
        )

    @cached_property
    def roles(self) -> NDArray[np.intp]:
        """The role of each row's file."""
        return file_roles(self.snapshot)[self.snapshot.file_numbers]

    @cached_property
    def superseded(self) -> dict[int, str]:
        """The files that newer ones replace, each with the name of the folder that says so."""
        files = self.snapshot.files
        return superseded_files({n: files[n].path for n in np.flatnonzero(self.snapshot.live_files).tolist()})

    @cached_property
    def saved_answers(self) -> list[int]:
        """The files that are answers saved as notes, or exported conversations."""
        snapshot = self.snapshot
        openings = np.intersect1d(snapshot.rows_with(Field.BODY, "ibid"), snapshot.file_starts).tolist()
        return [int(snapshot.file_numbers[row]) for row in openings if is_saved_answer(snapshot.text(row))]

    @cached_property
    def answer_rows(self) -> Mask:
        """Those of their rows that ibid wrote, and not the user."""
        snapshot, mask = self.snapshot, np.zeros(len(self.snapshot), np.bool_)
        for number in self.saved_answers:
            written = written_rows("\n".join(snapshot.lines(number)))
            for row in snapshot.rows_of_file(number):
                mask[row] = snapshot.start_lines[row] - 1 in written
        return mask

    @cached_property
    def conversation_rows(self) -> Mask:
        """The answer rows of exported conversations, which only repeat what a search would find."""
        snapshot = self.snapshot
        files = [n for n in self.saved_answers if CONVERSATION_MARK in snapshot.text(snapshot.file_starts[n])]
        return self.answer_rows & np.isin(snapshot.file_numbers, files)

    @cached_property
    def readmes(self) -> list[int]:
        names = ("README.md", "README.rst", "README.txt", "README", "readme.md", "Readme.md")
        return [n for name in names for n in self.files_named(name) if self.snapshot.files[n].path == name]

    def zeros(self) -> Scores:
        return np.zeros(len(self.snapshot), np.float32)

    def file_zeros(self) -> Scores:
        return np.zeros(len(self.snapshot.files), np.float32)

    def rarity(self, term: str) -> float:
        return idf(len(self.snapshot.rows_with(Field.BODY, term)), self.chunk_count)

    def importers(self, module: str) -> int:
        if module not in self._importers:
            self._importers[module] = len(self.snapshot.rows_with(Field.IMPORT, module))
        return self._importers[module]

    def weights(self, terms: dict[str, float]) -> dict[str, float]:
        """A query's terms, the rare ones weighing more."""
        return {term: weight * self.rarity(term) for term, weight in terms.items()}

    def files_named(self, path: str) -> list[int]:
        """The files that share the longest ending with a path, which may come from another machine."""
        wanted = path.split("/")[::-1]
        shared = {
            number: _common_length(wanted, self.snapshot.files[number].path.split("/")[::-1])
            for number in self._by_name.get(wanted[0], ())
        }
        longest = max(shared.values(), default=0)
        return [number for number, length in shared.items() if length == longest]

    def row_at(self, number: int, line: int) -> int:
        """The row of a file that holds a line, or the last before it."""
        rows = self.snapshot.rows_of_file(number)
        later = int(self.snapshot.start_lines[rows.start : rows.stop].searchsorted(line, "right"))
        return rows.start + max(later - 1, 0)

    def hit(self, row: int, score: float = 0.0) -> Hit:
        file, chunk = self.snapshot.file(row), self.snapshot.chunk(row)
        place = vars(span(file, chunk.start_line, chunk.end_line))
        return Hit(**place, text=chunk.text, score=round(score, 4), symbol=symbol_of(file, chunk))

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number in np.flatnonzero(self.snapshot.live_files).tolist():
            numbers.setdefault(self.snapshot.files[number].path.rpartition("/")[2], []).append(number)
        return numbers


def scaled(scores: Scores) -> Scores:
    best = scores.max(initial=0)
    return scores / best if best else scores


def idf(matches: int, total: int) -> float:
    return math.log(1 + (total - matches + 0.5) / (matches + 0.5))


def symbol_of(file: File, chunk: Chunk) -> str | None:
    return (" > " if is_prose(file) else ".").join(chunk.scope) or None


def _relative(lengths: Scores, live: NDArray[np.bool_]) -> Scores:
    return lengths / np.float32(max(lengths[live].mean(dtype=np.float64), 1.0))


def _common_length(first: list[str], second: list[str]) -> int:
    pairs = zip(first, second, strict=False)
    return next((place for place, (a, b) in enumerate(pairs) if a != b), min(len(first), len(second)))
