"""Answers a reviewer: finds what `impact` is asked about, and both sides of a range for `changes`."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from pathlib import Path

from ibid_indexer.history.log import Log, Revision, open_log
from ibid_indexer.history.trees import Tree, differs
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.engine.lookups import day_meant, revision_meant
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import IbidError, UsageError
from ibid_server.evidence.changes import Change, changes
from ibid_server.evidence.exact.facts import Fact
from ibid_server.evidence.impact import impact, symbols_in
from ibid_server.markdown import code_span
from ibid_server.query.reviews import BRANCH
from ibid_server.ranking.search import View

MOST_FILES, LARGEST_BLANK_FILE = 500, 100
MAIN_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk")


def impact_facts(view: View, lines: Passage) -> tuple[Fact, ...]:
    if not (symbols := symbols_in(view.corpus, lines)):
        raise UsageError(f"{lines.span.label} is in no definition. Choose a function, a type or a constant.")
    return tuple(replace(fact, is_section=True) for fact in impact(view, symbols))


def changes_facts(workspace: Workspace, view: View, written: str) -> tuple[Fact, ...]:
    facts, roots = list[Fact](), [root for root in workspace.folders if not workspace.source_name(root)]
    for root in roots:
        with open_log(root) as log:
            facts += changes(view, _change(workspace, view.corpus, root, log, written)) if log else []
    if not facts:
        raise IbidError("There is no git history to compare with. Install git, or make a first commit.")
    return tuple(replace(fact, is_section=True) for fact in facts)


def _change(workspace: Workspace, corpus: Corpus, root: Path, log: Log, written: str) -> Change:
    start, end, scope = _range(log, written)
    index, snapshot = workspace.folders[root].index, corpus.snapshot
    old, new = Tree(log, start), Tree(log, end) if end else None
    if new:
        paths = [path for path in old.blobs | new.blobs if old.blobs.get(path) != new.blobs.get(path)]
    else:
        files = (one for one in compress(snapshot.files, snapshot.live_files) if one.root == root)
        here = {
            one.path: one
            for one in files
            if not one.metadata.extracted and not old.is_foreign(root, one.path)
        }
        paths = [
            path
            for path, one in here.items()
            if not one.revision or differs(root / path, old.blobs.get(path))
        ]
        paths += [
            path for path, blob in old.blobs.items() if path not in here and _is_emptied(root / path, blob)
        ]
    paths = sorted(filter(index.policy.includes, paths))
    if len(paths) > MOST_FILES:
        raise UsageError(
            f"{len(paths):,} files changed, and at most {MOST_FILES} are compared. Name a shorter range."
        )
    numbers = {path: snapshot.find_file(root, path) for path in paths}
    now = {path: "\n".join(snapshot.lines(number)) for path, number in numbers.items() if number is not None}
    before, after = (
        Corpus(index.overlay.alone(texts)) for texts in (old.texts(paths), new.texts(paths) if new else now)
    )
    removed = [path for path in paths if not (path in new.blobs if new else (root / path).exists())]
    return Change(before, after, paths, removed, scope)


def _is_emptied(file: Path, blob: str) -> bool:
    """The index has no file that is gone, and none that is blank."""
    try:
        return (
            file.stat().st_size <= LARGEST_BLANK_FILE
            and file.is_file()
            and not file.read_bytes().strip()
            and differs(file, blob)
        )
    except OSError:
        return not file.exists()


def _range(log: Log, written: str) -> tuple[str, str, str]:
    """Its first commit, its last one, and both in words. Without the last, it ends in the working tree."""
    written = re.sub(r"(?i)^since ", "", written.strip())
    if not written:
        return log.head, "", "since the last commit"
    if written == BRANCH:
        written = next((name for name in MAIN_BRANCHES if log.revision(name)), "main")
    first, dots, last = re.split(r"(\.\.\.?|\Z)", written, maxsplit=1)
    with suppress(UsageError):
        if not dots and not log.revision(first):
            day = day_meant(first)
            return log.before(day), "", f"since {day}"
    start, end = _known(log, first or "HEAD"), _known(log, last or "HEAD")
    base = log.fork(start.commit, end.commit)
    if dots:
        return base, end.commit, f"from {code_span(start.name)} to {code_span(end.name)}"
    return base, "", f"since {code_span(start.name)}"


def _known(log: Log, written: str) -> Revision:
    if found := revision_meant(log, written):
        return found
    raise UsageError(
        f"Git knows no branch, tag or commit {written[:80]}. Write a range as in main, v1.2..v1.3, HEAD~3 or "
        '"last week". A shallow clone may need `git fetch --unshallow`.'
    )
