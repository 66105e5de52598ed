"""A workspace folder whose index keeps itself up to date."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from ibid_indexer.embedding import Embedder
from ibid_indexer.sync.updater import MANY_FILES, BackgroundUpdater
from ibid_indexer.types import Progress
from ibid_server.config import Settings
from ibid_server.engine.folder import Folder
from ibid_server.errors import Notice
from ibid_server.types import Status


class WatchedFolder(Folder):
    def __init__(
        self,
        root: Path,
        settings: Settings,
        embedder: Embedder | None,
        source: str,
        on_change: Callable[[], None],
    ) -> None:
        super().__init__(root, settings, embedder, source)
        self._updater = BackgroundUpdater(self.index, on_change)
        self._paused = False
        self._updater.start()

    @property
    def current(self) -> bool:
        return self._updater.current

    @property
    def starting(self) -> bool:
        return not self._updater.searchable and not self._updater.error

    @property
    def starting_slowly(self) -> bool:
        step = self._updater.progress
        return self.starting and step is not None and step.total > MANY_FILES

    @property
    def error(self) -> Notice | None:
        backlog_error = self._updater.backlog_error
        return self._updater.error or (
            backlog_error if backlog_error and self.index.backlog.pending else None
        )

    @property
    def embedding_error(self) -> Notice | None:
        return self._updater.embedding_error

    def wait(self, seconds: float) -> None:
        """The first pass over an extra source holds up no request for long."""
        if not self.source:
            self._updater.wait_until_searchable()
        if not self.starting_slowly:
            self._updater.wait_until_current(seconds)

    def touch(self, path: str) -> None:
        self._updater.touch({path})

    def rebuild(self) -> None:
        self._updater.rebuild()

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self._updater.pause(paused)

    def embedding_paused(self) -> AbstractContextManager[None]:
        return self._updater.embedding_paused()

    def progress(self) -> Progress | None:
        embedding = self._missing_vectors() and not self.embedding_error
        behind = self.index.backlog.progress or (self.index.embedding_progress() if embedding else None)
        return self._updater.progress or (None if self._paused else behind)

    def status(self) -> Status:
        self._updater.look_at_history()
        status = super().status()
        if polling := self._updater.notice:
            status.notices.append(polling.text)
            status.problems.extend([polling] if polling.code else [])
        return status

    def close(self) -> None:
        self._updater.stop()

    def _cure(self) -> Notice:
        return Notice("Indexing is paused." if self._paused else "The rest are on their way.")
