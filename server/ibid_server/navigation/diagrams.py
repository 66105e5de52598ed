"""Small pictures of the symbol graph. No model has a say in them."""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Literal

from ibid_server.anchors.making import make_anchor
from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.links import title_of
from ibid_server.corpus.roles import Role
from ibid_server.corpus.spans import span
from ibid_server.corpus.symbols import Symbol, named_symbols
from ibid_server.navigation.call_trees import MOST_CALLS, Call, CallTrees, callees
from ibid_server.navigation.flow_starts import flow_start
from ibid_server.navigation.note_links import notes_naming
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query
from ibid_server.types import Diagram, DiagramEdge, DiagramNode, Span

Use = Literal["call", "base"]
MOST_CALLERS, MOST_CALLEES, MOST_KIN, MOST_NOTES = 4, 5, 3, 2


class Sketch:
    def __init__(self, corpus: Corpus) -> None:
        self.snapshot = corpus.snapshot
        self.nodes: dict[tuple[str, str], DiagramNode] = {}
        self.edges: dict[DiagramEdge, None] = {}

    def node(self, name: str, row: int, place: Span) -> int:
        """`row` is any of the file's."""
        if (place.uri, name) not in self.nodes:
            file, whole = self.snapshot.file(row), self.snapshot.lines(int(self.snapshot.file_numbers[row]))
            lines = whole[place.start_line - 1 : place.end_line]
            anchor = make_anchor(self.snapshot, file.root, file.path, place.start_line, lines)
            number = len(self.nodes) + 1
            self.nodes[place.uri, name] = DiagramNode(**vars(place), id=number, name=name, anchor=anchor)
        return self.nodes[place.uri, name].id

    def symbol(self, symbol: Symbol) -> int:
        return self.node(symbol.qualified_name, symbol.row, symbol.span)

    def join(self, source: int, target: int, kind: Use | Literal["mention", "use"] = "call") -> None:
        if source != target:
            self.edges[DiagramEdge(source=source, target=target, kind=kind)] = None

    def call(self, caller: Symbol, callee: Symbol) -> None:
        self.join(self.symbol(caller), self.symbol(callee))

    def diagram(self) -> Diagram:
        return Diagram(nodes=list(self.nodes.values()), edges=list(self.edges))


def neighbourhood(corpus: Corpus, symbol: Symbol) -> Diagram:
    """The symbol, which is the first node, among its callers, callees, bases, heirs and notes."""
    sketch = Sketch(corpus)
    centre = sketch.symbol(symbol)
    _add_users(sketch, corpus, symbol, "call", MOST_CALLERS)
    _add_users(sketch, corpus, symbol, "base", MOST_KIN)
    for base in graph.bases_of(corpus, symbol)[:MOST_KIN]:
        sketch.join(centre, sketch.symbol(base), "base")
    for callee in islice(callees(corpus, symbol), MOST_CALLEES):
        sketch.call(symbol, callee)
    for row, line in notes_naming(corpus, symbol, MOST_NOTES):
        file = corpus.snapshot.file(row)
        sketch.join(sketch.node(title_of(file), row, span(file, line, line)), centre, "mention")
    return sketch.diagram()


def flow_diagram(corpus: Corpus, query: Query, rows: Sequence[int]) -> Diagram | None:
    """For a question about a flow, the calls behind it. `rows` is the evidence, best first."""
    if not query.intent & (Intent.FLOW | Intent.USERS):
        return None
    sketch, named = Sketch(corpus), named_symbols(corpus, query)
    if Intent.FLOW in query.intent:
        for caller, callee in flow_calls(corpus, query, named, rows)[:MOST_CALLS]:
            sketch.call(caller, callee)
    elif named:
        _add_users(sketch, corpus, named[0], "call", MOST_CALLS)
    return sketch.diagram() if len(sketch.edges) > 1 else None


def flow_calls(corpus: Corpus, query: Query, named: list[Symbol], rows: Sequence[int]) -> list[Call]:
    if len(named) > 1 and len(calls := _between(corpus, named[0], named[1])) > 1:
        return calls
    trees, functions = CallTrees(corpus, query), list(filter(graph.is_function, named))
    if functions:
        return trees.grown_from(functions[0])
    start = flow_start(corpus, query, rows, trees)
    return trees.around(start) if start else []


def _add_users(sketch: Sketch, corpus: Corpus, symbol: Symbol, kind: Use, most: int) -> None:
    """Tests use everything, so they are drawn only where the main code has nothing."""
    uses = islice(graph.edges_in(corpus, symbol, [kind]), 2 * most)
    users = {graph.holder(corpus, edge.row, edge.line) or edge.row: edge for edge in uses}
    in_code = {user: edge for user, edge in users.items() if corpus.roles[edge.row] == Role.CODE}
    for user, edge in islice((in_code or users).items(), most):
        if isinstance(user, Symbol) and (graph.is_function(user) or graph.is_container(user)):
            source = sketch.symbol(user)
        else:
            file = corpus.snapshot.file(edge.row)
            source = sketch.node(file.path, edge.row, span(file, edge.line, edge.line))
        sketch.join(source, sketch.symbol(symbol), kind)


def _between(corpus: Corpus, one: Symbol, other: Symbol) -> list[Call]:
    """The calls that lead from one to the other or, failing that, those of a function that calls both."""
    for start, goal in ((one, other), (other, one)):
        if chain := graph.call_chain(corpus, start, goal.definition.name):
            return list(pairwise([start, *(edge.target for edge in chain)]))
    if found := graph.calls_between(corpus, one, other):
        caller, (*earlier, last) = found
        return [(caller, edge.target) for edge in [*earlier[: MOST_CALLS - 1], last]]
    return []
