"""Has the chat model describe each file, when the `model_context` setting is on."""

import asyncio
import contextlib
import logging
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ibid_indexer.rows import digest
from ibid_indexer.store.database import index_folder
from ibid_indexer.store.snapshot import Snapshot
from ibid_server.answering import prompt
from ibid_server.answering.privacy import is_private
from ibid_server.config import Settings
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role, role_of
from ibid_server.errors import IbidError
from ibid_server.folders import cache_folder
from ibid_server.models.chat import ChatModel
from ibid_server.ranking.descriptions import Descriptions, FileKey
from ibid_server.record_folder import RecordFolder

log = logging.getLogger(__name__)

FOLDER = "descriptions-v1"
MOST_KEPT = 20_000
SENTENCE_TOKENS = 48
OUTLINE_CHUNKS, OUTLINE_CHARS = 40, 300
SECONDS_BETWEEN_PASSES = 30.0


class Describer:
    """A description is kept by the hash of the file's outline, so most edits leave it in place."""

    def __init__(self) -> None:
        self.descriptions = Descriptions()
        self._questions = 0
        self._enabled = True
        self._changed = threading.Event()
        self._stopped = threading.Event()

    def load(self, corpus: Corpus) -> dict[FileKey, str]:
        """Take up the stored descriptions, and return the outlines of the files that lack one."""
        outlines = _outlines(corpus)
        stored = {file: _records(file[0]).get(digest(text).hex()) for file, text in outlines.items()}
        self.descriptions = Descriptions({file: found["text"] for file, found in stored.items() if found})
        return {file: text for file, text in outlines.items() if not stored[file]}

    def describe_all(
        self, corpus: Corpus, settings: Settings, on_progress: Callable[[int, int], None]
    ) -> None:
        missing = self.load(corpus)
        for done, (file, outline) in enumerate(missing.items()):
            on_progress(done, len(missing))
            if (sentence := asyncio.run(self._sentence(settings, outline))) is None:
                return self._changed.set()
            _records(file[0]).put(digest(outline).hex(), {"text": sentence})
            self.descriptions.add(file, sentence)

    def keep_up(self, current: Callable[[], tuple[Corpus, Settings] | None]) -> None:
        """Runs in a thread of its own. `current` gives None while the setting is off."""
        while self._changed.wait() and not self._stopped.is_set():
            self._changed.clear()
            try:
                if wanted := current():
                    self.describe_all(*wanted, lambda *_: None)
                    self._stopped.wait(SECONDS_BETWEEN_PASSES)
            except IbidError as error:
                log.warning("Files are not being described. %s", error)
                self._stopped.wait(SECONDS_BETWEEN_PASSES)

    def wake(self, enabled: bool) -> None:
        self._enabled = enabled
        self._changed.set()

    def stop(self) -> None:
        self._stopped.set()
        self._changed.set()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self._questions += 1
        try:
            yield
        finally:
            self._questions -= 1

    async def _sentence(self, settings: Settings, outline: str) -> str | None:
        """None when a question needs the model first."""
        writing = asyncio.create_task(_write(settings, outline))
        while self._enabled and not self._questions and not self._stopped.is_set():
            if (await asyncio.wait([writing], timeout=0.1))[0]:
                return writing.result()
        writing.cancel()
        return None


async def _write(settings: Settings, outline: str) -> str:
    model = await ChatModel.connect(settings)
    deltas = model.stream(prompt.description_messages(outline), SENTENCE_TOKENS)
    async with contextlib.aclosing(deltas):
        return "".join([delta async for delta in deltas])


def forget_descriptions(root: Path, snapshot: Snapshot) -> None:
    """Removes those of outlines that no file has any more."""
    if (records := _records(root)).names():
        records.keep_only({digest(text).hex() for text in _outlines(Corpus(snapshot)).values()})


def _records(root: Path) -> RecordFolder:
    return RecordFolder(index_folder(cache_folder(), root) / FOLDER, MOST_KEPT)


def _outlines(corpus: Corpus) -> dict[FileKey, str]:
    snapshot, outlines = corpus.snapshot, {}
    for number in np.flatnonzero(snapshot.live_files).tolist():
        file, rows = snapshot.files[number], snapshot.rows_of_file(number)[:OUTLINE_CHUNKS]
        if not is_private(file) and role_of(file.path) in (Role.CODE, Role.NOTE):
            chunks = [snapshot.chunk(row) for row in rows]
            parts = ", ".join(dict.fromkeys(name for chunk in chunks for name in chunk.scope[-1:]))
            summary = next((chunk.context for chunk in chunks if chunk.context), chunks[0].text)
            outlines[file.root, file.path] = (
                f"{file.path}\n{summary[:OUTLINE_CHARS]}\nParts: {parts[:OUTLINE_CHARS]}"
            )
    return outlines
