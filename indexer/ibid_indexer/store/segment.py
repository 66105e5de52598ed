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
from ibid_indexer.store.cells import TextLists, Texts
from ibid_indexer.store.postings import Postings
from ibid_indexer.store.schema import metadata_of, whole
from ibid_indexer.store.shelf import Piece, Shelf
from ibid_indexer.types import File

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

_OF_A_FILE = ["path", "language", "revision", "about"]


class Segment:
    piece: Piece | None = None
    """The file that it is mapped from."""

    def __init__(
        self, root: Path, chunks: pa.Table, source: str = "", commit: str = "", remote: bool = False
    ) -> None:
        """`chunks` holds each file's rows together and in order."""
        starts = np.flatnonzero(np.diff(chunks["revision"].to_numpy(), prepend=-1))
        heads = chunks.select(_OF_A_FILE).take(starts)
        heads = heads.append_column("rows", [np.diff(starts, append=len(chunks))])
        self._hold(heads, chunks.drop_columns([*_OF_A_FILE, "terms"]), Postings.of(chunks["terms"]))
        self.files = _files(heads, root, source, commit, remote)

    @classmethod
    def mapped(cls, root: Path, piece: Piece, source: str) -> "Segment":
        segment = cls.__new__(cls)
        segment._map(piece)
        segment.files = _files(segment._heads, root, source)
        return segment

    @classmethod
    def joined(cls, pieces: Sequence[tuple["Segment", Mask]]) -> "Segment":
        """The marked files of each segment."""
        rows = [(segment, np.repeat(marked, segment.file_sizes)) for segment, marked in pieces]
        joined = cls.__new__(cls)
        joined._hold(
            pa.concat_tables(segment._heads.filter(marked) for segment, marked in pieces),
            pa.concat_tables(one._table if kept.all() else one._table.filter(kept) for one, kept in rows),
            Postings.joined([(segment.postings, kept) for segment, kept in rows]),
        )
        joined.files = [file for segment, marked in pieces for file in compress(segment.files, marked)]
        return joined

    def shelve(self, shelf: Shelf) -> None:
        """It is mapped from then on, which frees its memory and keeps all that was worked out from it."""
        tables = {"heads": self._heads, "chunks": self._table}
        arrays = {name: table.to_batches()[0].to_struct_array() for name, table in tables.items()}
        self._map(shelf.put(arrays | {name: pa.array(it) for name, it in self.postings._asdict().items()}))

    def _map(self, piece: Piece) -> None:
        heads, table = (pa.Table.from_struct_array(piece.arrays[name]) for name in ("heads", "chunks"))
        self._hold(heads, table, Postings(*(piece.arrays[name].to_numpy() for name in Postings._fields)))
        self.piece = piece

    def _hold(self, heads: pa.Table, table: pa.Table, postings: Postings) -> None:
        """The numbers are copied, so that counting rows never touches a mapped file."""
        self._heads, self._table, self.postings = heads.combine_chunks(), table.combine_chunks(), postings
        self.columns = dict(zip(table.column_names, self._table.columns, strict=True))
        self.file_sizes: Rows = heads["rows"].to_numpy().copy()
        self.revisions: NDArray[np.int64] = heads["revision"].to_numpy().copy()
        self.start_lines: NDArray[np.int32] = table["start_line"].to_numpy().copy()
        self.lengths: NDArray[np.int32] = table["length"].to_numpy().copy()
        self.keys = short_keys(self.columns["key"])
        self.texts, self.contexts = (Texts(whole(self.columns[name])) for name in ("text", "context"))
        self.scopes = TextLists(whole(self.columns["scope"]))
        self.defined_names = TextLists(whole(self.columns["definitions"]), "name")

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The newest file of each path."""
        return {self.files[number].path: number for number in self.revisions.argsort().tolist()}

    def __len__(self) -> int:
        return len(self._table)

    def outline(self) -> list[tuple[int, str, list[str]]]:
        """The row, name and scope of every definition."""
        column = whole(self.columns["definitions"])
        names, scopes = (column.flatten().field(name).to_pylist() for name in ("name", "scope"))
        return list(zip(pc.list_parent_indices(column).to_pylist(), names, scopes, strict=True))


def _files(heads: pa.Table, root: Path, source: str, commit: str = "", remote: bool = False) -> list[File]:
    return [
        File(root, path, language, revision, metadata_of(about), source, commit, remote)
        for path, language, revision, about in zip(
            *heads.select(_OF_A_FILE).to_pydict().values(), strict=True
        )
    ]


def short_keys(column: pa.ChunkedArray | pa.Array) -> NDArray[np.uint64]:
    """The first 64 bits of each key, which are plenty within one index."""
    keys = whole(column)
    words = np.frombuffer(keys.buffers()[1], np.uint64, len(keys) * KEY_BYTES // 8, keys.offset * KEY_BYTES)
    return words[:: KEY_BYTES // 8].copy()
