"""The edges of the symbol graph, resolved on demand from the names that each file stores."""

import heapq
import posixpath
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ibid_indexer.chunking.languages import ECMA
from ibid_indexer.terms import Field
from ibid_indexer.types import FUNCTION_KINDS, Definition, Reference, ReferenceKind
from ibid_server.corpus import variables
from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imports import Import, imports_of, is_module_of, may_hold, origin
from ibid_server.corpus.lexing import code_lines
from ibid_server.corpus.symbols import (
    Symbol,
    chunk_at,
    is_member_of,
    resolve,
    symbols_named,
)
from ibid_server.query.words import is_code_shaped

MOST_USES_EXAMINED = 40
MOST_ROWS_BACK = 60
MOST_SYMBOLS_EXPLORED = 80
MOST_BASES = 12
MOST_FUNCTIONS_OUT = 4
MOST_LINES_BACK = 400
_OWN = ("self", "this", "$this", "cls", "Self", "static", "super")
# These say nothing of which methods a variable has.
_VAGUE_TYPES = ("Any", "Object", "Optional", "Union", "Option", "Box", "Arc", "Rc", "Pin", "Self", "any")
# In these a variable never hides a function from a call.
_CALLS_APART = ("java", "ruby", "php")
# In these a bare name never means a method.
_EXPLICIT_RECEIVERS = ("python", "notebook", *ECMA, "go", "rust")
# In these a file is a module, which is used by its name without an import.
_FILES_AS_MODULES = ("rust", "ocaml", "erlang", "perl", "haskell")
_DEFINERS = ("def ", "class ", "func ", "function ", "fn ")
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
        if lines := sorted({r.line for r in references if is_same(_target(corpus, row, r), symbol)}):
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


@memoized
def lineage(corpus: Corpus, name: str) -> list[str]:
    """The name of a type, and those of its bases, the nearest first."""
    names = [name]
    for known in names:
        types = (symbol for symbol in symbols_named(corpus, known) if is_container(symbol))
        bases = (base.definition.name for symbol in types for base in bases_of(corpus, symbol))
        names += [base for base in dict.fromkeys(bases) if base not in names and len(names) < MOST_BASES]
    return names


def meaning(
    corpus: Corpus, row: int, line: int, name: str, qualifier: str, kind: ReferenceKind | None = None
) -> tuple[Symbol | None, bool]:
    """The definition that a use of a name stands for, and whether more than the name shows that.

    Without a definition, whether the use is known to mean none of the workspace's.
    """
    number = int(corpus.snapshot.file_numbers[row])
    file = corpus.snapshot.files[number]
    imported = imports_of(corpus, number).get(qualifier) if qualifier else origin(corpus, number, name)
    original = imported.name if imported and imported.name and not qualifier else name
    # In `class Flask(flask.Flask)` the name is the other one. A constructor goes by its class.
    found = [
        one
        for one in resolve(corpus, original, number, line, qualifier)
        if not (is_container(one) and (one.file, one.definition.line) == (file, line))
        and not (one.definition.kind == "constructor" and one.definition.scope[-1:] == (original,))
        and not (kind == "base" and _is_inheritable(one))
    ]
    if not found:
        return None, imported is not None and not qualifier
    may_be_hidden = qualifier or not (kind == "call" and file.language in _CALLS_APART)
    if may_be_hidden and (imported or not qualifier) and _is_local(corpus, row, line, qualifier or name):
        if not qualifier:
            return _nested(corpus, row, line, found), True
    elif imported:
        return _imported(corpus, found, imported, qualifier)
    return _member(corpus, row, line, found, qualifier) if qualifier else _bare(corpus, row, line, found)


def _is_local(corpus: Corpus, row: int, line: int, name: str) -> bool:
    """Whether a parameter or a variable of that name is in force on a line."""
    language = corpus.snapshot.file(row).language
    return any(variables.is_local(code, name, language) for code in _code_before(corpus, row, line))


def is_member(symbol: Symbol) -> bool:
    return symbol.definition.kind in ("method", "field", "property")


def is_function(symbol: Symbol) -> bool:
    return symbol.definition.kind in FUNCTION_KINDS


