"""How long work reports to whichever front end drives it."""

from typing import Protocol

from ibid_server.errors import ModelError


class StoppedError(ModelError):
    """A front end raises this from a report, to stop the work."""


class Progress(Protocol):
    def __call__(self, label: str, done: int, total: int | None, in_bytes: bool = False) -> None:
        """May be called from any thread. `total` is None when the amount of work is unknown."""


def silent(label: str, done: int, total: int | None, in_bytes: bool = False) -> None:
    """For callers with nobody to tell."""
