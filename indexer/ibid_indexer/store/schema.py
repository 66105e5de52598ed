"""The tables' columns, and the conversion of records to them."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ibid_indexer.embedding import Matrix
from ibid_indexer.rows import KEY_BYTES
from ibid_indexer.terms import ID_BYTES
from ibid_indexer.types import ChunkRow, Extracted, FileRecord, Metadata

_NOTHING = Metadata()
_KEY = pa.binary(KEY_BYTES)
_NAMES = pa.list_(pa.string())
_DEFINITION = pa.struct(
    {
        "name": pa.string(),
        "kind": pa.string(),
        "scope": _NAMES,
        "line": pa.int32(),
        "start_line": pa.int32(),
        "end_line": pa.int32(),
        "signature": pa.string(),
        "doc": pa.string(),
    }
)
_REFERENCE = pa.struct({"name": pa.string(), "kind": pa.string(), "line": pa.int32()})

FILES = pa.schema(
    {
        "path": pa.string(),
        "size": pa.int64(),
        "mtime_ns": pa.int64(),
        "ctime_ns": pa.int64(),
        "settled": pa.bool_(),
        "digest": pa.binary(),
        "revision": pa.int64(),
        "chunks": pa.int32(),
        "skipped": pa.string(),
        "deleted": pa.bool_(),
    }
)
CHUNKS = pa.schema(
    {
        "revision": pa.int64(),
        "path": pa.string(),
        "language": pa.string(),
        "about": pa.string(),
        "start_line": pa.int32(),
        "end_line": pa.int32(),
        "gap": pa.string(),
        "text": pa.string(),
        "scope": _NAMES,
        "context": pa.string(),
        "key": _KEY,
        "length": pa.int32(),
        "terms": pa.list_(pa.uint64()),
        "definitions": pa.list_(_DEFINITION),
        "references": pa.list_(_REFERENCE),
    }
)


def files_table(records: Sequence[FileRecord]) -> pa.Table:
    return pa.table({name: [getattr(record, name) for record in records] for name in FILES.names}, FILES)


def file_records(table: pa.Table) -> list[FileRecord]:
    return list(map(FileRecord._make, zip(*(table[name].to_pylist() for name in FILES.names), strict=True)))


def chunks_table(files: Sequence[tuple[int, Extracted]]) -> pa.Table:
    """The chunks of some files, each file with its revision."""
    rows = [
        (revision, file.path, file.language, "" if place else _metadata_text(file.metadata), *row)
        for revision, file in files
        for place, row in enumerate(file.rows or ())
    ]
    if not rows:
        return CHUNKS.empty_table()
    names = ("revision", "path", "language", "about", *ChunkRow._fields)
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    columns["terms"] = _unpacked(columns["terms"])
    return pa.table(columns, CHUNKS)


def _unpacked(terms: Sequence[bytes]) -> pa.ListArray:
    offsets = np.cumsum([0, *map(len, terms)]) // ID_BYTES
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), np.frombuffer(b"".join(terms), "<u8"))


def _metadata_text(metadata: Metadata) -> str:
    """Only a file's first row holds it."""
    return "" if metadata == _NOTHING else json.dumps({key: it for key, it in asdict(metadata).items() if it})


def metadata_of(text: str) -> Metadata:
    if not text:
        return _NOTHING
    known: dict[str, Any] = {
        key: tuple(it) if isinstance(it, list) else it
        for key, it in json.loads(text).items()
        if key in Metadata.__dataclass_fields__
    }
    return Metadata(**known)


def vectors_table(keys: Sequence[bytes], matrix: Matrix) -> pa.Table:
    vectors = pa.FixedSizeListArray.from_arrays(matrix.astype(np.float16).ravel(), matrix.shape[1])
    return pa.table({"key": pa.array(keys, _KEY), "vector": vectors})


def whole(column: pa.ChunkedArray | pa.Array) -> pa.Array:
    """Without a copy, unless it is in several chunks."""
    if isinstance(column, pa.ChunkedArray):
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return column


def matrix_of(column: pa.ChunkedArray | pa.Array) -> NDArray[Any]:
    return np.asarray(whole(column).flatten()).reshape(-1, column.type.list_size)
