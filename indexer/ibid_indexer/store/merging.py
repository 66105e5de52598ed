"""Keeps a snapshot's parts few and mostly live. Each write adds one, and each slows a query a little."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ibid_indexer.store.segment import Segment
from ibid_indexer.store.shelf import Shelf
from ibid_indexer.store.snapshot import Part
from ibid_indexer.store.vectors import Vectors

# Loading or merging a segment takes several times its size for a moment, so none is larger than this.
MOST_ROWS = 36_000
MOST_SMALL_PARTS = 8


def current(parts: Sequence[Part], revisions: NDArray[np.int64], vectors: Vectors) -> list[Part]:
    """The parts with only the given revisions live. One that has not changed keeps what it has computed."""
    renewed = []
    for part in parts:
        live = np.isin(part.segment.revisions, revisions)
        if part.vectors is not vectors or not np.array_equal(live, part.live_files):
            part = Part(part.segment, live, vectors)
        if live.any():
            renewed.append(part if 2 * _size(part) > len(part.segment) else _joined([part]))
    return renewed


def shelved(parts: Sequence[Part], listed: Sequence[Part], shelf: Shelf) -> list[Part]:
    """The same files, in few parts that are all on the shelf. Outdated text is never written."""
    taken = np.concatenate([np.zeros(0, np.int64), *(part.segment.revisions for part in listed)])
    few = merged([*listed, *filter(None, (_without(part, taken) for part in parts))], most_small=2)
    on_shelf = {part.segment.piece for part in listed} - {None}
    for part in few:
        if part.segment.piece not in on_shelf:
            part.segment.shelve(shelf)
    return few


def _without(part: Part, revisions: NDArray[np.int64]) -> Part | None:
    live = part.live_files & ~np.isin(part.segment.revisions, revisions)
    if not live.any():
        return None
    return part if live.all() else _joined([Part(part.segment, live, part.vectors)])


def merged(parts: Sequence[Part], most_small: int = MOST_SMALL_PARTS) -> list[Part]:
    """A part that outweighs all the smaller ones together is left alone, so a save never copies it."""
    small = sorted((part for part in parts if 2 * _size(part) <= MOST_ROWS), key=_size)
    if len(small) <= most_small:
        return list(parts)
    while len(small) > 2 and (
        sum(map(_size, small)) > MOST_ROWS or _size(small[-1]) > 4 * sum(map(_size, small[:-1]))
    ):
        small.pop()
    return [*(part for part in parts if part not in small), _joined(small)]


def _joined(parts: Sequence[Part]) -> Part:
    return Part.of(Segment.joined([(part.segment, part.live_files) for part in parts]), parts[0].vectors)


def _size(part: Part) -> int:
    return int(np.count_nonzero(part.live))
