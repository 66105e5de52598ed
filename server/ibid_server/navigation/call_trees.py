"""Chooses the few calls that best show a flow."""

import heapq
import math
from collections.abc import Iterator
from functools import cache, partial
from itertools import count, islice, pairwise

import numpy as np

from ibid_indexer.terms import Field, terms
from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import statements_of
from ibid_server.corpus.symbols import Symbol, symbols_named
from ibid_server.navigation.guides.parts import is_hidden
from ibid_server.query.parsing import Query

Call = tuple[Symbol, Symbol]
MOST_CALLS, LEAST_CALLS = 8, 3
MOST_CALLERS, LEVELS_UP = 2, 2
# A function that is called from this many places is plumbing, and no stage of any one flow.
MANY_CALLERS = 8
# A call that is worth less is a detail.
LEAST_WORTH = 0.3
FOR_A_WORD_ASKED, FOR_THE_ONLY_CALL, FOR_AN_ENTRANCE = 0.3, 0.25, 0.3
FOR_PLUMBING, FOR_AN_ASIDE, FOR_A_CONDITION, FOR_A_STEP_AWAY = -0.4, -0.6, -0.15, -0.17
LINES_LIKE_A_CALL, LINES_OF_A_MANUAL = 15, 15
_ASIDE = frozenset(
    terms("debug log trace metric assert warn mock test error util internal deprecated is has")
)


def callees(corpus: Corpus, symbol: Symbol) -> dict[Symbol, list[int]]:
    """With the lines of their calls, in the order of those, without decorators or a test's stand-ins."""
    found: dict[Symbol, list[int]] = {}
    for edge in [] if graph.is_container(symbol) else graph.edges_out(corpus, symbol, ["call"]):
        is_own = corpus.roles[edge.target.row] in (Role.CODE, corpus.roles[symbol.row])
        if is_own and edge.line >= symbol.definition.line:
            found.setdefault(edge.target, []).append(edge.line)
    return found


def is_entrance(corpus: Corpus, function: Symbol) -> bool:
    """Users call it themselves, as its long comment or the tests and examples show."""
    one, callers = function.definition, corpus.snapshot.rows_with(Field.CALL, function.definition.name)
    is_shown = np.count_nonzero(corpus.roles[callers] != Role.CODE) > max(len(callers) / 2, 2)
    is_offered = bool(one.doc) and not is_hidden(function)
    return is_offered and (one.line - one.start_line > LINES_OF_A_MANUAL or bool(is_shown))


