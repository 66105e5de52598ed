"""One embedder's vectors in memory, a byte a dimension, found by the hash of their text.

In that form a scan of them all takes less time than scoring the query's words, beside which it runs.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numkong
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ibid_indexer.embedding import Matrix
from ibid_indexer.store.schema import matrix_of
from ibid_indexer.store.segment import Rows, Segment, short_keys
from ibid_indexer.store.shelf import Piece, Shelf

Codes = NDArray[np.int8]
ROWS_A_PIECE = 1 << 14
_COLUMNS = ["key", "codes", "scale"]


def encoded(vectors: pa.Table) -> pa.Table:
    """`key` and `vector` as `key`, `codes` and `scale`, which is what an index stores."""
    codes, scales = _quantized(matrix_of(vectors["vector"]).astype(np.float32))
    column = pa.FixedSizeListArray.from_arrays(codes.ravel(), codes.shape[1])
    return pa.table({"key": vectors["key"], "codes": column, "scale": scales})


def decoded(rows: pa.Table) -> pa.Table:
    matrix = (matrix_of(rows["codes"]) * rows["scale"].to_numpy()[:, None]).astype(np.float16)
    column = pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
    return pa.table({"key": rows["key"], "vector": column})


class _Block(NamedTuple):
    keys: pa.Array
    codes: pa.Array
    scales: pa.Array
    piece: Piece | None = None

    @classmethod
    def mapped(cls, piece: Piece) -> "_Block":
        return cls(piece.arrays["key"], piece.arrays["codes"], piece.arrays["scale"], piece)


class Vectors:
    """Only grows. One thread extends it while others read."""

    def __init__(self, pieces: Sequence[Piece] = ()) -> None:
        self.keys: NDArray[np.uint64] = np.zeros(0, np.uint64)
        self._blocks: tuple[_Block, ...] = ()
        self._found: WeakKeyDictionary[Segment, tuple[int, Rows]] = WeakKeyDictionary()
        self._add(list(map(_Block.mapped, pieces)))

    @property
    def pieces(self) -> list[Piece]:
        return [block.piece for block in self._blocks if block.piece]

    def extend(self, rows: pa.Table) -> None:
        self._add([_Block(*batch.columns) for batch in rows.select(_COLUMNS).to_batches() if len(batch)])

    def shelve(self, shelf: Shelf, listed: Sequence[Piece]) -> None:
        """The full pieces that are listed stay, so a few new vectors do not rewrite all the others."""
        pieces, start = [], 0
        for piece in listed:
            keys = short_keys(piece.arrays["key"])
            if len(keys) < ROWS_A_PIECE or not np.array_equal(keys, self.keys[start : start + len(keys)]):
                break
            pieces.append(piece)
            start += len(keys)
        rows = pa.Table.from_batches(pa.record_batch(list(block[:3]), _COLUMNS) for block in self._blocks)
        for first in range(start, len(rows), ROWS_A_PIECE):
            some = rows.slice(first, ROWS_A_PIECE)
            pieces.append(shelf.put({name: some[name].combine_chunks() for name in _COLUMNS}))
        self._blocks = tuple(map(_Block.mapped, pieces))

    def _add(self, blocks: list[_Block]) -> None:
        self._blocks += tuple(blocks)
        self.keys = np.concatenate([self.keys, *(short_keys(block.keys) for block in blocks)])

    def rows_of(self, segment: Segment) -> Rows:
        """The vector of each of the segment's rows, or -1."""
        keys = self.keys
        seen, rows = self._found.get(segment) or (0, np.full(len(segment), -1))
        if seen < len(keys):
            rows, missing = rows.copy(), np.flatnonzero(rows < 0)
            places = _places(keys[seen:], segment.keys[missing])
            rows[missing] = np.where(places < 0, -1, places + seen)
            self._found[segment] = (len(keys), rows)
        return rows

    def cosines(self, query: Matrix) -> Matrix:
        """One for each vector, and a last zero, which is what row -1 finds."""
        asked, scale = _quantized(query[None])
        cosines = [
            np.asarray(numkong.cdist(matrix_of(block.codes), asked, metric="dot"), np.float32).ravel()
            * (block.scales.to_numpy() * scale)
            for block in self._blocks
        ]
        return np.concatenate([*cosines, np.zeros(1, np.float32)])


def _quantized(matrix: Matrix) -> tuple[Codes, Matrix]:
    """A row's codes times its scale have unit length, or are all zero."""
    codes = np.rint(matrix * _inverse(np.abs(matrix).max(axis=1, initial=0) / 127)[:, None])
    return codes.astype(np.int8), _inverse(np.linalg.norm(codes, axis=1))


def _inverse(values: NDArray[Any]) -> Matrix:
    return np.divide(1, values, out=np.zeros(len(values), np.float32), where=values > 0)  # type: ignore[no-any-return]


def _places(among: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> Rows:
    order = among.argsort()
    places = order[np.minimum(among[order].searchsorted(wanted), len(order) - 1)]
    return np.where(among[places] == wanted, places, -1)
