"""From a query to its hits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ibid_server.corpus.corpus import Corpus
from ibid_server.errors import IbidError, Notice
from ibid_server.query.followup import parts_of
from ibid_server.query.parsing import Query
from ibid_server.ranking.diversity import diversified
from ibid_server.ranking.language_gap import language_gap
from ibid_server.ranking.reasons import with_reasons_promoted
from ibid_server.ranking.reranker import reranked
from ibid_server.ranking.scoring import Ranked, best_hits
from ibid_server.ranking.search import Search, View
from ibid_server.types import SearchMode

CANDIDATES, CANDIDATES_OF_A_PART = 100, 8
KEPT_AHEAD = 2


@dataclass(frozen=True)
class Ranking:
    hits: list[Ranked]
    notices: tuple[Notice, ...]
    """What the search had to do without."""

    def without_saved_answers(self, corpus: Corpus) -> "Ranking":
        """They match their questions best of all, and may no longer be true."""
        return replace(self, hits=[hit for hit in self.hits if not corpus.answer_rows[hit.row]])


def rank(view: View, query: Query, limit: int, mode: SearchMode = "fast") -> Ranking:
    view = view.within(~view.corpus.conversation_rows) if view.corpus.saved_answers else view
    whole = Search(view, query)
    parts = [Search(view, part, whole) for part in parts_of(query)]
    hits, faults = best_hits(whole, max(limit, CANDIDATES)), [whole.fault or language_gap(whole)]
    if mode == "thorough":
        try:
            hits = reranked(view.corpus, query, hits)
        except IbidError as error:
            faults.append(error.notice.after("The hits are not reranked."))
    hits = with_reasons_promoted(whole, diversified(view, hits))
    hits = _with_each_part(
        hits, [best for part in parts for best in best_hits(part, CANDIDATES_OF_A_PART)[:1]]
    )
    return Ranking(hits[:limit], tuple(filter(None, faults)))


def _with_each_part(ranked: list[Ranked], bests: Sequence[Ranked]) -> list[Ranked]:
    """Move each part's best hit up to follow the whole question's first ones."""
    head, tail = ranked[:KEPT_AHEAD], ranked[KEPT_AHEAD:]
    for best in bests:
        if head and all(hit.row != best.row for hit in head):
            head.append(
                replace(best, score=head[-1].score, is_named=True, signals={**best.signals, "part": 1.0})
            )
    return head + [hit for hit in tail if all(hit.row != early.row for early in head)]
