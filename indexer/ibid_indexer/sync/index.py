"""One folder's index. `sync` makes its text searchable; documents, commits and vectors come behind."""

import logging
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from filelock import FileLock

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery import Policy, Stamp
from ibid_indexer.discovery.tree import Walk
from ibid_indexer.documents import is_slow
from ibid_indexer.embedding import Embedder, Matrix
from ibid_indexer.errors import IbidError
from ibid_indexer.history import commit_paths, is_commit
from ibid_indexer.store.database import index_folder, private_folder
from ibid_indexer.store.lance import lancedb
from ibid_indexer.store.pruning import AS_SOURCE, AS_WORKSPACE
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.store.store import Store
from ibid_indexer.store.vector_cache import VectorCache
from ibid_indexer.sync.backlog import Backlog
from ibid_indexer.sync.missing_vectors import most_wanted, vectors_for
from ibid_indexer.sync.overlay import Overlay
from ibid_indexer.sync.pool import Pool
from ibid_indexer.sync.records import is_current, record_of
from ibid_indexer.sync.worker import Job
from ibid_indexer.types import Extracted, FileRecord, Progress

log = logging.getLogger(__name__)

FILES_A_WRITE = 500
MOST_PARTIAL_SCANS = 100
# Files changed in the same hour are read in the order of their paths, since neighbours share their words.
HOUR_NS = 3600 * 10**9

OnProgress = Callable[[Progress], None]


