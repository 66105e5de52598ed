"""The watcher's thread, and its fallback to polling."""

import contextlib
import errno
import logging
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from time import thread_time

import psutil

from ibid_indexer.discovery import Policy
from ibid_indexer.discovery.tree import Walk
from ibid_indexer.errors import Code, IbidError
from ibid_indexer.watch import EventSource, Sink
from ibid_indexer.watch.folder_watches import FolderWatches

_MOST_CPU_SHARE = 0.05
_LIMITS = {errno.ENOSPC: "fs.inotify.max_user_watches", errno.EMFILE: "fs.inotify.max_user_instances"}
_log = logging.getLogger(__name__)
_NETWORK_KINDS = re.compile(
    r"nfs4?|cifs|smb3|smbfs|afpfs|afs|ceph|lustre|gpfs|webdav|davfs|9p|drvfs|vboxsf|prl_fs"
    r"|fuse\.(sshfs|rclone|glusterfs|s3fs|gcsfuse|gvfsd-fuse|vmhgfs-fuse)"
)


def native_events(root: Path, sink: Sink) -> EventSource:
    if sys.platform == "linux":
        from ibid_indexer.watch.inotify import InotifyEvents

        return InotifyEvents(root, sink)
    from ibid_indexer.watch.recursive import RecursiveEvents

    return RecursiveEvents(root, sink)


class Watcher:
    """Calls `on_change`, from its own thread, with paths for `Policy.scan`; "" is the whole workspace."""

    def __init__(
        self,
        policy: Policy,
        on_change: Callable[[set[str]], None],
        *,
        poll_seconds: float = 3.0,
        open_events: Callable[[Path, Sink], EventSource] = native_events,
    ) -> None:
        self._policy = policy
        self._on_change = on_change
        self._poll_seconds = poll_seconds
        self._open_events = open_events
        self._source: EventSource | None = None
        self._watches: FolderWatches | None = None
        self._events: set[Path] = set()
        self._fault: str | None = None
        self.fault_code: Code | None = None
        self._stopping = self._paced = False
        self._wake = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="ibid-watcher", daemon=True)

    @property
    def notice(self) -> str | None:
        """Why the watcher polls and how to cure that; None while it gets events."""
        return self._fault and f"Looking for changes every {self._poll_seconds:.0f} s, because {self._fault}."

    def start(self) -> Walk | None:
        """Once this returns, no change is missed. The first scan comes after it, and may use its walk."""
        root, walk = self._policy.tree.root, None
        try:
            if kind := network_file_system(root):
                raise IbidError(f"the folder is on a network mount ({kind}). A local disk updates at once")
            self._source = self._open_events(root, self._note)
            self._watches = FolderWatches(self._policy, self._source)
            walk = self._watches.start()
        except Exception as error:
            self._fall_back(error)
        self._thread.start()
        return walk

    def stop(self) -> None:
        with self._wake:
            self._stopping = True
            self._wake.notify()
        if self._thread.is_alive() and threading.current_thread() is not self._thread:
            self._thread.join()

    def _note(self, path: Path) -> None:
        with self._wake:
            self._events.add(path)
            self._wake.notify()

    def _run(self) -> None:
        undelivered: set[str] = set()
        while (events := self._wait(must_return=bool(undelivered))) is not None:
            paths = undelivered | self._changes(events)
            undelivered = set() if not paths or self._deliver(paths) else paths
        self._close_source()

    def _wait(self, must_return: bool) -> set[Path] | None:
        """The events since the last call, or None when it is time to stop."""
        polls = must_return or self._watches is None or self._watches.needs_polling
        with self._wake:
            self._wake.wait_for(lambda: self._events or self._stopping, self._poll_seconds if polls else None)
            events, self._events = self._events, set()
            return None if self._stopping else events

    def _changes(self, events: set[Path]) -> set[str]:
        if self._watches is None:
            self._pace()
            return {""}
        try:
            return self._watches.changes(events)
        except Exception as error:
            self._fall_back(error)
            return {""}

    def _pace(self) -> None:
        """Each poll costs a scan of the whole folder, so a large one is polled less often."""
        if not self._paced:
            began, self._paced = thread_time(), True
            with contextlib.suppress(IbidError):
                self._policy.scan()
            self._poll_seconds = max(self._poll_seconds, (thread_time() - began) / _MOST_CPU_SHARE)

    def _deliver(self, paths: set[str]) -> bool:
        try:
            self._on_change(set(paths))
        except Exception:
            _log.exception("Could not pass on changed files; they will be reported again")
            return False
        return True

    def _fall_back(self, error: Exception) -> None:
        self._fault = _cause_and_cure(error)
        self.fault_code = error.code if isinstance(error, IbidError) else None
        _log.warning(self.notice, exc_info=None if isinstance(error, IbidError | OSError) else error)
        self._watches = None
        self._close_source()

    def _close_source(self) -> None:
        source, self._source = self._source, None
        try:
            if source:
                source.close()
        except Exception:
            _log.exception("Could not release the file watches")


def _cause_and_cure(error: Exception) -> str:
    if isinstance(error, IbidError):
        return str(error)
    if sys.platform == "linux" and isinstance(error, OSError) and error.errno in _LIMITS:
        return (
            f"the inotify limit is reached. Raise `{_LIMITS[error.errno]}` with sysctl, "
            "or list large folders in .ibidignore, then restart ibid"
        )
    return f"watching failed ({error}). Restart ibid to try again"


def network_file_system(folder: Path) -> str | None:
    """The kind that this resolved path is on, if any. What other machines change there causes no events."""
    if sys.platform == "win32":
        # Resolving turns a mapped drive into its UNC path.
        return "network share" if folder.drive.startswith("\\\\") else None
    mounts = psutil.disk_partitions(all=True)
    holding = {Path(one.mountpoint): one.fstype for one in mounts if folder.is_relative_to(one.mountpoint)}
    kind = holding[max(holding)] if holding else ""
    return kind if _NETWORK_KINDS.fullmatch(kind) else None
