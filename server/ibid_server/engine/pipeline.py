"""Takes a question to its answer. Each step makes a frozen record from those before it."""

from asyncio import to_thread
from dataclasses import replace

from ibid_server.answering.cache import CachedAnswer, Explanations
from ibid_server.answering.composing import compose
from ibid_server.answering.generation import Draft
from ibid_server.answering.privacy import may_store
from ibid_server.answering.recorder import OnProgress, Recorder
from ibid_server.answering.trace import Traces
from ibid_server.answering.verifier import Verifier
from ibid_server.answering.writer import Writer
from ibid_server.cross_encoders.judge import judge_of
from ibid_server.engine.context import context_of, query_of
from ibid_server.engine.workspace import Workspace
from ibid_server.evidence.context import Context
from ibid_server.evidence.gathering import Evidence, Shortlist, reworded
from ibid_server.evidence.guides import guided_shortlist
from ibid_server.types import Answer, Question


async def ask(workspace: Workspace, question: Question, on_progress: OnProgress) -> Answer:
    """A question that is cancelled leaves a trace too."""
    recorder = Recorder(question, workspace.roots, on_progress)
    try:
        return await _answer(workspace, question, recorder)
    finally:
        if workspace.settings.traces:
            await to_thread(_keep_trace, recorder)


async def _answer(workspace: Workspace, question: Question, recorder: Recorder) -> Answer:
    query = await to_thread(query_of, workspace, question)
    view, context = await to_thread(context_of, workspace, question, query)
    found = await to_thread(guided_shortlist, view, query, context)
    recorder.searched(found, context)
    with await to_thread(_writer, workspace, question, context, found, recorder) as writer:
        if words := await writer.search_words(found):
            found = await to_thread(reworded, found, words, context)
            recorder.searched(found, context)
        evidence = await writer.evidence_from(found)
        sources = await recorder.announce(evidence)
        verifier = Verifier(evidence, recorder, judge_of(workspace.settings))
        draft = await writer.write(evidence, verifier.feed)
        await verifier.finish()
        if question.mode == "deep" and (model := await writer.model()):
            await verifier.repair(model)
    answer = await to_thread(
        compose, evidence, sources, draft, verifier.claims, verifier.citations, recorder.trace_id
    )
    cited = verifier.citations.passages()
    recorder.answered(answer, cited)
    if question.explains and may_store(context, [*evidence.passages, *cited]):
        await to_thread(_keep_explanation, workspace, evidence, draft, answer)
    return answer


def _writer(
    workspace: Workspace, question: Question, context: Context, found: Shortlist, recorder: Recorder
) -> Writer:
    """An abstention, an exact answer, an overview and a tour need no model."""
    settings = workspace.settings_with(question.model)
    is_answered = found.abstention or found.facts or found.guide
    question = replace(question, generate=question.generate and not is_answered)
    caching = settings.answer_cache and question.generate
    cache = CachedAnswer(workspace.index_folder(), question, context, found) if caching else None
    return Writer(settings, question, context, cache, recorder)


def _keep_explanation(workspace: Workspace, evidence: Evidence, draft: Draft, answer: Answer) -> None:
    is_sound = draft.finished and answer.text == draft.text
    is_sound &= all(claim.verdict != "contradicted" for claim in answer.claims)
    if (selection := evidence.found.selection) and draft.text and is_sound:
        Explanations(workspace.index_folder()).put(selection.lines, draft.text, evidence.passages)


def _keep_trace(recorder: Recorder) -> None:
    if trace := recorder.trace():
        Traces().keep(trace)
