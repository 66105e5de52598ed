"""One folder's files, chunks and vectors: written to LanceDB, and held in a snapshot.

A file's chunks are appended first and its record second. The record alone makes them count, so a
process that dies between the two leaves nothing wrong.
"""

import hashlib
import logging
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ibid_indexer.config import IndexConfig
from ibid_indexer.embedding import Matrix
from ibid_indexer.errors import IbidError
from ibid_indexer.store import merging, schema
from ibid_indexer.store.database import DamagedError, Database, Journal
from ibid_indexer.store.segment import Segment, short_keys
from ibid_indexer.store.shelf import Listing, Shelf
from ibid_indexer.store.snapshot import Part, Snapshot
from ibid_indexer.store.vectors import Vectors, decoded, encoded
from ibid_indexer.types import Extracted, FileRecord

log = logging.getLogger(__name__)
T = TypeVar("T")

# Each write leaves a version of its table behind. They go when idle, or at once when there are very many.
MOST_VERSIONS = 40
MOST_VERSIONS_WHILE_BUSY = 250
# A version takes the space of some 16 chunks, so a small index keeps fewer of them.
CHUNKS_A_VERSION, FEW_VERSIONS = 40, 4
# Rows of files that have changed since, against the live ones.
MOST_DEAD_SHARE, MOST_DEAD_SHARE_WHILE_BUSY = 0.5, 4
FEW_CHUNKS = 200
ROWS_A_COPY = 8000
CHUNKS_A_SECOND_OF_PAUSE, LONGEST_PAUSE_SECONDS = 200, 600


