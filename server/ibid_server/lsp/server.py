"""Puts the handlers on a server, and runs it."""

import asyncio
import contextlib
import logging
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest

from ibid_indexer.system import ending_signals
from ibid_server import __version__
from ibid_server.errors import IbidError, UsageError
from ibid_server.lsp import code_action, commands, hover, lifecycle, methods, workspace_symbol
from ibid_server.lsp.client import Client
from ibid_server.lsp.early_reply import Streams
from ibid_server.lsp.limited_input import LimitedInput
from ibid_server.lsp.pages import Pages
from ibid_server.lsp.params import call
from ibid_server.lsp.session import Session
from ibid_server.wire import to_wire

Handler = Callable[..., Awaitable[Any]]
_REQUEST_FAILED = types.LSPErrorCodes.RequestFailed.value

STANDARD: dict[str, Handler] = {
    types.INITIALIZED: lifecycle.initialized,
    types.TEXT_DOCUMENT_DID_CHANGE: lifecycle.did_change,
    types.TEXT_DOCUMENT_DID_CLOSE: lifecycle.did_change,
    types.TEXT_DOCUMENT_DID_OPEN: lifecycle.did_change,
    types.TEXT_DOCUMENT_DID_SAVE: lifecycle.did_save,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.did_change_configuration,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.did_change_workspace_folders,
}


def create_server(default_root: Path, pages: Pages) -> Session:
    session = Session(__version__, default_root)
    session.feature(types.INITIALIZE)(lambda params: _initialize(session, pages, params))
    # Helix kills the server as soon as it has replied.
    session.feature(types.SHUTDOWN)(lambda _: _clear_away(session, pages))
    session.feature(types.EXIT)(lambda _: _exit(session, pages, 0 if session.protocol.has_shut_down else 1))
    for method, handler in STANDARD.items():
        session.feature(method)(_bound(session, handler))
    for method in methods.METHODS:
        session.feature(method)(_bound(session, partial(_own_method, method)))
    return session


def serve(default_root: Path, streams: Streams) -> NoReturn:
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
    pages = Pages()
    session = create_server(default_root, pages)
    for ending in ending_signals():
        signal.signal(ending, lambda number, _: _exit(session, pages, 128 + number))
    session.protocol.set_writer(streams)
    reading = session.protocol.listen(LimitedInput(streams))
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):
        # pygls's own `start_io` would wait for every thread once the editor has gone.
        asyncio.new_event_loop().run_until_complete(reading)
    _exit(session, pages, 0)


def _initialize(session: Session, pages: Pages, params: types.InitializeParams) -> None:
    """Adds the handlers that depend on the editor. The early reply has to list the same."""
    if session.starting:
        raise JsonRpcInvalidRequest("The server is initialized already. Send `initialize` only once.")
    session.client = Client.of(params.initialization_options)
    session.feature(types.TEXT_DOCUMENT_HOVER)(_bound(session, hover.hover))
    actions = _bound(session, code_action.code_action)
    session.feature(types.TEXT_DOCUMENT_CODE_ACTION, code_action.OPTIONS)(actions)
    if not session.client.has_commands:
        pages.meet(params)
        session.feature(types.WORKSPACE_SYMBOL)(_bound(session, workspace_symbol.workspace_symbol))
        session.feature(types.TEXT_DOCUMENT_DEFINITION)(_bound(session, pages.definition))
        for name in commands.COMMANDS:
            session.command(name)(_bound(session, partial(commands.execute, name, pages)))
    lifecycle.initialize(session, params)


async def _own_method(method: str, session: Session, params: Any) -> Any:
    await session.engine()  # Refuses a request that comes before `initialize`.
    handler = await asyncio.to_thread(methods.load, method)
    return to_wire(await call(handler, params, "params", session))


def _bound(session: Session, handler: Handler) -> Handler:
    async def handle(*params: Any) -> Any:
        try:
            return await handler(session, *params)
        except IbidError as error:
            code = JsonRpcInvalidParams.CODE if isinstance(error, UsageError) else _REQUEST_FAILED
            raise JsonRpcException(str(error), code, to_wire(error.notice)) from None

    return handle


def _is_unexpected(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))


def _clear_away(session: Session, pages: Pages) -> None:
    session.relay.close()
    pages.remove()


def _exit(session: Session, pages: Pages, code: int) -> NoReturn:
    """No thread is waited for: the index survives an end at any moment, and workers end with their pipes."""
    _clear_away(session, pages)
    sys.stderr.flush()
    os._exit(code)
