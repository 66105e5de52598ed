"""Searches a store's publications where they lie, and fetches what may answer a query, within a deadline."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from ibid_indexer.embedding import Matrix
from ibid_indexer.errors import IbidError
from ibid_indexer.share import published_rows, tables
from ibid_indexer.share.catalog import Publication, publications
from ibid_indexer.share.published_rows import Row
from ibid_indexer.share.storage import Storage
from ibid_indexer.share.threads import each, started
from ibid_indexer.store import schema
from ibid_indexer.store.lance import lancedb
from ibid_indexer.store.segment import Segment
from ibid_indexer.store.snapshot import Part
from ibid_indexer.store.vectors import Vectors, encoded
from ibid_indexer.types import Metadata

FileId = tuple[Publication, int]

REMOTE_ROOT = Path("/ibid-remote").absolute()
# A short question lies between the partitions. Of a million chunks, 64 held 85% of its nearest, and 128 94%.
PROBES = 160
WHOLE_FILE_ROWS = 80
ROWS_AROUND = 6
T = TypeVar("T")

TIMEOUT_SECONDS = 5.0
INDEX_CACHE_BYTES = 400 << 20
METADATA_CACHE_BYTES = 48 << 20


class Match(NamedTuple):
    publication: Publication
    row: int
    first_row: int
    file_rows: int
    score: float

    @property
    def file(self) -> FileId:
        return self.publication, self.first_row


@dataclass(frozen=True)
class RemoteFile:
    text: str
    language: str
    commit: str
    metadata: Metadata


class Reader:
    """Serves one request. The publications are those that the catalog named for it."""

    def __init__(self, database: Any, publications: Collection[Publication]) -> None:
        self.publications = publications
        self._opening = cache(lambda one: started(lambda: _opened(database, one)))
        self._lock = threading.Lock()

    def by_terms(self, terms: Sequence[str], limit: int) -> list[Match]:
        from lancedb.query import MatchQuery

        def search(publication: Publication) -> list[Match]:
            query = self._table(publication).search(MatchQuery(" ".join(terms), "terms"), query_type="fts")
            return _matches(publication, query.limit(limit), "_score", 1)

        return _best(each(search, self.publications if terms else ()), limit)

    def by_vector(self, vector: Matrix, embedder: str, limit: int) -> list[Match]:
        def search(publication: Publication) -> list[Match]:
            query = self._table(publication).search(vector, vector_column_name="vector").nprobes(PROBES)
            # The index's codes find the nearest, and the whole vectors put them in order.
            return _matches(publication, query.refine_factor(1).limit(limit), "_distance", -1)

        return _best(each(search, [one for one in self.publications if one.embedder == embedder]), limit)

    def openings(self, source: str, matches: Sequence[Match]) -> tuple[list[Part], list[FileId]]:
        """The first chunk of each match's file, which is all that a filter needs, and those files."""
        firsts: dict[Publication, set[int]] = defaultdict(set)
        for match in matches:
            firsts[match.publication].add(match.first_row)
        parts = each(lambda one: self._part(source, one, firsts[one], ""), firsts)
        return parts, [(one, row) for one in firsts for row in sorted(firsts[one])]

    def parts(self, source: str, matches: Sequence[Match], embedder: str) -> list[Part]:
        """The matches' files: a short one whole, and of a long one its opening and what lies around them."""
        rows: dict[Publication, set[int]] = defaultdict(set)
        for match in matches:
            rows[match.publication].update(_rows_near(match))
        return each(lambda one: self._part(source, one, rows[one], embedder), rows)

    def file(self, path: str) -> RemoteFile | None:
        from lancedb.expr import col

        publication = next((one for one in self.publications if path.startswith(f"{one.name}/")), None)
        if publication is None:
            return None
        found = self._table(publication).search().where(col("path") == path).limit(None)
        if not (rows := found.select(["row", *published_rows.CONTENT]).to_arrow().sort_by("row").to_pylist()):
            return None
        metadata = published_rows.metadata_of(rows[0])
        return RemoteFile(
            published_rows.text_of(rows), str(rows[0]["language"]), publication.commit, metadata
        )

    def _table(self, publication: Publication) -> Any:
        with self._lock:
            opening = self._opening(publication)
        return opening.result()

    def _part(self, source: str, publication: Publication, wanted: Iterable[int], embedder: str) -> Part:
        with_vectors = bool(embedder) and publication.embedder == embedder
        columns = [*published_rows.PLACE, *published_rows.CONTENT, *(["vector"] if with_vectors else [])]
        table = (
            self._table(publication).take_offsets(sorted(wanted)).select(columns).to_arrow().sort_by("row")
        )
        files: dict[int, list[Row]] = defaultdict(list)
        for row in table.select(["first_row", *published_rows.CONTENT]).to_pylist():
            files[row["first_row"]].append(row)
        chunks = schema.chunks_table(list(enumerate(map(published_rows.extracted, files.values()), 1)))
        segment = Segment(REMOTE_ROOT / source, chunks, source, publication.commit, remote=True)
        return Part.of(segment, _vectors(chunks, table) if with_vectors else None)