class CallTrees:
    def __init__(self, corpus: Corpus, query: Query) -> None:
        self._corpus, self._asked = corpus, query.terms.keys()
        self._called_by, self._steps = cache(partial(callees, corpus)), cache(self._weighed)

    def grown_from(self, start: Symbol) -> list[Call]:
        """Each caller's calls are in the order of its code."""
        return self._grown([start])

    def around(self, function: Symbol) -> list[Call]:
        """With the calls that lead to it."""
        way = [function]
        while len(way) <= LEVELS_UP and (caller := self._way_in(way[0])) and caller not in way:
            way.insert(0, caller)
        return self._grown(way)

    def reach(self, function: Symbol) -> float:
        """How much of a flow follows from it."""
        steps = self._steps(function)
        further = {
            to: worth for one in steps if steps[one] >= LEAST_WORTH for to, worth in self._steps(one).items()
        }
        return sum(max(worth, LEAST_WORTH / 3) for worth in (further | steps).values())

    def _grown(self, way: list[Symbol]) -> list[Call]:
        """What lies beyond a detail or a side road is one too, so each call hands on what it has lost."""
        calls, drawn, order = list(pairwise(way)), set(way), count()
        waiting = list[tuple[float, int, float, Symbol, Symbol]]()

        def offer(caller: Symbol, lost: float) -> None:
            for callee, worth in self._steps(caller).items():
                loss = (
                    lost + self._side_road(caller, callee) + FOR_A_STEP_AWAY * self._is_away(caller, callee)
                )
                heapq.heappush(waiting, (-worth - loss, next(order), loss, caller, callee))

        for caller in way:
            offer(caller, 2 * FOR_A_STEP_AWAY * (caller is not way[-1]))
        while waiting and len(calls) < MOST_CALLS:
            cost, _, lost, caller, callee = heapq.heappop(waiting)
            fills = len(calls) < LEAST_CALLS and not self._is_aside(callee)
            if callee not in drawn and (-cost >= LEAST_WORTH or fills):
                drawn.add(callee)
                calls.append((caller, callee))
                offer(callee, lost)
        return list(self._in_order(way[0], calls))

    def _way_in(self, function: Symbol) -> Symbol | None:
        """Its only caller or, of two, the first in its own file."""
        corpus = self._corpus
        edges = () if is_entrance(corpus, function) else graph.edges_in(corpus, function, ["call"])
        own = (edge for edge in islice(edges, 3 * MOST_CALLERS) if corpus.roles[edge.row] == Role.CODE)
        found = dict.fromkeys(graph.holder(corpus, edge.row, edge.line) for edge in own)
        callers = [one for one in found if one and graph.is_function(one) and not self._is_aside(one)]
        near = (one for one in callers if one.file is function.file or len(callers) == 1)
        return next(near, None) if len(callers) <= MOST_CALLERS else None

    def _weighed(self, caller: Symbol) -> dict[Symbol, float]:
        bodies = [self._body_of(callee) for callee in self._called_by(caller)]
        return {one: self._worth(one) + FOR_THE_ONLY_CALL * self._hands_on(caller) for one in bodies}

    def _hands_on(self, function: Symbol) -> bool:
        lines = function.definition.end_line - function.definition.line
        return lines < LINES_LIKE_A_CALL and len(self._called_by(function)) == 1

    def _worth(self, function: Symbol) -> float:
        """A stage calls others or is long, and has the question's words. A detail is called from all over."""
        if graph.is_container(function):
            return FOR_PLUMBING
        lines = function.definition.end_line - function.definition.line
        calls = sum(map(graph.is_function, self._called_by(function)))
        return (
            min(0.2 + math.log1p(calls + lines / LINES_LIKE_A_CALL) / 2, 0.9)
            + FOR_A_WORD_ASKED * self._is_spoken_of(function)
            + FOR_AN_ENTRANCE * is_entrance(self._corpus, function)
            + FOR_PLUMBING * self._is_plumbing(function)
            + FOR_AN_ASIDE * self._is_aside(function)
        )

    def _body_of(self, function: Symbol) -> Symbol:
        """An interface's method leads on to that of the type which the question names."""
        corpus, one = self._corpus, function.definition
        if one.end_line > one.line or not one.scope or one.signature.endswith("}"):
            return function
        others = (other for other in symbols_named(corpus, one.name) if corpus.roles[other.row] == Role.CODE)
        unspent = self._asked - set(terms(function.qualified_name))
        meant = [other for other in others if unspent.intersection(terms(" ".join(other.definition.scope)))]
        return min(meant, key=lambda other: len(other.qualified_name), default=function)

    def _side_road(self, caller: Symbol, callee: Symbol) -> float:
        """A call under conditions is not made every time."""
        file = statements_of(self._corpus, int(self._corpus.snapshot.file_numbers[caller.row]))
        calls = (
            one for line in self._called_by(caller).get(callee, ()) for one in file.within(line, line)[:1]
        )
        conditions = (
            sum(one.is_guard and not one.code.startswith(("for", "while")) for one in call.ancestors())
            for call in calls
        )
        return FOR_A_CONDITION * math.pow(min(conditions, default=0), 1.5)

    def _in_order(self, caller: Symbol, calls: list[Call]) -> Iterator[Call]:
        for callee in dict.fromkeys([*self._steps(caller), *(to for one, to in calls if one == caller)]):
            if (caller, callee) in calls:
                yield caller, callee
                yield from self._in_order(callee, calls)

    def _is_away(self, caller: Symbol, callee: Symbol) -> bool:
        return not self._is_spoken_of(callee) and not self._hands_on(caller)

    def _is_spoken_of(self, function: Symbol) -> bool:
        return not self._asked.isdisjoint(terms(function.definition.name))

    def _is_aside(self, function: Symbol) -> bool:
        said = terms(f"{function.definition.name} {function.file.path}")
        return not (_ASIDE - self._asked).isdisjoint(said)

    def _is_plumbing(self, symbol: Symbol) -> bool:
        if symbol.definition.name.lower() == "new":
            return True
        uses = self._corpus.snapshot.rows_with(Field.CALL, symbol.definition.name)
        namesakes = self._corpus.snapshot.rows_with(Field.DEFINES, symbol.definition.name)
        return int(np.count_nonzero(self._corpus.roles[uses] == Role.CODE)) >= MANY_CALLERS * len(namesakes)
