"""The editor's open documents, and the text of those that differ from the index. It stays in memory."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ibid_indexer.rows import digest
from ibid_indexer.text import split_lines
from ibid_server.engine.folder import Folder

_HIDDEN = ContextVar("hidden", default=False)


class Buffers:
    """Each mapping is replaced and never changed, since requests read them on other threads."""

    def __init__(self) -> None:
        self._open: frozenset[Path] = frozenset()
        self._edited: dict[Path, tuple[str, bytes]] = {}
        self._places: dict[Path, tuple[Path, str] | None] = {}
        self._folders: Mapping[Path, Folder] = {}
        self._lock = threading.Lock()

    def edit(self, file: Path, text: str) -> None:
        with self._lock:
            self._open |= {file}
            self._edited = {**self._edited, file: (text, digest(text))}

    def save(self, file: Path) -> None:
        with self._lock:
            self._edited = {other: it for other, it in self._edited.items() if other != file}

    def close(self, file: Path) -> None:
        self.save(file)
        with self._lock:
            self._open -= {file}

    def place(
        self, folders: Mapping[Path, Folder], locate: Callable[[Path], tuple[Path, str] | None]
    ) -> None:
        """Find each document's folder, and drop the texts that the index holds.

        Such a document has no edits, so from then on its file counts, even if the editor shows it unchanged.
        """
        with self._lock:
            known = self._places if folders == self._folders else {}
            self._places = {file: known.get(file) or locate(file) for file in self._open}
            self._folders = folders
            for root, folder in folders.items():
                folder.index.open_paths = {it[1] for it in self._places.values() if it and it[0] == root}
            self._edited = {file: it for file, it in self._edited.items() if not self._is_held(file, it[1])}

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Only from the current task, and the threads that it waits for."""
        token = _HIDDEN.set(True)
        try:
            yield
        finally:
            _HIDDEN.reset(token)

    def unsaved(self, root: Path) -> dict[str, str]:
        places = ((self._places.get(file), text) for file, text in self._shown().items())
        return {place[1]: text for place, text in places if place and place[0] == root}

    def unsaved_lines(self) -> dict[Path, list[str]]:
        return {file: split_lines(text) for file, text in self._shown().items()}

    def _shown(self) -> dict[Path, str]:
        return {} if _HIDDEN.get() else {file: text for file, (text, _) in self._edited.items()}

    def _is_held(self, file: Path, text_digest: bytes) -> bool:
        place = self._places[file]
        folder = self._folders.get(place[0]) if place else None
        return bool(place and folder and folder.index.holds(place[1], text_digest))
