"""Follows one of Ollama's long jobs, such as a pull, to its end."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

from ibid_server.models.api import Json, Server

SECONDS_BETWEEN_REPORTS = 0.2


def run_job(server: Server, path: str, body: Json, report: Callable[[Json], None]) -> None:
    """Repeats the last report while Ollama is silent, because a report is where a front end can cancel."""
    last: Json = {}

    async def read() -> None:
        nonlocal last
        async with aclosing(server.events(path, body)) as events:
            async for last in events:
                if last.get("status") == "success":
                    return
                report(last)
        raise server.broke_off()

    async def follow() -> None:
        reading = asyncio.create_task(read())
        while not (await asyncio.wait([reading], timeout=SECONDS_BETWEEN_REPORTS))[0]:
            report(last)
        reading.result()

    asyncio.run(follow())
