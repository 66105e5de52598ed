"""The open folders, the unsaved text over them and the remote sources beside them, seen as one corpus."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ibid_indexer.store.snapshot import Snapshot
from ibid_server.corpus.corpus import Corpus
from ibid_server.engine.buffers import Buffers
from ibid_server.engine.folder import Folder
from ibid_server.engine.open_folders import OpenFolders, source_fault
from ibid_server.engine.remotes import Remotes
from ibid_server.errors import Notice
from ibid_server.models.server_choice import remote_host
from ibid_server.ranking.filters import narrow
from ibid_server.ranking.reranker import Reranker
from ibid_server.ranking.retriever import Retriever
from ibid_server.types import IndexState, Status

SECONDS_BETWEEN_LOOKS = 0.02
_WORST_FIRST: tuple[IndexState, ...] = ("error", "indexing", "embedding", "ready")


class Workspace(OpenFolders):
    def __init__(
        self, roots: Sequence[Path], flags: Mapping[str, Any], on_change: Callable[[], None] | None
    ) -> None:
        super().__init__(roots, flags, on_change)
        self.buffers = Buffers()
        self.remotes = Remotes()
        self._corpus = Corpus(Snapshot())
        self._reranker = Reranker()

    def index_folder(self) -> Path:
        """Where to keep what belongs to the workspace as a whole."""
        return self.require_folders()[0].index.folder

    def retriever(self, seconds: float, query: str = "", filters: Sequence[str] = ()) -> Retriever:
        """Waits for the first tier, and at most `seconds` for later changes. A query reaches remotes."""
        retriever = self._local_retriever(seconds)
        remotes = [source for source in self.sources if source.remote]
        fetched, faults = self.remotes.fetch(remotes if query else [], query, filters, self.embedder)
        if fetched:
            retriever.corpus = Corpus(Snapshot([*retriever.corpus.snapshot.parts, *fetched]))
        if not retriever.corpus.chunk_count:
            nothing = (
                Notice("Nothing matches in the remote sources. Try other words.")
                if remotes
                else self._empty()
            )
            raise [*self._errors(), *map(Notice, faults), nothing][0].as_error()
        retriever.notices += faults
        if filters:
            narrow(retriever, filters, self.sources)
        return retriever

    def corpus_so_far(self, seconds: float) -> Corpus:
        """What is indexed after at most `seconds`, which in a long first pass is only some of the files."""
        folders = self.require_folders()
        for folder in folders:
            if not folder.starting:
                folder.wait(seconds)
        return self._corpus_of(folders)

    def place_buffers(self) -> None:
        self.buffers.place(self.folders, self.locate)

    def status(self) -> Status:
        parts = [one.status() for one in self.folders.values() if not (one.source and one.error)]
        errors = [*(error.text for error in self.errors), *(part.error for part in parts if part.error)]
        states = {part.state for part in parts} or {"indexing"}
        worst = next(state for state in _WORST_FIRST if state in states)
        faults = self._source_faults()
        status = Status(
            state="error" if errors else worst,
            files=sum(part.files for part in parts),
            chunks=sum(part.chunks for part in parts),
            embedded=sum(part.embedded for part in parts),
            skipped=[skipped for part in parts for skipped in part.skipped],
            index_path=parts[0].index_path if parts else "",
            notices=[
                *(fault.text for fault in faults),
                *(notice for part in parts for notice in part.notices),
            ],
            problems=[
                *(fault for fault in (*self.errors, *faults) if fault.code),
                *(problem for part in parts for problem in part.problems),
            ],
            error=errors[0] if errors else None,
            paused=self.paused,
            remote_host=remote_host(self.settings),
        )
        is_empty = status.state == "ready" and not status.chunks and not self.sources
        return replace(status, notices=[self._empty().text], problems=[self._empty()]) if is_empty else status

    def _local_retriever(self, seconds: float) -> Retriever:
        while True:
            folders = self.require_folders()
            for folder in folders:
                folder.wait(seconds)
            working = [folder for folder in folders if not folder.error]
            current, complete = all(one.current for one in working), all(one.complete for one in working)
            corpus, errors = self._corpus_of(folders), self._errors()
            # While the folders are being reopened or their tables rebuilt, an empty corpus proves nothing.
            is_telling = corpus.chunk_count or complete or errors or self.paused
            if is_telling and folders == list(self.folders.values()):
                break
            time.sleep(SECONDS_BETWEEN_LOOKS)
        notices = [*errors, *self._source_faults(), *(one for folder in working for one in folder.notices())]
        notices += [] if current else [Notice("Some recent changes are still being indexed.")]
        return Retriever(
            corpus, self.embedder, complete and not errors, [one.text for one in notices], self._reranker
        )

    def _corpus_of(self, folders: Sequence[Folder]) -> Corpus:
        self.place_buffers()
        parts = tuple(part for one in folders for part in one.parts(self.buffers.unsaved(one.index.root)))
        corpus = self._corpus
        if parts != corpus.snapshot.parts:
            corpus = self._corpus = Corpus(Snapshot(parts))
        return corpus

    def _errors(self) -> list[Notice]:
        return [*self.errors, *(one.error for one in self.folders.values() if one.error and not one.source)]

    def _source_faults(self) -> list[Notice]:
        faults = (
            source_fault(one.source, one.error) for one in self.folders.values() if one.source and one.error
        )
        return [*self.source_faults, *faults]

    def _empty(self) -> Notice:
        return Notice(
            f"There is no text to search in {', '.join(map(str, self.folders))}. "
            "Add files or choose another folder; `ibid status` lists the files that were skipped.",
            "not-indexed",
        )
