"""A command's side: an engine whose calls run in a server, for as long as that works."""

import os
import socket
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ibid_indexer.config import patient
from ibid_server.config import load_settings
from ibid_server.errors import IbidError
from ibid_server.relay import messages, sockets
from ibid_server.types import Answer, AnswerProgress, Question

if TYPE_CHECKING:
    from ibid_server.engine import Engine

# A server that is suspended with its editor must not hold up each command for long.
SECONDS_FOR_FIRST_BEAT, SECONDS_FOR_A_BEAT = patient(1.0), patient(5.0)
STARTING_AGAIN = AnswerProgress(step="The server that was answering has stopped, so the answer starts again")
OnProgress = Callable[[Any], None]


class _UnavailableError(Exception):
    """The server declined, died or fell silent."""


def borrow_engine(
    root: Path,
    flags: Mapping[str, Any],
    open_own: Callable[[], "Engine"],
    on_progress: OnProgress = lambda _: None,
) -> "Engine | None":
    """A running server's engine, brought up to date with the disk, if any would answer as the caller's own.

    The server runs `messages.METHODS`, called with positional arguments. At any other call, or if the server
    fails later, `open_own` takes over.
    """
    for path in sockets.sockets_of(root):
        connect = partial(_Call, path, partial(_terms, root, flags))
        with suppress(_UnavailableError):
            connect("update", []).result(on_progress)
            return cast("Engine", _Borrowed(connect, open_own))
    return None


def _terms(root: Path, flags: Mapping[str, Any]) -> str:
    """Read for each call, as an engine reads its settings."""
    try:
        settings = load_settings(root, flags=flags)
    except IbidError as error:
        raise _UnavailableError from error
    if not settings.relay:
        raise _UnavailableError
    return messages.terms([root], settings, os.environ)


def _unix_socket() -> socket.socket:
    if sys.platform == "win32":
        raise _UnavailableError
    return socket.socket(socket.AF_UNIX)


class _Call:
    def __init__(
        self, path: Path, terms: Callable[[], str], method: str, arguments: Sequence[object]
    ) -> None:
        self._path, self._request = path, messages.encoded(messages.VERSION, terms(), method, [*arguments])
        self._socket = _unix_socket()
        self._is_wanted = True

    def result(self, on_progress: OnProgress = lambda _: None) -> Any:
        with closing(self._socket), self._socket.makefile("rb") as replies:
            self._send()
            while self._is_wanted:
                try:
                    kind, value = messages.decoded(replies.readline())
                    self._socket.settimeout(SECONDS_FOR_A_BEAT)
                except (OSError, ValueError, TypeError) as error:
                    raise _UnavailableError from error
                if kind == "result":
                    return value
                if kind in messages.ERRORS:
                    raise messages.ERRORS[kind](value.text, value.code)
                if kind == "progress":
                    on_progress(value)

    async def awaited(self, on_progress: OnProgress = lambda _: None) -> Any:
        """Cancelling it hangs up, which stops the server's work."""
        import asyncio

        loop = asyncio.get_running_loop()

        async def report(progress: object) -> None:
            on_progress(progress)

        try:
            # The thread waits for each report, so that a failure to show one ends the call.
            return await asyncio.to_thread(
                self.result,
                lambda progress: asyncio.run_coroutine_threadsafe(report(progress), loop).result(),
            )
        finally:
            self._is_wanted = False
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _send(self) -> None:
        try:
            self._socket.settimeout(SECONDS_FOR_FIRST_BEAT)
            self._socket.connect(os.fspath(self._path))
            self._socket.sendall(self._request)
        except OSError as error:
            raise _UnavailableError from error


class _Borrowed:
    def __init__(
        self, connect: Callable[[str, Sequence[object]], _Call], open_own: Callable[[], "Engine"]
    ) -> None:
        self._connect, self._open_own = connect, open_own
        self._own: Engine | None = None

    def __getattr__(self, name: str) -> "_Method":
        return _Method(self._call, name)

    async def ask(self, question: Question, on_progress: OnProgress = lambda _: None) -> Answer:
        import asyncio

        shown: list[AnswerProgress] = []

        def report(progress: AnswerProgress) -> None:
            shown.append(progress)
            on_progress(progress)

        if self._own is None:
            with suppress(_UnavailableError):
                return cast(Answer, await self._connect("ask", [question]).awaited(report))
        if any(progress.delta for progress in shown):
            on_progress(STARTING_AGAIN)
        return await (await asyncio.to_thread(self._own_engine)).ask(question, on_progress)

    async def warm(self, *arguments: Any) -> None:
        if self._own:
            return await self._own.warm(*arguments)
        with suppress(_UnavailableError):
            await self._connect("warm", arguments).awaited()

    def _call(self, method: str, /, *arguments: object, **named: object) -> Any:
        if self._own is None and not named:
            with suppress(_UnavailableError):
                return self._connect(method, arguments).result()
        return attrgetter(method)(self._own_engine())(*arguments, **named)

    def _own_engine(self) -> "Engine":
        self._own = self._own or self._open_own()
        return self._own


class _Method:
    """Or a part of the engine that has methods, such as `navigator`."""

    def __init__(self, call: Callable[..., Any], name: str) -> None:
        self._call, self._name = call, name

    def __getattr__(self, name: str) -> "_Method":
        return _Method(self._call, f"{self._name}.{name}")

    def __call__(self, *arguments: object, **named: object) -> Any:
        return self._call(self._name, *arguments, **named)
