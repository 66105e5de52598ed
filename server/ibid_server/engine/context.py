"""Finds in the workspace what comes with a question: the selection, its commits and the open file."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ibid_indexer.chunking import language_of
from ibid_indexer.text import split_lines
from ibid_indexer.types import File
from ibid_server.anchors.index_lookup import is_derived, with_commits
from ibid_server.anchors.making import read_source
from ibid_server.answering.privacy import private_files
from ibid_server.corpus.corpus import Corpus, symbol_of
from ibid_server.corpus.filters import allowed_rows
from ibid_server.corpus.graph import holder
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.spans import address_of
from ibid_server.engine.blaming import blame_selection
from ibid_server.engine.texts import read
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import UsageError
from ibid_server.evidence.context import Context
from ibid_server.evidence.gathering import SELECTION_QUERY_CHARS
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query
from ibid_server.ranking.search import View
from ibid_server.types import Question, Selection


def context_of(workspace: Workspace, question: Question, query: Query) -> tuple[View, Context]:
    """With the view to answer in, which holds the selection's commits even if the index does not."""
    selected = question.selection
    # Remote sources see only this text, so it has to stand alone.
    subject = ((selected and selected.text) or "")[:SELECTION_QUERY_CHARS]
    view = workspace.view(f"{query.whole} {subject}".strip(), query.filters)
    snapshot, history = view.corpus.snapshot, workspace.remotes.permitted(question.history, workspace.sources)
    has_remotes = any(source.remote for source in workspace.sources)
    context = Context(
        selection=selected_passage(workspace, view.corpus, selected) if selected else None,
        history=history,
        is_deep=question.mode == "deep",
        history_is_private=bool(history and (has_remotes or private_files(snapshot))),
    )
    if selected and context.selection and Intent.HISTORY in query.intent:
        shares, notices = blame_selection(workspace, view.corpus, context.selection, selected.document)
        view = _with_commits(workspace, view, query, context.selection.file.root, shares)
        return view, replace(context, blame=shares, notices=tuple(notices))
    return view, replace(context, active_file=workspace.number_of(question.active_file, view.corpus))


def selected_passage(workspace: Workspace, corpus: Corpus, selection: Selection) -> Passage:
    if selection.text_uri:
        held = read(workspace, address_of(selection.text_uri))
        passage = _passage(held.file, held.lines, selection)
        return replace(passage, symbol=held.file.metadata.title) if passage.span.is_commit else passage
    root, path = workspace.locate(selection.file) or (selection.file.absolute().parent, selection.file.name)
    number = corpus.snapshot.find_file(root, path)
    if number is None and selection.text is None:
        raise UsageError(
            f"{selection.file} is not in the index. Send the selection's text, or choose another file."
        )
    # An editor shows a web page's source, and the index holds its text.
    raw = number is not None and is_derived(corpus.snapshot.files[number]) and read_source(root, path)
    if number is None or raw:
        file = File(root, path, language_of(path), 0, source=workspace.source_name(root))
        return _passage(file, list(raw.lines) if raw else [], selection)
    file, row = corpus.snapshot.files[number], corpus.row_at(number, selection.start_line)
    around = holder(corpus, row, selection.start_line)
    symbol = around.qualified_name if around else symbol_of(file, corpus.snapshot.chunk(row))
    return replace(_passage(file, corpus.snapshot.lines(number), selection), symbol=symbol)


def _with_commits(workspace: Workspace, view: View, query: Query, root: Path, paths: Iterable[str]) -> View:
    snapshot = with_commits(view.corpus.snapshot, root, workspace.source_name(root), paths)
    if snapshot is view.corpus.snapshot:
        return view
    corpus = Corpus(snapshot)
    return replace(view, corpus=corpus, allowed=allowed_rows(corpus, query.filters))


def _passage(file: File, whole: list[str], selection: Selection) -> Passage:
    indexed = whole[selection.start_line - 1 : selection.end_line]
    text = "\n".join(split_lines(selection.text or ""))
    # A selection may begin or end inside a line, and a citation is whole lines.
    is_saved = not selection.whole_lines and text.strip() in "\n".join(indexed)
    lines = indexed if is_saved else text.split("\n")
    if not any(map(str.strip, lines)):
        raise UsageError(
            f"The selection in {file.path} holds no text. Select some lines, or ask without a selection."
        )
    file = file if lines == indexed else replace(file, revision=0)
    return Passage(file, selection.start_line, tuple(lines)).part(0, len(lines))
