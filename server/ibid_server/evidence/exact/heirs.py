"""What extends or implements a type, and what overrides a method."""

import posixpath
import re
from collections.abc import Iterator

import numpy as np

from ibid_indexer.terms import Field
from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role, role_of_file
from ibid_server.corpus.statements import Statement
from ibid_server.corpus.symbols import Symbol, is_interface, references_in, symbols_named
from ibid_server.corpus.uses import Usage, files_reaching, uses_in
from ibid_server.evidence.exact.facts import Fact, Item, defining, definitions_of, listed
from ibid_server.markdown import code_span
from ibid_server.query.parsing import Name
from ibid_server.ranking.search import View

MOST_HEIRS = 200
MOST_NAMESAKES = 6
_IMPLEMENTER = re.compile(r"(?:unsafe )?impl\b.{0,300}? for &?(?:'\w+ )?(?:mut )?(?:\w+::)*([^\s<{]+)")
_BY_METHODS = "by the names of its methods"


def heirs(view: View, name: Name, directly: bool) -> Iterator[Fact]:
    definitions = definitions_of(view.corpus, name)
    if definitions and all(map(graph.is_function, definitions)):
        yield from _overrides(view, name, definitions)
        return
    types = [one for one in definitions if not graph.is_member(one)]
    paths = list(dict.fromkeys(one.file.path for one in types))
    for path in paths or [""]:
        own = [one for one in types if one.file.path == path]
        title = code_span(name.text) + (f" of {code_span(path)}" if len(paths) > 1 else "")
        if items := _descendants(view, name.text, own, directly):
            yield _fact(f"{title} is {_verb(own, items)} by", items)


def _fact(opening: str, items: list[Item]) -> Fact:
    main = [item for item in items if role_of_file(item.statement.file.file) is Role.CODE] or items
    caveats = []
    if len(main) < len(items):
        caveats.append(f"Tests and examples have {len(items) - len(main):,} more.")
    if any(item.remark == _BY_METHODS for item in main):
        caveats.append("Signatures are not compared, nor are methods of embedded types counted.")
    if len(items) >= MOST_HEIRS:
        caveats.append(f"Only the first {MOST_HEIRS} were followed further.")
    return Fact(f"{opening} {listed(item.name for item in main)}.", main, caveats)


def _verb(types: list[Symbol], items: list[Item]) -> str:
    if not any(map(is_interface, types)):
        return "embedded" if any(one.file.language == "go" for one in types) else "extended"
    kinds = {item.statement.definition.kind for item in items if item.statement.definition}
    return "extended or implemented" if kinds & {"interface", "trait"} else "implemented"


def _descendants(view: View, name: str, types: list[Symbol], directly: bool) -> list[Item]:
    bases, found = [(name, types)], dict[Statement, Item]()
    for base, definitions in bases:
        for statement, heir, symbol in _children(view, base, definitions):
            if statement in found:
                continue
            found[statement] = Item(heir, statement, "" if base == name else f"through {code_span(base)}")
            if symbol and not directly and len(bases) < MOST_HEIRS:
                bases.append((heir, [symbol]))
    named = {item.name for item in found.values()}
    implicit = (item for one in types for item in _go_implementers(view, one))
    return [*found.values(), *(item for item in implicit if item.name not in named)]


def _children(
    view: View, base: str, definitions: list[Symbol]
) -> Iterator[tuple[Statement, str, Symbol | None]]:
    """Each statement that derives from a type, with the name and the symbol of what derives."""
    corpus = view.corpus
    for number, others in files_reaching(corpus, base, view.searched).items():
        lines = _lines_deriving(corpus, number, {base, *others})
        for use in uses_in(corpus, number, base, others) if lines else ():
            is_other = use.is_certain and not any(graph.is_same(use.target, one) for one in definitions)
            if use.line not in lines or Usage.DEFINE in use.usage or (definitions and is_other):
                continue
            if implementer := _IMPLEMENTER.match(use.statement.code):
                yield use.statement, implementer[1], None
            elif symbol := _type_around(corpus, use.statement):
                yield use.statement, symbol.definition.name, symbol
            else:
                yield use.statement, use.statement.file.file.path, None


def _lines_deriving(corpus: Corpus, number: int, spellings: set[str]) -> set[int]:
    snapshot = corpus.snapshot
    rows = np.concatenate([snapshot.rows_with(Field.BASE, base) for base in spellings])
    own = (
        one for row in rows[snapshot.file_numbers[rows] == number] for one in references_in(corpus, int(row))
    )
    return {one.line for one in own if one.kind == "base" and one.name in spellings}


def _type_around(corpus: Corpus, statement: Statement) -> Symbol | None:
    for one in (statement, *statement.ancestors()):
        if one.definition:
            row = corpus.row_at(one.file.number, one.definition.line)
            return Symbol(row, one.file.file, one.definition)
    return None


def _go_implementers(view: View, interface: Symbol) -> Iterator[Item]:
    """Go declares nothing: a type implements an interface by having its methods."""
    if interface.file.language != "go" or not is_interface(interface):
        return
    corpus = view.corpus
    owners = graph.lineage(corpus, interface.definition.name)
    declaring = [interface, *(one for owner in owners[1:] for one in symbols_named(corpus, owner)[:1])]
    children = (child for one in declaring for child in defining(corpus, one).statement.children)
    having = [_having(corpus, child.sets) for child in children if child.is_function]
    for owner, method in having[0].items() if having else ():
        is_concrete = not any(map(is_interface, symbols_named(corpus, owner[1])))
        if is_concrete and view.searched[method.row] and all(owner in others for others in having):
            yield Item(owner[1], defining(corpus, method).statement, _BY_METHODS)


def _having(corpus: Corpus, name: str) -> dict[tuple[str, str], Symbol]:
    """The methods of a name, by the folder and the name of their type."""
    snapshot = corpus.snapshot
    rows = snapshot.rows_with(Field.DEFINES, name).tolist()
    every = (Symbol(row, snapshot.file(row), one) for row in rows for one in snapshot.definitions(row, name))
    methods = (one for one in every if one.definition.scope and one.definition.kind == "method")
    return {(posixpath.dirname(one.file.path), one.definition.scope[-1]): one for one in methods}


def _overrides(view: View, name: Name, definitions: list[Symbol]) -> Iterator[Fact]:
    corpus, told = view.corpus, set[Symbol]()
    owners = {one.definition.scope[-1]: one for one in definitions if one.definition.scope}
    for owner in sorted(owners, key=lambda owner: len(graph.lineage(corpus, owner))):
        base = owners[owner]
        if base in told:
            continue
        types = [one for one in symbols_named(corpus, owner) if one.file is base.file]
        below = {
            method: None
            for heir in _descendants(view, owner, types, directly=False)
            for method in symbols_named(corpus, name.text, heir.statement.file.number)
            if method.definition.scope[-1:] == (heir.name,)
            and (method.file is heir.statement.file.file or method.file.language == "go")
        }
        told.update(below)
        items = [Item(one.definition.scope[-1], defining(corpus, one).statement) for one in below]
        if items:
            verb = "implemented" if any(map(is_interface, types)) else "overridden"
            yield _fact(f"{code_span(base.qualified_name)} is {verb} in", items)
