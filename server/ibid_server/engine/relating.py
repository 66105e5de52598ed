"""Finds the passages that go with some lines: those that share their names and strings, then their likes."""

import heapq
from collections.abc import Iterator
from dataclasses import replace

from ibid_indexer.terms import words
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.engine.searching import found
from ibid_server.limits import MOST_HITS
from ibid_server.navigation.misses import file_rows
from ibid_server.navigation.narrowing import definitions_in, narrowed, weight_in
from ibid_server.navigation.threads import tied_to
from ibid_server.query.parsing import Query, parse_query
from ibid_server.ranking.rank import rank
from ibid_server.ranking.search import View
from ibid_server.types import Found

CHARS_READ = 2000
TERMS_KEPT = 24
SHARE_FOR_TIES = 2 / 3
MOST_NEIGHBOURS = 2
LEAST_SHARE_OF_A_NEIGHBOUR = 0.3


def related_to(view: View, passage: Passage, name: str, limit: int) -> Found:
    corpus, limit = view.corpus, min(limit, MOST_HITS)
    tied = tied_to(corpus, passage, name, file_rows(corpus, view.searched), limit)
    # What is like a single line shares only its keywords.
    if tied and len(passage.lines) == 1:
        return found(view, _scored(tied), ())
    query, elsewhere = _likeness(corpus, passage), view.searched.copy()
    elsewhere[passage.rows_in(corpus)] = False
    ranking, weights = rank(view.within(elsewhere), query, limit), corpus.weights(query.terms)
    alike = [narrowed(corpus, hit.row, weights) for hit in ranking.hits]
    leading = max(int(limit * SHARE_FOR_TIES), 1)
    near = list(_neighbours(corpus, passage, weights))[:MOST_NEIGHBOURS]
    kept = list(_apart([*tied[:leading], *near, *alike, *tied[leading:]]))[:limit]
    return found(view, _scored(kept), ranking.notices)


def _scored(passages: list[Passage]) -> list[tuple[Passage, float]]:
    """Ties and likeness have no common scale, so a score gives only the order."""
    return [(one, 1 / place) for place, one in enumerate(passages, 1)]


def _likeness(corpus: Corpus, passage: Passage) -> Query:
    """The rarest words of a text. It is background, so that nothing in it is read as a question."""
    text = passage.text[:CHARS_READ]
    whole, own = parse_query(text), parse_query((passage.symbol or "").rpartition(".")[2]).terms
    rarest = heapq.nlargest(TERMS_KEPT, whole.terms, key=corpus.rarity)
    names = tuple(replace(name, certainty=name.certainty / 2) for name in whole.names[: 2 * TERMS_KEPT])
    return Query("", dict.fromkeys(rarest, 1.0) | dict.fromkeys(own, 2.0), names, background=text)


def _neighbours(corpus: Corpus, passage: Passage, weights: dict[str, float]) -> Iterator[Passage]:
    """Ranking takes whole chunks, so it cannot see the definitions that share one with the lines."""
    rows, used = passage.rows_in(corpus), set(words(passage.text))
    edges = dict.fromkeys([*rows[:1], *rows[-1:]])
    beside = [one for row in edges for one in definitions_in(corpus, row) if not one.overlaps(passage)]
    least = LEAST_SHARE_OF_A_NEIGHBOUR * sum(weights.values())
    for one in sorted(beside, key=lambda one: -weight_in(one, weights)):
        if (one.symbol or "").rpartition(".")[2] in used or weight_in(one, weights) >= least:
            yield one


def _apart(passages: list[Passage]) -> Iterator[Passage]:
    """Without those that overlap an earlier one."""
    kept: list[Passage] = []
    for one in passages:
        if not any(map(one.overlaps, kept)):
            kept.append(one)
            yield one
