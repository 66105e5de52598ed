"""The chunks that a question asks for by their relation to a symbol, which they need not mention."""

from collections.abc import Iterator
from itertools import islice

from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.corpus.symbols import Symbol, named_symbols
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query

MOST_ROWS = 6
_RELATIONS = Intent.USERS | Intent.CALLEES | Intent.WAY_BETWEEN | Intent.HEIRS | Intent.BASES


def connected_rows(corpus: Corpus, query: Query) -> list[int]:
    asked = query.intent & _RELATIONS
    if not asked or not (symbols := named_symbols(corpus, query)):
        return []
    first = symbols[0]
    if Intent.WAY_BETWEEN in asked and len(symbols) > 1 and (rows := _between(corpus, first, symbols[1])):
        return rows
    if Intent.HEIRS in asked:
        return _first(corpus, first, graph.rows_using(corpus, first, ["base"]))
    if Intent.USERS in asked:
        return _first(corpus, first, graph.rows_using(corpus, first, ["call", "type", "base"]))
    if Intent.BASES in asked:
        return [first.row, *_first(corpus, first, _ancestors(corpus, first))]
    if Intent.CALLEES in asked:
        callees = (edge.target.row for edge in graph.edges_out(corpus, first, ["call"]))
        return [*graph.rows_of(corpus, first)[:MOST_ROWS], *_first(corpus, first, callees)]
    return []


def _first(corpus: Corpus, subject: Symbol, rows: Iterator[int]) -> list[int]:
    """Tests use everything, so they count only where the main code has nothing, or the subject is one."""
    found = list(dict.fromkeys(islice(rows, 2 * MOST_ROWS)))
    main = [row for row in found if corpus.roles[row] in (Role.CODE, corpus.roles[subject.row])]
    return (main or found)[:MOST_ROWS]


def _ancestors(corpus: Corpus, symbol: Symbol) -> Iterator[int]:
    for _ in range(MOST_ROWS):
        if not (bases := graph.bases_of(corpus, symbol)):
            return
        yield from (base.row for base in bases)
        symbol = bases[0]


def _between(corpus: Corpus, one: Symbol, other: Symbol) -> list[int]:
    """The calls that lead from one to the other or, failing that, the function that calls both."""
    for start, goal in ((one, other), (other, one)):
        if chain := graph.call_chain(corpus, start, goal.definition.name):
            return [*(edge.row for edge in chain), chain[-1].target.row]
    if found := graph.calls_between(corpus, one, other):
        first, *inner, last = found[1]
        return [first.row, last.row, *(call.target.row for call in inner)][:MOST_ROWS]
    return []
