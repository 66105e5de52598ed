"""Telling which parts of a workspace need another scan, and what that takes from an operating system."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

Sink = Callable[[Path], None]
"""Takes the path of whatever changed, or the root when events were lost. It neither blocks nor raises."""

Cancel = Callable[[], None]


class EventSource(Protocol):
    complete: bool
    """Whether it watches folders outside the root and reports its own end, so that nothing needs polling."""

    def watch(self, folder: Path) -> Cancel | None:
        """Report changes to this folder's entries from now on. None if the folder is gone."""

    def check(self) -> None:
        """If events have stopped coming, report them as lost, or raise if that cannot help."""

    def close(self) -> None: ...
