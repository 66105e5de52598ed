"""The places where a file holds an anchor's text, and how their surroundings compare with the original's."""

from dataclasses import dataclass

import numpy as np

from ibid_server.anchors.cited_file import CitedFile, gist
from ibid_server.anchors.format import EVERYTHING, NOTHING, Anchor, Context, Trait

NEAR = 24
FAR = 160
LEAST_REACH = 8


@dataclass(frozen=True)
class Copy:
    source: CitedFile
    start: int
    stop: int
    context: Context
    """What it has in common with the place that was cited."""

    @property
    def start_line(self) -> int:
        return self.source.line_at(self.start)

    @property
    def end_line(self) -> int:
        return self.source.line_at(self.stop - 1)


def copies_in(source: CitedFile, anchor: Anchor) -> list[Copy]:
    starts = np.flatnonzero(source.windows(anchor.length) == anchor.gist).tolist()
    return [
        Copy(source, start, start + anchor.length, compare(source, start, start + anchor.length, anchor))
        for start in starts
        if _stands_alone(source, start, anchor)
    ]


def reach_of(source: CitedFile, start: int, stop: int) -> tuple[int, int]:
    """Near an end of the file there is less text. Very little counts only while the file ends there."""
    rooms = start, len(source.squeezed) - stop
    before, after = (room if LEAST_REACH <= room < NEAR else NEAR for room in rooms)
    return before, after


def surroundings(source: CitedFile, start: int, stop: int, reach: tuple[int, int]) -> tuple[int, ...]:
    far = _before(source, start, FAR), _after(source, stop, FAR)
    return source.scope(start), _before(source, start, reach[0]), _after(source, stop, reach[1]), *far


def compare(source: CitedFile, start: int, stop: int, anchor: Anchor) -> Context:
    if Trait.UNSAVED in anchor.traits:
        return NOTHING
    equal = [
        a == b for a, b in zip(surroundings(source, start, stop, anchor.reach), anchor.context, strict=True)
    ]
    return EVERYTHING if all(equal) else Context(sum(same << bit for bit, same in enumerate(equal)))


def _stands_alone(source: CitedFile, start: int, anchor: Anchor) -> bool:
    """`x = 1` is not in `max = 10`. Text may end inside a line only where re-wrapping has joined the two."""
    stop, (_, before, after, *_) = start + anchor.length, anchor.context
    return Trait.PIECE in anchor.traits or (
        (source.is_line_break(start) or _before(source, start, anchor.reach[0]) == before)
        and (source.is_line_break(stop) or _after(source, stop, anchor.reach[1]) == after)
    )


def _before(source: CitedFile, offset: int, width: int) -> int:
    return gist(source.squeezed[max(offset - width, 0) : offset]) >> 16


def _after(source: CitedFile, offset: int, width: int) -> int:
    return gist(source.squeezed[offset : offset + width]) >> 16
