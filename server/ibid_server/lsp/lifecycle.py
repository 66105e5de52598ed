"""Starting and stopping, and the editor's news of folders, settings, edits and saves."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from lsprotocol import types

from ibid_server.engine import Engine
from ibid_server.lsp.diagnostics import publish_stale
from ibid_server.lsp.progress import report_index
from ibid_server.lsp.session import Session, path_of

# Requests wait in threads for the first index, and must leave one free for `ibid/status`.
THREADS = 64
TYPING_PAUSE_SECONDS = 0.3


def initialize(session: Session, params: types.InitializeParams) -> None:
    options = _object(params.initialization_options)
    session.editor_settings = _object(options.get("settings"))
    uris = [folder.uri for folder in params.workspace_folders or ()] or [session.workspace.root_uri or ""]
    # An editor that knows of workspace folders and names none has none open.
    knows_folders = params.capabilities.workspace and params.capabilities.workspace.workspace_folders
    session.roots = list(filter(None, map(path_of, uris))) or ([] if knows_folders else session.roots)
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
    session.starting = asyncio.create_task(_start(session, paused=options.get("paused") is True))


async def _start(session: Session, paused: bool) -> Engine:
    def on_change() -> None:
        for event in (session.changed, session.citations_changed):
            if not event.is_set():
                loop.call_soon_threadsafe(event.set)

    loop = asyncio.get_running_loop()
    engine = await asyncio.to_thread(Engine, session.roots, on_change=on_change)
    engine.pause(paused)
    await _configure(session, engine)
    return engine


async def initialized(session: Session, _params: types.InitializedParams) -> None:
    session.background += [asyncio.create_task(work(session)) for work in (report_index, publish_stale)]


async def did_change_configuration(session: Session, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(settings := _object(params.settings).get("ibid"), dict):
        session.editor_settings = settings
    await _configure(session, await session.engine())


async def did_change_workspace_folders(
    session: Session, params: types.DidChangeWorkspaceFoldersParams
) -> None:
    removed = [path_of(folder.uri) for folder in params.event.removed]
    added = filter(None, (path_of(folder.uri) for folder in params.event.added))
    session.roots = list(dict.fromkeys([*(root for root in session.roots if root not in removed), *added]))
    await _configure(session, await session.engine())


async def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    """Also for a document that is opened or closed. Any may be a note, or hold the lines that one cites."""
    engine, uri = await session.engine(), params.text_document.uri
    if (file := path_of(uri)) is None:
        return
    if (text := session.open_text(uri)) is None:
        engine.closed(file)
    else:
        engine.edited(file, text)
    session.citations_changed.set()
    session.edits += 1
    edits = session.edits
    await asyncio.sleep(TYPING_PAUSE_SECONDS)
    if edits == session.edits:
        await asyncio.to_thread(engine.parse_edits)


async def did_save(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    if file := path_of(params.text_document.uri):
        (await session.engine()).saved(file)


async def _configure(session: Session, engine: Engine) -> None:
    engine.configure(session.roots, session.editor_settings)
    await asyncio.to_thread(engine.status)
    await session.relay.offer(engine)


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
