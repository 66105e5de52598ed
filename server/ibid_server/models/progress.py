"""How long work reports to whichever front end drives it."""

from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from ibid_server.errors import ModelError

SECONDS_BETWEEN_REPORTS = 0.2


class StoppedError(ModelError):
    """A front end raises this from a report, to stop the work."""


class Progress(Protocol):
    def __call__(self, label: str, done: int, total: int | None, in_bytes: bool = False) -> None:
        """May be called from any thread. `total` is None when the amount of work is unknown."""


def silent(label: str, done: int, total: int | None, in_bytes: bool = False) -> None:
    """For callers with nobody to tell."""


def run_reporting(work: Coroutine[Any, Any, None], report: Callable[[], None]) -> None:
    """Reports at intervals even when there is no news, because a report is where a front end can cancel."""
    import asyncio  # Slow to import, and `ibid --help` loads this module.

    async def watch() -> None:
        task = asyncio.create_task(work)
        while not (await asyncio.wait([task], timeout=SECONDS_BETWEEN_REPORTS))[0]:
            report()
        task.result()

    asyncio.run(watch())
