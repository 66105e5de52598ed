"""The weight of each signal, and the ranking that is their sum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_server.corpus.corpus import Scores
from ibid_server.ranking import candidate_signals, signals
from ibid_server.ranking.candidate_signals import Candidate
from ibid_server.ranking.pointers import POINTERS, WHOLE_FILE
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
    signals.meaning: 1.2,
    signals.file_meaning: 0.7,
}
POINTER_WEIGHT = 2.0
CANDIDATE_WEIGHTS: dict[Callable[[Search, Sequence[Candidate]], list[float]], float] = {
    candidate_signals.symbol_name: 0.8,
    candidate_signals.file_name: 0.5,
    candidate_signals.word_order: 0.2,
    candidate_signals.quotation: 0.5,
    candidate_signals.importers: 0.25,
}


@dataclass(frozen=True)
class Ranked:
    row: int
    score: float
    signals: dict[str, float] = field(default_factory=dict)
    """What the score is made of. Outside ranking, only a trace shows them."""
    similarity: float = 0.0
    """How near it is to the question in meaning."""
    diversity: float = 0.0
    """What the score gained or lost so that the hits vary."""
    is_pointed_at: bool = False
    """The question means this very chunk, by a pointer or by a relation."""
    is_named: bool = False
    """It defines a name in the question, or is the best hit for one part of it."""


def broad_scores(search: Search) -> tuple[Scores, dict[str, Scores]]:
    """Every row's score before the candidates are read, and the signals that make it up."""
    values = {signal.__name__: signal(search) for signal in WEIGHTS}
    pointing = {pointer.__name__: scores for pointer in POINTERS if (scores := pointer(search)).any()}
    total = POINTER_WEIGHT * reduce(np.maximum, pointing.values(), search.corpus.zeros())
    for signal, weight in WEIGHTS.items():
        if (scores := values[signal.__name__]).any():
            total += weight * scores
    return total, values | pointing


def best_hits(search: Search, most: int) -> list[Ranked]:
    """The best rows by the broad signals, in the order that reading them then gives."""
    total, values = broad_scores(search)
    pointers = (values[one.__name__] for one in POINTERS if one.__name__ in values)
    pointing = reduce(np.maximum, pointers, values["connection"])
    best = _best_rows(search, total, pointing > 0, most)
    candidates = Candidate.all_of(search.corpus, best)
    columns = {name: scores[best].tolist() for name, scores in values.items()}
    scores = total[best]
    for signal, weight in CANDIDATE_WEIGHTS.items():
        columns[signal.__name__] = signal(search, candidates)
        scores = scores + weight * np.array(columns[signal.__name__])
    parts = (dict(zip(columns, one, strict=True)) for one in zip(*columns.values(), strict=True))
    pointed_at = (pointing[best] > np.float32(WHOLE_FILE)).tolist()
    ranked = [
        Ranked(row, score, own, own["meaning"], is_pointed_at=pointed, is_named=own["definition"] > 0.5)
        for row, score, own, pointed in zip(best, scores.tolist(), parts, pointed_at, strict=True)
    ]
    return sorted(ranked, key=lambda hit: -hit.score)


def _best_rows(search: Search, total: Scores, pointed_at: Mask, most: int) -> list[int]:
    """Ties go by path and line, so the order does not depend on the index's history."""
    snapshot = search.corpus.snapshot
    rows = np.flatnonzero(search.matching | (pointed_at & search.view.searched))
    if len(rows) > most:
        scores = total[rows]
        rows = rows[scores >= np.partition(scores, -most)[-most]]
    paths = (snapshot.files[number].path for number in snapshot.file_numbers[rows].tolist())
    return [row for *_, row in sorted(zip((-total[rows]).tolist(), paths, rows.tolist(), strict=True))[:most]]
