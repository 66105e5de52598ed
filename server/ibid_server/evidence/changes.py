"""What differs between two versions of some files, by symbol, and what that reaches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ibid_indexer.types import KEY_KINDS
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imports import imports_of, is_own_module, may_hold
from ibid_server.corpus.roles import Role, role_of_file
from ibid_server.corpus.statements import FileStatements, statements_of
from ibid_server.corpus.symbols import Symbol, symbols_named
from ibid_server.evidence.exact.facts import Fact, Item, defining, listed
from ibid_server.evidence.exact.relations import users_of
from ibid_server.evidence.impact import MOST_SUBJECTS, reach
from ibid_server.evidence.untrue.lines import untrue_lines
from ibid_server.markdown import counted
from ibid_server.query.words import is_code_shaped
from ibid_server.ranking.search import View

MOST_SHOWN = 20
Key = tuple[str, str]
"""A path, and a qualified name."""


@dataclass(frozen=True)
class Change:
    """Each side holds only the files that differ."""

    before: Corpus
    after: Corpus
    paths: Sequence[str]
    removed: Sequence[str]
    """`after` also lacks the files that were only emptied."""
    scope: str
    """Such as "since `main`"."""


def changes(view: View, change: Change) -> list[Fact]:
    """The lines that it cites are the workspace's as it is now."""
    if not change.paths:
        return [Fact(f"No indexed file has changed {change.scope}.")]
    before, after = _files(change.before), _files(change.after)
    old, new = _symbols(before), _symbols(after)
    left = {name: text for (path, name), text in old.items() if (path, name) not in new}
    came = {name for path, name in new.keys() - old.keys()}
    added = [key for key in new if key not in old and key[1] not in left]
    changed = [key for key in new if key not in added and new[key] != old.get(key, "")]
    removed = [key for key in old if key not in new and key[1] not in came]
    root = next(file.file.root for file in (*before, *after)) if before or after else None
    now = {
        key: one for key in (*added, *changed) for one in _defined(view.corpus, key) if one.file.root == root
    }
    facts = [
        Fact(f"{counted(len(change.paths), 'file')} changed {change.scope}: {listed(change.paths, 12)}.")
    ]
    for verb, keys in (("Added", added), ("Changed", changed), ("Removed", removed)):
        items = [defining(view.corpus, now[key]) for key in keys if key in now][:MOST_SHOWN]
        facts += [Fact(f"{verb}: {listed((name for _, name in keys), 60)}.", items)] if keys else []
    if dangling := list(_still_used(view, change.before, removed[:MOST_SUBJECTS]))[:MOST_SHOWN]:
        facts.append(
            Fact(f"What was removed is still named in {listed(one.name for one in dangling)}.", dangling)
        )
    if followed := [now[key] for key in changed if key in now]:
        facts += reach(view, followed[:MOST_SUBJECTS])
    if len(followed) > MOST_SUBJECTS:
        facts[-1] = replace(
            facts[-1], caveats=[*facts[-1].caveats, f"Only {MOST_SUBJECTS} changed symbols were followed."]
        )
    if untrue := untrue_lines(view, before, after, change.removed):
        said = f"The change makes {counted(len(untrue), 'line')} of the docs and notes untrue."
        return [*facts, Fact(said, untrue, contradicts=True)]
    return [*facts, Fact("No line of the docs or notes was found to have become untrue.")]


def _files(corpus: Corpus) -> list[FileStatements]:
    return [statements_of(corpus, number) for number in range(len(corpus.snapshot.files))]


def _symbols(files: Sequence[FileStatements]) -> dict[Key, str]:
    """Each with its own code, which leaves out layout, comments and the definitions inside it."""
    texts: dict[Key, str] = {}
    for file in (file for file in files if role_of_file(file.file) is Role.CODE):
        owners: dict[int, Key] = {}
        for one in sorted(file.definitions.values(), key=lambda one: one.line):
            if one.kind not in KEY_KINDS:
                key = file.file.path, ".".join([*one.scope, one.name])
                owners |= dict.fromkeys(range(one.start_line, min(one.end_line, len(file.lines)) + 1), key)
                texts.setdefault(key, "")
        for line, key in sorted(owners.items()):
            code = file.lines[line - 1][: len(file.code[line - 1].rstrip())]
            texts[key] += "".join(code.split())
    return texts


def _defined(corpus: Corpus, key: Key) -> Iterator[Symbol]:
    *owners, name = key[1].split(".")
    named = symbols_named(corpus, name, owner="".join(owners[-1:]))
    return (one for one in named if (one.file.path, one.qualified_name) == key)


def _still_used(view: View, before: Corpus, removed: Sequence[Key]) -> Iterator[Item]:
    """Only a telling name that nothing defines any more, since a use has nothing else to go by."""
    for symbol in (one for key in removed for one in _defined(before, key)):
        name = symbol.definition.name
        if (is_code_shaped(name) or not symbol.definition.scope) and not symbols_named(view.corpus, name):
            uses = users_of(view, symbol, is_gone=True).items
            yield from (one for one in uses if not _is_a_librarys(view.corpus, one, symbol))


def _is_a_librarys(corpus: Corpus, use: Item, gone: Symbol) -> bool:
    """Each time that the line has the name, it is imported from outside, or what it is a member of is."""
    file, name = use.statement.file, gone.definition.name
    imports = imports_of(corpus, file.number)
    known = {one.name: one for one in imports.values()} | imports
    names = {name, *(local for local, one in imports.items() if one.name == name)}
    chains = (dotted.split(".") for dotted in re.findall(r"[\w$.]+", file.lines[use.line - 1]))
    sources = [known.get(chain[0]) if chain[0] else None for chain in chains if names.intersection(chain)]
    # A module that was removed whole looks like a library's now.
    return bool(sources) and all(
        one
        and not (is_own_module(corpus, one.module, file.number) or may_hold(corpus, one.module, gone.file))
        for one in sources
    )
