"""Keeps one file, or many notes or commits, from filling the top of the list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.decisions import deciding_row, retired, successors_of
from ibid_server.corpus.roles import Role, is_prose
from ibid_server.ranking import signals
from ibid_server.ranking.scoring import FILE_WEIGHTS, Ranked
from ibid_server.ranking.search import View

# What a file's first, second, third and later hits lose. All the commits count as one file.
SAME_FILE_COSTS = (0.0, 0.35, 0.5, 0.6)
# A note's sections say different things more often than a source file's parts do.
SHARE_IN_NOTES = 0.5
REPEAT_COST = 0.6
# A subject line is short and in plain words, so it matches a question better than the code it is about.
UNASKED_COMMIT_COST = 0.4
# Notes stand lower so that many cannot crowd out the code. The best of them should still be seen.
FIRST_NOTE_REFUND = 0.2
# A note that would lead but for its standing comes no later than this.
LATEST_RANK_OF_A_NOTE = 3
LATEST_RANK_OF_CODE, LEAST_MATCH_OF_CODE = 5, 0.3
JUST_AHEAD = 0.001
_COMMITS = -1


def diversified(view: View, ranked: Sequence[Ranked]) -> list[Ranked]:
    varied = _with_best_note(view.corpus, _spread(view.corpus, ranked))
    return _successors_first(view, _with_best_code(view.corpus, varied))


def _spread(corpus: Corpus, ranked: Sequence[Ranked]) -> list[Ranked]:
    snapshot, rows = corpus.snapshot, [hit.row for hit in ranked]
    files = np.where(corpus.roles[rows] == Role.COMMIT, _COMMITS, snapshot.file_numbers[rows]).tolist()
    hits_of, earlier, seen = Counter(files), Counter[int](), set[object]()
    varied = []
    for hit, file in zip(ranked, files, strict=True):
        wording = file, frozenset(snapshot.text(hit.row).split() if hits_of[file] > 1 else ())
        cost = _crowding_cost(corpus, hit, earlier[file]) + REPEAT_COST * (wording in seen)
        cost += UNASKED_COMMIT_COST * (file == _COMMITS and not _is_wanted_commit(hit))
        varied.append(_moved(hit, -cost))
        earlier[file] += 1
        seen.add(wording)
    return _in_order(varied)


def _crowding_cost(corpus: Corpus, hit: Ranked, earlier: int) -> float:
    if not earlier or hit.is_pointed_at:
        return 0
    share = SHARE_IN_NOTES if is_prose(corpus.snapshot.file(hit.row)) else 1
    return share * SAME_FILE_COSTS[min(earlier, len(SAME_FILE_COSTS) - 1)]


def _with_best_note(corpus: Corpus, ranked: list[Ranked]) -> list[Ranked]:
    note = next((hit for hit in ranked if int(corpus.roles[hit.row]) == Role.NOTE), None)
    if note is None:
        return ranked
    refund = FIRST_NOTE_REFUND
    if note.score + FILE_WEIGHTS[signals.role] * (1 - note.signals["role"]) >= ranked[0].score:
        refund = max(refund, ranked[:LATEST_RANK_OF_A_NOTE][-1].score - note.score + JUST_AHEAD)
    return _in_order([_moved(hit, refund) if hit is note else hit for hit in ranked])


def _with_best_code(corpus: Corpus, ranked: list[Ranked]) -> list[Ranked]:
    """However many notes repeat a question, the code that has its words is still seen."""
    ahead = ranked[:LATEST_RANK_OF_CODE]
    if any(corpus.roles[hit.row] != Role.NOTE or hit.is_pointed_at for hit in ahead):
        return ranked
    matching = (hit for hit in ranked if hit.signals["chunk_terms"] >= LEAST_MATCH_OF_CODE)
    if (code := next((hit for hit in matching if corpus.roles[hit.row] == Role.CODE), None)) is None:
        return ranked
    gain = ahead[-1].score - code.score + JUST_AHEAD
    return _in_order([_moved(hit, gain) if hit is code else hit for hit in ranked])


def _successors_first(view: View, ranked: list[Ranked]) -> list[Ranked]:
    """Whoever finds a superseded record needs the one that replaced it, even if that has other words."""
    corpus, numbers = view.corpus, view.corpus.snapshot.file_numbers
    for old in [hit for hit in ranked if numbers[hit.row] in retired(corpus) and not hit.is_pointed_at]:
        for later, number in enumerate(successors_of(corpus, int(numbers[old.row])), 1):
            new = _hit_in(corpus, ranked, number)
            gap = old.score + later * JUST_AHEAD - new.score
            if gap > 0 and view.searched[new.row]:
                raised = replace(new, score=new.score + gap, signals={**new.signals, "successor": gap})
                ranked = _in_order([raised, *(hit for hit in ranked if hit is not new)])
    return ranked


def _hit_in(corpus: Corpus, ranked: list[Ranked], number: int) -> Ranked:
    """A successor's best match is often its status, which names the old record and decides nothing."""
    rows = corpus.snapshot.rows_of_file(number)
    wanted = rows if (row := deciding_row(corpus, number)) is None else [row]
    return next((hit for hit in ranked if hit.row in wanted), Ranked(wanted[0], 0))


def _is_wanted_commit(hit: Ranked) -> bool:
    return bool(hit.signals["role"] or hit.signals["reasons"])


def _moved(hit: Ranked, change: float) -> Ranked:
    return replace(hit, score=hit.score + change, diversity=hit.diversity + change) if change else hit


def _in_order(ranked: list[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda hit: -hit.score)
