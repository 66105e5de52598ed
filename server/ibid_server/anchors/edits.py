"""Finds what is left of an anchor's text after an edit."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ibid_server.anchors.cited_file import CitedFile, gist
from ibid_server.anchors.copies import LEAST_REACH, Copy, compare
from ibid_server.anchors.format import BOTH_SIDES, Anchor, Context

MOST_SAMPLES = 6
NARROWEST, WIDEST = 3, 20
MOST_HITS = 40
"""A sample that a file holds more often says nothing about the place."""
LEAST_SLACK = 120
LONG_ENOUGH_ALONE = 40
_SIDE_BITS = 0b11


@dataclass(frozen=True)
class Remains(Copy):
    share: float
    """How many of the samples are still there."""
    begins_alike: bool
    keeps_unique_sample: bool
    """Similar code that was there all along has none of these."""

    def is_in_place(self, anchor: Anchor) -> bool:
        """Whether its surroundings show it to be the cited code, and not merely similar."""
        if Context.SCOPE not in self.context or not self.context & BOTH_SIDES or not self.share:
            return False
        own_scope = anchor.context[0] and Context.SCOPE not in anchor.shared_at_home
        own_side = self.context & BOTH_SIDES & ~anchor.shared_at_home
        between = BOTH_SIDES in self.context and anchor.unique & _SIDE_BITS == _SIDE_BITS
        if not (self.keeps_unique_sample or between or (own_scope and self._is_sole_heir(anchor))):
            return False
        if BOTH_SIDES in self.context and (own_scope or own_side):
            # A call or an import that stands where a function was is much shorter than it.
            return self.share >= 0.5 or self.stop - self.start >= anchor.length / 2
        return bool(own_scope or (own_side and self.begins_alike)) and self.share >= 0.3

    def _is_sole_heir(self, anchor: Anchor) -> bool:
        """Text with no unique sample of its own is known by its place alone."""
        return BOTH_SIDES in self.context or bool(anchor.twins_at_home and self.share >= 0.5)

    def is_recognisable(self, anchor: Anchor) -> bool:
        if not self.keeps_unique_sample:
            return False
        if anchor.twins_at_home and (Context.SCOPE not in self.context or not anchor.context[0]):
            return False
        placed = Context.SCOPE in self.context and (anchor.context[0] or self.begins_alike)
        return self.share >= 0.5 and bool(
            placed or BOTH_SIDES in self.context or (self.begins_alike and anchor.length >= LONG_ENOUGH_ALONE)
        )


@dataclass(frozen=True)
class _Mark:
    offset: int
    """From the start of the cited text."""
    hits: list[int]

    def nearest(self, start: int, slack: int) -> int | None:
        wanted = start + self.offset
        after = bisect_left(self.hits, wanted)
        close = (hit for hit in self.hits[max(after - 1, 0) : after + 1] if abs(hit - wanted) <= slack)
        return min(close, key=lambda hit: abs(hit - wanted), default=None)


def samples_of(squeezed: str) -> tuple[int, ...]:
    width, offsets = _layout(len(squeezed))
    return tuple(gist(squeezed[offset : offset + width]) >> 16 for offset in offsets)


def unique_marks(whole: str, squeezed: str, start: int, reach: tuple[int, int]) -> int:
    """`start` is the offset of the text in the whole file, or negative if the file does not hold it."""
    (width, offsets), stop = _layout(len(squeezed)), start + len(squeezed)
    sides = [whole[max(start - reach[0], 0) : start], whole[stop : stop + reach[1]]]
    unique = [start >= 0 and (len(side) < LEAST_REACH or whole.count(side) == 1) for side in sides]
    unique += (whole.count(squeezed[offset : offset + width]) <= (start >= 0) for offset in offsets)
    return sum(is_unique << bit for bit, is_unique in enumerate(unique))


def remains_in(source: CitedFile, anchor: Anchor, intact: Sequence[Copy]) -> list[Remains]:
    """Likeliest first. What overlaps an intact copy is that copy, and is left out."""
    marks = _marks(source, anchor)
    starts = {hit - mark.offset for mark in marks if len(mark.hits) <= MOST_HITS for hit in mark.hits}
    found = {remains for start in starts if (remains := _remains_at(source, anchor, marks, start))}
    apart = (r for r in found if not any(r.start < copy.stop and copy.start < r.stop for copy in intact))
    return sorted(apart, key=lambda r: (-r.share - r.context.bit_count() / 3, r.stop - r.start, r.start))


def _layout(length: int) -> tuple[int, list[int]]:
    width = min(max(length // MOST_SAMPLES, NARROWEST), WIDEST, length)
    count = min(length // width, MOST_SAMPLES) if width else 0
    return width, [place * (length - width) // max(count - 1, 1) for place in range(count)]


def _marks(source: CitedFile, anchor: Anchor) -> list[_Mark]:
    """The end of what came before, the start of what came after, and then the samples."""
    width, offsets = _layout(anchor.length)
    _, before, after, *_ = anchor.context
    inner, size = source.windows(width) >> 16, len(source.squeezed)
    leading, trailing = (source.windows(reach) >> 16 for reach in anchor.reach)
    # Near either end of a file, the surroundings are shorter than a window.
    edges = range(min(LEAST_REACH, size + 1))
    opening = [edge for edge in edges if gist(source.squeezed[:edge]) >> 16 == before]
    closing = [size - edge for edge in edges if gist(source.squeezed[size - edge :]) >> 16 == after]
    return [
        _Mark(0, opening + (np.flatnonzero(leading == before) + anchor.reach[0]).tolist()),
        _Mark(anchor.length, np.flatnonzero(trailing == after).tolist() + sorted(closing)),
        *(
            _Mark(offset, np.flatnonzero(inner == sample).tolist())
            for offset, sample in zip(offsets, anchor.samples, strict=False)
        ),
    ]


def _remains_at(source: CitedFile, anchor: Anchor, marks: list[_Mark], origin: int) -> Remains | None:
    width, slack = _layout(anchor.length)[0], max(anchor.length // 2, LEAST_SLACK)
    opening, closing, *hits = (mark.nearest(origin, slack) for mark in marks)
    low, high = opening or 0, len(source.squeezed) if closing is None else closing
    reach = slack if opening is not None and closing is not None else min(slack, anchor.length)
    kept = [
        (hit, mark.offset)
        for hit, mark in zip(hits, marks[2:], strict=True)
        if hit is not None and low <= hit <= high - width and abs(hit - mark.offset - origin) <= reach
    ]
    if not kept:
        return None
    (first, first_offset), (last, last_offset) = kept[0], kept[-1]
    start = first - first_offset if opening is None or not first_offset else opening
    ends_alike = last_offset + width == anchor.length
    stop = last - last_offset + anchor.length if closing is None or ends_alike else closing
    start, stop = max(start, low), min(stop, high)
    if start >= stop:
        return None
    start, stop = source.starts[source.line_at(start) - 1], source.starts[source.line_at(stop - 1)]
    sides = Context.BEFORE * (opening is not None) | Context.AFTER * (closing is not None)
    context = compare(source, start, stop, anchor) | sides
    unique = {mark.offset for bit, mark in enumerate(marks) if bit >= 2 and anchor.unique >> bit & 1}
    keeps_unique = any(offset in unique for _, offset in kept)
    return Remains(source, start, stop, context, len(kept) / len(hits), not first_offset, keeps_unique)
