"""Documents and commits. They are slow to read, so they come after the code, and outside the store's lock."""

import math
import threading
import time
from collections.abc import Callable

from ibid_indexer import history
from ibid_indexer.discovery import Policy, Stamp
from ibid_indexer.discovery.disk import version
from ibid_indexer.discovery.repository import user_config_files
from ibid_indexer.errors import GitError, SlowGitError
from ibid_indexer.store.store import Store
from ibid_indexer.sync.pool import Pool
from ibid_indexer.sync.records import record_of
from ibid_indexer.sync.worker import Job
from ibid_indexer.types import Extracted, FileRecord, Progress

COMMITS_A_WRITE = 500
SECONDS_A_WRITE = 1.0
# Up to this much takes a second or two, which a request would rather wait than go without.
FEW_COMMITS, FEW_DOCUMENTS, FEW_BYTES = 1000, 50, 5_000_000
SECONDS_AFTER_SLOW_GIT = 600
_UNKNOWN = object()


class Backlog:
    def __init__(self, store: Store, pool: Pool, policy: Policy) -> None:
        self._store, self._pool, self._policy = store, pool, policy
        self._documents: dict[str, Stamp] = {}
        self._commits: list[str] = []
        self._tip = _UNKNOWN
        self._retry_at = math.inf
        self._done = 0
        self._working = threading.Lock()
        self.notice: str | None = None
        """Why the indexed commits may not be those that lead to HEAD."""

    @property
    def pending(self) -> bool:
        return bool(self._documents or self._commits) or self._history_moved()

    @property
    def quick(self) -> bool:
        """Whether the next step is one of only a few."""
        return self._few_commits() or self._few_documents() or self._history_moved()

    @property
    def progress(self) -> Progress | None:
        left = len(self._documents) + len(self._commits)
        return Progress("indexing", self._done, self._done + left) if left else None

    def replace_documents(self, covered: Callable[[str], bool], stale: dict[str, Stamp]) -> None:
        """Called under the store's lock, with what a scan found."""
        self._documents = {path: it for path, it in self._documents.items() if not covered(path)} | stale

    def forget_history(self) -> None:
        self._tip = _UNKNOWN

    def step(self) -> None:
        with self._working:
            if self._history_moved():
                self._ask_git(self._list_commits)
            elif self._documents and not self._few_commits():
                self._read_documents()
            elif self._commits:
                self._ask_git(self._read_commits)
            if not self.progress:
                self._done = 0

    def _history_moved(self) -> bool:
        return time.monotonic() >= self._retry_at or self._tip != self._current_tip()

    def _current_tip(self) -> object:
        """The user's config says which repositories git trusts."""
        return history.tip(self._policy.root), *map(version, user_config_files())

    def _ask_git(self, work: Callable[[], None]) -> None:
        """When git does not answer, the stored commits stay, and the rest wait for a later try."""
        try:
            work()
        except GitError as error:
            is_slow = isinstance(error, SlowGitError)
            lack = "The indexed commits may be out of date." if is_slow else "The history is not read."
            self.notice = f"{lack} {error}"
            self._commits, self._tip = [], self._current_tip()
            self._retry_at = time.monotonic() + SECONDS_AFTER_SLOW_GIT

    def _few_commits(self) -> bool:
        return 0 < len(self._commits) <= FEW_COMMITS

    def _few_documents(self) -> bool:
        stamps = self._documents.values()
        return 0 < len(stamps) <= FEW_DOCUMENTS and sum(stamp.size for stamp in stamps) <= FEW_BYTES

    def _list_commits(self) -> None:
        tip = self._current_tip()
        wanted = history.commit_paths(self._policy.root, self._policy.config.max_commits)

        def drop_others() -> None:
            stored = set(filter(history.is_commit, self._store.records))
            self._store.delete_files(stored - {*wanted})
            self._commits, self._tip = [path for path in wanted if path not in stored], tip
            self.notice, self._retry_at = None, math.inf

        self._store.transact(drop_others)

    def _read_commits(self) -> None:
        paths = self._commits[:COMMITS_A_WRITE]
        read = list(history.read_commits(self._policy.root, paths))

        def write() -> None:
            new = [one for one in read if one.path not in self._store.records]
            self._store.write_files([(FileRecord(one.path, digest=one.digest), one) for one in new])

        self._store.transact(write)
        self._commits, self._done = self._commits[len(paths) :], self._done + len(paths)

    def _read_documents(self) -> None:
        """One at a time, which leaves a worker free for the next save."""
        began, deadline, read = time.time_ns(), time.monotonic() + SECONDS_A_WRITE, []
        for path, stamp in sorted(self._documents.items(), key=lambda item: item[1].size):
            read.append((stamp, self._pool.extract_now(Job(path, self._store.record(path).digest))))
            if time.monotonic() > deadline:
                break
        self._store.transact(lambda: self._write_documents(read, began))

    def _write_documents(self, read: list[tuple[Stamp, Extracted]], began: int) -> None:
        """One that has changed or gone since it was read is left to the scan that follows."""
        self._store.write_files(
            [
                (record_of(one, stamp, self._store.record(one.path), began), one)
                for stamp, one in read
                if self._policy.scan(one.path).files.get(one.path) == stamp
                and (one.rows is not None or one.skipped or one.digest == self._store.record(one.path).digest)
            ]
        )
        finished = {(one.path, stamp) for stamp, one in read}
        self._documents = dict(item for item in self._documents.items() if item not in finished)
        self._done += len(read)
