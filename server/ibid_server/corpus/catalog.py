"""Facts about every file, worked out once for each segment, since every save makes a new snapshot."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ibid_indexer.store.segment import Segment
from ibid_indexer.store.snapshot import Mask, Snapshot
from ibid_indexer.types import File

MOST_MEMOIZED = 4096
Arguments = ParamSpec("Arguments")
Owner = TypeVar("Owner")
Fact = TypeVar("Fact")


def remembered(compute: Callable[[Owner], Fact]) -> Callable[[Owner], Fact]:
    """Keeps a result while its argument lives. The result must not refer to the argument."""
    known: WeakKeyDictionary[Owner, Fact] = WeakKeyDictionary()

    @wraps(compute)
    def recall(owner: Owner) -> Fact:
        if owner not in known:
            known[owner] = compute(owner)
        return known[owner]

    return recall


def memoized(
    compute: Callable[Concatenate[Owner, Arguments], Fact],
) -> Callable[Concatenate[Owner, Arguments], Fact]:
    """Like `remembered`, for a bounded number of further arguments. Callers share the result."""
    tables: Callable[[Owner], dict[Any, Fact]] = remembered(lambda _: {})

    def recall(owner: Owner, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Fact:
        table, key = tables(owner), (arguments, *named.items())
        try:
            return table[key]
        except KeyError:
            if len(table) >= MOST_MEMOIZED:
                table.clear()
            return table.setdefault(key, compute(owner, *arguments, **named))

    return recall


def column(fact: Callable[[File], float], dtype: type[np.generic]) -> Callable[[Snapshot], NDArray[Any]]:
    """Makes a function that gives a fact for each file of a snapshot."""

    @remembered
    def of_segment(segment: Segment) -> NDArray[Any]:
        return np.array([fact(file) for file in segment.files], dtype)

    @remembered
    def of_snapshot(snapshot: Snapshot) -> NDArray[Any]:
        return np.concatenate([np.zeros(0, dtype), *(of_segment(part.segment) for part in snapshot.parts)])

    return of_snapshot


class Labels:
    """Finds live files by their labels, of which a file has any number."""

    def __init__(self, labels_of: Callable[[File], Iterable[str]]) -> None:
        self._labels_of = labels_of
        self._table = remembered(self._build)

    def numbers(self, snapshot: Snapshot, label: str) -> list[int]:
        found = (first + place for first, table in self._tables(snapshot) for place in table.get(label, ()))
        return [number for number in found if snapshot.live_files[number]]

    def mask(self, snapshot: Snapshot, wanted: Callable[[str], object]) -> Mask:
        """The files with a label that is wanted."""
        mask = np.zeros(len(snapshot.live_files), np.bool_)
        for first, table in self._tables(snapshot):
            mask[first:][[place for label in filter(wanted, table) for place in table[label]]] = True
        return mask & snapshot.live_files

    def matching(self, snapshot: Snapshot, wanted: Callable[[str], object]) -> set[str]:
        """The labels that are wanted, and that some file has."""
        return {
            label
            for first, table in self._tables(snapshot)
            for label in filter(wanted, table)
            if any(snapshot.live_files[first + place] for place in table[label])
        }

    def counts(self, snapshot: Snapshot) -> dict[str, int]:
        """How many files have each label, the commonest first."""
        counts: Counter[str] = Counter()
        live = snapshot.live_files.tolist()
        for first, table in self._tables(snapshot):
            counts.update({label: sum(live[first + p] for p in places) for label, places in table.items()})
        return dict(sorted((+counts).items(), key=lambda pair: (-pair[1], pair[0])))

    def _tables(self, snapshot: Snapshot) -> Iterable[tuple[int, dict[str, list[int]]]]:
        first = 0
        for part in snapshot.parts:
            yield first, self._table(part.segment)
            first += len(part.live_files)

    def _build(self, segment: Segment) -> dict[str, list[int]]:
        table: dict[str, list[int]] = {}
        for place, file in enumerate(segment.files):
            for label in dict.fromkeys(self._labels_of(file)):
                table.setdefault(label, []).append(place)
        return table
