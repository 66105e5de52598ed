"""The weight of each signal, and the ranking that is their sum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_server.corpus.corpus import Scores
from ibid_server.ranking import close_signals, signals
from ibid_server.ranking.close_signals import Candidate
from ibid_server.ranking.search import Search

WEIGHTS: dict[Callable[[Search], Scores], float] = {
    signals.chunk_terms: 1.0,
    signals.file_terms: 0.2,
    signals.path_terms: 0.3,
    signals.description: 0.4,
    signals.definition: 0.15,
    signals.role: 0.7,
    signals.reasons: 0.7,
    signals.current_version: 0.25,
    signals.connection: 1.3,
    signals.place: 2.0,
    signals.meaning: 1.2,
    signals.file_meaning: 0.7,
}
CLOSE_WEIGHTS: dict[Callable[[Search, Sequence[Candidate]], list[float]], float] = {
    close_signals.symbol_name: 0.8,
    close_signals.file_name: 0.5,
    close_signals.word_order: 0.2,
    close_signals.quotation: 0.5,
    close_signals.importers: 0.25,
}


@dataclass(frozen=True)
class Ranked:
    row: int
    score: float
    signals: dict[str, float]


def broad_scores(search: Search) -> tuple[Scores, dict[str, Scores]]:
    """Every row's score before the close signals, and the signals that make it up."""
    values = {signal.__name__: signal(search) for signal in WEIGHTS}
    total = search.corpus.zeros()
    for signal, weight in WEIGHTS.items():
        if (scores := values[signal.__name__]).any():
            total += weight * scores
    return total, values


def rank(search: Search, most: int) -> list[Ranked]:
    """The best rows by the broad signals, in the order that the close ones then give them."""
    total, values = broad_scores(search)
    best = _best_rows(search, total, values["connection"] + values["place"] > 0, most)
    candidates = Candidate.all_of(search.corpus, best)
    columns = {name: scores[best].tolist() for name, scores in values.items()}
    scores = total[best]
    for signal, weight in CLOSE_WEIGHTS.items():
        columns[signal.__name__] = signal(search, candidates)
        scores = scores + weight * np.array(columns[signal.__name__])
    ranked = [
        Ranked(row, score, dict(zip(columns, parts, strict=True)))
        for row, score, *parts in zip(best, scores.tolist(), *columns.values(), strict=True)
    ]
    return sorted(ranked, key=lambda hit: -hit.score)


def _best_rows(search: Search, total: Scores, pointed_at: Mask, most: int) -> list[int]:
    """Ties go by path and line, so the order does not depend on the index's history."""
    snapshot = search.corpus.snapshot
    rows = np.flatnonzero(search.matching | (pointed_at & search.searched))
    if len(rows) > most:
        scores = total[rows]
        rows = rows[scores >= np.partition(scores, -most)[-most]]
    paths = (snapshot.files[number].path for number in snapshot.file_numbers[rows].tolist())
    return [row for *_, row in sorted(zip((-total[rows]).tolist(), paths, rows.tolist(), strict=True))[:most]]