def is_container(symbol: Symbol) -> bool:
    return symbol.definition.kind in _CONTAINERS


def _nested(corpus: Corpus, row: int, line: int, found: list[Symbol]) -> Symbol | None:
    """One that a function around the line defines."""
    for function in _functions_around(corpus, row, line):
        for one in found:
            if one.file is function.file and function.definition.line < one.definition.line <= line:
                return one
    return None


def _bare(corpus: Corpus, row: int, line: int, found: list[Symbol]) -> tuple[Symbol | None, bool]:
    file = corpus.snapshot.file(row)
    if file.language in _EXPLICIT_RECEIVERS:
        # Only a class's own body names its members bare.
        in_body = not _functions_around(corpus, row, line)
        found = [one for one in found if not is_member(one) or (in_body and one.file is file)]
    elif inherited := _inherited(corpus, found, _own_type(corpus, row, line)):
        return inherited, True
    if file.language == "go":
        folder = posixpath.dirname(file.path)
        return next((one for one in found if posixpath.dirname(one.file.path) == folder), None), True
    if not found:
        return None, True
    is_only = all(is_same(one, found[0]) for one in found) and not is_member(found[0])
    # Without an import, a name of another module may as well be a built-in one.
    is_global = file.language not in _EXPLICIT_RECEIVERS or file.language == "rust"
    return found[0], found[0].file is file or (is_only and is_global)


def _member(
    corpus: Corpus, row: int, line: int, found: list[Symbol], qualifier: str
) -> tuple[Symbol | None, bool]:
    language = corpus.snapshot.file(row).language
    members = [one for one in found if one.definition.scope or language not in _EXPLICIT_RECEIVERS]
    if owner := _type_of(corpus, row, line, qualifier):
        if known := _inherited(corpus, members, owner, skipped=qualifier == "super"):
            return known, True
        if qualifier not in _OWN and not symbols_named(corpus, owner):
            return None, True
    elif known := _inherited(corpus, members, qualifier):
        return known, True
    elif alike := [one for one in found if is_member_of(one, qualifier)]:
        return alike[0], language in _FILES_AS_MODULES and not alike[0].definition.scope
    if qualifier == "super":
        return None, True
    # A script can put any function into an object.
    return next(iter(members), None), not members and language in ("python", "go", "rust")


def _inherited(corpus: Corpus, found: list[Symbol], owner: str, skipped: bool = False) -> Symbol | None:
    """The member that a type has, or else the nearest of its bases."""
    # A lineage is made by resolving bases, so a base is resolved without one.
    owners = lineage(corpus, owner) if owner and any(map(_is_inheritable, found)) else [owner]
    for base in owners[skipped:]:
        for one in found:
            if one.definition.scope[-1:] == (base,):
                return one
    return None


def _is_inheritable(symbol: Symbol) -> bool:
    return bool(symbol.definition.scope) and not is_container(symbol) and symbol.definition.kind != "type"


def _imported(
    corpus: Corpus, found: list[Symbol], imported: Import, qualifier: str
) -> tuple[Symbol | None, bool]:
    reached = [one for one in found if may_hold(corpus, imported.module, one.file)]
    if qualifier and (owned := _inherited(corpus, reached, imported.name or qualifier)):
        return owned, True
    separator = "/" if imported.module.startswith("/") else "."
    inner = f"{imported.module.rstrip('/')}{separator}{imported.name}"
    for module in [inner, imported.module] if qualifier else [imported.module]:
        for one in reached:
            if is_module_of(corpus, module, one.file) and not is_member(one):
                return one, not qualifier or module == inner or not imported.name
    # The module passes on another's name, or the qualifier is an object that it made.
    others = [one for one in reached if qualifier or not is_member(one)]
    if not others:
        return None, True
    return others[0], all(is_same(one, others[0]) for one in others) and not is_member(others[0])


def _type_of(corpus: Corpus, row: int, line: int, variable: str) -> str:
    """As far as the functions around a line declare it."""
    if variable in _OWN:
        return _own_type(corpus, row, line)
    language = corpus.snapshot.file(row).language
    for code in _code_before(corpus, row, line) if variable != "?" else ():
        if declared := variables.declared_type(code, variable, language):
            return "" if declared in _VAGUE_TYPES else declared
    return ""


