"""One workspace folder and its index, brought up to date on demand."""

import math
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from ibid_indexer.embedding import Embedder
from ibid_indexer.embedding.minilm import MiniLM
from ibid_indexer.store.snapshot import Part
from ibid_indexer.sync.index import Index, OnProgress
from ibid_indexer.types import Progress
from ibid_server.config import Settings
from ibid_server.errors import IbidError, Notice
from ibid_server.folders import cache_folder
from ibid_server.types import IndexState, Skipped, Status

# So few vectors take a second or two, which is less bother than being told to run `ibid index`.
FEW_VECTORS = 256
SECONDS_FOR_BACKLOG = 3.0


def make_embedder(settings: Settings) -> Embedder | None:
    if settings.embedder.startswith("ollama:"):
        from ibid_server.models.embedder import OllamaEmbedder

        return OllamaEmbedder(settings, settings.embedder.removeprefix("ollama:"))
    return None if settings.embedder == "none" else MiniLM()


class Folder:
    def __init__(self, root: Path, settings: Settings, embedder: Embedder | None, source: str) -> None:
        self.index = Index(root, settings.index_config(), cache_folder(), embedder, source)
        self.source = source
        """The name of the extra source that this is; empty for a workspace folder."""
        self._synced = False
        self._error: Notice | None = None
        self._embedding_error: Notice | None = None

    @property
    def current(self) -> bool:
        return self._synced

    @property
    def complete(self) -> bool:
        """Whether documents and commits are in too."""
        return self.current and not self.index.behind and not self.index.backlog.pending

    @property
    def starting(self) -> bool:
        """Whether `wait` would wait for the background's first pass."""
        return False

    @property
    def starting_slowly(self) -> bool:
        return False

    @property
    def error(self) -> Notice | None:
        return self._error

    @property
    def embedding_error(self) -> Notice | None:
        return self._embedding_error

    def update(self, on_progress: OnProgress, most_vectors: float = FEW_VECTORS) -> None:
        """Update the terms and symbols, then the vectors unless more than `most_vectors` are missing."""
        try:
            self.index.sync(on_progress=on_progress)
        except IbidError as error:
            if not self.source:
                raise
            self._synced, self._error = True, error.notice
            return
        # Damage to the vectors rebuilds the index, so they are read before the backlog is.
        self._embedding_error = _failure_of(self.index.load_vectors)
        self._reduce_backlog(on_progress, wholly=most_vectors == math.inf)
        self._synced, self._error = True, None
        while not self._embedding_error and 0 < self._missing_vectors() <= most_vectors:
            on_progress(self.index.embedding_progress())
            self._embedding_error = _failure_of(self.index.embed_some)
        self.index.compact_if_needed()

    def wait(self, seconds: float) -> None:
        """Return once the folder is searchable."""
        if not self._synced:
            self.update(lambda _: None)

    def touch(self, path: str) -> None:
        self._synced = False

    def rebuild(self) -> None:
        self.index.rebuild()

    def pause(self, paused: bool) -> None:
        """There is no background to pause."""

    def parts(self, unsaved: Mapping[str, str]) -> tuple[Part, ...]:
        return self.index.overlay.parts(unsaved)

    def embedding_paused(self) -> AbstractContextManager[None]:
        return nullcontext()

    def progress(self) -> Progress | None:
        return None

    def notices(self) -> list[Notice]:
        """What a search has to do without."""
        waiting = self.index.backlog.progress
        left = f"Documents and commits not yet indexed: {waiting.total - waiting.done:,}." if waiting else ""
        stale = self.index.backlog.notice
        behind = [self._cure().after(left)] if left else [Notice(stale)] if stale else []
        return [*behind, *self._vector_notices()]

    def _vector_notices(self) -> list[Notice]:
        if not self._missing_vectors():
            return []
        if self.embedding_error:
            return [self.embedding_error.after("Search by meaning is off.")]
        _, done, total = self.index.embedding_progress()
        return [self._cure().after(f"Search by meaning covers {done:,} of {total:,} chunks.")]

    def status(self) -> Status:
        _, embedded, chunks = self.index.embedding_progress()
        error = self.error or (self.embedding_error if self._missing_vectors() else None)
        prefix = f"{self.source}:" if self.source else ""
        waiting: IndexState = "embedding" if self._missing_vectors() else "ready"
        notices = [] if error else self.notices()
        return Status(
            state="error" if error else waiting if self.complete else "indexing",
            files=self.index.file_count,
            chunks=chunks,
            embedded=embedded,
            skipped=[Skipped(prefix + path, why) for path, why in sorted(self.index.skipped.items())],
            index_path=str(self.index.folder),
            notices=[notice.text for notice in notices],
            problems=[notice for notice in ([error] if error else notices) if notice.code],
            error=error.text if error else None,
        )

    def close(self) -> None:
        self.index.close()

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

    def _cure(self) -> Notice:
        return Notice("`ibid index` adds the rest.", "index-incomplete")


def _failure_of(work: Callable[[], None]) -> Notice | None:
    try:
        work()
    except IbidError as error:
        return error.notice
    return None
