"""The places where a file holds an anchor's text, and which of them is the one that was cited.

Their surroundings decide. Where those leave a doubt, none is picked.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ibid_server.anchors.cited_file import CitedFile
from ibid_server.anchors.format import BOTH_SIDES, EVERYTHING, NOTHING, Anchor, Context, Trait, short_hash

NEAR = 24
FAR = 160
LEAST_REACH = 8
DISTINCTIVE_LENGTH = 30
"""Shorter text inside a function, such as `return None`, is soon written again by chance."""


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
    return source.gist_between(offset - width, offset) >> 16


def _after(source: CitedFile, offset: int, width: int) -> int:
    return source.gist_between(offset, offset + width) >> 16


def pick_at_home(anchor: Anchor, copies: Sequence[Copy]) -> Copy | None:
    """Among the copies in the file that was cited."""
    if Trait.UNSAVED in anchor.traits:
        return _sole(copies, lambda copy: copy.start_line == anchor.start_line) or (
            None if anchor.twins_at_home else _sole(copies)
        )
    if anchor.twins_at_home:
        return _pick_among_twins(anchor, copies)
    if (best := _best(anchor, copies)) and anchor.has_twins_away:
        return best if _has_scope(anchor, best) or _is_same_place(best) else None
    return best


def pick_anywhere(anchor: Anchor, home: Sequence[Copy], away: Sequence[Copy]) -> Copy | None:
    """Once the cited file has no copy that is clearly the one."""
    away = _without_twins_in_renamed_files(anchor, away)
    if not anchor.twins_at_home and not anchor.has_twins_away:
        return None if home else _best(anchor, away)
    shared = anchor.shared_at_home | anchor.shared_away
    if anchor.context[0] and Context.SCOPE not in shared:
        return _best(anchor, [copy for copy in [*home, *away] if Context.SCOPE in copy.context])
    unknown = [copy for copy in away if short_hash(copy.source.path) not in anchor.twin_paths]
    renamed = _sole(unknown, lambda copy: copy.source.digest == anchor.file)
    if renamed and Context.ALL_AT_ONCE not in anchor.shared_away:
        return renamed
    if Context.ALL_AT_ONCE not in shared and (
        whole := _sole(unknown, lambda copy: Context.ALL_AT_ONCE in copy.context)
    ):
        return whole
    if not _twins_away_remain(anchor, away):
        return None
    # With every twin where it was, the one copy that is left over is the cited one.
    left_over = _sole(unknown) if len(home) == anchor.twins_at_home else None
    left_over = renamed or left_over or (None if anchor.twins_at_home or unknown else _sole(home))
    return left_over if left_over and Context.SCOPE in left_over.context else None


def _pick_among_twins(anchor: Anchor, copies: Sequence[Copy]) -> Copy | None:
    def own(copy: Copy) -> Context:
        return copy.context & ~anchor.shared_at_home

    in_scope = [copy for copy in copies if Context.SCOPE in copy.context]
    if anchor.context[0] and Context.SCOPE not in anchor.shared_at_home:
        return _best(anchor, in_scope)
    if whole := _sole(in_scope, lambda copy: Context.ALL_AT_ONCE in own(copy)):
        return whole
    if len(copies) != anchor.twins_at_home + 1:
        best = _sole(in_scope, lambda copy: bool(own(copy)))
        return best if best and BOTH_SIDES in best.context and own(best) & BOTH_SIDES else None
    same_rank = copies[anchor.twins_above]
    if any(own(copy) for copy in copies if copy is not same_rank) or same_rank not in in_scope:
        return None
    return same_rank if own(same_rank) or Context.ALL_AT_ONCE in same_rank.context else None


def _best(anchor: Anchor, copies: Sequence[Copy]) -> Copy | None:
    """Every copy but one is new, so the original is the one that has more of its surroundings than any."""
    if len(copies) == 1:
        distinctive = anchor.length >= DISTINCTIVE_LENGTH
        return copies[0] if distinctive or copies[0].context else None
    if in_scope := _sole(copies, lambda copy: _has_scope(anchor, copy)):
        return in_scope
    best = max(copies, key=lambda copy: copy.context.bit_count(), default=None)
    if best is None or BOTH_SIDES not in best.context:
        return None
    rivals = (copy.context for copy in copies if copy is not best)
    return best if all(rival in best.context and rival != best.context for rival in rivals) else None


def _has_scope(anchor: Anchor, copy: Copy) -> bool:
    return bool(anchor.context[0]) and Context.SCOPE in copy.context


def _is_same_place(copy: Copy) -> bool:
    return Context.SCOPE in copy.context and bool(copy.context & BOTH_SIDES)


def _without_twins_in_renamed_files(anchor: Anchor, away: Sequence[Copy]) -> list[Copy]:
    """`away` holds each file's copies together and in order."""
    return [
        copy
        for source, copies in groupby(away, lambda copy: copy.source)
        for above, copy in enumerate(copies)
        if source.digest != anchor.file or above == anchor.twins_above
    ]


def _twins_away_remain(anchor: Anchor, away: Sequence[Copy]) -> bool:
    paths = {short_hash(copy.source.path) for copy in away}
    return Trait.CROWDED not in anchor.traits and paths.issuperset(anchor.twin_paths)


def _sole(copies: Sequence[Copy], wanted: Callable[[Copy], bool] = lambda _: True) -> Copy | None:
    found = list(filter(wanted, copies))
    return found[0] if len(found) == 1 else None
