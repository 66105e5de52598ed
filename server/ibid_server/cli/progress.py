"""Shows long work on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from ibid_server.cli.terminal import complain, plain
from ibid_server.models.progress import Progress

SECONDS_BEFORE_A_LINE = 5.0


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal's standard error; elsewhere, one line for each step of work that takes a while."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    with ExitStack() as stack:
        # Importing rich takes longer than a quick command, which has no progress to show.
        bar = cache(lambda: stack.enter_context(_drawn_bar()))
        yield lambda label, done, total, in_bytes=False: bar()(label, done, total, in_bytes)


@contextmanager
def _drawn_bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[amount]}", markup=False),
        progress.TimeRemainingColumn(compact=True),
    )
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)

    def update(label: str, done: int, total: int | None, in_bytes: bool = False) -> None:
        if not bar.tasks or bar.tasks[0].description != plain(label):
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.start()
            bar.add_task(plain(label), total=total, completed=done, amount="")
        bar.update(bar.task_ids[0], completed=done, total=total, amount=_amount(done, total, in_bytes))

    try:
        yield update
    finally:
        bar.stop()


def _progress_lines() -> Progress:
    start, told = time.monotonic(), set[str]()

    def update(label: str, done: int, total: int | None, in_bytes: bool = False) -> None:
        if label not in told and time.monotonic() - start >= SECONDS_BEFORE_A_LINE:
            told.add(label)
            complain(f"{label} {_amount(done, total, in_bytes)}".rstrip())

    return update


def _amount(done: int, total: int | None, in_bytes: bool) -> str:
    if not total:
        return ""
    return f"{done / 1e6:,.0f}/{total / 1e6:,.0f} MB" if in_bytes else f"{done:,}/{total:,}"
