"""The lines that name a definition, a parameter or an option which is gone."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache

import numpy as np

from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import PROSE_ROLES, Role
from ibid_server.corpus.statements import FileStatements, Kind, Statement, statements_in
from ibid_server.corpus.symbols import symbols_named
from ibid_server.evidence.exact.facts import Item
from ibid_server.evidence.untrue.declared import Declared, declared
from ibid_server.evidence.untrue.pages import is_example, mentions, rows_with, whole
from ibid_server.markdown import code_span
from ibid_server.query.words import is_code_shaped
from ibid_server.ranking.search import View

_NOT_MAIN = (*PROSE_ROLES, Role.TEST, Role.EXAMPLE)


def of_names(view: View, old: Sequence[FileStatements], new: Sequence[FileStatements]) -> Iterator[Item]:
    kept = {(one.name, one.owner) for file in new for one in declared(file)}
    lost = {one for file in old for one in declared(file) if (one.name, one.owner) not in kept}
    rebased = {name for name, _ in _types(new) - _types(old)} & {name for name, _ in _types(old)}
    # A member is also seen where it is used, as a field.
    members = {one.name for one in lost if one.kind == "definition" and one.owner}
    lost = {
        one
        for one in lost
        if one.owner not in rebased and (one.owner or one.kind == "definition" or one.name not in members)
    }
    is_unused = cache(lambda name: not any(uses(view.corpus, name)))
    for one in sorted(lost):
        if not (places := list(mentions(view, one.name))) or _may_be_inherited(view.corpus, one):
            continue
        if one.kind in ("key", "option") and _lives_on(view.corpus, one, places):
            continue
        if is_unused(one.name):
            untrue = [place for place in places if _may_mean(one, *place)]
        else:
            untrue = [place for place in places if _plainly_means(one, *place)]
            untrue = untrue if untrue and _has_left_its_owner(view.corpus, one) else []
        said = f"{code_span(one.name)} is gone" + f" from {code_span(one.owner)}" * bool(one.owner)
        yield from (Item(one.name, paragraph, said, line) for paragraph, line in untrue)


def _types(files: Sequence[FileStatements]) -> set[tuple[str, str]]:
    """Each class with each word of its signature. One with a new base may inherit what it has lost."""
    classes = (one for file in files for one in file.definitions.values() if one.kind == "class")
    return {(one.name, word) for one in classes for word in re.findall(r"\w+", one.signature)}


def uses(corpus: Corpus, name: str, roles: Collection[Role] = ()) -> Iterator[Statement]:
    """In the main code, unless `roles` are given. A flag may be spelled as a parameter, as `dry_run`."""
    spellings = {name, name.removeprefix("--").replace("-", "_")} if "-" in name[2:] else {name}
    among = np.isin(corpus.roles, list(roles)) if roles else ~np.isin(corpus.roles, _NOT_MAIN)
    for spelling in spellings:
        statements = (one for row in rows_with(corpus, spelling, among) for one in statements_in(corpus, row))
        yield from (
            one for one in statements if one.kind is not Kind.COMMENT and whole(spelling).search(one.text)
        )


def _lives_on(corpus: Corpus, lost: Declared, places: Sequence[tuple[Statement, int]]) -> bool:
    """Code may only have used a name, or build it now. One that only examples show may be a library's."""
    is_only_shown = all(is_example(*place) for place in places)
    return not lost.name.startswith("-") and (is_only_shown or any(uses(corpus, lost.name, [Role.TEST])))


def _may_be_inherited(corpus: Corpus, lost: Declared) -> bool:
    """A member that the tests still use may now come from a library's class."""
    if not lost.owner or lost.kind != "definition":
        return False
    types = [one for one in symbols_named(corpus, lost.owner) if graph.is_container(one)]
    has_bases = not types or any(re.search(r"\(\w|extends | < ", one.definition.signature) for one in types)
    return has_bases and any(f".{lost.name}" in one.code for one in uses(corpus, lost.name, [Role.TEST]))