class Store:
    def __init__(self, folder: Path, root: Path, config: IndexConfig, source: str = "") -> None:
        self._root, self._source = root, source
        self._database = Database(folder, root, config)
        self._files = Journal(self._database, "files")
        self._vector_journal: Journal | None = None
        self.vectors = Vectors()
        self._last_revision = self._stored_chunks = self._live_chunks = 0
        self.on_purge: Callable[[], None] = lambda: None
        self.records: dict[str, FileRecord] = {}
        self.changed_elsewhere: set[str] = set()
        """Paths that another process, or a rebuild, has changed. Whoever checks them clears this."""
        self.snapshot = Snapshot()
        self._is_new = True

    @property
    def is_harmed(self) -> bool:
        """Whether something else has written to a mapped file. The next transaction does without it."""
        pieces = [*(part.segment.piece for part in self.snapshot.parts), *self.vectors.pieces]
        return not all(piece.is_intact for piece in pieces if piece)

    def transact(self, work: Callable[[], T]) -> T:
        """Run `work` as the only writer, on current records. Damaged tables are dropped first."""
        with self._database.locked():
            try:
                return self._attempt(work)
            except DamagedError as error:
                log.warning("The index is damaged, and is being rebuilt: %s", error)
                self._database.wipe()
            try:
                return self._attempt(work)
            except DamagedError as error:
                raise IbidError(
                    f"The index cannot be rebuilt: {' '.join(str(error).split())}. "
                    f"Delete {self._database.folder}, or set IBID_HOME to a folder on a local disk."
                ) from error

    def record(self, path: str) -> FileRecord:
        """An empty one for a file that is not stored."""
        return self.records.get(path) or FileRecord(path)

    def delete_files(self, paths: Iterable[str]) -> None:
        self.write_files([(FileRecord(path, deleted=True), None) for path in paths])

    def use_embedder(self, identity: str) -> None:
        """Each embedder has a table of its own, so vectors of two models never meet."""
        name = "vectors-" + hashlib.sha256(identity.encode()).hexdigest()[:16]
        if self._vector_journal is None or self._vector_journal.name != name:
            self._vector_journal, self.vectors = Journal(self._database, name), Vectors()
            if listing := self._database.shelf(name).read():
                self._vector_journal.position, self.vectors = listing.state["read"], Vectors(listing.pieces)
            self._read_vectors()
            self._publish()

    def write_files(self, files: Sequence[tuple[FileRecord, Extracted | None]]) -> None:
        """Store each record, with new chunks where there are any."""
        records, chunked = [], []
        for record, extracted in files:
            if extracted and extracted.rows is not None:
                self._last_revision = max(time.time_ns(), self._last_revision + 1)
                record = record._replace(revision=self._last_revision, chunks=len(extracted.rows))
                chunked.append((record.revision, extracted))
            records.append(record)
        if len(chunks := schema.chunks_table(chunked)):
            self._database.append("chunks", chunks)
            self._stored_chunks += len(chunks)
        if records:
            self._files.append(schema.files_table(records))
            self.records = _updated(self.records, records)
            self._publish([chunks] if len(chunks) else [])

    def write_vectors(self, keys: Sequence[bytes], matrix: Matrix) -> None:
        assert self._vector_journal
        rows = encoded(schema.vectors_table(keys, matrix))
        self._vector_journal.append(rows)
        self.vectors.extend(rows)

    def live_vectors(self) -> pa.Table | None:
        rows = self._vector_journal and self._database.read(self._vector_journal.name, "entry", 0)
        if not rows:
            return None
        used = np.isin(short_keys(rows["key"]), self.snapshot.keys[self.snapshot.live])
        return decoded(rows.filter(used))

    def needs_compaction(self, idle: bool) -> bool:
        most_versions = MOST_VERSIONS if idle else MOST_VERSIONS_WHILE_BUSY
        most_dead = MOST_DEAD_SHARE if idle else MOST_DEAD_SHARE_WHILE_BUSY
        return self._dead_share() > most_dead or bool(self._cluttered(most_versions))

    def needs_tidying(self) -> bool:
        return self.needs_compaction(idle=True) or bool(self._cluttered(self._tidy_versions()))

    def compact(self) -> None:
        is_bulky = self._dead_share() > MOST_DEAD_SHARE
        if is_bulky or {"files", "chunks"} & self._cluttered(self._tidy_versions()):
            self.purge()
        self._drop_unused_vectors()
        for name in self._cluttered(self._tidy_versions() // 2):
            self._database.compact(name)
        self._catch_up()

    @property
    def holds_old_text(self) -> bool:
        """Whether the tables' files have rows of files that have since changed or gone."""
        return self._stored_chunks > self._live_chunks

    def seconds_to_purge(self) -> float:
        """A purge copies the whole index, so a large one waits longer after its last."""
        pause = min(self._live_chunks // CHUNKS_A_SECOND_OF_PAUSE, LONGEST_PAUSE_SECONDS)
        return max(pause - self._database.age("chunks"), 0)

    def purge(self) -> None:
        """The chunks go last: while their old rows are there, a purge that was cut short is still due."""
        self._files.append(schema.files_table(list(self.records.values())), replace=True)
        self._database.compact("files")
        self._database.rewrite("chunks", self._live_rows(ROWS_A_COPY))
        self._stored_chunks = self._live_chunks
        self.on_purge()

    def shelve(self) -> None:
        """Merge the snapshot's parts, and leave them where the next start finds them."""
        with (shelf := self._database.shelf("chunks")).tolerating_faults():
            self._shelve_chunks(shelf)
        if (journal := self._vector_journal) and len(self.vectors.keys):
            with (shelf := self._database.shelf(journal.name)).tolerating_faults():
                self._shelve_vectors(shelf, {"read": journal.position})
        pa.default_memory_pool().release_unused()

    def wipe(self) -> None:
        self._database.wipe()
        self._catch_up()

    def _dead_share(self) -> float:
        """A branch switch leaves many rows behind in only a few versions."""
        return (self._stored_chunks - self._live_chunks) / max(self._live_chunks, FEW_CHUNKS)

    def _tidy_versions(self) -> int:
        return min(max(self._stored_chunks // CHUNKS_A_VERSION, FEW_VERSIONS), MOST_VERSIONS)

    def _cluttered(self, most_versions: int) -> set[str]:
        return {name for name in self._database.names() if self._database.versions(name) > most_versions}

    def _drop_unused_vectors(self) -> None:
        if (journal := self._vector_journal) is None:
            return
        for name in self._database.names():
            if name.startswith("vectors-") and name != journal.name:
                self._database.drop(name)
        used = self.snapshot.keys[self.snapshot.live]
        mostly_used = np.isin(self.vectors.keys, used).sum() >= 0.8 * len(self.vectors.keys)
        if not mostly_used and (rows := self._database.read(journal.name, "entry", 0)) is not None:
            journal.append(
                rows.filter(np.isin(short_keys(rows["key"]), used)).drop_columns("entry"), replace=True
            )
            journal.forget()

    def _attempt(self, work: Callable[[], T]) -> T:
        try:
            if self._is_new:
                self._take_from_shelf()
            elif self.is_harmed:
                self.changed_elsewhere.add("")
                self.snapshot = Snapshot()
                self._forget_positions()
            self._catch_up()
            return work()
        except BaseException:
            self._forget_positions()  # What was read may not have reached the snapshot.
            raise

    def _forget_positions(self) -> None:
        self._files.forget()
        if self._vector_journal:
            self._vector_journal.forget()

    def _take_from_shelf(self) -> None:
        self._is_new = False
        if listing := self._database.shelf("chunks").read():
            self.records = {record.path: record for record in schema.file_records(listing.rows)}
            self.changed_elsewhere |= self.records.keys()
            self._files.position, self._stored_chunks = listing.state["read"], listing.state["stored"]
            self._show(self._listed_parts(listing))
            self._publish()
            if listing.state != self._state():
                self._stored_chunks = self._database.count("chunks")

    def _state(self) -> dict[str, object]:
        version = self._database.version("chunks")
        return {"read": self._files.position, "stored": self._stored_chunks, "chunks": version}

    def _listed_parts(self, listing: Listing) -> list[Part]:
        held = {part.segment.piece: part for part in self.snapshot.parts}
        parts = [
            held.get(piece) or Part.of(Segment.mapped(self._root, piece, self._source), self.vectors)
            for piece in listing.pieces
        ]
        return merging.current(parts, self._revisions(), self.vectors)

    def _revisions(self) -> NDArray[np.int64]:
        return np.array([record.revision for record in self.records.values()], np.int64)

    def _shelve_chunks(self, shelf: Shelf) -> None:
        listing = shelf.read()
        if listing is None or listing.state != self._state():
            parts = merging.shelved(
                self.snapshot.parts, self._listed_parts(listing) if listing else [], shelf
            )
            self._show(parts)
            pieces = [part.segment.piece for part in parts if part.segment.piece]
            shelf.write(Listing(self._state(), schema.files_table(list(self.records.values())), pieces))

    def _shelve_vectors(self, shelf: Shelf, state: dict[str, object]) -> None:
        listing = shelf.read()
        if listing is None or listing.state != state:
            self.vectors.shelve(shelf, listing.pieces if listing else [])
            shelf.write(Listing(state, pa.table({}), self.vectors.pieces))

    def _catch_up(self) -> None:
        before, vectors = self.records, self.vectors
        self._read_records()
        self._read_vectors()
        if self.records is not before or self.vectors is not vectors:
            self._publish(self._missing_chunks())
            self._stored_chunks = self._database.count("chunks")
        # The shelf would serve them, but with too few rows in the table no purge would ever be due.
        if self._stored_chunks < self._live_chunks:
            raise DamagedError("some files' chunks are missing")

    def _read_records(self) -> None:
        rows, replaced = self._files.read_new()
        if rows or replaced:
            before, new = self.records, schema.file_records(rows) if rows else []
            self.records = _updated({} if replaced else before, new)
            touched = {record.path for record in new}.union(before if replaced else ())
            self.changed_elsewhere |= {path for path in touched if before.get(path) != self.records.get(path)}

    def _read_vectors(self) -> None:
        if self._vector_journal:
            rows, replaced = self._vector_journal.read_new()
            vectors = Vectors() if replaced else self.vectors
            if rows is not None:
                vectors.extend(rows)
            self.vectors = vectors

    def _publish(self, new_chunks: Iterable[pa.Table] = ()) -> None:
        new = [Part.of(Segment(self._root, chunks, self._source), self.vectors) for chunks in new_chunks]
        revisions = self._revisions()
        self._live_chunks = sum(record.chunks for record in self.records.values())
        self._show(merging.merged([*merging.current(self.snapshot.parts, revisions, self.vectors), *new]))

    def _show(self, parts: list[Part]) -> None:
        if parts != list(self.snapshot.parts):
            self.snapshot = Snapshot(parts)

    def _missing_chunks(self) -> Iterator[pa.Table]:
        """The rows that the records name and memory lacks."""
        return self._live_rows(
            merging.MOST_ROWS,
            {one for part in self.snapshot.parts for one in part.segment.revisions.tolist()},
        )

    def _live_rows(self, most: int, held: Container[int] = ()) -> Iterator[pa.Table]:
        """About `most` at a time, without the revisions that are held."""
        sizes: dict[int, int] = {}
        total = 0
        for revision, size in sorted((one.revision, one.chunks) for one in self.records.values()):
            if size and revision not in held:
                sizes[revision], total = size, total + size
            if total >= most:
                yield self._load(sizes)
                sizes, total = {}, 0
        if sizes:
            yield self._load(sizes)

    def _load(self, sizes: dict[int, int]) -> pa.Table:
        rows = self._database.read("chunks", "revision", min(sizes), max(sizes))
        if rows is None:
            raise DamagedError("the table of chunks is missing")
        wanted = pc.is_in(rows["revision"], pa.array(sizes, pa.int64()))
        rows = rows if pc.all(wanted).as_py() else rows.filter(wanted)
        if np.count_nonzero(np.diff(rows["revision"].to_numpy())) >= len(sizes):
            rows = rows.sort_by([("revision", "ascending"), ("start_line", "ascending")])
        if len(rows) != sum(sizes.values()):
            raise DamagedError("some files' chunks are missing")
        return rows.select(schema.CHUNKS.names).cast(schema.CHUNKS)


def _updated(records: dict[str, FileRecord], changes: Sequence[FileRecord]) -> dict[str, FileRecord]:
    """A copy, since other threads may be reading the old one."""
    records = dict(records)
    for record in changes:
        records[record.path] = record
        if record.deleted:
            del records[record.path]
    return records
