"""The edges of the symbol graph, resolved on demand from the names that each file stores."""

import heapq
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ibid_indexer.terms import Field
from ibid_indexer.types import Reference, ReferenceKind
from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imports import imports_of
from ibid_server.corpus.resolution.by_name import is_defined
from ibid_server.corpus.resolution.hierarchy import bases_of as bases_of
from ibid_server.corpus.resolution.hierarchy import lineage as lineage
from ibid_server.corpus.resolution.meaning import meaning, receiver_at
from ibid_server.corpus.resolution.source import Site, columns_of, source_of
from ibid_server.corpus.symbols import Symbol, is_member_of, references_in, symbols_around
from ibid_server.corpus.symbols import is_container as is_container
from ibid_server.corpus.symbols import is_function as is_function
from ibid_server.corpus.symbols import is_member as is_member
from ibid_server.corpus.symbols import is_same as is_same
from ibid_server.corpus.symbols import rows_of as rows_of
from ibid_server.query.words import is_code_shaped

_DEFINERS = ("def ", "class ", "func ", "function ", "fn ")
MOST_USES_EXAMINED = 40
MOST_SYMBOLS_EXPLORED = 80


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
        for reference in references_in(corpus, row):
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
        references = (r for r in references_in(corpus, row) if r.name == name and r.kind in kinds)
        if lines := sorted({r.line for r in references if is_same(_target(corpus, row, r), symbol)}):
            yield row, lines


def holder(corpus: Corpus, row: int, line: int) -> Symbol | None:
    """The innermost definition around a line."""
    return next(iter(symbols_around(corpus, int(corpus.snapshot.file_numbers[row]), line)), None)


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


@memoized
def _target(corpus: Corpus, row: int, reference: Reference) -> Symbol | None:
    number, name = int(corpus.snapshot.file_numbers[row]), reference.name
    if not is_defined(corpus, name) and name not in imports_of(corpus, number):
        return None
    source = source_of(corpus, number)
    line = "".join(source.lines[reference.line - 1 : reference.line])
    site = Site(source, source.start_of(reference.line) + _column(line, name))
    target, is_certain = meaning(corpus, site, name, reference.kind == "call")
    # `items.get()` is far more often a library's method than the one `get` of this workspace.
    is_telling = is_code_shaped(name) or name[0].isupper() or reference.kind != "call"
    qualifier = receiver_at(site)
    is_likely = is_telling or not qualifier or (target and is_member_of(target, qualifier))
    return target if is_certain or is_likely else None


def _column(line: str, name: str) -> int:
    """Where a line calls a name, or else where it last holds it."""
    columns = columns_of(name, line)
    for column in columns:
        if line.startswith("(", column + len(name)) and not line.endswith(_DEFINERS, 0, column):
            return column
    return columns[-1] if columns else 0
