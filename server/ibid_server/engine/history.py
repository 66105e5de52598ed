"""Puts the commits that git names into a view, and states them as an answer."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ibid_indexer.history.log import Log, open_log
from ibid_server.anchors.index_lookup import find_commit, with_commits
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.filters import allowed_rows, wants_source
from ibid_server.corpus.statements import statements_of
from ibid_server.engine import lookups
from ibid_server.engine.blaming import HISTORY_OFF
from ibid_server.engine.lookups import Commits
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import IbidError, Notice, UsageError
from ibid_server.evidence.exact.facts import MOST_ITEMS, Fact, Item
from ibid_server.markdown import code_span, counted
from ibid_server.query.filters import as_written
from ibid_server.query.lookups import Lookup
from ibid_server.query.parsing import Query
from ibid_server.ranking.search import View
from ibid_server.sources import WORKSPACE

MOST_FILTERED = 2000
SHALLOW = "This clone lacks the older commits. `git fetch --unshallow` brings them."
NO_REPOSITORY = Notice("There is no git history here, so the answer is from a search.")


def holding_commits(workspace: Workspace, view: View, query: Query, root: Path, paths: Iterable[str]) -> View:
    snapshot = with_commits(view.corpus.snapshot, root, workspace.source_name(root), paths)
    if snapshot is view.corpus.snapshot:
        return view
    corpus = Corpus(snapshot)
    return replace(view, corpus=corpus, allowed=allowed_rows(corpus, query.filters))


def looked_up(
    workspace: Workspace, view: View, query: Query, lookup: Lookup
) -> tuple[View, list[Fact], list[Notice]]:
    """A fact for each open repository that has an answer. An extra source counts if a filter names it."""
    if not workspace.settings.max_commits:
        return view, [], [HISTORY_OFF]
    is_named = any(one.key == "source" for one in query.filters)
    names = {root: workspace.source_name(root) for root in workspace.folders}
    roots = [
        r
        for r, name in names.items()
        if wants_source(query.filters, name or WORKSPACE) and (is_named or not name)
    ]
    facts, notices = list[Fact](), list[Notice]()
    for root in roots:
        try:
            with open_log(root) as log:
                notices += [NO_REPOSITORY] * (log is None and lookup.is_surely_of_git)
                if log and (commits := _commits(log, view.corpus, root, query, lookup)):
                    view, fact = _stated(workspace, view, query, root, log, lookup, commits)
                    title = f"{code_span(root.name)}: " * (len(roots) > 1)
                    facts.append(replace(fact, sentence=title + fact.sentence))
        except UsageError:
            raise
        except IbidError as error:
            notices.append(error.notice)
    return view, facts, [] if facts else notices


def _commits(log: Log, corpus: Corpus, root: Path, query: Query, lookup: Lookup) -> Commits | None:
    subject = lookups.subject_of(log, corpus, root, lookup.subject)
    if lookup.event:
        return lookups.event(
            log, corpus, lookup, subject, lookups.subject_of(log, corpus, root, lookup.place)
        )
    most = -1 if query.filters else lookup.count or -1
    return lookups.listing(log, corpus, lookup, subject, query.period, most)


def _stated(
    workspace: Workspace, view: View, query: Query, root: Path, log: Log, lookup: Lookup, commits: Commits
) -> tuple[View, Fact]:
    paths, scope = [log.path_of(one.commit) for one in commits.entries], commits.scope
    caveats = [SHALLOW] if log.shallow and not 0 < lookup.count <= len(paths) else []
    if query.filters and not commits.sentence:
        view = holding_commits(workspace, view, query, root, paths[:MOST_FILTERED])
        caveats += [f"Only {MOST_FILTERED:,} commits were tried."] * (len(paths) > MOST_FILTERED)
        starts, numbers = view.corpus.snapshot.file_starts, _numbers(view, root, paths[:MOST_FILTERED])
        paths = [path for path, number in numbers.items() if view.searched[starts[number]]]
        scope = [*scope, f"within {code_span(' '.join(as_written(query.filters)))}"]
    paths = paths[: lookup.count or None]
    view = holding_commits(workspace, view, query, root, paths[:MOST_ITEMS])
    messages = (statements_of(view.corpus, one) for one in _numbers(view, root, paths[:MOST_ITEMS]).values())
    items = [Item("", message.statements[0], line=1) for message in messages if message.statements]
    if len(paths) > MOST_ITEMS:
        caveats.append(f"The first {MOST_ITEMS} are shown; `since:`, `until:` or `path:` narrows them.")
    return view, Fact(commits.sentence or _sentence(lookup, len(paths), scope), items, caveats)


def _numbers(view: View, root: Path, paths: Iterable[str]) -> dict[str, int]:
    found = {path: find_commit(view.corpus.snapshot, root, path) for path in paths}
    return {path: number for path, number in found.items() if number is not None}


def _sentence(lookup: Lookup, count: int, scope: list[str]) -> str:
    which, is_oldest = "".join(f" {one}" for one in scope), lookup.oldest or lookup.event == "added"
    if not count:
        return f"There is no commit{which}."
    if count == lookup.count:
        end = "first" if is_oldest else "last"
        return (
            f"This is the {end} commit{which}."
            if count == 1
            else f"These are the {end} {count:,} commits{which}."
        )
    order = f", the {'oldest' if is_oldest else 'newest'} first" * (count > 1)
    return f"There {'are' if count > 1 else 'is'} {counted(count, 'commit')}{which}{order}."
