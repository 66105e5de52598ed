"""The chunks that a question asks for by their relation to a symbol, which they need not mention."""

import re
from collections.abc import Iterator
from itertools import islice

from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.corpus.symbols import Symbol, resolve
from ibid_server.query.query import Query

MOST_NAMES = 3
MOST_ROWS = 6
_IN_THE_PASSIVE = r"\b(is|are|gets?) \S+( \w+)? "
_USERS = re.compile(
    r"\b(who|what( \w+)?|which( \w+){1,2}) (calls?|uses?|invokes?|raises?|throws?|triggers?)\b"
    rf"|\b(callers?|call sites|usages?|uses|users) of\b|\b(where|when)\b.*{_IN_THE_PASSIVE}"
    r"(used|called|invoked|raised|thrown|created|instantiated)\b",
    re.IGNORECASE,
)
_CALLEES = re.compile(
    r"\b(does|do) \S+( \w+)? (call|invoke|delegate|rely on|depend on)\b|\bcall(ed by|ees|s made)\b"
    r"|\bwhat happens (when|in|inside|during)\b",
    re.IGNORECASE,
)
_FLOW = re.compile(
    r"\bbetween\b.+\band\b|\bfrom\b.+\bto\b|\b(reach|lead|get|end up|result)\w* ", re.IGNORECASE
)
_HEIRS = re.compile(
    r"\b(subclass\w*|implementations?|implementors?) of\b|\b(who|what( \w+)?|which( \w+){1,2}) "
    r"(extends?|implements?|subclass(es)?|inherits?|derives?)\b",
    re.IGNORECASE,
)
# Here even a plain word such as `refund` is a function's name.
_IN_A_CALL = re.compile(
    r"\b(?:(?:who|what) (?:calls|invokes)|(?:callers?|call sites) of) (?P<callee>\w+)(?![\w ]*\w)"
    r"|\b(?:when|where|is|does) (?P<called>\w+) (?:(?:is |gets? )?(?:called|invoked)\b|call\W*$)",
    re.IGNORECASE,
)
_BASES = re.compile(r"\b(base class|parent class|superclass|inherit|derive|extend)", re.IGNORECASE)


def connected_rows(corpus: Corpus, query: Query) -> list[int]:
    asked = [pattern for pattern in (_USERS, _CALLEES, _FLOW, _HEIRS, _BASES) if pattern.search(query.text)]
    if not asked or not (symbols := named_symbols(corpus, query)):
        return []
    first = symbols[0]
    if _FLOW in asked and len(symbols) > 1 and (rows := _between(corpus, first, symbols[1])):
        return rows
    if _HEIRS in asked:
        return _first(corpus, first, graph.rows_using(corpus, first, ["base"]))
    if _USERS in asked:
        return _first(corpus, first, graph.rows_using(corpus, first, ["call", "type", "base"]))
    if _BASES in asked:
        return [first.row, *_first(corpus, first, _ancestors(corpus, first))]
    if _CALLEES in asked:
        callees = (edge.target.row for edge in graph.edges_out(corpus, first, ["call"]))
        return [*graph.rows_of(corpus, first)[:MOST_ROWS], *_first(corpus, first, callees)]
    return []


def asks_for_users(query: Query) -> bool:
    return bool(_USERS.search(query.text))


def named_symbols(corpus: Corpus, query: Query) -> list[Symbol]:
    """The likeliest definition of each name, in the question's order. In `A.b`, only `b` is meant."""
    owners = {name.qualifier for name in query.names}
    meant = {found["callee"] or found["called"] for found in _IN_A_CALL.finditer(query.text)}
    names = [n for n in query.names if n.text not in owners and (n.certainty > 0.5 or n.text in meant)]
    found = (resolve(corpus, name.text, None, 0, name.qualifier) for name in names)
    return list(islice((symbols[0] for symbols in found if symbols), MOST_NAMES))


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
