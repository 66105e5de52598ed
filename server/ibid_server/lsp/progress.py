"""Keeps the editor informed of long work: `$/progress`, and for the index `ibid/statusChanged` too."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from lsprotocol import types

from ibid_indexer.types import Progress
from ibid_server.lsp.session import Session
from ibid_server.types import AnswerProgress, Status
from ibid_server.wire import to_wire

SECONDS_BETWEEN_REPORTS = 0.2
# Work on fewer items than this is over before anyone could read a progress bar.
LEAST_REPORTED = 64
_UNITS = {"indexing": "files", "embedding": "chunks"}


class IndexReporter:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._last: Status | None = None
        self._token: str | None = None
        self._shows_progress = True

    async def run(self) -> None:
        engine = await self._session.engine()
        # The first pass always gets a progress report, however short it is.
        await self._begin()
        while True:
            self._session.changed.clear()
            current = await asyncio.to_thread(engine.status)
            self._announce(current)
            await self._report(current, engine.progress())
            await asyncio.sleep(SECONDS_BETWEEN_REPORTS)
            await self._session.changed.wait()

    def _announce(self, current: Status) -> None:
        last, self._last = self._last, current
        if self._session.wants_status:
            if current != last:
                self._session.protocol.notify("ibid/statusChanged", to_wire(current))
        elif current.error and current.error != (last and last.error):
            self._session.window_show_message(types.ShowMessageParams(types.MessageType.Error, current.error))

    async def _report(self, current: Status, step: Progress | None) -> None:
        if step and step.total - step.done >= LEAST_REPORTED:
            await self._begin()
        if self._token is None:
            return
        if step:
            message = f"{step.stage} {step.done:,}/{step.total:,} {_UNITS[step.stage]}"
            report = types.WorkDoneProgressReport(message=message, percentage=100 * step.done // step.total)
            self._session.work_done_progress.report(self._token, report)
        elif current.state != "indexing":
            self._session.work_done_progress.end(self._token, types.WorkDoneProgressEnd())
            self._token = None

    async def _begin(self) -> None:
        if self._token is None and self._shows_progress:
            self._token = await self._session.begin_progress(
                types.WorkDoneProgressBegin("ibid", percentage=0)
            )
            self._shows_progress = self._token is not None


@asynccontextmanager
async def answer_progress(session: Session) -> AsyncIterator[Callable[[AnswerProgress], None]]:
    progress, last = session.work_done_progress, ""

    def report(step: AnswerProgress) -> None:
        nonlocal last
        wait = f" (about {step.wait_seconds:.0f} s)" if step.wait_seconds else ""
        message = f"{step.step}{wait}" if step.step else "Writing" if step.delta else last
        if token and message != last:
            progress.report(token, types.WorkDoneProgressReport(message=(last := message)))

    token = await session.begin_progress(types.WorkDoneProgressBegin("ibid", message="Searching"))
    try:
        yield report
    finally:
        if token:
            progress.end(token, types.WorkDoneProgressEnd())
