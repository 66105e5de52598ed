"""The open folders, the unsaved text over them and the remote sources beside them, seen as one corpus."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ibid_indexer.config import patient
from ibid_indexer.discovery.reading import LINKED_FOLDER
from ibid_indexer.store.snapshot import Snapshot
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.filters import allowed_rows, filter_notices
from ibid_server.engine.buffers import Buffers
from ibid_server.engine.dependencies import Dependencies
from ibid_server.engine.describer import Describer
from ibid_server.engine.folder import Folder
from ibid_server.engine.linked_folders import linked_folder_notices
from ibid_server.engine.open_folders import OpenFolders, source_fault
from ibid_server.engine.remotes import Remotes
from ibid_server.errors import Notice
from ibid_server.models.access import remote_host
from ibid_server.query.filters import Filter
from ibid_server.query.parsing import Query
from ibid_server.ranking.search import QueryVectors, View
from ibid_server.sources import Source
from ibid_server.types import IndexState, Status

SECONDS_FOR_CHANGES = patient(3.0)
SECONDS_BETWEEN_LOOKS = 0.02
NOTHING_REMOTE = Notice("Nothing matches in the remote sources. Try other words.")
_NO_TEXT = ("binary file", "empty file", "lock file", "source map", "minified file", "backup", LINKED_FOLDER)
_WORST_FIRST: tuple[IndexState, ...] = ("error", "indexing", "embedding", "ready")


class Workspace(OpenFolders):
    def __init__(
        self, roots: Sequence[Path], flags: Mapping[str, Any], on_change: Callable[[], None] | None
    ) -> None:
        super().__init__(roots, flags, on_change)
        self.buffers = Buffers()
        self.remotes = Remotes()
        self.dependencies = Dependencies(self)
        self._corpus = Corpus(Snapshot())
        self.describer = Describer()

    @property
    def is_describing(self) -> bool:
        return self.settings.model_context and not self.paused

    def index_folder(self) -> Path:
        """Where to keep what belongs to the workspace as a whole."""
        return self.require_folders()[0].index.folder

    def view(
        self,
        query: str = "",
        filters: Sequence[Filter] = (),
        seconds: float = SECONDS_FOR_CHANGES,
        question: Query | None = None,
    ) -> View:
        """Waits for the first tier, and at most `seconds` for later changes.

        A query reaches remotes, and a question the installed packages that it is about.
        """
        view = self._local_view(seconds)
        consulted = self.dependencies.consult(view.corpus, filters, question)
        view, filters = consulted.added_to(view), consulted.spelled_out(filters)
        remotes = [] if consulted.is_alone else [source for source in self.sources if source.remote]
        fetched, faults = self.remotes.fetch(remotes if query else [], query, filters, view.vectors)
        corpus = Corpus(Snapshot([*view.corpus.snapshot.parts, *fetched])) if fetched else view.corpus
        if not corpus.chunk_count:
            raise [*self._errors(), *faults, NOTHING_REMOTE if remotes else self._empty()][0].as_error()
        sources = [*self.sources, *(Source(label, "") for label in consulted.labels.values())]
        unmatched = filter_notices(corpus, filters, sources, view.complete) if filters else ()
        notices = (*view.notices, *faults, *unmatched)
        return replace(view, corpus=corpus, allowed=allowed_rows(corpus, filters), notices=notices)

    def number_of(self, file: Path | None, corpus: Corpus) -> int | None:
        return corpus.snapshot.find_file(*place) if file and (place := self.locate(file)) else None

    def saved(self, file: Path) -> None:
        if (place := self.locate(file)) and (folder := self.folders.get(place[0])):
            folder.touch(place[1])
        self.buffers.save(file)

    def rescan(self) -> None:
        for folder in self.folders.values():
            folder.touch("")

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
        faults = [*self._source_faults(), *linked_folder_notices(self.folders.values())]
        problems = [*self.errors, *faults, *(problem for part in parts for problem in part.problems)]
        status = Status(
            state="error" if errors else worst,
            files=sum(part.files for part in parts),
            chunks=sum(part.chunks for part in parts),
            embedded=sum(part.embedded for part in parts),
            skipped=[skipped for part in parts for skipped in part.skipped],
            index_path=parts[0].index_path if parts else "",
            notices=[fault.text for fault in faults] + [notice for part in parts for notice in part.notices],
            problems=[problem for problem in problems if problem.code],
            error=errors[0] if errors else None,
            paused=self.paused,
            remote_host=remote_host(self.settings),
        )
        is_empty = status.state == "ready" and not status.chunks and not self.sources
        said = [self._empty(), *faults]
        return replace(status, notices=[one.text for one in said], problems=said) if is_empty else status

    def _local_view(self, seconds: float) -> View:
        while True:
            folders = self.require_folders()
            for folder in folders:
                folder.wait(seconds)
            working = [folder for folder in folders if not folder.error]
            current = all(one.state.current for one in working)
            complete = all(one.complete for one in working)
            corpus, errors = self._corpus_of(folders), self._errors()
            # While the folders are being reopened or their tables rebuilt, an empty corpus proves nothing.
            is_telling = corpus.chunk_count or complete or errors or self.paused
            if is_telling and folders == list(self.folders.values()):
                break
            time.sleep(SECONDS_BETWEEN_LOOKS)
        notices = [*errors, *self._source_faults(), *(one for folder in working for one in folder.notices())]
        notices += [] if current else [Notice("Some recent changes are still being indexed.")]
        return View(
            corpus,
            vectors=QueryVectors(self.embedder) if self.embedder else None,
            descriptions=self.describer.descriptions if self.settings.model_context else None,
            complete=complete and not errors,
            notices=tuple(notices),
            unread=lambda: [one for one in self.status().skipped if one.reason not in _NO_TEXT],
            unattached=lambda: linked_folder_notices(folders),
        )

    def _corpus_of(self, folders: Sequence[Folder]) -> Corpus:
        self.place_buffers()
        indexes = (folder.index for folder in folders)
        parts = tuple(part for one in indexes for part in one.overlay.parts(self.buffers.unsaved(one.root)))
        corpus = self._corpus
        if parts != corpus.snapshot.parts:
            corpus = self._corpus = Corpus(Snapshot(parts))
        return corpus

    def _errors(self) -> list[Notice]:
        return [*self.errors, *(one.error for one in self.folders.values() if one.error and not one.source)]

    def _source_faults(self) -> list[Notice]:
        sources = (one for one in self.folders.values() if one.source)
        return [*self.source_faults, *(source_fault(one.source, one.error) for one in sources if one.error)]

    def _empty(self) -> Notice:
        return Notice(
            f"There is no text to search in {', '.join(map(str, self.folders))}. "
            "Add files or choose another folder; `ibid status` lists the files that were skipped.",
            "not-indexed",
        )
