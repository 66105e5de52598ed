"""A flow as stops in the order of its calls, each a sentence and a few lines."""

from collections.abc import Sequence

import numpy as np

from ibid_indexer.terms import Field, word_terms
from ibid_server.corpus import bm25, graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import Kind
from ibid_server.corpus.symbols import Symbol, named_symbols
from ibid_server.markdown import code_span, joined
from ibid_server.navigation.call_trees import MOST_CALLS, Call, CallTrees, callees
from ibid_server.navigation.diagrams import Sketch, flow_calls
from ibid_server.navigation.guides import summaries
from ibid_server.navigation.guides.guide import Entry, Guide
from ibid_server.query.parsing import Query

STOP_LINES = 8
ROWS_TRIED = 100
LEAST_CALLS_OF_A_STAGE = 5


def tour(corpus: Corpus, query: Query, rows: Sequence[int]) -> Guide | None:
    """`rows` is the evidence, best first. Without calls to follow there is no tour."""
    calls = flow_calls(corpus, query, named_symbols(corpus, query), rows)[:MOST_CALLS]
    calls = calls or _from_a_stage(corpus, query)
    functions = dict.fromkeys(function for call in calls for function in call)
    stops = [_stop(corpus, function, calls) for function in functions]
    sketch = Sketch(corpus)
    for call in calls:
        sketch.call(*call)
    return Guide("tour", {"": stops}, sketch.diagram()) if stops else None


def _from_a_stage(corpus: Corpus, query: Query) -> list[Call]:
    """A search for a broad word, such as "request", finds details. A flow begins where much is called."""
    snapshot, scores = corpus.snapshot, bm25.chunk_scores(corpus, query.terms) * (corpus.roles == Role.CODE)
    titled = np.concatenate([snapshot.rows_with(Field.TITLE, term) for term in query.terms])
    rows = sorted(set(titled[scores[titled] > 0].tolist()), key=lambda row: (-scores[row], row))[:ROWS_TRIED]
    found = (Symbol(row, snapshot.file(row), one) for row in rows for one in snapshot.definitions(row))
    named = [one for one in found if not query.terms.keys().isdisjoint(word_terms(one.definition.name))]
    # A name that many define is a hook, and any one of them a side road.
    unique = [one for one in named if len(snapshot.rows_with(Field.DEFINES, one.definition.name)) == 1]
    stage = max(unique, key=lambda one: len(callees(corpus, one)), default=None)
    is_stage = stage and len(callees(corpus, stage)) >= LEAST_CALLS_OF_A_STAGE
    return CallTrees(corpus, query, []).grown_from(stage) if stage and is_stage else []


def _stop(corpus: Corpus, function: Symbol, calls: Sequence[Call]) -> Entry:
    name, said = code_span(function.qualified_name), summaries.of_symbol(corpus, function)
    onward = [callee for caller, callee in calls if caller == function]
    lines = _lines(corpus, function, onward)
    if said:
        return Entry(f"{name}: {said.text}", [lines, *said.passages])
    if onward:
        return Entry(f"{name} calls {joined([code_span(one.definition.name) for one in onward])}.", [lines])
    caller = next(caller for caller, callee in calls if callee == function)
    return Entry(f"{name} is called by {code_span(caller.qualified_name)}.", [lines])


def _lines(corpus: Corpus, function: Symbol, onward: Sequence[Symbol]) -> Passage:
    """All of a short function. Of a longer one, those around the call of the next stop, or its first."""
    own, statement = function.definition, summaries.statement_of(corpus, function)
    start = own.line
    if statement and own.end_line - own.line >= STOP_LINES:
        start = next((one.start for one in statement.block[1:] if one.kind is Kind.CODE), start)
        called = [edge.line for edge in graph.edges_out(corpus, function, ["call"]) if edge.target in onward]
        start = max(start, min(min(called, default=0) - 2, own.end_line - STOP_LINES + 1))
    whole = corpus.snapshot.lines(int(corpus.snapshot.file_numbers[function.row]))
    lines = whole[start - 1 : min(start + STOP_LINES - 1, own.end_line)]
    return Passage(function.file, start, tuple(lines), function.qualified_name).part(0, len(lines))
