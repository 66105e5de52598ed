"""Publishes a folder: a new table with its indexes, which readers see only once it is whole."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ibid_indexer.errors import IbidError
from ibid_indexer.share import catalog, published_rows, tables
from ibid_indexer.share.catalog import Publication
from ibid_indexer.share.published_rows import Row
from ibid_indexer.share.shareable import ShareableFiles
from ibid_indexer.share.storage import Storage
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.sync.index import Index

ROWS_A_BATCH = 32_768
ROWS_A_PARTITION = 2048
RQ_BITS = 5


def publish(index: Index, storage: Storage, name: str, files: ShareableFiles) -> Publication:
    """The index should have its vectors. A chunk without one is found by its words."""
    vectors, snapshot = index.stored_vectors(), index.snapshot
    numbers = [
        n for n in np.flatnonzero(snapshot.live_files).tolist() if snapshot.files[n].path in files.paths
    ]
    if not numbers:
        raise IbidError(f"{index.root} has no text to publish. Commit some files, or pass --uncommitted.")
    embedder = index.embedder.identity() if index.embedder and vectors else ""
    publication = Publication(
        name, files.commit, embedder, len(numbers), int(snapshot.file_sizes[numbers].sum())
    )
    return write(storage, publication, _batches(snapshot, numbers, name, vectors))


def write(storage: Storage, publication: Publication, batches: Iterator[pa.Table]) -> Publication:
    first = next(batches)
    with storage.opened(writing=True) as database:
        publication = catalog.begin(database, publication)
        try:
            table = tables.create(database, publication.table, first.schema)
            for batch in chain([first], batches):
                table.add(batch, on_bad_vectors="null")
            _add_indexes(table)
        except (OSError, RuntimeError, ValueError):
            catalog.require_latest(database, publication)
            raise
        catalog.announce(database, publication)
    return publication


def _add_indexes(table: Any) -> None:
    from lancedb.index import FTS, BTree, IvfRq

    table.create_index("path", config=BTree())
    as_written = dict.fromkeys(["lower_case", "stem", "remove_stop_words", "ascii_folding"], False)
    table.create_index("terms", config=FTS(base_tokenizer="whitespace", max_token_length=200, **as_written))
    if "vector" in table.schema.names and (count := table.count_rows("vector IS NOT NULL")):
        partitions = max(count // ROWS_A_PARTITION, 1)
        table.create_index(
            "vector", config=IvfRq("l2", partitions, RQ_BITS, max_iterations=20, sample_rate=128)
        )


def _batches(
    snapshot: Snapshot, numbers: Sequence[int], name: str, vectors: pa.Table | None
) -> Iterator[pa.Table]:
    rows: list[Row] = []
    keys: list[bytes] = []
    written = 0
    for number in numbers:
        rows += published_rows.file_rows(snapshot, number, name, written + len(rows))
        keys += map(snapshot.key, snapshot.rows_of_file(number))
        if len(rows) >= ROWS_A_BATCH or number == numbers[-1]:
            yield _batch(rows, keys, vectors)
            rows, keys, written = [], [], written + len(rows)


def _batch(rows: list[Row], keys: list[bytes], vectors: pa.Table | None) -> pa.Table:
    batch = pa.Table.from_pylist(rows, published_rows.schema(0))
    if not vectors:
        return batch
    places = pc.index_in(pa.array(keys, vectors["key"].type), vectors["key"].combine_chunks())
    matrix = tables.matrix_of(vectors["vector"].take(places))
    return pa.table(
        [*batch.columns, tables.vector_column(matrix)], schema=published_rows.schema(matrix.shape[1])
    )
