"""Asks git about a selection."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import compress

from ibid_indexer.errors import GitError, IbidError
from ibid_indexer.history.blame import EARLIER_WEIGHT, Blame, blame
from ibid_indexer.history.log import open_log
from ibid_indexer.types import File
from ibid_server.anchors.making import read_source
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import Notice

HISTORY_OFF = Notice(
    "History is turned off, so no commit was read. Raise `max_commits` to turn it on.", "history-off"
)
NO_HISTORY = "Git has no history of these lines: git is missing, or they are in no repository with a commit."
NOT_COMMITTED = "The selected lines are not committed yet, so they have no history."
PARTLY_COMMITTED = (
    "Some of the selected lines are not committed yet. The commits are those of what was there."
)
WHOLE_DOCUMENT = "Git cannot follow a document's lines, so the commits are those that changed the file."
INCOMPLETE = (
    "This clone lacks some of these lines' history. `git fetch --unshallow` completes a shallow clone, "
    "and running `git blame` on the file once, a partial one."
)


def blame_selection(
    workspace: Workspace, corpus: Corpus, selection: Passage, document: str | None
) -> tuple[Mapping[str, float], list[Notice]]:
    """The path of each commit behind some lines, with its share. `document` is their file in the editor."""
    if not workspace.settings.max_commits:
        return {}, [HISTORY_OFF]
    if selection.span.is_commit:
        return {selection.file.path: 1}, []
    if selection.file.metadata.extracted and (shares := _changes_to(corpus, selection.file)):
        return shares, [Notice(WHOLE_DOCUMENT)]
    if selection.span.text_uri:
        return {}, []
    try:
        found = _blame(selection, document) if selection.file.root in workspace.folders else None
    except GitError as error:
        return {}, [error.notice.after("The history of these lines was not read.")]
    return found.shares if found else {}, list(map(Notice, _notices(found)))


def _changes_to(corpus: Corpus, document: File) -> dict[str, float]:
    """The indexed commits that changed a file, the newer weighing more."""
    files = compress(corpus.snapshot.files, corpus.snapshot.live_files)
    commits = [one for one in files if document.path in one.metadata.touched and one.root == document.root]
    commits.sort(key=lambda commit: -commit.metadata.seconds)
    return {commit.path: EARLIER_WEIGHT**age for age, commit in enumerate(commits)}


def _blame(selection: Passage, document: str | None) -> Blame | None:
    file, wanted = selection.file, range(selection.start_line - 1, selection.end_line)
    saved = None if document else read_source(file.root, file.path)
    lines = document.split("\n") if document else list(saved.lines) if saved else []
    if tuple(lines[wanted.start : wanted.stop]) != selection.lines:
        lines, wanted = list(selection.lines), range(len(selection.lines))
    found = blame(file.root, file.path, lines, wanted)
    if found and found.shares and not "".join([*lines[: wanted.start], *lines[wanted.stop :]]).strip():
        found.shares |= dict.fromkeys(_creation(file), max(found.shares.values()))
    return found


def _creation(file: File) -> list[str]:
    """The commit that added a file says what it is for, even if none of its lines is left."""
    with suppress(IbidError), open_log(file.root) as log:
        if log:
            oldest = log.entries(log.head, file.path)[-1:]
            return [log.path_of(one.commit) for one in oldest if one.commit not in log.shallow]
    return []


def _notices(found: Blame | None) -> list[str]:
    if found is None:
        return [NO_HISTORY]
    uncommitted = PARTLY_COMMITTED if found.shares or found.incomplete else NOT_COMMITTED
    return [uncommitted] * found.uncommitted + [INCOMPLETE] * found.incomplete