def _own_type(corpus: Corpus, row: int, line: int) -> str:
    for function in _functions_around(corpus, row, line):
        if is_member(function) or function.definition.kind == "constructor":
            return "".join(function.definition.scope[-1:])
    if (around := holder(corpus, row, line)) is None:
        return ""
    return around.definition.name if is_container(around) else "".join(around.definition.scope[-1:])


def _functions_around(corpus: Corpus, row: int, line: int) -> list[Symbol]:
    """The innermost first."""
    return [
        one for one in _functions_up_to(corpus, row) if one.definition.line <= line <= one.definition.end_line
    ]


@memoized
def _functions_up_to(corpus: Corpus, row: int) -> list[Symbol]:
    """Those that reach into a row, the latest first."""
    snapshot = corpus.snapshot
    first = max(int(snapshot.file_starts[snapshot.file_numbers[row]]), row - MOST_ROWS_BACK)
    found = [
        Symbol(earlier, snapshot.file(row), one)
        for earlier in range(first, row + 1)
        for one in _functions_in(corpus, earlier)
        if one.end_line >= snapshot.start_lines[row]
    ]
    return sorted(found, key=lambda one: -one.definition.line)


@memoized
def _functions_in(corpus: Corpus, row: int) -> list[Definition]:
    return [one for one in corpus.snapshot.definitions(row) if one.kind in FUNCTION_KINDS]


def _code_before(corpus: Corpus, row: int, line: int) -> Iterator[list[str]]:
    """Of each function around a line, the code from its name to that line."""
    for function in _functions_around(corpus, row, line)[:MOST_FUNCTIONS_OUT]:
        code = _code_of(corpus, function)[: line - function.definition.line + 1]
        yield [*code[:-MOST_LINES_BACK][:1], *code[-MOST_LINES_BACK:]]


@memoized
def _code_of(corpus: Corpus, function: Symbol) -> list[str]:
    lines = _lines(corpus, int(corpus.snapshot.file_numbers[function.row]))
    text = "\n".join(lines[function.definition.line - 1 : function.definition.end_line])
    return code_lines(text, function.file.language)[0]


@memoized
def _lines(corpus: Corpus, number: int) -> Sequence[str]:
    return corpus.snapshot.lines(number)


@memoized
def _references(corpus: Corpus, row: int) -> list[Reference]:
    return corpus.snapshot.references(row)


@memoized
def _target(corpus: Corpus, row: int, reference: Reference) -> Symbol | None:
    number = int(corpus.snapshot.file_numbers[row])
    name = reference.name
    if not len(corpus.snapshot.rows_with(Field.DEFINES, name)) and name not in imports_of(corpus, number):
        return None
    chunk = chunk_at(corpus, row)
    line = "".join(chunk.text.split("\n")[reference.line - chunk.start_line :][:1])
    qualifier = variables.receiver_before(line, _column(line, name), corpus.snapshot.file(row).language)
    target, is_certain = meaning(corpus, row, reference.line, name, qualifier, reference.kind)
    # `items.get()` is far more often a library's method than the one `get` of this workspace.
    is_telling = is_code_shaped(name) or name[0].isupper() or reference.kind != "call"
    is_likely = is_telling or not qualifier or (target and is_member_of(target, qualifier))
    return target if is_certain or is_likely else None


def _column(line: str, name: str) -> int:
    """Where a line calls a name, or else where it last holds it."""
    places = list(re.finditer(rf"(?<![\w$]){re.escape(name)}(?!\w)", line))
    for place in places:
        if line.startswith("(", place.end()) and not line.endswith(_DEFINERS, 0, place.start()):
            return place.start()
    return places[-1].start() if places else 0


def is_same(one: Symbol | None, other: Symbol) -> bool:
    """Overloads, and a declaration with its definition, are one symbol."""
    if one is None or one.qualified_name != other.qualified_name:
        return False
    return one.file.path.rpartition(".")[0] == other.file.path.rpartition(".")[0]
