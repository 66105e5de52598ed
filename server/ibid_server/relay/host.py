"""A server's side: runs the calls that come through its socket."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ibid_server.errors import IbidError
from ibid_server.relay import messages, sockets

if TYPE_CHECKING:
    from ibid_server.engine import Engine

log = logging.getLogger(__name__)

MOST_REQUEST_BYTES = 64_000_000
Send = Callable[[str, object], None]


class Host:
    def __init__(self) -> None:
        # As the user set it: libraries add their own variables later.
        self._environment = dict(os.environ)
        self._listening: tuple[Path, asyncio.Server] | None = None
        self._offering = asyncio.Lock()

    async def offer(self, engine: "Engine") -> None:
        """Listen for commands in the engine's folder. Call it again when the folders change."""
        async with self._offering:
            self.close()
            roots = engine.workspace.roots
            if sys.platform == "win32" or len(roots) != 1 or not engine.workspace.settings.relay:
                return
            try:
                path = sockets.new_socket(roots[0])
                server = await asyncio.start_unix_server(
                    lambda *streams: self._serve(engine, *streams), path, limit=MOST_REQUEST_BYTES
                )
                self._listening = path, server
            except OSError as error:
                log.info("Commands cannot use this server's engine: %s", error)

    def close(self) -> None:
        """Calls that have begun go on."""
        if self._listening:
            (path, server), self._listening = self._listening, None
            server.close()
            with suppress(OSError):
                path.unlink()

    async def _serve(
        self, engine: "Engine", reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        """The caller hears a beat while the work goes on, and cancels it by hanging up."""

        def send(kind: str, value: object = None) -> None:
            if not writer.is_closing():
                writer.write(messages.encoded(kind, value))

        tasks: list[asyncio.Task[Any]] = []
        try:
            send("beat")
            request = messages.decoded(await reader.readline())
            tasks += map(asyncio.create_task, (self._reply(engine, request, send), _hang_up(reader)))
            beat = messages.SECONDS_BETWEEN_BEATS
            while not (await asyncio.wait(tasks, timeout=beat, return_when=asyncio.FIRST_COMPLETED))[0]:
                send("beat")
        except (OSError, ValueError):
            pass  # The caller has gone, or is not an ibid of this version.
        finally:
            for task in tasks:
                task.cancel()
            writer.close()

    async def _reply(self, engine: "Engine", request: object, send: Send) -> None:
        try:
            match request:
                case [messages.VERSION, str(terms), str(method), list(arguments)]:
                    if method in messages.METHODS and terms == await asyncio.to_thread(self._terms, engine):
                        send("result", await _run(engine, method, arguments, send))
        except IbidError as error:
            send(
                next(name for name, kind in messages.ERRORS.items() if isinstance(error, kind)), error.notice
            )
        except Exception:
            log.exception("A command's call failed, and is left to the command.")

    def _terms(self, engine: "Engine") -> str | None:
        try:
            engine.workspace.require_folders()
        except IbidError:  # The cause may be in the editor's settings, which are not the caller's.
            return None
        return messages.terms(engine.workspace.roots, engine.workspace.settings, self._environment)


async def _hang_up(reader: asyncio.StreamReader) -> None:
    with suppress(OSError):  # A caller that leaves beats unread resets the connection.
        await reader.read(1)


async def _run(engine: "Engine", method: str, arguments: list[Any], send: Send) -> object:
    loop = asyncio.get_running_loop()

    def report(progress: object) -> None:
        """From any thread, and before the result."""
        loop.call_soon_threadsafe(send, "progress", progress)

    while method == "update" and engine.starting:
        if step := engine.progress():
            report(step)
        await asyncio.sleep(messages.SECONDS_BETWEEN_BEATS)
    work, reporting = attrgetter(method)(engine), [report] * (method in ("update", "ask"))
    with engine.without_unsaved_text():
        if method in ("ask", "warm"):
            result = await work(*arguments, *reporting)
        else:
            result = await asyncio.to_thread(work, *arguments, *reporting)
    await asyncio.sleep(0)  # Progress that is still queued goes first.
    return result
