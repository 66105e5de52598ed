"""Splits a question that asks several things, so that each can get evidence of its own."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ibid_server.query.followup import points_back, standalone
from ibid_server.query.query import Query, content_terms
from ibid_server.ranking.ranking import Ranked

MOST_PARTS = 4
KEPT_AHEAD = 2
_ASKS = r"(?=(?:how|what|why|where|when|which|who)\b)"
_BOUNDARY = re.compile(rf"\?\s+(?:(?:and|also),? )?|(?:,? and(?: also| then)?|;) {_ASKS}", re.IGNORECASE)


def parts_of(query: Query) -> list[Query]:
    """Empty for a question that asks one thing."""
    pieces = [piece for piece in _BOUNDARY.split(query.text) if content_terms(piece)]
    # A part of a follow-up would lose the subject that the whole inherits.
    if query.background or len(query.frames) > 1 or not 1 < len(pieces) <= MOST_PARTS:
        return []
    return [
        standalone(piece, pieces[:place] if points_back(piece) else []) for place, piece in enumerate(pieces)
    ]


def with_each_part(ranked: list[Ranked], bests: Sequence[Ranked]) -> list[Ranked]:
    """Move each part's best hit up to follow the whole question's first ones."""
    head, tail = ranked[:KEPT_AHEAD], ranked[KEPT_AHEAD:]
    for best in bests:
        if head and all(hit.row != best.row for hit in head):
            head.append(replace(best, score=head[-1].score, signals={**best.signals, "part": 1.0}))
    return head + [hit for hit in tail if all(hit.row != early.row for early in head)]
