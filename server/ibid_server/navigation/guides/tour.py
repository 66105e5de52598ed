"""A flow as stops in the order of its calls, each a sentence and a few lines."""

from collections.abc import Sequence

from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.statements import Kind
from ibid_server.corpus.symbols import Symbol, named_symbols
from ibid_server.markdown import code_span, joined
from ibid_server.navigation.call_trees import MOST_CALLS, Call, callees
from ibid_server.navigation.diagrams import Sketch, flow_calls
from ibid_server.navigation.guides import summaries
from ibid_server.navigation.guides.guide import Entry, Guide
from ibid_server.query.parsing import Query

STOP_LINES = 8


def tour(corpus: Corpus, query: Query, rows: Sequence[int]) -> Guide | None:
    """`rows` is the evidence, best first. Without calls to follow there is no tour."""
    calls = flow_calls(corpus, query, named_symbols(corpus, query), rows)[:MOST_CALLS]
    functions = dict.fromkeys(function for call in calls for function in call)
    stops = [_stop(corpus, function, calls) for function in functions]
    sketch = Sketch(corpus)
    for call in calls:
        sketch.call(*call)
    return Guide("tour", {"": stops}, sketch.diagram()) if stops else None


def _stop(corpus: Corpus, function: Symbol, calls: Sequence[Call]) -> Entry:
    name, said = code_span(function.qualified_name), summaries.of_symbol(corpus, function)
    onward = [callee for caller, callee in calls if caller == function]
    lines = _lines(corpus, function, onward)
    if said:
        beyond = [one for one in said.passages if not lines.holds(one)]
        return Entry(summaries.introduced(name, function, said.text), [lines, *beyond])
    if onward:
        return Entry(f"{name} calls {joined([code_span(one.definition.name) for one in onward])}.", [lines])
    caller = next(caller for caller, callee in calls if callee == function)
    return Entry(f"{name} is called by {code_span(caller.qualified_name)}.", [lines])


def _lines(corpus: Corpus, function: Symbol, onward: Sequence[Symbol]) -> Passage:
    """All of a short function. Of a longer one, those with the most calls of other stops, or its first."""
    own, statement = function.definition, summaries.statement_of(corpus, function)
    start = own.line
    if statement and own.end_line - own.line >= STOP_LINES:
        start = next((one.start for one in statement.block[1:] if one.kind is Kind.CODE), start)
        names = {one.definition.name for one in onward}
        called = [
            lines[0] for one, lines in callees(corpus, function).items() if one.definition.name in names
        ]
        start = max(start, min(_densest(called), own.end_line - STOP_LINES + 1))
    whole = corpus.snapshot.lines(int(corpus.snapshot.file_numbers[function.row]))
    lines = whole[start - 1 : min(start + STOP_LINES - 1, own.end_line)]
    return Passage(function.file, start, tuple(lines), function.qualified_name).part(0, len(lines))


def _densest(lines: Sequence[int]) -> int:
    """Where the stop that holds most of them begins, with a little before them if there is room."""
    runs = ([other for other in lines if 0 <= other - line < STOP_LINES] for line in lines)
    run = max(runs, key=len, default=[0])
    return max(min(run) - 2, max(run) - STOP_LINES + 1)
