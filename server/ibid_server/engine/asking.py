"""Takes one question from its evidence to its trace."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from ibid_server.answering import prompt
from ibid_server.answering.answerer import Answerer
from ibid_server.answering.cache import AnswerCache
from ibid_server.answering.explanations import Explanations
from ibid_server.answering.trace import Trace, Traces
from ibid_server.answering.withholding import may_repeat_withheld, names_withheld
from ibid_server.config import Settings
from ibid_server.engine.blaming import blamed
from ibid_server.engine.selection import selected_passage
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import IbidError, UsageError
from ibid_server.evidence.gathering import SELECTION_QUERY_CHARS, Evidence, gather, query_of
from ibid_server.evidence.reasons import asks_for_history, reasons_for
from ibid_server.models.chat import ChatModel
from ibid_server.navigation.diagrams import flow_diagram
from ibid_server.ranking.filters import split_filters
from ibid_server.ranking.retriever import Retriever
from ibid_server.types import Answer, AnswerProgress, Diagram, Question

RetrieverFor = Callable[[str, Sequence[str]], Retriever]
OnProgress = Callable[[AnswerProgress], None]


async def ask(
    workspace: Workspace, retriever_for: RetrieverFor, question: Question, on_progress: OnProgress
) -> Answer:
    trace = Trace(question=question.text, mode=question.mode, roots=list(workspace.roots))
    question = _understood(question)
    trace.filters = question.filters
    answerer = await asyncio.to_thread(_answerer, workspace, retriever_for, question, trace, on_progress)
    try:
        trace.answer = await answerer.answer()
    finally:
        trace.mark("end")
        if answerer.settings.traces:
            await asyncio.to_thread(_keep, trace, answerer.evidence)
    selection = answerer.evidence.selection
    if question.explains and answerer.whole_text and selection and not trace.withheld:
        explanations = Explanations(await asyncio.to_thread(workspace.index_folder))
        await asyncio.to_thread(explanations.put, selection.lines, answerer.whole_text)
    return replace(trace.answer, diagram=await asyncio.to_thread(_diagram, answerer))


async def warm(workspace: Workspace, model: str | None = None) -> None:
    """Load the model ahead of a question. A failure is that question's to report."""
    with contextlib.suppress(IbidError):
        await asyncio.to_thread(workspace.require_folders)
        await (await ChatModel.connect(_settings(workspace, model))).warm([prompt.SYSTEM])


def _understood(question: Question) -> Question:
    text, written = split_filters(question.text)
    if not text.strip():
        raise UsageError("The question holds only filters. Add what you want to know.")
    if question.why and not question.selection:
        raise UsageError("`why` needs a selection. Select the lines that you wonder about.")
    why = question.why or (question.selection is not None and asks_for_history(text))
    return replace(question, text=text, filters=(*question.filters, *written), why=why)


def _answerer(
    workspace: Workspace,
    retriever_for: RetrieverFor,
    question: Question,
    trace: Trace,
    on_progress: OnProgress,
) -> Answerer:
    evidence = _evidence(workspace, retriever_for, question)
    question = workspace.remotes.permitted(question, workspace.sources)
    trace.searched(evidence.corpus, evidence.query, evidence.ranked)
    trace.mark("search")
    trace.withheld = may_repeat_withheld(question, evidence.corpus.snapshot, workspace.sources)
    trace.drew_on([evidence.selection] if evidence.selection else [])
    settings = _settings(workspace, question.model)
    # Deep mode's evidence depends on the model's steering, so it cannot be compared beforehand.
    caching = settings.answer_cache and question.mode == "quick" and question.generate
    cache = AnswerCache(workspace.index_folder()) if caching else None
    return Answerer(
        settings, replace(question, why=bool(evidence.reasons)), evidence, cache, trace, on_progress
    )


def _evidence(workspace: Workspace, retriever_for: RetrieverFor, question: Question) -> Evidence:
    selected = question.selection
    # Remote sources see only this text, so it has to stand alone.
    subject = ((selected and selected.text) or "")[:SELECTION_QUERY_CHARS]
    retriever = retriever_for(f"{query_of(question).whole} {subject}".strip(), question.filters)
    selection = selected_passage(workspace, retriever.corpus, selected) if selected else None
    if question.why and selection:
        retriever, blame = blamed(workspace, retriever, question, selection)
        evidence = gather(retriever, question, selection)
        if not (reasons := reasons_for(evidence, selection, blame)):
            retriever.notices.append(
                "No commit or note explains these lines, so the answer is from a search."
            )
        return replace(evidence, reasons=reasons)
    place = workspace.locate(question.active_file) if question.active_file else None
    return gather(
        retriever, question, selection, retriever.corpus.snapshot.find_file(*place) if place else None
    )


def _keep(trace: Trace, evidence: Evidence) -> None:
    trace.withheld |= trace.answer is not None and names_withheld(trace.answer, evidence.corpus.snapshot)
    Traces().keep(trace)


def _diagram(answerer: Answerer) -> Diagram | None:
    evidence = answerer.evidence
    if evidence.abstention or evidence.reasons:
        return None
    return flow_diagram(evidence.corpus, evidence.query, evidence.rows_of(answerer.passages))


def _settings(workspace: Workspace, model: str | None) -> Settings:
    return replace(workspace.settings, model=model) if model else workspace.settings
