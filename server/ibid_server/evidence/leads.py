"""The chunks one step along the graph from those already read, the most promising first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.query.parsing import Query
from ibid_server.ranking.scoring import broad_scores
from ibid_server.ranking.search import Search, View

MOST_CALLERS = 3
# A lead from an earlier, better passage counts for more, and so does one that several passages share.
LEAD_WEIGHT = 0.5


@dataclass(frozen=True)
class Lead:
    row: int
    name: str
    why: str


def leads_from(view: View, query: Query, read: Sequence[int]) -> list[Lead]:
    corpus, relevance = view.corpus, broad_scores(Search(view, query))[0]
    leads: dict[int, Lead] = {}
    promise: dict[int, float] = {}
    for place, row in enumerate(dict.fromkeys(read)):
        for lead in {lead.row: lead for lead in _around(corpus, row)}.values():
            is_open = lead.row not in read and view.searched[lead.row]
            if is_open and corpus.roles[lead.row] in (Role.CODE, corpus.roles[row]):
                leads.setdefault(lead.row, lead)
                promise[lead.row] = (
                    promise.get(lead.row, relevance[lead.row]) + LEAD_WEIGHT / (place + 1) ** 0.5
                )
    return sorted(leads.values(), key=lambda lead: -promise[lead.row])


def _around(corpus: Corpus, row: int) -> Iterator[Lead]:
    snapshot = corpus.snapshot
    place = corpus.hit(row).symbol or snapshot.file(row).path
    for edge in graph.edges_from(corpus, [row], ["call", "base"]):
        name = edge.target.qualified_name
        for inner in graph.rows_of(corpus, edge.target)[:3]:
            yield Lead(inner, edge.target.definition.name, f"Reading {name}, which {place} uses")
    if symbol := graph.holder(corpus, row, snapshot.chunk(row).end_line):
        name = symbol.definition.name
        for inner in graph.rows_of(corpus, symbol)[:4]:
            yield Lead(inner, name, f"Reading more of {symbol.qualified_name}")
        for user in islice(graph.rows_using(corpus, symbol, ["call"]), MOST_CALLERS):
            caller = corpus.hit(user).symbol or snapshot.file(user).path
            yield Lead(user, name, f"Reading {caller}, which calls {name}")
