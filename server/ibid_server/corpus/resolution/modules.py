"""What a name means outside any function: a file's own definition, its package's, or what it imports."""

import posixpath

from ibid_indexer.chunking.languages import ECMA
from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imports import DEFAULT, Import, files_of, imports_of, is_own_module, starred_in
from ibid_server.corpus.resolution.source import Site, around
from ibid_server.corpus.resolution.values import Module, Outside, Value
from ibid_server.corpus.symbols import Symbol, defined_in, every_named, is_function, is_member, is_type

MOST_MODULES = 300
WITH_MODULES = ("python", "notebook", *ECMA, "go")
"""In these, imports say where every name comes from."""
Seen = set[tuple[int, str]]


def global_named(corpus: Corpus, site: Site, name: str, wants_type: bool = False) -> Value:
    """TypeScript may give one name to both a type and a value."""
    number = site.source.number
    # In `Params Params` the type is not the field.
    named = [one for one in defined_in(corpus, number, name) if not (wants_type and is_member(one))]
    if own := _visible(corpus, site, named):
        own = _of_a_kind(own, wants_type)
        return next((one for one in reversed(own) if one.definition.line <= site.line), own[0])
    return _brought_in(corpus, number, name, wants_type) if site.source.language in WITH_MODULES else None


@memoized
def in_module(corpus: Corpus, module: Module, name: str, wants_type: bool = False) -> Value:
    return _in_module(corpus, module, name, wants_type, set())


def _visible(corpus: Corpus, site: Site, symbols: list[Symbol]) -> list[Symbol]:
    """Those of the innermost scope that has any. Only a class's own body names its members bare."""
    if not any(one.definition.scope for one in symbols):
        return symbols
    holders = [one for one in around(corpus, site) if one not in symbols or is_function(one)]
    in_function = any(map(is_function, holders))
    for scope in [*((*one.definition.scope, one.definition.name) for one in holders), ()]:
        inside = (one for one in symbols if one.definition.scope == scope)
        if found := [one for one in inside if not (in_function and is_member(one))]:
            return found
    return []


def _of_a_kind(symbols: list[Symbol], wants_type: bool) -> list[Symbol]:
    if wants_type:
        return [one for one in symbols if is_type(one)] or symbols
    return [one for one in symbols if one.definition.kind not in ("interface", "type")] or symbols


@memoized
def _brought_in(corpus: Corpus, number: int, name: str, wants_type: bool) -> Value:
    file = corpus.snapshot.files[number]
    if file.language == "go" and name not in imports_of(corpus, number):
        return _in_package(corpus, number, name) or _from_imports(corpus, number, name, wants_type, set())
    return _from_imports(corpus, number, name, wants_type, set())


def _from_imports(corpus: Corpus, number: int, name: str, wants_type: bool, seen: Seen) -> Value:
    if imported := imports_of(corpus, number).get(name):
        return _imported(corpus, number, imported, wants_type, seen)
    for starred in starred_in(corpus, number):
        if found := _in_module(corpus, Module(starred, number), name, wants_type, seen):
            return found
    return None


def _imported(corpus: Corpus, number: int, imported: Import, wants_type: bool, seen: Seen) -> Value:
    if not is_own_module(corpus, imported.module, number):
        return Outside(imported.name or imported.module)
    module = Module(imported.module, number)
    if imported.name:
        return _in_module(corpus, module, imported.name, wants_type, seen)
    has_default = corpus.snapshot.files[number].language in ECMA and not imported.is_namespace
    return (has_default and _in_module(corpus, module, DEFAULT, wants_type, seen)) or module


def _in_module(corpus: Corpus, module: Module, name: str, wants_type: bool, seen: Seen) -> Value:
    language = corpus.snapshot.files[module.importer].language
    for number in files_of(corpus, module.name, module.importer):
        if language == "go":
            return _in_package(corpus, number, name)
        if (number, name) not in seen and len(seen) < MOST_MODULES:
            seen.add((number, name))
            if own := [one for one in defined_in(corpus, number, name) if not one.definition.scope]:
                return _of_a_kind(own, wants_type)[0]
            if found := _from_imports(corpus, number, name, wants_type, seen):
                return found
    inner = posixpath.join(module.name, name) if module.name.startswith("/") else f"{module.name}.{name}"
    is_package = language not in ECMA and files_of(corpus, inner, module.importer)
    return Module(inner, module.importer) if is_package else None


def _in_package(corpus: Corpus, number: int, name: str) -> Symbol | None:
    return next((one for one in beside(corpus, number, name) if not one.definition.scope), None)


def beside(corpus: Corpus, number: int, name: str) -> list[Symbol]:
    """The definitions of a name in a file's folder, in its language."""
    file = corpus.snapshot.files[number]
    home = file.root, file.language, posixpath.dirname(file.path)
    return every_named(
        corpus, name, lambda one: (one.root, one.language, posixpath.dirname(one.path)) == home
    )
