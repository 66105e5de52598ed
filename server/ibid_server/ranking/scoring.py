"""The weight of each signal, and the ranking that is their sum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ibid_indexer.store.segment import Rows
from ibid_server.corpus.catalog import remembered
from ibid_server.corpus.corpus import Scores
from ibid_server.ranking import candidate_signals, signals
from ibid_server.ranking.candidate_signals import Candidate
from ibid_server.ranking.marks import Marks
from ibid_server.ranking.pointers import POINTERS, WHOLE_FILE
from ibid_server.ranking.search import Search

CHUNK_WEIGHTS: dict[Callable[[Search], Scores], float] = {
    signals.chunk_terms: 1.0,
    signals.meaning: 1.2,
    signals.meaning_alone: 12.0,
}
FILE_WEIGHTS: dict[Callable[[Search], Scores], float] = {
    signals.file_terms: 0.2,
    signals.path_terms: 0.3,
    signals.description: 0.4,
    signals.role: 0.7,
    signals.reasons: 0.7,
    signals.current_version: 0.25,
    signals.file_meaning: 0.7,
}
MARK_WEIGHTS: dict[Callable[[Search], Marks], float] = {signals.definition: 0.15, signals.connection: 1.3}
POINTER_WEIGHT = 2.0
SAMPLE_STEP = 16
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


class BroadScores:
    """Every row's score before the candidates are read, and the signals that make it up."""

    def __init__(self, search: Search) -> None:
        self._snapshot = search.corpus.snapshot
        # Meaning comes last, since it is worked out on another thread meanwhile.
        self._marks = {signal: signal(search) for signal in MARK_WEIGHTS}
        self._of_files = {signal: signal(search) for signal in FILE_WEIGHTS}
        self._of_chunks = {signal: signal(search) for signal in CHUNK_WEIGHTS}
        pointers = {pointer: marks for pointer in POINTERS if len((marks := pointer(search)).rows)}
        self.total = self._summed(Marks.strongest(pointers.values()))
        self._marks |= pointers
        self.pointing = Marks.strongest([*pointers.values(), self._marks[signals.connection]])

    def signals_at(self, rows: Rows) -> dict[str, list[float]]:
        files = self._snapshot.file_numbers[rows]
        return {
            **{signal.__name__: scores[rows].tolist() for signal, scores in self._of_chunks.items()},
            **{signal.__name__: scores[files].tolist() for signal, scores in self._of_files.items()},
            **{signal.__name__: marks.at(rows).tolist() for signal, marks in self._marks.items()},
        }

    def _summed(self, pointed: Marks) -> Scores:
        of_files = sum(FILE_WEIGHTS[signal] * scores for signal, scores in self._of_files.items())
        total: Scores = np.take(of_files, self._snapshot.file_numbers)
        for signal, scores in self._of_chunks.items():
            total += CHUNK_WEIGHTS[signal] * scores
        for marker, marks in self._marks.items():
            total[marks.rows] += MARK_WEIGHTS[marker] * marks.scores
        total[pointed.rows] += POINTER_WEIGHT * pointed.scores
        return total


broad_scores = remembered(BroadScores)


def best_hits(search: Search, most: int) -> list[Ranked]:
    """The best rows by the broad signals, in the order that reading them then gives."""
    broad = broad_scores(search)
    best = _best_rows(search, broad, most)
    candidates = Candidate.all_of(search.corpus, best.tolist())
    columns, scores = broad.signals_at(best), broad.total[best]
    for signal, weight in CANDIDATE_WEIGHTS.items():
        columns[signal.__name__] = signal(search, candidates)
        scores = scores + weight * np.array(columns[signal.__name__])
    parts = (dict(zip(columns, one, strict=True)) for one in zip(*columns.values(), strict=True))
    pointed_at = (broad.pointing.at(best) > np.float32(WHOLE_FILE)).tolist()
    ranked = [
        Ranked(row, score, own, own["meaning"], is_pointed_at=pointed, is_named=own["definition"] > 0.5)
        for row, score, own, pointed in zip(best.tolist(), scores.tolist(), parts, pointed_at, strict=True)
    ]
    return sorted(ranked, key=lambda hit: -hit.score)


def _best_rows(search: Search, broad: BroadScores, most: int) -> Rows:
    """Ties go by path and line, so the order does not depend on the index's history."""
    snapshot, eligible, pointed = search.corpus.snapshot, search.matching.copy(), broad.pointing.rows
    eligible[pointed] = search.view.searched[pointed]
    scores = broad.total * eligible
    # The best of a sample bounds the best of all, and spares sorting the rest.
    rows = np.flatnonzero(eligible & (scores >= _nth_best(scores[::SAMPLE_STEP], most)))
    rows = rows[scores[rows] >= _nth_best(scores[rows], most)]
    paths = (snapshot.files[number].path for number in snapshot.file_numbers[rows].tolist())
    in_order = sorted(zip((-scores[rows]).tolist(), paths, rows.tolist(), strict=True))
    return np.array([row for *_, row in in_order[:most]], np.intp)


def _nth_best(scores: Scores, place: int) -> np.float32:
    return np.float32(np.partition(scores, -place)[-place] if len(scores) > place else 0)
