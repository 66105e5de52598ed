"""Finds in the workspace what comes with a question: the selection, its commits and the open file."""

import re
from dataclasses import replace

from ibid_indexer.chunking import language_of
from ibid_indexer.text import split_lines
from ibid_indexer.types import File
from ibid_server.anchors.index_lookup import is_derived
from ibid_server.anchors.making import read_source
from ibid_server.answering.privacy import private_files
from ibid_server.corpus.corpus import Corpus, symbol_of
from ibid_server.corpus.graph import holder
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.spans import address_of
from ibid_server.engine.blaming import blame_selection
from ibid_server.engine.history import holding_commits, looked_up
from ibid_server.engine.reviews import changes_facts, impact_facts
from ibid_server.engine.targets import selection_of
from ibid_server.engine.texts import read
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import IbidError, UsageError
from ibid_server.evidence.context import Context
from ibid_server.evidence.gathering import SELECTION_QUERY_CHARS
from ibid_server.evidence.places import places_of
from ibid_server.evidence.subjects import files_called, lines_defining
from ibid_server.query import english
from ibid_server.query.filters import parse_filter
from ibid_server.query.followup import read_question
from ibid_server.query.intent import Intent
from ibid_server.query.lookups import Lookup, lookup_of
from ibid_server.query.parsing import Query
from ibid_server.query.reviews import changes_range, impact_subject
from ibid_server.ranking.search import View
from ibid_server.types import Question, Selection

MOST_WORDS_OF_A_WHY = 5


def query_of(workspace: Workspace, question: Question) -> Query:
    def fault_of(word: str) -> str:
        try:
            workspace.view(filters=parse_filter(word))
        except UsageError as error:
            return str(error)
        return ""

    return read_question(question, fault_of)


def context_of(workspace: Workspace, question: Question, query: Query) -> tuple[View, Context]:
    """With the view to answer in, which holds the selection's commits even if the index does not."""
    selected = question.selection
    # Remote sources see only this text, so it has to stand alone.
    subject = ((selected and selected.text) or "")[:SELECTION_QUERY_CHARS]
    view = workspace.view(
        f"{query.whole} {subject}".strip(), query.filters, question=None if selected else query
    )
    snapshot, history = view.corpus.snapshot, workspace.remotes.permitted(question.history, workspace.sources)
    has_remotes = any(source.remote for source in workspace.sources)
    context = Context(
        selection=selected_passage(workspace, view.corpus, selected) if selected else None,
        history=history,
        is_deep=question.mode == "deep",
        history_is_private=bool(history and (has_remotes or private_files(snapshot))),
    )
    context = replace(context, active_file=workspace.number_of(question.active_file, view.corpus))
    context = _reviewed(workspace, view, question, query, context)
    if not (context.facts or question.why) and (lookup := _lookup(query, context, view.corpus)):
        view, facts, notices = looked_up(workspace, view, query, lookup)
        context = replace(context, facts=tuple(facts), notices=(*context.notices, *notices))
    if context.facts or Intent.HISTORY not in query.intent:
        return view, context
    if not (lines := context.selection or _wondered_at(view, query)):
        return view, context
    shares, notices = blame_selection(workspace, view.corpus, lines, selected.document if selected else None)
    view = holding_commits(workspace, view, query, lines.file.root, shares)
    # Who has not asked for commits need not hear that there are none.
    said = (*context.notices, *(notices if selected or shares else ()))
    return view, replace(context, subject=None if selected else lines, blame=shares, notices=said)


def _reviewed(
    workspace: Workspace, view: View, question: Question, query: Query, context: Context
) -> Context:
    """Words may only sound like a review, as "the impact of caching" does. Those are left to a search."""
    if question.changes is not None:
        return replace(context, facts=changes_facts(workspace, view, question.changes))
    subject, since = impact_subject(query.text), None if query.material else changes_range(query.text)
    if subject == "" and context.selection:
        return replace(context, facts=impact_facts(view, context.selection))
    try:
        if since is not None:
            return replace(context, facts=changes_facts(workspace, view, since))
        if subject and ("." in subject or lines_defining(view.corpus, subject.removesuffix("()"))):
            lines = selected_passage(workspace, view.corpus, selection_of(workspace, subject))
            return replace(context, facts=impact_facts(view, lines))
    except IbidError as error:
        return replace(context, notices=(error.notice,))
    return context


def _lookup(query: Query, context: Context, corpus: Corpus) -> Lookup | None:
    """With the subject that "it" or "this file" stands for. Blame answers for a selection."""
    lookup = lookup_of(query)
    if lookup is None or lookup.subject:
        return lookup
    if Intent.THIS_FILE in query.intent and context.active_file is not None:
        return replace(lookup, subject=corpus.snapshot.files[context.active_file].path)
    if not (lookup.event or re.search(r"\b(?:it|this|that)\W*$", query.text)):
        return lookup
    earlier = [*query.paths, *(name.text for name in query.names if name.certainty > 0.4)]
    return replace(lookup, subject=earlier[0]) if earlier and not context.selection else None


def _wondered_at(view: View, query: Query) -> Passage | None:
    """The one place, file or symbol that a short question names, as "Why is RETRIES 7?" does."""
    if query.material or len(query.frames) > 1:
        return None
    if query.frames:
        return next((place.passage() for place in places_of(view, query)[0]), None)
    corpus, owners = view.corpus, {name.qualifier for name in query.names}
    names = [name for name in query.names if name.text not in owners and english.is_content(name.text)]
    if len(names) > MOST_WORDS_OF_A_WHY:
        return None
    if len(numbers := [number for path in query.paths for number in files_called(corpus, path)]) == 1:
        return Passage(corpus.snapshot.files[numbers[0]], 1, tuple(corpus.snapshot.lines(numbers[0])))
    meant = [name for name in names if name.certainty > 0.5 or len(names) == 1]
    defined = (lines_defining(corpus, f"{name.qualifier}.{name.text}".lstrip(".")) for name in meant)
    return next((found[0] for found in defined if len(found) == 1), None)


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
