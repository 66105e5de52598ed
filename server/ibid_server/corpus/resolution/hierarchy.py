"""A type's bases, and the members that it has or inherits."""

from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.resolution.annotations import type_named
from ibid_server.corpus.resolution.expressions import start_before
from ibid_server.corpus.resolution.modules import WITH_MODULES, beside
from ibid_server.corpus.resolution.source import Site, columns_of, source_of
from ibid_server.corpus.symbols import (
    Symbol,
    defined_in,
    every_named,
    family,
    is_container,
    is_interface,
    is_same,
    references_in,
    rows_of,
    symbols_around,
    symbols_in_row,
    symbols_named,
)

MOST_BASES = 12


@memoized
def bases_of(corpus: Corpus, symbol: Symbol) -> list[Symbol]:
    """Those that the workspace defines."""
    number, found = int(corpus.snapshot.file_numbers[symbol.row]), []
    # Go embeds a type anywhere among the fields.
    for row in rows_of(corpus, symbol)[: None if symbol.file.language == "go" else 2]:
        for one in references_in(corpus, row):
            if one.kind == "base" and symbols_around(corpus, number, one.line)[:1] == [symbol]:
                found.append(_base(corpus, number, one.line, one.name))
    return [one for one in found if one and one != symbol]


def _base(corpus: Corpus, number: int, line: int, name: str) -> Symbol | None:
    source = source_of(corpus, number)
    for column in columns_of(name, source.lines[line - 1])[-1:]:
        end = Site(source, source.start_of(line) + column + len(name))
        start = start_before(end)
        found = type_named(corpus, end.at(start), source.text[start : end.offset])
        return found if isinstance(found, Symbol) else None
    return None


@memoized
def ancestry(corpus: Corpus, symbol: Symbol) -> list[Symbol]:
    """A type and all its bases, the nearest first."""
    types = [symbol]
    for known in types:
        types += [base for base in bases_of(corpus, known) if base not in types][: MOST_BASES - len(types)]
    return types


@memoized
def lineage(corpus: Corpus, name: str) -> list[str]:
    """The name of a type, and those of the bases of any type that has it."""
    types = filter(is_container, symbols_named(corpus, name))
    bases = (base.definition.name for one in types for base in ancestry(corpus, one))
    return list(dict.fromkeys([name, *bases]))


@memoized
def member_of(corpus: Corpus, owner: Symbol, name: str) -> Symbol | None:
    """Its own, or else that of the nearest of its bases."""
    if own := own_member(corpus, owner, name):
        return own
    return next(filter(None, (own_member(corpus, one, name) for one in ancestry(corpus, owner)[1:])), None)


def own_member(corpus: Corpus, owner: Symbol, name: str) -> Symbol | None:
    number, definition = int(corpus.snapshot.file_numbers[owner.row]), owner.definition
    found = [one for one in defined_in(corpus, number, name) if _is_in(one, owner)]
    if not found and owner.file.language == "go":
        found = [one for one in beside(corpus, number, name) if _is_in(one, owner)]
    elif not found and owner.file.language not in WITH_MODULES:
        every = every_named(corpus, name, lambda file: family(file) == family(owner.file))
        found = [one for one in every if _is_in(one, owner)]
    inside = (one for one in found if definition.line <= one.definition.line <= definition.end_line)
    return next(inside, next(iter(found), None))


def _is_in(member: Symbol, owner: Symbol) -> bool:
    return member.definition.scope[-1:] == (owner.definition.name,)


def owner_of(corpus: Corpus, member: Symbol) -> Symbol | None:
    name, number = "".join(member.definition.scope[-1:]), int(corpus.snapshot.file_numbers[member.row])
    if not name:
        return None
    for holder in symbols_around(corpus, number, member.definition.line):
        if holder.definition.name == name and holder != member:
            return holder
    source = source_of(corpus, number)
    found = type_named(corpus, Site(source, source.start_of(member.definition.line)), name)
    return found if isinstance(found, Symbol) else None


@memoized
def are_related(corpus: Corpus, called: Symbol, method: Symbol) -> bool:
    """Whether a call of one member may run another of its name, or is a call of what implements that."""
    used, own = owner_of(corpus, called), owner_of(corpus, method)
    if not (used and own):
        return False
    return _derives(corpus, own, used) or (is_interface(own) and _derives(corpus, used, own))


def _derives(corpus: Corpus, heir: Symbol, base: Symbol) -> bool:
    # Go and Rust do not name a type's interfaces where they define it, and in Go nothing overrides.
    if heir.file.language == "go":
        return is_interface(base) and all(member_of(corpus, heir, name) for name in methods_of(corpus, base))
    is_trait = heir.file.language == "rust" and is_interface(base)
    return is_trait or any(is_same(one, base) for one in ancestry(corpus, heir))


def methods_of(corpus: Corpus, interface: Symbol) -> list[str]:
    """With those of the interfaces that it embeds."""
    return [
        one.definition.name
        for owner in ancestry(corpus, interface)
        for row in rows_of(corpus, owner)
        for one in symbols_in_row(corpus, row)
        if _is_in(one, owner)
    ]
