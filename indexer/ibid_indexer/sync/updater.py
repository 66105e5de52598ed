"""Keeps one index current in the background, for as long as its folder is open."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from ibid_indexer.discovery.tree import Walk
from ibid_indexer.errors import IbidError, Notice
from ibid_indexer.sync.index import Index
from ibid_indexer.types import Progress
from ibid_indexer.watch.watcher import Watcher

log = logging.getLogger(__name__)

# The first pass over more files than this is long enough for nothing else to be added to it.
MANY_FILES = 1000
GATHER_SECONDS = 0.02
IDLE_SECONDS = 5.0
LEAST_RETRY_SECONDS, RETRY_SECONDS = 3.0, 30.0


class BackgroundUpdater:
    def __init__(self, index: Index, on_change: Callable[[], None]) -> None:
        """`on_change` is called, on any thread, whenever the public attributes or the index may differ."""
        self._index, self._on_change = index, on_change
        self._watcher = Watcher(index.policy, self.touch)
        self._state = threading.Condition()
        self._pending = {""}
        self._syncing = self._stopped = self._paused = self._rebuilding = self._caught_up_once = False
        self._pauses, self._last_sync, self._touched = 0, 0.0, False
        self._threads = [
            threading.Thread(target=work, daemon=True)
            for work in (self._follow_changes, self._read_and_embed)
        ]
        self.searchable = False
        """Whether the whole folder has been indexed once."""
        self.progress: Progress | None = None
        self.error: Notice | None = None
        self.backlog_error: Notice | None = None
        self.embedding_error: Notice | None = None

    @property
    def current(self) -> bool:
        return not self._pending and not self._syncing

    @property
    def notice(self) -> Notice | None:
        text = self._watcher.notice
        return Notice(text, self._watcher.fault_code) if text else None

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        with self._changing():
            self._stopped = True
        self._index.close()
        for thread in self._threads:
            thread.join(2)

    def touch(self, paths: set[str]) -> None:
        with self._changing():
            self._pending |= paths
            self._touched = True

    def rebuild(self) -> None:
        with self._changing():
            self._rebuilding = True
            self._pending.add("")

    def pause(self, paused: bool) -> None:
        """Holds back vectors, and long runs of documents and commits. Changed files are still followed."""
        with self._changing():
            self._paused = paused

    def wait_until_searchable(self) -> None:
        self._wait_for(lambda: self.searchable or self.error)

    def wait_until_current(self, seconds: float) -> None:
        """After a failure it tries again, since the user may have just removed the cause."""
        if self.error and time.monotonic() > self._last_sync + LEAST_RETRY_SECONDS:
            self.touch({""})
        self.look_at_history()
        self._wait_for(lambda: self.current and (self.error or not self._backlog_is_worth_a_wait()), seconds)

    def look_at_history(self) -> None:
        """Nothing watches a repository's own folder, so a new commit is noticed when somebody asks."""
        with self._state:
            self._state.notify_all()

    def _backlog_is_worth_a_wait(self) -> bool:
        may_delay = self._caught_up_once or len(self._index.snapshot.files) <= MANY_FILES
        return may_delay and not self.backlog_error and self._index.backlog.quick

    @contextmanager
    def embedding_paused(self) -> Iterator[None]:
        with self._changing():
            self._pauses += 1
        try:
            yield
        finally:
            with self._changing():
                self._pauses -= 1

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._state:
            yield
            self._state.notify_all()

    def _wait_for(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        with self._state:
            return bool(self._state.wait_for(lambda: self._stopped or condition(), seconds))

    def _follow_changes(self) -> None:
        self._sync(self._watcher.start())
        while not self._stopped:
            if self.error:
                self._wait_for(lambda: self._pending, RETRY_SECONDS)
                self.touch({""})
            elif not self._wait_for(lambda: self._pending, IDLE_SECONDS):
                self._attempt(self._index.tidy)
                self._rest()
            if not self._stopped:
                time.sleep(GATHER_SECONDS)
                self._sync()
        self._watcher.stop()

    def _rest(self) -> None:
        """Until a file changes, or it is time to purge. A purge that is due already has just failed."""
        self._wait_for(lambda: self._pending or self._index.holds_old_text)
        self._wait_for(lambda: self._pending, self._index.seconds_to_purge() or RETRY_SECONDS)

    def _sync(self, walk: Walk | None = None) -> None:
        """A walk of the whole folder spares another, unless something has changed since it began."""
        with self._changing():
            walk = None if self._touched else walk
            paths, self._pending, self._syncing = self._pending, set(), True
            rebuilding, self._rebuilding = self._rebuilding, False
        work = self._index.rebuild if rebuilding else partial(self._index.sync, paths, walk=walk)
        error = self._attempt(lambda: work(self._report))
        if not self.searchable and not error:
            self.embedding_error = self._attempt(self._index.load_vectors)
        with self._changing():
            self.error, self.progress, self._syncing = error, None, False
            self.searchable, self._last_sync = self.searchable or not error, time.monotonic()
        self._on_change()
        self._attempt(lambda: self._index.compact_if_needed(idle=False))

    def _report(self, progress: Progress) -> None:
        self.progress = progress
        self._on_change()

    def _read_and_embed(self) -> None:
        while self._wait_for(lambda: self._may_read() or self._may_embed()) and not self._stopped:
            if self._may_read():
                self._reduce_backlog()
            else:
                self._embed()

    def _may_read(self) -> bool:
        backlog = self._index.backlog
        return self.searchable and (backlog.quick if self._paused or self._pauses else backlog.pending)

    def _may_embed(self) -> bool:
        return self._is_free() and self._index.lacks_vectors()

    def _is_free(self) -> bool:
        return self.searchable and not (self._paused or self._pauses or self._stopped or self._may_read())

    def _reduce_backlog(self) -> None:
        error = self._attempt(self._index.reduce_backlog)
        with self._changing():
            self.backlog_error = error
            self._caught_up_once = self._caught_up_once or not self._index.backlog.pending
        self._on_change()
        if error:
            self._wait_for(lambda: False, RETRY_SECONDS)

    def _embed(self) -> None:
        self.embedding_error = self._attempt(lambda: self._index.embed_some(self._is_free))
        self._on_change()
        if self.embedding_error:
            self._wait_for(self._may_read, RETRY_SECONDS)
        else:
            self._attempt(lambda: self._index.compact_if_needed(idle=not self._index.lacks_vectors()))
            if not self._index.lacks_vectors() and time.monotonic() > self._last_sync + IDLE_SECONDS:
                self._attempt(self._index.shelve)

    def _attempt(self, work: Callable[[], None]) -> Notice | None:
        """Run `work`, and return its failure as a message: these threads must outlive any."""
        try:
            work()
        except IbidError as error:
            return error.notice
        except Exception as error:
            if not self._stopped:
                log.exception("Indexing failed.")
            return Notice(
                f"Indexing failed with {error!r}. Run `ibid doctor`, and report this with the server's log.",
                "unexplained",
            )
        return None
