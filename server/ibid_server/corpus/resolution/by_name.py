"""The likeliest definition of a name where neither a type nor a module's text leads to one."""

from ibid_indexer.terms import Field
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imports import Import, imports_of, is_module_of, may_hold, origin
from ibid_server.corpus.resolution.modules import WITH_MODULES
from ibid_server.corpus.resolution.source import Site
from ibid_server.corpus.symbols import (
    Symbol,
    is_container,
    is_member,
    is_member_of,
    is_same,
    is_type,
    resolve,
)

EXPLICIT_RECEIVERS = (*WITH_MODULES, "rust")
"""In these a bare name never means a method."""
# In these a file is a module, which is used by its name without an import.
_FILES_AS_MODULES = ("rust", "ocaml", "erlang", "perl", "haskell")
Meaning = tuple[Symbol | None, bool]
"""A definition, and whether more than the name shows it. Without one, whether the name surely means none."""


def is_defined(corpus: Corpus, name: str) -> bool:
    return len(corpus.snapshot.rows_with(Field.DEFINES, name)) > 0


def likeliest(corpus: Corpus, site: Site, name: str, qualifier: str) -> Meaning:
    imported, found = _candidates(corpus, site, name, qualifier)
    if not found:
        return None, imported is not None and not qualifier
    if imported:
        return _imported(corpus, found, imported, qualifier)
    return _member(site, found, qualifier) if qualifier else _bare(site, found)


def likeliest_type(corpus: Corpus, site: Site, name: str, qualifier: str) -> Symbol | None:
    imported, found = _candidates(corpus, site, name, qualifier)
    types = [
        one for one in found if is_type(one) and (not imported or may_hold(corpus, imported.module, one.file))
    ]
    return next(iter(types), None)


def _candidates(corpus: Corpus, site: Site, name: str, qualifier: str) -> tuple[Import | None, list[Symbol]]:
    number, file = site.source.number, site.source.file
    imported = imports_of(corpus, number).get(qualifier) if qualifier else origin(corpus, number, name)
    original = imported.name if imported and imported.name and not qualifier else name
    # In `class Flask(flask.Flask)` the name is the other one. A constructor goes by its class.
    return imported, [
        one
        for one in resolve(corpus, original, number, site.line, qualifier)
        if not (qualifier and is_container(one) and (one.file, one.definition.line) == (file, site.line))
        and not (one.definition.kind == "constructor" and one.definition.scope[-1:] == (original,))
    ]


def _bare(site: Site, found: list[Symbol]) -> Meaning:
    file = site.source.file
    if file.language in EXPLICIT_RECEIVERS:
        found = [one for one in found if not is_member(one)]
    if not found or file.language == "go":
        return None, True
    is_only = all(is_same(one, found[0]) for one in found) and not is_member(found[0])
    # Without an import, a name of another module may as well be a built-in one.
    return found[0], file.language not in (*WITH_MODULES, "text") and (found[0].file is file or is_only)


def _member(site: Site, found: list[Symbol], qualifier: str) -> Meaning:
    language = site.source.language
    members = [one for one in found if one.definition.scope or language not in EXPLICIT_RECEIVERS]
    if owned := [one for one in members if one.definition.scope[-1:] == (qualifier,)]:
        return owned[0], language not in WITH_MODULES or owned[0].file is site.source.file
    if alike := [one for one in found if is_member_of(one, qualifier)]:
        return alike[0], language in _FILES_AS_MODULES and not alike[0].definition.scope
    # A script can put any function into an object.
    return next(iter(members), None), not members and language in ("python", "go", "rust")


def _imported(corpus: Corpus, found: list[Symbol], imported: Import, qualifier: str) -> Meaning:
    reached = [one for one in found if may_hold(corpus, imported.module, one.file)]
    owner = (imported.name or qualifier,)
    if qualifier and (owned := [one for one in reached if one.definition.scope[-1:] == owner]):
        return owned[0], True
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