def _has_left_its_owner(corpus: Corpus, lost: Declared) -> bool:
    """The code still has the word, perhaps for something else."""
    if lost.kind == "parameter":
        owners = [one for one in symbols_named(corpus, lost.owner) if corpus.roles[one.row] == Role.CODE]
        texts = [corpus.snapshot.text(row) for one in owners for row in graph.rows_of(corpus, one)]
        return bool(texts) and not any(re.search(rf"\*\*\w|\b{lost.name}\b[:=,)]", text) for text in texts)
    lineage = graph.lineage(corpus, lost.owner) if lost.owner else []
    for one in uses(corpus, lost.name):
        is_given = lost.name == one.sets or _brings(one, lost) or lost.name in one.strings
        holders = (one.symbol or "").split(".")
        is_its = not lineage or one.file.file.path == lost.path or not set(lineage).isdisjoint(holders)
        if is_its and (is_given or re.search(rf"\.{re.escape(lost.name)} = ", one.code)):
            return False
    return True


def _brings(statement: Statement, lost: Declared) -> bool:
    """An import from the module that lost the name is only broken."""
    module = posixpath.splitext(posixpath.basename(lost.path))[0]
    is_broken = statement.file.file.path != lost.path and module in re.findall(r"\w+", statement.text)
    return statement.kind is Kind.IMPORT and not is_broken


def _may_mean(lost: Declared, paragraph: Statement, line: int) -> bool:
    """No code has the name any more, so it is meant unless the page shows that something else is."""
    name, text = re.escape(lost.name), paragraph.file.lines[line - 1]
    is_part_of_another = re.search(rf"\w/{name}\b|^\.\. {name}:", text)
    if is_part_of_another or _has_its_own("\n".join(paragraph.file.lines), lost):
        return False
    if _plainly_means(lost, paragraph, line):
        return True
    # What stands before the dot may be a variable, but not in a link to another library's docs.
    if dotted := re.search(rf"(?::`~?|\bfrom |\bimport )(\w+)[\w.]*(?:\.| import .*\b){name}\b", text):
        return dotted[1].lower() in _homes(lost)
    if lost.name.isupper() and "_" not in lost.name:
        return bool(re.search(rf"`{name}`|:: {name}$", text))
    if is_code_shaped(lost.name) or "-" in lost.name:
        return True
    return lost.kind == "definition" and not lost.owner and bool(re.search(rf"`{name}(?:\(\))?`", text))


def _has_its_own(page: str, lost: Declared) -> bool:
    """It defines the name, assigns a variable of that name, or imports it from another library."""
    name = re.escape(lost.name)
    packages = set(re.findall(rf"\bfrom (\w+)[\w.]* import .*\b{name}\b", page))
    return bool(
        re.search(rf"\b(?:def|class|function|const|let|var|func|fn) {name}\b", page)
        or (lost.name.islower() and re.search(rf"^[ >.]*{name} = ", page, re.MULTILINE))
        or (packages and _homes(lost).isdisjoint(map(str.lower, packages)))
    )


def _plainly_means(lost: Declared, paragraph: Statement, line: int) -> bool:
    name, text = re.escape(lost.name), paragraph.file.lines[line - 1]
    if lost.kind == "parameter":
        return bool(re.search(rf"\b{re.escape(lost.owner)}\([^()]*\b{name} ?=(?!=)", text))
    if lost.kind != "definition":
        return False
    qualifiers = re.findall(rf"(\w+)\.{name}\b(?![./-]\w)", text)
    if lost.owner:
        is_variable = not is_example(paragraph, line) and lost.owner.lower() in qualifiers
        return lost.owner in qualifiers or is_variable
    is_listed = re.search(rf"\.\. auto\w+:: (?:[\w.]+\.)?{name}\s*$", text)
    return bool(is_listed) or not _homes(lost).isdisjoint(qualifiers)


def _homes(lost: Declared) -> set[str]:
    return {*re.findall(r"\w+", posixpath.splitext(lost.path)[0].lower()), lost.owner.lower()}
