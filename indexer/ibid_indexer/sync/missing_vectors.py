"""Chooses the chunks to embed next, and embeds them."""

from collections.abc import Callable, Collection

import numpy as np

from ibid_indexer.embedding import Embedder, Matrix
from ibid_indexer.rows import embedded_text
from ibid_indexer.store.segment import Rows
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.store.vector_cache import VectorCache
from ibid_indexer.types import FileRecord

CHUNKS_A_WRITE = 512
CACHED_CHUNKS_A_WRITE = 8192
CHUNKS_BETWEEN_PAUSES = 16
_NO_RECORD = FileRecord("")


def most_wanted(snapshot: Snapshot, records: dict[str, FileRecord], open_paths: Collection[str]) -> Rows:
    """Rows without a vector: those of open files first, then of the files changed last, then of commits."""
    missing = np.flatnonzero(snapshot.live & ~snapshot.embedded)
    numbers, places = np.unique(snapshot.file_numbers[missing], return_inverse=True)
    paths = (snapshot.files[number].path for number in numbers.tolist())
    times = [np.inf if path in open_paths else records.get(path, _NO_RECORD).mtime_ns for path in paths]
    return missing[np.argsort(-np.array(times, float)[places], kind="stable")[:CACHED_CHUNKS_A_WRITE]]


def vectors_for(
    snapshot: Snapshot, wanted: Rows, embedder: Embedder, cache: VectorCache, go_on: Callable[[], bool]
) -> dict[bytes, Matrix]:
    """All that the cache has and one batch more, cut short when `go_on` says no."""
    rows = {snapshot.key(row): row for row in wanted.tolist()}
    vectors = cache.get(list(rows))
    uncached = [key for key in rows if key not in vectors][:CHUNKS_A_WRITE]
    made: dict[bytes, Matrix] = {}
    try:
        for start in range(0, len(uncached), CHUNKS_BETWEEN_PAUSES):
            if not go_on():
                break
            keys = uncached[start : start + CHUNKS_BETWEEN_PAUSES]
            matrix = embedder.embed([embedded_text(snapshot.chunk(rows[key])) for key in keys])
            made.update(zip(keys, matrix, strict=True))
    finally:
        if made:
            cache.put(list(made), np.array([*made.values()]))
    return vectors | made
