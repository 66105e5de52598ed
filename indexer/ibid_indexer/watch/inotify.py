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

from ibid_indexer.watch.events import Cancel, Sink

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
        self._root = root
        self._sink = sink
        self._unclosed = _UnclosedFiles(sink)
        self._ids = itertools.count()
        self._inotify = InotifyFD()
        self._inotify.start()

    def watch(self, folder: Path) -> Cancel | None:
        listener = _Listener(folder, self._root, self._sink, self._unclosed)
        id_ = CallbackId(next(self._ids))
        try:
            descriptor = self._inotify.add_callback(os.fsencode(folder), _WRITES, listener, id_)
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
        self._unclosed.close()


@dataclass(frozen=True, slots=True)
class _Listener:
    folder: Path
    root: Path
    sink: Sink
    unclosed: "_UnclosedFiles"

    def on_event(self, event: InotifyEvent) -> None:
        note = self.unclosed.add if event.is_modify else self.unclosed.finish
        note(self.folder / os.fsdecode(event.name))

    def on_watch_deleted(self, wd: WatchDescriptor) -> None:
        self.sink(self.folder)

    def on_queue_overflow(self) -> None:
        """Nothing to repair here: the rescan that follows renews every watch."""

    def on_events_lost(self) -> None:
        self.sink(self.root)


class _UnclosedFiles:
    """Files that are being written and stay open, as a log does.

    They are reported together now and then, since reading one again for each write would keep a core busy.
    """

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._paths: set[Path] = set()
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()

    def add(self, path: Path) -> None:
        with self._lock:
            self._paths.add(path)
            if self._timer is None:
                self._timer = threading.Timer(SECONDS_BETWEEN_REPORTS, self._report)
                self._timer.daemon = True
                self._timer.start()

    def finish(self, path: Path) -> None:
        with self._lock:
            self._paths.discard(path)
        self._sink(path)

    def close(self) -> None:
        if timer := self._timer:
            timer.cancel()
            timer.join()

    def _report(self) -> None:
        with self._lock:
            paths, self._paths, self._timer = self._paths, set(), None
        for path in paths:
            self._sink(path)
