"""The state of one editor's connection, which every handler receives."""

import asyncio
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ibid_indexer.text import split_lines
from ibid_server.config import Settings, load_settings
from ibid_server.engine import CitationTracker, Engine
from ibid_server.errors import UsageError
from ibid_server.lsp.client import Client
from ibid_server.lsp.protocol import Protocol
from ibid_server.relay.host import Host
from ibid_server.types import Selection

T = TypeVar("T")


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self, version: str, default_root: Path) -> None:
        # Full sync, because pygls applies edits by Python's idea of a line and not the editor's.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("ibid", version, text_document_sync_kind=sync, protocol_cls=Protocol)
        self.roots = [default_root]
        self.editor_settings: dict[str, Any] = {}
        self.client = Client()
        self.relay = Host()
        self.edits = 0
        self.changed = asyncio.Event()
        """Set when the engine's status may differ."""
        self.citations_changed = asyncio.Event()
        """Set when the index or an open document may differ."""
        self.starting: asyncio.Task[Engine] | None = None
        self.background: list[asyncio.Task[None]] = []
        """The event loop holds its tasks only weakly."""

    async def engine(self) -> Engine:
        if self.starting is None:
            raise UsageError("The server is not initialized. Send `initialize` first.")
        return await asyncio.shield(self.starting)

    async def tracker(self) -> CitationTracker:
        """Sees unsaved edits, and otherwise the disk: an editor may hold a deleted file open, unseen."""
        return await asyncio.to_thread((await self.engine()).tracker)

    async def searchable_engine(self) -> Engine:
        engine = await self.engine()
        await engine.started()
        return engine

    async def run(self, work: Callable[[Engine], T]) -> T:
        """In a thread, once the first index is there."""
        return await asyncio.to_thread(work, await self.searchable_engine())

    def open_text(self, uri: str) -> str | None:
        """The editor's own text of a document, if it has that document open."""
        document = self.workspace.get_text_document(uri)
        return None if document.version is None else document.source

    def open_lines(self, uri: str) -> list[str] | None:
        return None if (text := self.open_text(uri)) is None else split_lines(text)

    def selection(self, uri: str, start: int, end: int) -> Selection:
        """Whole lines, with the editor's own text if it has the document open."""
        file = path_of(uri) or Path(uri.rpartition("/")[2])
        if (lines := self.open_lines(uri)) is None:
            return Selection(file, start, end)
        text = "\n".join(lines[start - 1 : end])
        return Selection(file, start, end, text, whole_lines=True, document="\n".join(lines))

    async def line_text(self, uri: str, file: Path, line: int) -> str:
        """A line, counted from 1, as the editor has it, or else as it is saved."""
        if (lines := self.open_lines(uri)) is None:
            return await asyncio.to_thread((await self.engine()).line_of, file, line)
        return "".join(lines[line - 1 : line])

    async def settings(self) -> Settings:
        return await asyncio.to_thread(load_settings, next(iter(self.roots), None), self.editor_settings)

    async def begin_progress(self, begin: types.WorkDoneProgressBegin) -> str | None:
        """The token to report with, or None if the editor shows no progress."""
        window, token = self.client_capabilities.window, f"ibid-{uuid.uuid4()}"
        if not (window and window.work_done_progress):
            return None
        try:
            await self.work_done_progress.create_async(token)
        except JsonRpcException:
            return None
        self.work_done_progress.begin(token, begin)
        return token

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls would show a message as well, beside the error reply and the log."""


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path else None
