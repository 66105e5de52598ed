"""One folder and its index, which is brought up to date on demand or keeps itself so."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ibid_indexer.config import patient
from ibid_indexer.embedding import Embedder
from ibid_indexer.sync.index import Index, OnProgress
from ibid_indexer.sync.updater import MANY_FILES, BackgroundUpdater
from ibid_indexer.types import Progress
from ibid_server.config import Settings
from ibid_server.engine.purging import forget_source, forget_what_was_written
from ibid_server.errors import IbidError, Notice
from ibid_server.folders import cache_folder
from ibid_server.types import IndexState, Skipped, Status

# So few vectors take a second or two, which is less bother than being told to run `ibid index`.
FEW_VECTORS = 256
SECONDS_FOR_BACKLOG = patient(3.0)


@dataclass
class _LastUpdate:
    current: bool = False
    error: Notice | None = None
    embedding_error: Notice | None = None


class Folder:
    def __init__(
        self,
        root: Path,
        settings: Settings,
        embedder: Embedder | None,
        source: str,
        on_change: Callable[[], None] | None,
    ) -> None:
        """With `on_change`, it is watched."""
        self.index = Index(root, settings.index_config(), cache_folder(), embedder, source)
        self.index.on_purge = forget_what_was_written
        self.source = source
        """The name of the extra source that this is; empty for a workspace folder."""
        self.background = BackgroundUpdater(self.index, on_change) if on_change else None
        self._last = _LastUpdate()
        self.state = self.background or self._last
        self._paused = False
        if self.background:
            self.background.start()

    @property
    def complete(self) -> bool:
        """Whether documents and commits are in too."""
        return self.state.current and not self.index.behind and not self.index.backlog.pending

    @property
    def starting(self) -> bool:
        """Whether `wait` would wait for the background's first pass."""
        return bool(self.background and not self.background.searchable and not self.background.error)

    @property
    def starting_slowly(self) -> bool:
        step = self.background.progress if self.background else None
        return self.starting and step is not None and step.total > MANY_FILES

    @property
    def error(self) -> Notice | None:
        backlog_error = self.background and self.background.backlog_error
        return self.state.error or (backlog_error if backlog_error and self.index.backlog.pending else None)

    def update(self, on_progress: OnProgress, most_vectors: float = FEW_VECTORS) -> None:
        """Update the terms and symbols, then the vectors unless more than `most_vectors` are missing."""
        last = self._last
        try:
            self.index.sync(on_progress=on_progress)
        except IbidError as error:
            if not self.source:
                raise
            last.current, last.error = True, error.notice
            return
        # Damage to the vectors rebuilds the index, so they are read before the backlog is.
        last.embedding_error = _failure_of(self.index.load_vectors)
        self._reduce_backlog(on_progress, wholly=most_vectors == math.inf)
        last.current, last.error = True, None
        while not last.embedding_error and 0 < self._missing_vectors() <= most_vectors:
            on_progress(self.index.embedding_progress())
            last.embedding_error = _failure_of(self.index.embed_some)
        self.index.compact_if_needed()
        self.index.purge_if_due()
        if not self.background:  # That does it when idle.
            self.index.shelve()

    def update_wholly(self, on_progress: OnProgress) -> None:
        self.update(on_progress, math.inf)
        if self.index.purge():
            self.index.shelve()
        if self.state.embedding_error:
            raise self.state.embedding_error.as_error()

    def wait(self, seconds: float) -> None:
        """Return once it is searchable. The first pass over an extra source holds up no request for long."""
        self.index.mend_if_harmed()
        if self.background:
            if not self.source:
                self.background.wait_until_searchable()
            if not self.starting_slowly:
                self.background.wait_until_current(seconds)
        elif not self._last.current:
            self.update(lambda _: None)

    def touch(self, path: str) -> None:
        self._last.current = False
        if self.background:
            self.background.touch({path})

    def pause(self, paused: bool) -> None:
        self._paused = paused
        if self.background:
            self.background.pause(paused)

    def progress(self) -> Progress | None:
        if not self.background:
            return None
        embedding = self._missing_vectors() and not self.background.embedding_error
        behind = self.index.backlog.progress or (self.index.embedding_progress() if embedding else None)
        return self.background.progress or (None if self._paused else behind)

    def notices(self) -> list[Notice]:
        """What a search has to do without."""
        notices = []
        if waiting := self.index.backlog.progress:
            left = waiting.total - waiting.done
            notices.append(self._cured(f"Documents and commits not yet indexed: {left:,}."))
        elif stale := self.index.backlog.notice:
            notices.append(Notice(stale))
        elif fault := self.index.policy.tree.repositories.fault:
            notices.append(Notice(f"Files that git tracks despite an ignore rule may be missing. {fault}"))
        if self._missing_vectors():
            _, done, total = self.index.embedding_progress()
            error = self.state.embedding_error
            partly = self._cured(f"Search by meaning covers {done:,} of {total:,} chunks.")
            notices.append(error.after("Search by meaning is off.") if error else partly)
        return notices

    def status(self) -> Status:
        if self.background:
            self.background.look_at_history()
        _, embedded, chunks = self.index.embedding_progress()
        error = self.error or (self.state.embedding_error if self._missing_vectors() else None)
        prefix = f"{self.source}:" if self.source else ""
        waiting: IndexState = "embedding" if self._missing_vectors() else "ready"
        notices = [] if error else self.notices()
        if self.background and (polling := self.background.notice):
            notices.append(polling)
        return Status(
            state="error" if error else waiting if self.complete else "indexing",
            files=self.index.file_count,
            chunks=chunks,
            embedded=embedded,
            skipped=[Skipped(prefix + path, why) for path, why in sorted(self.index.skipped.items())],
            index_path=str(self.index.folder),
            notices=[notice.text for notice in notices],
            problems=[notice for notice in (error, *notices) if notice and notice.code],
            error=error.text if error else None,
        )

    def close(self) -> None:
        if self.background:
            self.background.stop()
        else:
            self.index.close()
        if self.source:
            forget_source(self.index.root)

    def _reduce_backlog(self, on_progress: OnProgress, wholly: bool) -> None:
        """A command that searches does only what is quick, unless that is all there is."""
        backlog, deadline = self.index.backlog, time.monotonic() + SECONDS_FOR_BACKLOG
        wholly = wholly or not self.index.snapshot.live.any()
        while backlog.pending if wholly else backlog.quick and time.monotonic() < deadline:
            if step := backlog.progress:
                on_progress(step)
            self.index.reduce_backlog()

    def _missing_vectors(self) -> int:
        _, done, total = self.index.embedding_progress()
        return total - done if self.index.embedder else 0

    def _cured(self, lack: str) -> Notice:
        if not self.background:
            return Notice(f"{lack} `ibid index` adds the rest.", "index-incomplete")
        outlook = "wait until indexing is resumed" if self._paused else "are on their way"
        return Notice(f"{lack} The rest {outlook}.")


def _failure_of(work: Callable[[], None]) -> Notice | None:
    try:
        work()
    except IbidError as error:
        return error.notice
    return None
