"""macOS and Windows: one watch covers the whole tree, however large."""

import os
from pathlib import Path

from watchdog.events import DirModifiedEvent, EventsLostEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from ibid_indexer.watch import Cancel, Sink

_READS = ("opened", "closed_no_write")


class RecursiveEvents(FileSystemEventHandler):
    complete = False

    def __init__(self, root: Path, sink: Sink) -> None:
        self._root = root
        self._sink = sink
        self._observer: BaseObserver | None = None

    def watch(self, folder: Path) -> Cancel | None:
        if folder != self._root:
            return lambda: None
        if not folder.is_dir():
            return None
        self._observer = Observer()
        try:
            self._observer.schedule(self, str(folder), recursive=True)
            self._observer.start()
        except (FileNotFoundError, NotADirectoryError):
            self.close()
            return None
        return self.close

    def check(self) -> None:
        threads = [self._observer, *self._observer.emitters] if self._observer else []
        if not all(thread.is_alive() for thread in threads) and self._root.is_dir():
            self._sink(self._root)

    def close(self) -> None:
        observer, self._observer = self._observer, None
        if observer:
            observer.stop()
            if observer.is_alive():
                observer.join()

    def dispatch(self, event: FileSystemEvent) -> None:
        # A folder counts as modified whenever an entry changes, and the entry has its own event.
        if isinstance(event, DirModifiedEvent) or event.event_type in _READS:
            return
        if isinstance(event, EventsLostEvent):
            self._sink(self._root)
        for path in filter(None, (event.src_path, event.dest_path)):
            self._sink(Path(os.fsdecode(path)))
