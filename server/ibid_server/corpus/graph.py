"""The edges of the symbol graph, resolved on demand from the names that each file stores."""

import heapq
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ibid_indexer.terms import Field
from ibid_indexer.types import FUNCTION_KINDS, Reference, ReferenceKind
from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.symbols import Symbol, chunk_at, is_member_of, qualifier_before, resolve
from ibid_server.query.words import is_code_shaped

MOST_USES_EXAMINED = 40
MOST_ROWS_BACK = 60
MOST_SYMBOLS_EXPLORED = 80
_OWN = ("self", "this", "cls", "Self")
# In these a bare name never means a method.
_EXPLICIT_RECEIVERS = ("python", "notebook", "javascript", "typescript", "tsx", "go", "rust")
_CONTAINERS = ("class", "struct", "trait", "interface", "enum", "module", "namespace", "object")


@dataclass(frozen=True)
class Edge:
    """A line that refers to a symbol."""

    row: int
    line: int
    target: Symbol


def edges_from(
    corpus: Corpus, rows: Iterable[int], kinds: Collection[ReferenceKind], lines: range | None = None
) -> Iterator[Edge]:
    for row in rows:
        for reference in _references(corpus, row):
            is_wanted = reference.kind in kinds and (lines is None or reference.line in lines)
            if is_wanted and (target := _target(corpus, row, reference)):
                yield Edge(row, reference.line, target)


def edges_out(corpus: Corpus, symbol: Symbol, kinds: Collection[ReferenceKind]) -> list[Edge]:
    lines = range(symbol.definition.start_line, symbol.definition.end_line + 1)
    edges = edges_from(corpus, rows_of(corpus, symbol), kinds, lines)
    return [edge for edge in edges if edge.target != symbol]


def edges_in(corpus: Corpus, symbol: Symbol, kinds: Collection[ReferenceKind]) -> Iterator[Edge]:
    """One for each definition that uses the symbol in a chunk, those of the main code first."""
    for row, lines in _uses(corpus, symbol, kinds):
        users = {holder(corpus, row, line): line for line in reversed(lines)} if len(lines) > 1 else {}
        yield from (Edge(row, line, symbol) for line in sorted(users.values()) or lines)


def rows_using(corpus: Corpus, symbol: Symbol, kinds: Collection[ReferenceKind]) -> Iterator[int]:
    return (row for row, _ in _uses(corpus, symbol, kinds))


def _uses(
    corpus: Corpus, symbol: Symbol, kinds: Collection[ReferenceKind]
) -> Iterator[tuple[int, list[int]]]:
    snapshot, name = corpus.snapshot, symbol.definition.name
    rows = np.unique(np.concatenate([snapshot.rows_with(Field(kind), name) for kind in kinds]))
    paths = (snapshot.files[number].path for number in snapshot.file_numbers[rows].tolist())
    ordered = zip(corpus.roles[rows].tolist(), paths, rows.tolist(), strict=True)
    for *_, row in heapq.nsmallest(MOST_USES_EXAMINED, ordered):
        references = (r for r in _references(corpus, row) if r.name == name and r.kind in kinds)
        if lines := sorted({r.line for r in references if _same(_target(corpus, row, r), symbol)}):
            yield row, lines


def rows_of(corpus: Corpus, symbol: Symbol) -> range:
    number = int(corpus.snapshot.file_numbers[symbol.row])
    return range(symbol.row, corpus.row_at(number, symbol.definition.end_line) + 1)


def holder(corpus: Corpus, row: int, line: int) -> Symbol | None:
    """The innermost definition around a line."""
    snapshot = corpus.snapshot
    first = max(int(snapshot.file_starts[snapshot.file_numbers[row]]), row - MOST_ROWS_BACK)
    for earlier in range(row, first - 1, -1):
        if around := [d for d in snapshot.definitions(earlier) if d.start_line <= line <= d.end_line]:
            return Symbol(earlier, snapshot.file(row), max(around, key=lambda d: d.start_line))
    return None


def call_chain(corpus: Corpus, start: Symbol, goal: str) -> list[Edge]:
    """The shortest run of calls from a symbol to one with a given name; empty if none is found."""
    if not len(corpus.snapshot.rows_with(Field.CALL, goal)):
        return []
    chains: deque[tuple[Symbol, list[Edge]]] = deque([(start, [])])
    seen = {start}
    while chains and len(seen) - len(chains) < MOST_SYMBOLS_EXPLORED:
        symbol, chain = chains.popleft()
        for edge in edges_out(corpus, symbol, ["call"]):
            if edge.target.definition.name == goal:
                return [*chain, edge]
            if edge.target not in seen and not is_container(edge.target):
                seen.add(edge.target)
                chains.append((edge.target, [*chain, edge]))
    return []


def calls_between(corpus: Corpus, one: Symbol, other: Symbol) -> tuple[Symbol, list[Edge]] | None:
    """A function that calls both symbols, with its calls from the earlier of the two to the later."""
    for edge in edges_in(corpus, one, ["call"]):
        caller = holder(corpus, edge.row, edge.line)
        calls = edges_out(corpus, caller, ["call"]) if caller else []
        end = next((call for call in calls if call.target.definition.name == other.definition.name), None)
        if caller and end:
            first, last = sorted([edge, end], key=lambda call: call.line)
            return caller, [first, *(call for call in calls if first.line < call.line < last.line), last]
    return None


def bases_of(corpus: Corpus, symbol: Symbol) -> list[Symbol]:
    edges = edges_from(corpus, [symbol.row], ["base"])
    own = (edge for edge in edges if holder(corpus, edge.row, edge.line) == symbol)
    return [edge.target for edge in own if edge.target != symbol]


def is_function(symbol: Symbol) -> bool:
    return symbol.definition.kind in FUNCTION_KINDS


def is_container(symbol: Symbol) -> bool:
    return symbol.definition.kind in _CONTAINERS


@memoized
def _references(corpus: Corpus, row: int) -> list[Reference]:
    return corpus.snapshot.references(row)


@memoized
def _target(corpus: Corpus, row: int, reference: Reference) -> Symbol | None:
    if not len(corpus.snapshot.rows_with(Field.DEFINES, reference.name)):
        return None
    chunk = chunk_at(corpus, row)
    line = "".join(chunk.text.split("\n")[reference.line - chunk.start_line :][:1])
    qualifier = qualifier_before(line, max(line.find(f"{reference.name}("), line.find(reference.name), 0))
    number = int(corpus.snapshot.file_numbers[row])
    found = resolve(corpus, reference.name, number, reference.line, qualifier)
    # In `class Flask(flask.Flask)` the name is the other one.
    found = [
        s for s in found if (s.row, s.definition.line) != (row, reference.line) or reference.kind != "base"
    ]
    if not qualifier and corpus.snapshot.files[number].language in _EXPLICIT_RECEIVERS:
        found = [symbol for symbol in found if symbol.definition.kind != "method"]
    if not found:
        return None
    # `items.get()` is far more often a library's method than the one `get` of this workspace.
    plain_method = qualifier and qualifier not in _OWN and not is_code_shaped(reference.name)
    vouched = is_member_of(found[0], qualifier) or reference.name[0].isupper() or reference.kind != "call"
    return None if plain_method and not vouched else found[0]


def _same(one: Symbol | None, other: Symbol) -> bool:
    """Overloads, and a declaration with its definition, are one symbol."""
    if one is None or one.qualified_name != other.qualified_name:
        return False
    return one.file.path.rpartition(".")[0] == other.file.path.rpartition(".")[0]