def _opened(database: Any, publication: Publication) -> Any:
    if (table := tables.open_table(database, publication.table, published_rows.KIND)) is None:
        raise ValueError(f"the table of {publication.name} is missing")
    return table


def _matches(publication: Publication, query: Any, score: str, sign: int) -> list[Match]:
    rows = query.select([*published_rows.PLACE, score]).to_arrow().to_pylist()
    return [
        Match(publication, row["row"], row["first_row"], row["file_rows"], sign * row[score]) for row in rows
    ]


def _best(found: list[list[Match]], limit: int) -> list[Match]:
    return sorted((match for some in found for match in some), key=lambda match: -match.score)[:limit]


def _rows_near(match: Match) -> list[int]:
    first, end = match.first_row, match.first_row + match.file_rows
    if match.file_rows <= WHOLE_FILE_ROWS:
        return list(range(first, end))
    return [first, *range(max(first, match.row - ROWS_AROUND), min(end, match.row + ROWS_AROUND + 1))]


def _vectors(chunks: pa.Table, table: pa.Table) -> Vectors:
    matrix, vectors = tables.matrix_of(table["vector"]), Vectors()
    if len(good := np.flatnonzero(tables.sound(matrix))):
        vectors.extend(encoded(schema.vectors_table(chunks["key"].take(good).to_pylist(), matrix[good])))
    return vectors


class LateError(IbidError):
    """The store has not answered yet."""


def new_session() -> Any:
    """Keeps the parts of stores' indexes that requests have read, in memory only."""
    return lancedb().Session(INDEX_CACHE_BYTES, METADATA_CACHE_BYTES)


class TimedRead(Generic[T]):
    """One request's work on one store.

    It starts at once, in a thread that neither the request nor the end of the process waits out.
    """

    def __init__(self, storage: Storage, session: Any, work: Callable[[Reader], T]) -> None:
        self._storage, self._session, self._work = storage, session, work
        self._seconds = float(storage.options.get("timeout", TIMEOUT_SECONDS))
        self._began = time.monotonic()
        self._future = started(self._run)

    def result(self, patience: float = 1.0) -> T:
        """Waits for that share of the store's `timeout`, counted from the start."""
        seconds = self._seconds * patience
        if not wait([self._future], max(self._began + seconds - time.monotonic(), 0)).done:
            raise LateError(
                f"{self._storage.url} did not answer in {seconds:g} s. "
                "Check the network, or raise the option `timeout`."
            )
        return self._future.result()

    def when_over(self, call: Callable[[BaseException | None], None]) -> None:
        self._future.add_done_callback(lambda future: call(future.exception()))

    def _run(self) -> T:
        with self._storage.opened(self._session) as database:
            current = publications(database)
            while True:
                try:
                    return self._work(Reader(database, current.values()))
                except (OSError, RuntimeError, ValueError):
                    # Republishing deletes the table that a reader may be in, so that reader starts again.
                    before, current = current, publications(database)
                    if before == current or time.monotonic() > self._began + self._seconds:
                        raise
