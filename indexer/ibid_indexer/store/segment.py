"""The chunks of some files in memory, with an inverted index of their terms. It never changes."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ibid_indexer.rows import KEY_BYTES
from ibid_indexer.store.schema import metadata_of
from ibid_indexer.types import File

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

_ROW_BITS = np.uint64(0xFFFFFF00)
_NO_ROWS = np.zeros(0, np.intp)


class Segment:
    def __init__(
        self, root: Path, chunks: pa.Table, source: str = "", commit: str = "", remote: bool = False
    ) -> None:
        """`chunks` holds each file's rows together and in order."""
        starts = np.flatnonzero(np.diff(chunks["revision"].to_numpy(), prepend=-1))
        heads = chunks.select(["path", "language", "revision", "about"]).take(starts).to_pydict()
        files = [
            File(root, path, language, revision, metadata_of(metadata), source, commit, remote)
            for path, language, revision, metadata in zip(*heads.values(), strict=True)
        ]
        table = chunks.drop_columns(["revision", "path", "language", "about", "terms", "counts"])
        self._hold(files, np.diff(starts, append=len(chunks)), table, _postings(chunks))

    @classmethod
    def joined(cls, pieces: Sequence[tuple["Segment", Mask]]) -> "Segment":
        """The marked files of each segment."""
        files: list[File] = []
        sizes, tables, postings, start = [], [], [], 0
        for segment, marked in pieces:
            kept = np.repeat(marked, segment.file_sizes)
            files += compress(segment.files, marked)
            sizes.append(segment.file_sizes[marked])
            tables.append(segment._table if kept.all() else segment._table.filter(kept))
            postings.append(_renumbered(segment._postings, kept, start))
            start += len(tables[-1])
        joined = cls.__new__(cls)
        joined._hold(files, np.concatenate(sizes), pa.concat_tables(tables), np.concatenate(postings))
        return joined

    def _hold(self, files: list[File], sizes: Rows, table: pa.Table, postings: NDArray[np.uint64]) -> None:
        postings.sort()
        self.files, self.file_sizes, self._postings = files, sizes, postings
        self._table = table.combine_chunks()
        self.columns = dict(zip(table.column_names, self._table.columns, strict=True))
        self.revisions = np.array([file.revision for file in files], np.int64)
        self.start_lines: NDArray[np.int32] = self.columns["start_line"].to_numpy()
        self.lengths: NDArray[np.int32] = self.columns["length"].to_numpy()

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The newest file of each path."""
        return {self.files[number].path: number for number in self.revisions.argsort().tolist()}

    def __len__(self) -> int:
        return len(self._table)

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        return short_keys(self.columns["key"])

    def postings(self, term: int, start: int) -> NDArray[np.intp]:
        """Each as its row, counted from `start`, above 8 bits of count."""
        bounds = np.array([term << 32, term << 32 | 0xFFFFFFFF], np.uint64)
        first, last = self._postings.searchsorted(bounds).tolist()
        if first == last:
            return _NO_ROWS
        return self._postings[first:last].astype(np.uint32).astype(np.intp) + (start << 8)

    def outline(self) -> list[tuple[int, str, list[str]]]:
        """The row, name and scope of every definition."""
        column = self.columns["definitions"].combine_chunks()
        names, scopes = (column.flatten().field(name).to_pylist() for name in ("name", "scope"))
        return list(zip(pc.list_parent_indices(column).to_pylist(), names, scopes, strict=True))


def _postings(chunks: pa.Table) -> NDArray[np.uint64]:
    """Each posting is one integer: 32 bits of term, 24 of row and 8 of count."""
    sizes = pc.list_value_length(chunks["terms"]).to_numpy()
    postings: NDArray[np.uint64] = pc.list_flatten(chunks["terms"]).to_numpy().astype(np.uint64)
    postings <<= 32
    postings |= np.repeat(np.arange(len(chunks), dtype=np.uint32) << 8, sizes)
    postings |= pc.list_flatten(chunks["counts"]).to_numpy()
    return postings


def _renumbered(postings: NDArray[np.uint64], kept: Mask, start: int) -> NDArray[np.uint64]:
    """The postings of the kept rows, which now count from `start`."""
    if kept.all():
        return postings + np.uint64(start << 8)
    rows = (postings & _ROW_BITS) >> 8
    numbers = (np.cumsum(kept) + start - 1).astype(np.uint64) << 8
    return np.asarray((postings & ~_ROW_BITS | numbers[rows])[kept[rows]])


def short_keys(column: pa.ChunkedArray) -> NDArray[np.uint64]:
    """The first 64 bits of each key, which are plenty within one index."""
    keys = column.combine_chunks()
    words = np.frombuffer(keys.buffers()[1], np.uint64, len(keys) * KEY_BYTES // 8, keys.offset * KEY_BYTES)
    return words[:: KEY_BYTES // 8].copy()
