"""Keeps the results last used, up to a total size."""

import threading
from collections.abc import Callable, Hashable, Sized
from typing import Generic, TypeVar

Columns = TypeVar("Columns", bound=tuple[Sized, ...])
_ENTRY_COST = 100
_LEAST_ROOM = 500_000


class Recent(Generic[Columns]):
    """`lru_cache` counts results, and one may be a million times the size of another."""

    def __init__(self, room: int) -> None:
        self._room = max(room, _LEAST_ROOM)
        self._kept: dict[Hashable, Columns] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Columns]) -> Columns:
        found = self._kept.get(key) or compute()
        with self._lock:
            if self._kept.pop(key, None) is None:
                self._room -= _cost(found)
            self._kept[key] = found
            while self._room < 0:
                self._room += _cost(self._kept.pop(next(iter(self._kept))))
        return found


def _cost(columns: tuple[Sized, ...]) -> int:
    return len(columns[0]) + _ENTRY_COST