class Index:
    def __init__(
        self, root: Path, config: IndexConfig, cache: Path, embedder: Embedder | None, source: str = ""
    ) -> None:
        self.root, self.embedder = root, embedder
        self.folder = index_folder(cache, root)
        self.policy = Policy(root, config, own_folders=[cache])
        self._cache = cache
        self._store = Store(self.folder, root, config, source)
        self._pool = Pool(root, config)
        self._unscanned: dict[str, str] = {}
        self.backlog = Backlog(self._store, self._pool, self.policy)
        self.overlay = Overlay(self._store, self._pool, self.policy, source)
        self.open_paths: Collection[str] = ()
        """The files that the user is looking at, which are embedded first."""
        self.on_purge: Callable[[Path, Snapshot], None] = lambda *_: None
        """For whoever keeps things made from the index's text."""
        self._store.on_purge = lambda: self.on_purge(root, self.snapshot)
        self._use = self.folder / (AS_SOURCE if source else AS_WORKSPACE)

    @property
    def snapshot(self) -> Snapshot:
        return self._store.snapshot

    @property
    def behind(self) -> bool:
        """Whether a rebuild, or what another process wrote, has yet to be held against the files."""
        return bool(self._store.changed_elsewhere)

    @property
    def file_count(self) -> int:
        return sum(not record.skipped and not is_commit(path) for path, record in self._store.records.items())

    @property
    def skipped(self) -> dict[str, str]:
        unread = {path: record.skipped for path, record in self._store.records.items() if record.skipped}
        return self._unscanned | unread

    def sync(
        self,
        under: Collection[str] = ("",),
        on_progress: OnProgress = lambda _: None,
        walk: Walk | None = None,
    ) -> None:
        """Update the terms and symbols of all that lies at or below the given paths, which `walk` has met."""
        self._store.transact(lambda: self._sync(under, on_progress, walk))

    def holds(self, path: str, digest: bytes) -> bool:
        """Whether the stored text of a file is the one with this digest."""
        return self._store.record(path).digest == digest

    def reduce_backlog(self) -> None:
        self.backlog.step()
        self._check_others_changes()

    def rebuild(self, on_progress: OnProgress = lambda _: None) -> None:
        """Read every file again. Vectors come back from the cache."""
        self._store.transact(self._store.wipe)
        self.sync(on_progress=on_progress)
        self._store.on_purge()

    def load_vectors(self) -> None:
        """Add the stored vectors to the snapshot. This asks the embedder who it is, which may fail."""
        if self.embedder:
            identity = self.embedder.identity()
            self._transact(lambda: self._store.use_embedder(identity))

    def embedding_progress(self) -> Progress:
        snapshot = self.snapshot
        return Progress(
            "embedding", int(np.count_nonzero(snapshot.embedded)), int(np.count_nonzero(snapshot.live))
        )

    def lacks_vectors(self) -> bool:
        progress = self.embedding_progress()
        return self.embedder is not None and progress.done < progress.total

    def embed_some(self, go_on: Callable[[], bool] = lambda: True) -> None:
        """Store the next batch of vectors, cut short when `go_on` says no."""
        # Processes take turns, so that no two embed the same text.
        with FileLock(private_folder(self.folder) / "embedding.lock"):
            self.load_vectors()
            if self.embedder is None:
                return
            snapshot, cache = self.snapshot, VectorCache(self._cache, self.embedder.identity())
            wanted = most_wanted(snapshot, self._store.records, self.open_paths)
            if vectors := vectors_for(snapshot, wanted, self.embedder, cache, go_on):
                self._transact(lambda: self._store.write_vectors([*vectors], np.array([*vectors.values()])))

    def stored_vectors(self) -> pa.Table | None:
        """The `key` and `vector` of every live row that has one."""
        self.load_vectors()
        return self._store.transact(self._store.live_vectors)

    def missing_keys(self) -> list[bytes]:
        self.load_vectors()
        snapshot = self.snapshot
        rows = np.flatnonzero(snapshot.live & ~snapshot.embedded).tolist()
        return list(set(map(snapshot.key, rows)))

    def adopt_vectors(self, keys: Sequence[bytes], matrix: Matrix) -> None:
        """Store vectors that this index's embedder made elsewhere."""
        if self.embedder and keys:
            self.load_vectors()
            self._transact(lambda: self._store.write_vectors(keys, matrix))
            VectorCache(self._cache, self.embedder.identity()).put(keys, matrix)

    def compact_if_needed(self, idle: bool = True) -> None:
        if self._store.needs_compaction(idle):
            self._transact(self._store.compact)

    @property
    def holds_old_text(self) -> bool:
        return self._store.holds_old_text

    def seconds_to_purge(self) -> float:
        return self._store.seconds_to_purge()

    def purge(self) -> bool:
        """Clear the index's files of text that has changed or gone, and say whether they had any."""
        if held := self.holds_old_text:
            self._transact(self._store.purge)
        return held

    def purge_if_due(self) -> None:
        if self.holds_old_text and not self.seconds_to_purge():
            try:
                self.purge()
            except IbidError as error:  # The copy needs room, and searching does not need the copy.
                log.warning("Old text stays in the index for now. %s", error)

    def drop_outdated(self) -> None:
        """Forget the files and commits that have changed or gone. Nothing is read in their place."""

        def drop() -> None:
            stamps = self.policy.scan().files
            commits = set(commit_paths(self.root, self.policy.config.max_commits))
            self._store.delete_files(
                path
                for path, record in self._store.records.items()
                if path not in commits and stamps.get(path) != (record.size, record.mtime_ns, record.ctime_ns)
            )
            self._store.changed_elsewhere.clear()

        self._store.transact(drop)

    def tidy(self) -> None:
        """What is worth doing in an idle moment of a long life."""
        # Or the next start would have to read each saved file again.
        if unsettled := [
            path for path, one in self._store.records.items() if one.mtime_ns and not one.settled
        ]:
            self.sync(unsettled)
        self.purge_if_due()
        if self._store.needs_tidying():
            self._transact(self._store.compact)
        self.shelve()

    def shelve(self) -> None:
        """Spare the next start the reading of the tables."""
        self._transact(self._store.shelve)

    def mend_if_harmed(self) -> None:
        """To be called before each use of the snapshot."""
        if self._store.is_harmed:
            self.sync(())

    def close(self) -> None:
        self._pool.close()

    def _transact(self, work: Callable[[], None]) -> None:
        self._store.transact(work)
        self._check_others_changes()

    def _check_others_changes(self) -> None:
        if self._store.changed_elsewhere:
            self.sync(())

    def _sync(self, under: Collection[str], on_progress: OnProgress, walk: Walk | None) -> None:
        self._use.touch()
        # Another process may have other settings, so what it wrote is held against this policy too.
        if any(map(is_commit, self._store.changed_elsewhere)):
            self.backlog.forget_history()
        paths = {path for path in (*under, *self._store.changed_elsewhere) if not is_commit(path)}
        paths = {""} if "" in paths or len(paths) > MOST_PARTIAL_SCANS else paths
        began, records = time.time_ns(), self._store.records
        scan = self.policy.scan(*paths) if paths and not walk else self.policy.scan_of(walk or ())
        covered = _covering(paths)
        gone = [path for path in records if path not in scan.files and covered(path) and not is_commit(path)]
        self._store.delete_files(gone)
        stale = {
            path: stamp for path, stamp in scan.files.items() if not is_current(records.get(path), stamp)
        }
        self.backlog.replace_documents(covered, {path: stale.pop(path) for path in [*stale] if is_slow(path)})
        changes = self._read(stale, began, on_progress)
        while batch := list(islice(changes, FILES_A_WRITE)):
            self._store.write_files(batch)
        self._unscanned = {
            path: why for path, why in self._unscanned.items() if not covered(path)
        } | scan.skipped
        self._store.changed_elsewhere.clear()

    def _read(
        self, stamps: dict[str, Stamp], began: int, on_progress: OnProgress
    ) -> Iterator[tuple[FileRecord, Extracted]]:
        newest_first = sorted(stamps, key=lambda path: (-stamps[path].mtime_ns // HOUR_NS, path))
        known = {path: self._store.record(path) for path in newest_first}
        jobs = [Job(path, record.digest) for path, record in known.items()]
        results = self._pool.extract(jobs)
        if not all(job.known_digest for job in jobs):
            lancedb()  # It will be needed, and its import takes as long as parsing a small project.
        for done, extracted in enumerate(results, 1):
            old = known[extracted.path]
            if (record := record_of(extracted, stamps[extracted.path], old, began)) != old:
                yield record, extracted
            on_progress(Progress("indexing", done, len(jobs)))


def _covering(paths: set[str]) -> Callable[[str], bool]:
    folders = tuple(f"{path}/" if path else "" for path in paths)
    return lambda path: path in paths or path.startswith(folders)
