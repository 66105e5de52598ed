"""Takes a question to its answer. Each step makes a frozen record from those before it."""

import asyncio
from dataclasses import replace

from ibid_server.answering.cache import CachedAnswer, Explanations
from ibid_server.answering.composing import compose
from ibid_server.answering.deep import deepen
from ibid_server.answering.privacy import may_store
from ibid_server.answering.recorder import OnProgress, Recorder
from ibid_server.answering.trace import Traces
from ibid_server.answering.verifier import Verifier
from ibid_server.answering.writer import Writer
from ibid_server.engine.context import context_of
from ibid_server.engine.workspace import Workspace
from ibid_server.evidence.context import Context
from ibid_server.evidence.gathering import Shortlist, shortlist
from ibid_server.query.followup import read_question
from ibid_server.types import Answer, Question


async def ask(workspace: Workspace, question: Question, on_progress: OnProgress) -> Answer:
    """A question that is cancelled leaves a trace too."""
    recorder = Recorder(question, workspace.roots, on_progress)
    try:
        return await _answer(workspace, question, recorder)
    finally:
        if workspace.settings.traces:
            await asyncio.to_thread(_keep_trace, recorder)


async def _answer(workspace: Workspace, question: Question, recorder: Recorder) -> Answer:
    query = await asyncio.to_thread(read_question, question)
    view, context = await asyncio.to_thread(context_of, workspace, question, query)
    found = await asyncio.to_thread(shortlist, view, query, context)
    recorder.searched(found, context)
    with await asyncio.to_thread(_writer, workspace, question, context, found, recorder) as writer:
        evidence = await writer.evidence_from(found)
        sources = await recorder.announce(evidence)
        if is_deep := question.mode == "deep" and not found.abstention:
            evidence = await deepen(evidence, context, writer, recorder)
            sources = await recorder.announce(evidence)
        verifier = Verifier(evidence, recorder)
        draft = await writer.write(evidence, verifier.feed)
        await verifier.finish()
        if is_deep and (model := await writer.model()):
            await verifier.repair(model)
    claims, citations = verifier.claims, verifier.citations
    answer = await asyncio.to_thread(compose, evidence, sources, draft, claims, citations, recorder.trace_id)
    recorder.answered(answer, citations.passages())
    if (
        question.explains
        and draft.finished
        and may_store(context, [*evidence.passages, *citations.passages()])
    ):
        await asyncio.to_thread(_keep_explanation, workspace, found, draft.text, answer)
    return answer


def _writer(
    workspace: Workspace, question: Question, context: Context, found: Shortlist, recorder: Recorder
) -> Writer:
    settings = workspace.settings_with(question.model)
    question = replace(question, generate=question.generate and not found.abstention)
    # Deep mode's evidence depends on the model's steering, so it cannot be compared beforehand.
    caching = settings.answer_cache and question.mode == "quick" and question.generate
    cache = CachedAnswer(workspace.index_folder(), question, context, found) if caching else None
    return Writer(settings, question, context, cache, recorder)


def _keep_explanation(workspace: Workspace, found: Shortlist, text: str, answer: Answer) -> None:
    if text and found.selection and all(claim.verdict != "contradicted" for claim in answer.claims):
        Explanations(workspace.index_folder()).put(found.selection.lines, text)


def _keep_trace(recorder: Recorder) -> None:
    if trace := recorder.trace():
        Traces().keep(trace)
