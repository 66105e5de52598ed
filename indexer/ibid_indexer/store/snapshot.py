"""A view of one or more indexes at one moment. A chunk is named by its row, a file by its number.

Only the vectors of a snapshot change: more may arrive.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ibid_indexer.embedding import Matrix
from ibid_indexer.recent import Recent
from ibid_indexer.store.postings import COUNT_BITS
from ibid_indexer.store.segment import Mask as Mask
from ibid_indexer.store.segment import Rows, Segment
from ibid_indexer.store.vectors import Vectors
from ibid_indexer.terms import Field, whole_id
from ibid_indexer.types import Chunk, Definition, File, Reference

# Several signals ask for each term of a query, so the last postings are kept: so many for each row.
POSTINGS_KEPT_A_ROW = 8
_LAST_ID = 2**64 - 1
_NO_POSTINGS = np.zeros(0, np.intp), np.zeros(0, np.uint8)


@dataclass(frozen=True, eq=False)
class Part:
    segment: Segment
    live_files: Mask
    """False for each file that has since changed or gone."""
    vectors: Vectors

    @classmethod
    def of(cls, segment: Segment, vectors: Vectors | None = None) -> "Part":
        """With all of its files live."""
        return cls(segment, np.ones(len(segment.files), np.bool_), vectors or Vectors())

    @cached_property
    def live(self) -> Mask:
        return np.repeat(self.live_files, self.segment.file_sizes)

    @property
    def vector_rows(self) -> Rows:
        return self.vectors.rows_of(self.segment)

    def find_file(self, root: Path, path: str) -> int | None:
        number = self.segment.numbers.get(path)
        is_there = number is not None and self.live_files[number] and self.segment.files[number].root == root
        return number if is_there else None


class Snapshot:
    def __init__(self, parts: Sequence[Part] = ()) -> None:
        self.parts = tuple(parts)
        self._starts = [0, *accumulate(len(part.segment) for part in parts)]
        self._recent: Recent[tuple[Rows, NDArray[np.uint8]]] = Recent(POSTINGS_KEPT_A_ROW * len(self))
        self._embedded: tuple[list[int], Mask] = [], np.zeros(0, np.bool_)

    def __len__(self) -> int:
        """The number of rows, those that are no longer live included."""
        return self._starts[-1]

    @cached_property
    def files(self) -> list[File]:
        return [file for part in self.parts for file in part.segment.files]

    @cached_property
    def live_files(self) -> Mask:
        return _joined((part.live_files for part in self.parts), np.bool_)

    @cached_property
    def live(self) -> Mask:
        return _joined((part.live for part in self.parts), np.bool_)

    @cached_property
    def file_sizes(self) -> Rows:
        return _joined((part.segment.file_sizes for part in self.parts), np.intp)

    @cached_property
    def file_starts(self) -> Rows:
        return np.cumsum(self.file_sizes) - self.file_sizes

    @cached_property
    def file_numbers(self) -> Rows:
        """The file of each row."""
        return np.repeat(np.arange(len(self.files)), self.file_sizes)

    @cached_property
    def lengths(self) -> NDArray[np.float32]:
        """The number of terms in each row's text."""
        return _joined((part.segment.lengths for part in self.parts), np.int32).astype(np.float32)

    @cached_property
    def start_lines(self) -> NDArray[np.int32]:
        return _joined((part.segment.start_lines for part in self.parts), np.int32)

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        return _joined((part.segment.keys for part in self.parts), np.uint64)

    @property
    def embedded(self) -> Mask:
        counts, mask = self._embedded
        if counts != (now := [len(part.vectors.keys) for part in self.parts]):
            mask = _joined((part.live & (part.vector_rows >= 0) for part in self.parts), np.bool_)
            self._embedded = now, mask
        return mask

    def postings(self, field: Field, term: str) -> tuple[Rows, NDArray[np.uint8]]:
        """The live rows that hold a term, in order, and how often each does."""
        wanted = whole_id(field, term)
        return self._recent.get(wanted, lambda: self._postings(wanted, 1))

    def postings_by_id(self, wanted: int) -> tuple[Rows, NDArray[np.uint8]]:
        """Those of every term with this `term_id`."""
        return self._postings(wanted << 32, 1 << 32)

    def rows_with(self, field: Field, term: str) -> Rows:
        return self.postings(field, term)[0]

    def similarities(self, query: Matrix) -> Matrix:
        """The cosine of each row to the query's vector; 0 for a row that has no vector yet."""
        rows = [(part.vectors, part.vector_rows) for part in self.parts]
        cosines = {vectors: vectors.cosines(query) for vectors in {part.vectors for part in self.parts}}
        return _joined((cosines[vectors][places] for vectors, places in rows), np.float32)

    def file(self, row: int) -> File:
        return self.files[int(self.file_numbers[row])]

    def find_file(self, root: Path, path: str) -> int | None:
        start = 0
        for part in self.parts:
            if (number := part.find_file(root, path)) is not None:
                return start + number
            start += len(part.live_files)
        return None

    def rows_of_file(self, number: int) -> range:
        start = int(self.file_starts[number])
        return range(start, start + int(self.file_sizes[number]))

    def lines(self, number: int) -> list[str]:
        """A file's lines, up to its last that is not blank."""
        rows = self.rows_of_file(number)
        segment, first = self._locate(rows.start)
        columns = segment.columns
        fields = (columns[name].slice(first, len(rows)).to_pylist() for name in ("start_line", "gap", "text"))
        lines: list[str] = []
        for start_line, gap, text in zip(*fields, strict=True):
            if start_line == len(lines):
                lines[-1] += text
            else:
                lines += (gap + text).split("\n")
        return lines

    def chunk(self, row: int) -> Chunk:
        segment, place = self._locate(row)
        lines = segment.start_lines.item(place), segment.columns["end_line"][place].as_py()
        return Chunk(*lines, segment.texts[place], tuple(segment.scopes[place]), segment.contexts[place])

    def text(self, row: int) -> str:
        segment, place = self._locate(row)
        return segment.texts[place]

    def names(self, row: int) -> list[str]:
        """Its own symbol or heading, and the names that it defines."""
        segment, place = self._locate(row)
        return [*segment.scopes[place][-1:], *segment.defined_names[place]]

    def key(self, row: int) -> bytes:
        return bytes(self._cell("key", row).as_py())

    def definitions(self, row: int, name: str | None = None) -> list[Definition]:
        stored = self._cell("definitions", row).values
        if name is not None:
            stored = [stored[n] for n, other in enumerate(stored.field("name").to_pylist()) if other == name]
        return [Definition(**{**one, "scope": tuple(one["scope"])}) for one in (it.as_py() for it in stored)]

    def references(self, row: int) -> list[Reference]:
        return [Reference(**fields) for fields in self._cell("references", row).as_py()]

    @cached_property
    def _all_live(self) -> bool:
        return bool(self.live_files.all())

    def _postings(self, least: int, count: int) -> tuple[Rows, NDArray[np.uint8]]:
        """Those of `count` ids."""
        bounds = np.array([least, min(least + count, _LAST_ID)], np.uint64)
        found = zip(
            (part.segment.postings.between(bounds) for part in self.parts), self._starts, strict=False
        )
        if not (filled := [(entries, start) for entries, start in found if len(entries)]):
            return _NO_POSTINGS
        rows = np.concatenate(
            [np.add(entries >> COUNT_BITS, start, dtype=np.intp) for entries, start in filled]
        )
        counts = np.concatenate([entries for entries, _ in filled], dtype=np.uint8, casting="unsafe")
        if not self._all_live:
            rows, counts = rows[kept := self.live[rows]], counts[kept]
        rows.flags.writeable = counts.flags.writeable = False
        return rows, counts

    def _cell(self, column: str, row: int) -> pa.Scalar:
        segment, place = self._locate(row)
        return segment.columns[column][place]

    def _locate(self, row: int) -> tuple[Segment, int]:
        place = bisect_right(self._starts, row) - 1
        return self.parts[place].segment, int(row) - self._starts[place]


def _joined(arrays: Iterable[NDArray[Any]], dtype: type[np.generic]) -> NDArray[Any]:
    return np.concatenate([np.zeros(0, dtype), *arrays])
