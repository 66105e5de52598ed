"""Asks git about a selection, and puts the commits that it names in the corpus."""

from dataclasses import replace
from itertools import compress

from ibid_indexer.errors import Notice, SlowGitError
from ibid_indexer.history.blame import EARLIER_WEIGHT, Blame, blame
from ibid_indexer.types import File
from ibid_server.anchors.index_lookup import with_commits
from ibid_server.anchors.making import read_source
from ibid_server.checking.passage import Passage
from ibid_server.corpus.corpus import Corpus
from ibid_server.engine.texts import source_name
from ibid_server.engine.workspace import Workspace
from ibid_server.ranking.filters import allowed_files
from ibid_server.ranking.retriever import Retriever
from ibid_server.types import Question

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


def blamed(
    workspace: Workspace, retriever: Retriever, question: Question, selection: Passage
) -> tuple[Retriever, Blame]:
    """A commit may be older than those that are indexed, so the retriever may be a new one."""
    if not workspace.settings.max_commits:
        retriever.notices.append(HISTORY_OFF.text)
        return retriever, Blame()
    if selection.file.metadata.extracted and (shares := _changes_to(retriever.corpus, selection.file)):
        retriever.notices.append(WHOLE_DOCUMENT)
        return retriever, Blame(shares)
    try:
        return _from_git(workspace, retriever, question, selection)
    except SlowGitError as error:
        retriever.notices.append(f"The history of these lines was not read. {error}")
        return retriever, Blame()


def _from_git(
    workspace: Workspace, retriever: Retriever, question: Question, selection: Passage
) -> tuple[Retriever, Blame]:
    document = question.selection.document if question.selection else None
    is_on_disk = selection.file.root in workspace.folders and not selection.span.text_uri
    found = _blame(selection, document) if is_on_disk else None
    retriever.notices += [] if selection.span.text_uri else _notices(found)
    root, snapshot = selection.file.root, retriever.corpus.snapshot
    wider = with_commits(snapshot, root, source_name(workspace, root), found.shares) if found else snapshot
    if wider is not snapshot:
        corpus = Corpus(wider)
        allowed = allowed_files(corpus, question.filters)[wider.file_numbers] if question.filters else None
        retriever = replace(retriever, corpus=corpus, allowed=allowed)
    return retriever, found or Blame()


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
    return blame(file.root, file.path, lines, wanted)


def _notices(found: Blame | None) -> list[str]:
    if found is None:
        return [NO_HISTORY]
    uncommitted = PARTLY_COMMITTED if found.shares or found.incomplete else NOT_COMMITTED
    return [uncommitted] * found.uncommitted + [INCOMPLETE] * found.incomplete
