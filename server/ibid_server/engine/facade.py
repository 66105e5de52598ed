"""What a front end may ask for. The plain methods block, so an event loop runs them in a thread."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from ibid_indexer.cpu import collect_garbage_seldom, return_memory_promptly
from ibid_indexer.sync.index import OnProgress
from ibid_indexer.types import File, Progress
from ibid_server.anchors.citations import Citations
from ibid_server.answering import prompt
from ibid_server.checking.checker import check_text
from ibid_server.config import Settings
from ibid_server.corpus.corpus import Corpus
from ibid_server.cross_encoders.judge import judge_of
from ibid_server.engine import listing, pipeline, searching
from ibid_server.engine.citations import CitationTracker
from ibid_server.engine.context import selected_passage
from ibid_server.engine.folder import Folder
from ibid_server.engine.navigator import Navigator
from ibid_server.engine.note_check import CheckedNote, check_note, notes_in
from ibid_server.engine.purging import prune
from ibid_server.engine.sharing import Sharing
from ibid_server.engine.targets import indexed_folder, selection_of
from ibid_server.engine.texts import text_of
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import IbidError, UsageError
from ibid_server.limits import DEFAULT_HITS, MOST_CHECKED_CHARS, check_length, checked_text
from ibid_server.models.chat import ChatModel
from ibid_server.navigation.completion import with_last_word_finished
from ibid_server.notes.files import NoteFile
from ibid_server.notes.review import Staleness
from ibid_server.query.filters import parse_filters, split_filters
from ibid_server.query.parsing import parse_query
from ibid_server.types import (
    IMPACT,
    Answer,
    AnswerProgress,
    Checked,
    Citation,
    Found,
    Question,
    References,
    SearchMode,
    Selection,
    Status,
    SymbolCard,
    Text,
    Turn,
)

SECONDS_BEFORE_PRUNING = 120.0


class Engine:
    def __init__(
        self,
        roots: Sequence[Path],
        *,
        flags: Mapping[str, Any] | None = None,
        on_change: Callable[[], None] | None = None,
    ) -> None:
        """With `on_change` the folders are watched, and it is called, on any thread, after each change."""
        collect_garbage_seldom()
        return_memory_promptly()
        self._on_change = on_change
        self.workspace = Workspace(roots, flags or {}, self._changed if on_change else None)
        self.navigator, self.sharing = Navigator(self.workspace), Sharing(self.workspace)
        self._describer = self.workspace.describer
        if on_change:
            threading.Thread(target=self._describer.keep_up, args=[self._to_describe], daemon=True).start()
            pruning = threading.Timer(SECONDS_BEFORE_PRUNING, prune)
            pruning.daemon = True
            pruning.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._describer.stop()
        self.workspace.close()

    def configure(self, roots: Sequence[Path], editor_settings: Mapping[str, Any]) -> None:
        """Takes effect with the next request."""
        self.workspace.roots, self.workspace.editor_settings = list(roots), editor_settings

    def update(self, on_progress: OnProgress = lambda _: None, all_vectors: bool = False) -> None:
        """Bring the folders up to date now, whether they are watched or not."""
        for folder in self.workspace.require_folders():
            (folder.update_wholly if all_vectors else folder.update)(on_progress)
        corpus, settings = self.workspace.view(seconds=0).corpus, self.workspace.settings
        if settings.model_context and all_vectors:
            self._describer.describe_all(
                corpus, settings, lambda *counts: on_progress(Progress("describing", *counts))
            )
        elif settings.model_context:
            self._describer.load(corpus)

    def edited(self, file: Path, text: str) -> None:
        """Requests see this text in place of the file's, until it is saved or closed."""
        self.workspace.buffers.edit(file, text)
        self.workspace.place_buffers()

    def closed(self, file: Path) -> None:
        self.workspace.buffers.close(file)

    def without_unsaved_text(self) -> contextlib.AbstractContextManager[None]:
        """Requests that are made inside it see the files as they are on disk. Others are not affected."""
        return self.workspace.buffers.hidden()

    def parse_edits(self) -> None:
        """Do now what the next request would have to."""
        with contextlib.suppress(IbidError):
            self.workspace.corpus_so_far(0)

    def pause(self, paused: bool) -> None:
        self.workspace.pause(paused)
        self._changed()

    def reindex(self) -> None:
        for folder in self.workspace.require_folders():
            (folder.background or folder.index).rebuild()

    def saved(self, file: Path) -> None:
        """An editor may know of a change before the watcher does."""
        self.workspace.saved(file)

    def rescan(self) -> None:
        """Make the next request look at every file, and not wait for the watcher."""
        self.workspace.rescan()

    def status(self, on_progress: OnProgress = lambda _: None) -> Status:
        """Also takes up changed settings and sources."""
        self.workspace.refresh()
        for folder in self.workspace.folders.values():
            if not folder.background and not folder.state.current:
                folder.update(on_progress, most_vectors=0)
        return self.workspace.status()

    @property
    def starting(self) -> bool:
        return any(folder.starting for folder in self._own_folders())

    async def started(self, unless_slow: bool = False) -> None:
        """Wait for the first index without a thread, which a cancelled request could not give back."""
        while self.starting:
            if unless_slow and any(folder.starting_slowly for folder in self._own_folders()):
                return
            await asyncio.sleep(0.02)

    def progress(self) -> Progress | None:
        steps = (folder.progress() for folder in self.workspace.folders.values())
        return max(filter(None, steps), key=lambda step: step.stage == "indexing", default=None)

    def search(
        self,
        query: str,
        limit: int = DEFAULT_HITS,
        mode: SearchMode = "fast",
        filters: Sequence[str] = (),
        typing: bool = False,
        narrow: bool = False,
    ) -> Found:
        check_length(len(query), "query", self.workspace.settings, "max_question_chars")
        text, written = split_filters(checked_text(query, "query"))
        parsed = parse_filters([*filters, *written])
        view = self.workspace.view(text, parsed)
        text = with_last_word_finished(view.corpus, text) if typing and query == query.rstrip() else text
        return searching.search(view, parse_query(text, parsed), limit, mode, narrow)

    def references(
        self, name: str, filters: Sequence[str] = (), follow: bool = False, limit: int | None = None
    ) -> References:
        """Every line that holds a name or a text, and with `follow` those that hold its other forms."""
        return listing.references(self.workspace, name, filters, follow, limit)

    async def ask(
        self, question: Question, on_progress: Callable[[AnswerProgress], None] = lambda _: None
    ) -> Answer:
        settings, history = self.workspace.settings, sum(len(turn.content) for turn in question.history)
        check_length(len(question.text), "question", settings, "max_question_chars")
        check_length(history, "conversation", settings, "max_history_chars", "Start a new one")
        question = replace(question, text=checked_text(question.text, "question"))
        with self._describer.paused(), contextlib.ExitStack() as pauses:
            for background in filter(None, (one.background for one in self.workspace.folders.values())):
                pauses.enter_context(background.embedding_paused())
            return await pipeline.ask(self.workspace, question, on_progress)

    def why_question(self, target: str, text: str = "", folder: Path | None = None) -> Question:
        """What to `ask` about lines, a file, a symbol or a commit. A path may count from `folder`."""
        selection = selection_of(self.workspace, checked_text(target, "target"), folder)
        return Question(text.strip() or "Why is this like this?", selection=selection, why=True)

    def impact_question(self, target: str, folder: Path | None = None) -> Question:
        """What to `ask` for all that a change to a symbol, a file or some lines reaches."""
        return Question(
            IMPACT, selection=selection_of(self.workspace, checked_text(target, "target"), folder)
        )

    def changes_question(self, since: str = "") -> Question:
        """What to `ask` for a review of a range, or else of what is not committed."""
        return Question("What do the changes affect?", changes=since)

    def overview_question(self, path: str = "", folder: Path | None = None) -> Question:
        """What to `ask` for an overview of the workspace, or of a folder. A path may count from `folder`."""
        inside = indexed_folder(self.workspace, path, folder)
        return Question(f"Give me an overview of {f'`{inside}`' if inside else 'this project'}.")

    def check(self, text: str, question: str = "") -> Checked:
        if len(text) > MOST_CHECKED_CHARS:
            raise UsageError(f"The text is over {MOST_CHECKED_CHARS:,} characters long. Check it in parts.")
        check_length(len(question), "question", self.workspace.settings, "max_question_chars")
        claims, question = checked_text(text, "text"), question.strip() and checked_text(question, "question")
        subject = question or claims[: self.workspace.settings.max_question_chars]
        view = self.workspace.view(subject, question=parse_query(question))
        return check_text(view, text, question, judge=judge_of(self.workspace.settings))

    def check_note(
        self, note: NoteFile, file: Path | None, fix: bool = False, accept: bool = False
    ) -> CheckedNote:
        """`fix` updates the links whose lines have moved, and `accept` also those whose lines changed."""
        mend: tuple[Staleness, ...] = ("moved", "changed") if accept else ("moved",) if fix else ()
        return check_note(self.workspace, note, file, mend)

    def notes_in(self, folder: Path) -> list[Path]:
        return notes_in(self.workspace, folder)

    def tracker(self) -> CitationTracker:
        """Follows citations for one request."""
        return CitationTracker(self.workspace, self.workspace.buffers.unsaved_lines())

    def cite(self, selection: Selection) -> Citation:
        corpus = self.workspace.view().corpus
        return Citations(corpus).cite(selected_passage(self.workspace, corpus, selection))

    def text_of(self, uri: str) -> Text:
        return text_of(self.workspace, uri)

    def indexed_files(self) -> dict[File, int]:
        """Each with the last of its lines that holds text."""
        snapshot = self.workspace.view().corpus.snapshot
        return {
            file: snapshot.chunk(snapshot.rows_of_file(number)[-1]).end_line
            for number, file in enumerate(snapshot.files)
            if snapshot.live_files[number]
        }

    def place_of(self, file: Path) -> tuple[Path, str] | None:
        """The workspace folder that holds a file, and the file's path in it."""
        return self.workspace.locate(file)

    async def warm(self, model: str | None = None, history: tuple[Turn, ...] = ()) -> None:
        """Load the model, and have it read the conversation. A failure is the next question's to report."""
        with contextlib.suppress(IbidError):
            await asyncio.to_thread(self.workspace.require_folders)
            opening = prompt.opening(self.workspace.remotes.permitted(history, self.workspace.sources))
            await (await ChatModel.connect(self.workspace.settings_with(model))).warm(opening)

    def line_of(self, file: Path, line: int) -> str:
        return self.navigator.line_of(file, line)

    def describe(self, file: Path, line: int, line_text: str, column: int) -> SymbolCard | None:
        return self.navigator.describe(file, line, line_text, column)

    def _own_folders(self) -> list[Folder]:
        return [folder for folder in self.workspace.folders.values() if not folder.source]

    def _changed(self) -> None:
        self.workspace.place_buffers()
        self._describer.wake(self.workspace.is_describing)
        if self._on_change:
            self._on_change()

    def _to_describe(self) -> tuple[Corpus, Settings] | None:
        settings = self.workspace.settings
        return (self.workspace.view().corpus, settings) if self.workspace.is_describing else None
