"""Chooses the few calls that best show what a question asks about."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import count, islice

import numpy as np

from ibid_indexer.terms import Field, word_terms
from ibid_server.corpus import bm25, graph
from ibid_server.corpus.corpus import Corpus, scaled
from ibid_server.corpus.roles import Role
from ibid_server.corpus.symbols import Symbol
from ibid_server.query.parsing import Query

Call = tuple[Symbol, Symbol]
MOST_CALLS = 8
MOST_BRANCHES = 4
MOST_SEEDS = 5
MOST_CALLERS = 2
LEVELS_UP = 2
# A function that is called from this many places is plumbing, and no stage of any one flow.
MANY_CALLERS = 8
# Below this relevance, a function is drawn only on the way to another.
BESIDE_THE_POINT = 0.3


def callees(corpus: Corpus, symbol: Symbol) -> list[Symbol]:
    """In the order of their first calls, without decorators and without a test's stand-ins."""
    edges = [] if graph.is_container(symbol) else graph.edges_out(corpus, symbol, ["call"])
    targets = dict.fromkeys(edge.target for edge in edges if edge.line >= symbol.definition.line)
    return [one for one in targets if corpus.roles[one.row] in (Role.CODE, corpus.roles[symbol.row])]


class CallTrees:
    def __init__(self, corpus: Corpus, query: Query, evidence: Sequence[int]) -> None:
        self._corpus, self._query, self._evidence = corpus, query, evidence
        self._matches = scaled(bm25.chunk_scores(corpus, query.terms) * (corpus.roles == Role.CODE))
        self._called_by = cache(partial(callees, corpus))

    def grown_from(self, start: Symbol) -> list[Call]:
        """Each caller's calls are in the order of its code."""
        calls, drawn, order = list[Call](), {start}, count()
        waiting = [(step, next(order), start, callee) for step, callee in self._steps(start)]
        while waiting and len(calls) < MOST_CALLS:
            cost, _, caller, callee = heapq.heappop(waiting)
            if callee not in drawn:
                drawn.add(callee)
                calls.append((caller, callee))
                for step, further in self._steps(callee):
                    heapq.heappush(waiting, (cost + step, next(order), callee, further))
        return list(self._in_order(start, calls))

    def best(self) -> list[Call]:
        """For a question that names no function. Empty unless one of them is plainly its subject."""
        trees = [self._pruned(self.grown_from(start)) for start in self._starts()]
        grounded = [tree for tree in trees if any(self._is_subject(one) for call in tree for one in call)]
        return max(grounded, key=self._worth, default=[])

    def _starts(self) -> list[Symbol]:
        """The functions of the evidence, and those that lead to them."""
        found = (max(self._functions(row), key=self._relevance, default=None) for row in self._evidence)
        starts = level = list(dict.fromkeys(filter(None, found)))[:MOST_SEEDS]
        for _ in range(LEVELS_UP):
            level = [caller for one in level for caller in self._callers(one) if caller not in starts]
            starts = list(dict.fromkeys([*starts, *level]))
        return starts

    def _functions(self, row: int) -> Iterator[Symbol]:
        snapshot = self._corpus.snapshot
        if self._corpus.roles[row] == Role.CODE:
            around = graph.holder(self._corpus, row, int(snapshot.start_lines[row]))
            inside = (Symbol(row, snapshot.file(row), definition) for definition in snapshot.definitions(row))
            yield from (one for one in (around, *inside) if one and graph.is_function(one))

    def _callers(self, symbol: Symbol) -> list[Symbol]:
        if self._is_plumbing(symbol):
            return []
        corpus = self._corpus
        edges = islice(graph.edges_in(corpus, symbol, ["call"]), MOST_CALLERS)
        found = (graph.holder(corpus, e.row, e.line) for e in edges if corpus.roles[e.row] == Role.CODE)
        return [one for one in found if one and graph.is_function(one)]

    def _steps(self, caller: Symbol) -> list[tuple[float, Symbol]]:
        """What it costs to follow each call, the cheapest first."""
        steps = [(self._cost(callee), callee) for callee in self._called_by(caller)]
        return sorted(steps, key=lambda pair: pair[0])[:MOST_BRANCHES]

    def _cost(self, callee: Symbol) -> float:
        """A function that calls several others is a stage of the flow; one that calls none is a detail."""
        substance = min(len(self._called_by(callee)), MOST_BRANCHES) / MOST_BRANCHES
        return 1.4 - 0.6 * self._relevance(callee) - 0.7 * substance + 2 * self._is_plumbing(callee)

    def _in_order(self, caller: Symbol, calls: list[Call]) -> Iterator[Call]:
        for callee in self._called_by(caller):
            if (caller, callee) in calls:
                yield caller, callee
                yield from self._in_order(callee, calls)

    def _pruned(self, calls: list[Call]) -> list[Call]:
        kept: list[Call] = []
        for caller, callee in reversed(calls):
            if self._is_plumbing(callee) and not self._is_evidence(callee):
                kept = [call for call in kept if call not in list(self._in_order(callee, calls))]
            elif self._relevance(callee) >= BESIDE_THE_POINT or any(callee == other for other, _ in kept):
                kept.insert(0, (caller, callee))
        return kept

    def _worth(self, calls: list[Call]) -> float:
        return sum(
            self._relevance(one) - BESIDE_THE_POINT / 2 for one in [calls[0][0], *(c for _, c in calls)]
        )

    def _relevance(self, symbol: Symbol) -> float:
        """From 0 to 1: its code and its name have the question's words, and it is in the evidence."""
        match = float(self._matches[graph.rows_of(self._corpus, symbol)].max(initial=0))
        return 0.45 * match + 0.25 * self._is_spoken_of(symbol) + 0.3 * self._is_evidence(symbol)

    def _is_subject(self, symbol: Symbol) -> bool:
        return self._is_spoken_of(symbol) and self._is_evidence(symbol)

    def _is_spoken_of(self, symbol: Symbol) -> bool:
        return not self._query.terms.keys().isdisjoint(word_terms(symbol.definition.name))

    def _is_evidence(self, symbol: Symbol) -> bool:
        return any(row in graph.rows_of(self._corpus, symbol) for row in self._evidence)

    def _is_plumbing(self, symbol: Symbol) -> bool:
        uses = self._corpus.snapshot.rows_with(Field.CALL, symbol.definition.name)
        namesakes = self._corpus.snapshot.rows_with(Field.DEFINES, symbol.definition.name)
        return int(np.count_nonzero(self._corpus.roles[uses] == Role.CODE)) >= MANY_CALLERS * len(namesakes)
