"""Where a name is defined, and which definition a use of it means."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from ibid_indexer.chunking.languages import ECMA, GRAMMARS
from ibid_indexer.terms import Field, word_terms
from ibid_indexer.types import FUNCTION_KINDS, Chunk, Definition, File, Reference
from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.corpus.spans import span
from ibid_server.query.parsing import Query
from ibid_server.types import Span

MOST_DEFINITIONS = 60
MOST_NAMES = 3
MOST_ROWS_BACK = 60
USES = (Field.CALL, Field.BASE, Field.IMPORT, Field.TYPE)
_QUALIFIER = re.compile(r"([\w$]*)(?:\??\.|::|->)$")
_CONTAINERS = ("class", "struct", "trait", "interface", "enum", "module", "namespace", "object")
_OWNING = (Field.TITLE, Field.PATH)
_FAMILIES = {
    **dict.fromkeys(ECMA, "javascript"),
    **dict.fromkeys(("cpp", "objc", "swift"), "c"),
    **dict.fromkeys(("kotlin", "scala", "groovy"), "java"),
    "notebook": "python",
    "scss": "css",
}
# A template or a setting names things of any language.
_OPEN = ("html", "yaml", "toml", "json", "dockerfile", "makefile")


@dataclass(frozen=True)
class Symbol:
    row: int
    file: File
    definition: Definition

    @property
    def qualified_name(self) -> str:
        return ".".join([*self.definition.scope, self.definition.name])

    @property
    def span(self) -> Span:
        return span(self.file, self.definition.start_line, self.definition.end_line)

    @cached_property
    def module(self) -> str:
        """The file's name without its extension."""
        name = self.file.path.rpartition("/")[2]
        return name.rpartition(".")[0] or name


def is_member(symbol: Symbol) -> bool:
    return symbol.definition.kind in ("method", "field", "property")


def is_function(symbol: Symbol) -> bool:
    return symbol.definition.kind in FUNCTION_KINDS


def is_container(symbol: Symbol) -> bool:
    return symbol.definition.kind in _CONTAINERS


def is_type(symbol: Symbol) -> bool:
    return is_container(symbol) or symbol.definition.kind == "type"


def is_interface(symbol: Symbol) -> bool:
    return symbol.definition.kind in ("interface", "trait")


def is_same(one: Symbol | None, other: Symbol) -> bool:
    """Overloads, and a declaration with its definition, are one symbol."""
    if one is None or one.qualified_name != other.qualified_name:
        return False
    return one.file.path.rpartition(".")[0] == other.file.path.rpartition(".")[0]


def rows_of(corpus: Corpus, symbol: Symbol) -> range:
    number = int(corpus.snapshot.file_numbers[symbol.row])
    return range(symbol.row, corpus.row_at(number, symbol.definition.end_line) + 1)


@memoized
def symbols_around(corpus: Corpus, number: int, line: int) -> list[Symbol]:
    """The definitions that hold a line of a file, the innermost first."""
    reaching = _reaching(corpus, corpus.row_at(number, line))
    return [one for one in reaching if one.definition.start_line <= line <= one.definition.end_line]


@memoized
def _reaching(corpus: Corpus, row: int) -> list[Symbol]:
    """Those that reach into a row, the latest first."""
    snapshot = corpus.snapshot
    first = max(int(snapshot.file_starts[snapshot.file_numbers[row]]), row - MOST_ROWS_BACK)
    line = int(snapshot.start_lines[row])
    every = (one for earlier in range(first, row + 1) for one in symbols_in_row(corpus, earlier))
    return [one for one in every if one.definition.end_line >= line][::-1]


@memoized
def symbols_in_row(corpus: Corpus, row: int) -> list[Symbol]:
    file = corpus.snapshot.file(row)
    return [Symbol(row, file, one) for one in corpus.snapshot.definitions(row)]


@memoized
def references_in(corpus: Corpus, row: int) -> list[Reference]:
    return corpus.snapshot.references(row)


@memoized
def defined_in(corpus: Corpus, number: int, name: str) -> list[Symbol]:
    """The definitions of a name in one file."""
    own, rows = corpus.snapshot.rows_of_file(number), corpus.snapshot.rows_with(Field.DEFINES, name)
    rows = rows[(own.start <= rows) & (rows < own.stop)]
    return [one for row in sorted(rows.tolist()) for one in _defined(corpus, row, name)]


def every_named(corpus: Corpus, name: str, is_wanted: Callable[[File], bool]) -> list[Symbol]:
    """The definitions of a name in the files that are wanted, however many it has elsewhere."""
    snapshot = corpus.snapshot
    rows = (row for row in snapshot.rows_with(Field.DEFINES, name).tolist() if is_wanted(snapshot.file(row)))
    ordered = sorted(rows, key=lambda row: (snapshot.file(row).path, row))
    return [one for row in ordered for one in _defined(corpus, row, name)]


