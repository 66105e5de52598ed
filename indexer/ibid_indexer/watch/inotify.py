"""Linux: one inotify watch for each folder that matters.

watchdog's observer spends either a watch on every ignored folder or a thread on every watched one.
The layer below it, used here, does neither.
"""

import errno
import itertools
import os
import threading
from dataclasses import dataclass
from pathlib import Path

from watchdog.observers.inotify_c import (
    CallbackId,
    InotifyConstants,
    InotifyEvent,
    InotifyFD,
    Mask,
    WatchDescriptor,
)

from ibid_indexer.watch import Cancel, Sink

_WRITES = Mask(
    InotifyConstants.IN_MODIFY
    | InotifyConstants.IN_CLOSE_WRITE
    | InotifyConstants.IN_ATTRIB
    | InotifyConstants.IN_CREATE
    | InotifyConstants.IN_DELETE
    | InotifyConstants.IN_MOVE
    | InotifyConstants.IN_MOVE_SELF
    | InotifyConstants.IN_ONLYDIR
    | InotifyConstants.IN_DONT_FOLLOW
    | InotifyConstants.IN_EXCL_UNLINK
)
SECONDS_BETWEEN_REPORTS = 3.0


class InotifyEvents:
    complete = True

    def __init__(self, root: Path, sink: Sink) -> None:
        self.root = root
        self._sink = sink
        self._unclosed: set[Path] = set()
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()
        self._ids = itertools.count()
        self._inotify = InotifyFD()
        self._inotify.start()

    def watch(self, folder: Path) -> Cancel | None:
        id_ = CallbackId(next(self._ids))
        try:
            descriptor = self._inotify.add_callback(
                os.fsencode(folder), _WRITES, _Listener(folder, self), id_
            )
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
                return None
            raise
        return lambda: self._inotify.remove_callbacks([(descriptor, id_)])

    def check(self) -> None:
        if not self._inotify.should_keep_running():
            raise RuntimeError("the inotify reader stopped")

    def close(self) -> None:
        self._inotify.stop()
        self._inotify.join()
        if timer := self._timer:
            timer.cancel()
            timer.join()

    def report(self, path: Path) -> None:
        with self._lock:
            self._unclosed.discard(path)
        self._sink(path)

    def report_later(self, path: Path) -> None:
        """For a file that stays open, as a log does. Reading it after each write would keep a core busy."""
        with self._lock:
            self._unclosed.add(path)
            if self._timer is None:
                self._timer = threading.Timer(SECONDS_BETWEEN_REPORTS, self._report_unclosed)
                self._timer.daemon = True
                self._timer.start()

    def _report_unclosed(self) -> None:
        with self._lock:
            paths, self._unclosed, self._timer = self._unclosed, set(), None
        for path in paths:
            self._sink(path)


@dataclass(frozen=True, slots=True)
class _Listener:
    folder: Path
    events: InotifyEvents

    def on_event(self, event: InotifyEvent) -> None:
        report = self.events.report_later if event.is_modify else self.events.report
        report(self.folder / os.fsdecode(event.name))

    def on_watch_deleted(self, wd: WatchDescriptor) -> None:
        self.events.report(self.folder)

    def on_queue_overflow(self) -> None:
        """Nothing to repair here: the rescan that follows renews every watch."""

    def on_events_lost(self) -> None:
        self.events.report(self.events.root)
