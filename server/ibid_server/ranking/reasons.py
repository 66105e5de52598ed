"""Moves the best reasons up among the first hits of a question about why.

Code gains from its symbols' and files' names, as prose cannot, and so buries a commit that matches as well. A
weight large enough to undo that would put the manual above the code that most such questions are also about.
"""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np

from ibid_indexer.store.segment import Rows
from ibid_server.corpus.corpus import Scores, scaled
from ibid_server.corpus.decisions import RECORD, reason_likelihoods, retired
from ibid_server.corpus.roles import PROSE_ROLES
from ibid_server.query.intent import Intent
from ibid_server.ranking.diversity import JUST_AHEAD
from ibid_server.ranking.scoring import CHUNK_WEIGHTS, Ranked
from ibid_server.ranking.search import Search

# A small model reads only about three passages.
RANK_OF_A_RECORD = 2
RANKS_OF_OTHERS = (4, 5)
# How well a passage has to match, as a share of the best match in any file.
LEAST_MATCH = 0.45
LEAST_MATCH_IN_A_MANUAL = 0.7
LIKELIHOOD_WEIGHT = 0.15
CANDIDATES = 3
_ARGUING = re.compile(
    r"\b(because|since|so that|so as|in order to|to (avoid|prevent|keep)|otherwise|instead of|rather than"
    r"|why|reasons?|rationale|decided|chose|trade-?off)\b|, so\b",
    re.IGNORECASE,
)


def with_reasons_promoted(search: Search, ranked: list[Ranked]) -> list[Ranked]:
    if not ranked or Intent.REASON not in search.query.intent:
        return ranked
    rows = _best_reasons(search)
    record = [row for row in rows if reason_likelihoods(search.corpus)[row] == RECORD][:1]
    others = (row for row in rows if row not in record)
    for row, rank in [
        *((row, RANK_OF_A_RECORD) for row in record),
        *zip(others, RANKS_OF_OTHERS, strict=False),
    ]:
        ranked = _promoted(search, ranked, row, rank)
    return ranked


def _best_reasons(search: Search) -> list[int]:
    """A manual says what and how, so of its passages only those that argue count."""
    snapshot, match, likely = search.corpus.snapshot, _match(search), reason_likelihoods(search.corpus)
    worth = match + LIKELIHOOD_WEIGHT * likely
    rows = _prose_in_force(search, np.flatnonzero(match >= LEAST_MATCH))
    rows.sort(key=lambda row: (-worth[row], snapshot.file(row).path, row))
    return [
        row
        for row in rows[:CANDIDATES]
        if likely[row] or (match[row] >= LEAST_MATCH_IN_A_MANUAL and _ARGUING.search(snapshot.text(row)))
    ]


def _match(search: Search) -> Scores:
    """By words and meaning alone, in which prose and code compete as equals."""
    total = np.sum([weight * signal(search) for signal, weight in CHUNK_WEIGHTS.items()], axis=0)
    return scaled(total * search.matching)


def _prose_in_force(search: Search, rows: Rows) -> list[int]:
    corpus = search.corpus
    rows = rows[np.isin(corpus.roles[rows], PROSE_ROLES)]
    is_outdated = np.isin(corpus.snapshot.file_numbers[rows], [*retired(corpus)]) | corpus.answer_rows[rows]
    return list(rows[~is_outdated].tolist())


def _promoted(search: Search, ranked: list[Ranked], row: int, rank: int) -> list[Ranked]:
    """What the question points at stays ahead."""
    place = max(rank - 1, len(list(takewhile(lambda hit: hit.is_pointed_at, ranked))))
    ahead, behind = ranked[:place], ranked[place:]
    if not behind or any(hit.row == row for hit in ranked[: place + 1]):
        return ranked
    hit = next(
        (hit for hit in behind if hit.row == row), Ranked(row, 0, similarity=float(search.cosines[row]))
    )
    score = min(behind[0].score + JUST_AHEAD, ahead[-1].score)
    raised = replace(hit, score=score, signals={**hit.signals, "promotion": score - hit.score})
    return [*ahead, raised, *(other for other in behind if other is not hit)]