def symbols_named(corpus: Corpus, name: str, near: int | None = None, owner: str = "") -> list[Symbol]:
    """Where a name has very many definitions, those in the file `near` and in the main code come first."""
    snapshot = corpus.snapshot
    defining = snapshot.rows_with(Field.DEFINES, name)
    if owner or not len(defining):
        defining = np.union1d(defining, snapshot.rows_with(Field.KEY, name))
    if owner and len(defining) > MOST_DEFINITIONS:
        homes = [snapshot.rows_with(Field.DEFINES, owner)]
        homes += [snapshot.rows_with(field, term) for field in _OWNING for term in word_terms(owner)[-1:]]
        defining = defining[np.isin(defining, np.concatenate(homes))]
    numbers = snapshot.file_numbers[defining].tolist()
    order = zip(
        (number != near for number in numbers),
        corpus.roles[defining].tolist(),
        (snapshot.files[number].path for number in numbers),
        defining.tolist(),
        strict=True,
    )
    return [symbol for *_, row in sorted(order)[:MOST_DEFINITIONS] for symbol in _defined(corpus, row, name)]


def symbols_called(corpus: Corpus, dotted: str) -> list[Symbol]:
    """The symbols that `name` or `Owner.name` stands for, those of the main code and outermost first."""
    *owners, name = re.split(r"\.|::|->|#", dotted)
    found = [
        s
        for s in symbols_named(corpus, name, owner="".join(owners[-1:]))
        if not owners or is_member_of(s, owners[-1])
    ]
    found = narrowed_to(found, "".join(owners[-1:]))
    return sorted(found, key=lambda s: (corpus.roles[s.row], len(s.definition.scope), not s.definition.doc))


def narrowed_to(symbols: list[Symbol], owner: str) -> list[Symbol]:
    """`Bank.settle` is the method of that class, and not each one in `bank.py`."""
    return [one for one in symbols if one.definition.scope[-1:] == (owner,)] or symbols


def named_symbols(corpus: Corpus, query: Query) -> list[Symbol]:
    """The likeliest definition of each name, in the question's order. In `A.b`, only `b` is meant."""
    owners = {name.qualifier for name in query.names}
    names = [n for n in query.names if n.text not in owners and (n.certainty > 0.5 or n.text in query.called)]
    found = (resolve(corpus, name.text, None, 0, name.qualifier) for name in names)
    return list(islice((symbols[0] for symbols in found if symbols), MOST_NAMES))


def resolve(corpus: Corpus, name: str, number: int | None, line: int, qualifier: str = "") -> list[Symbol]:
    """The definitions that a name on a line of a file could mean, likeliest first."""
    symbols = symbols_named(corpus, name, number, qualifier if number is None else "")
    if number is None or not symbols:
        return sorted(
            symbols,
            key=lambda s: (not is_member_of(s, qualifier), corpus.roles[s.row], len(s.definition.scope)),
        )
    file, scope = corpus.snapshot.files[number], chunk_at(corpus, corpus.row_at(number, line)).scope
    folder = file.path.rpartition("/")[0]

    def likelihood(symbol: Symbol) -> tuple[bool | int, ...]:
        here, owner = symbol.file is file, symbol.definition.scope[-1:]
        return (
            here and symbol.definition.line == line,
            is_member_of(symbol, qualifier),
            qualifier in ("self", "this", "cls") and bool(owner) and owner[0] in scope,
            bool(qualifier) == bool(owner),
            here,
            any(number in _importers(corpus, word) for word in (symbol.module, *owner)),
            int(corpus.roles[symbol.row]) == Role.CODE,
            symbol.file.path.rpartition("/")[0] == folder,
            bool(symbol.definition.doc),
        )

    is_parsed = (file.language in GRAMMARS or file.language in _FAMILIES) and file.language not in _OPEN
    reachable = symbols if not is_parsed else [s for s in symbols if family(s.file) == family(file)]
    return sorted(reachable, key=likelihood, reverse=True)


def qualifier_before(line: str, column: int) -> str:
    """What stands before the dot of the name at a column: empty without one, `?` after an expression."""
    owner = _QUALIFIER.search(line[max(column - 200, 0) : column])
    return (owner[1] or "?") if owner else ""


def is_member_of(symbol: Symbol, qualifier: str) -> bool:
    owners = (*symbol.definition.scope[-1:], symbol.module)
    return bool(qualifier) and qualifier.lower().replace("_", "") in (
        o.lower().replace("_", "") for o in owners
    )


@memoized
def chunk_at(corpus: Corpus, row: int) -> Chunk:
    return corpus.snapshot.chunk(row)


@memoized
def _defined(corpus: Corpus, row: int, name: str) -> list[Symbol]:
    file = corpus.snapshot.file(row)
    return [Symbol(row, file, one) for one in corpus.snapshot.definitions(row, name)]


@memoized
def _importers(corpus: Corpus, word: str) -> frozenset[int]:
    return frozenset(corpus.snapshot.file_numbers[corpus.snapshot.rows_with(Field.IMPORT, word)].tolist())


def family(file: File) -> str:
    return _FAMILIES.get(file.language, file.language)
