"""Keeps the editor informed of long work: `$/progress`, and for the index `ibid/statusChanged` too."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from lsprotocol import types

from ibid_server.lsp.session import Session
from ibid_server.types import AnswerProgress, Status
from ibid_server.wire import to_wire

SECONDS_BETWEEN_REPORTS = 0.2
# Work on fewer items than this is over before anyone could read a progress bar.
LEAST_REPORTED = 64
_UNITS = {"indexing": "files", "embedding": "chunks"}


async def report_index(session: Session) -> None:
    engine, progress = await session.engine(), session.work_done_progress
    begin, last = types.WorkDoneProgressBegin("ibid", percentage=0), None
    # The first pass always gets a progress report, however short it is.
    token = await session.begin_progress(begin)
    shows_progress = token is not None
    while True:
        session.changed.clear()
        status = await asyncio.to_thread(engine.status)
        _announce(session, status, last)
        last, step = status, engine.progress()
        if shows_progress and not token and step and step.total - step.done >= LEAST_REPORTED:
            token = await session.begin_progress(begin)
            shows_progress = token is not None
        if token and step:
            message = f"{step.stage} {step.done:,}/{step.total:,} {_UNITS[step.stage]}"
            percentage = 100 * step.done // step.total
            progress.report(token, types.WorkDoneProgressReport(message=message, percentage=percentage))
        elif token and status.state != "indexing":
            progress.end(token, types.WorkDoneProgressEnd())
            token = None
        await asyncio.sleep(SECONDS_BETWEEN_REPORTS)
        await session.changed.wait()


def _announce(session: Session, status: Status, last: Status | None) -> None:
    if session.client.wants_status:
        if status != last:
            session.protocol.notify("ibid/statusChanged", to_wire(status))
    elif status.error and status.error != (last and last.error):
        session.window_show_message(types.ShowMessageParams(types.MessageType.Error, status.error))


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
