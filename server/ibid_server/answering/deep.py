"""Deep mode: reads the evidence, follows the graph and searches again. It can only read the index.

What quick mode would read stays, whole and first, so a model that steers badly can lose nothing.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from ibid_server.answering import prompt
from ibid_server.answering.generation import complete
from ibid_server.answering.recorder import Recorder
from ibid_server.answering.writer import Writer
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.symbols import named_symbols
from ibid_server.evidence.context import Context
from ibid_server.evidence.gathering import Evidence
from ibid_server.evidence.leads import Lead, leads_from
from ibid_server.evidence.packing import pack, size
from ibid_server.models.chat import ChatModel
from ibid_server.query.parsing import parse_query
from ibid_server.ranking.rank import rank

ROUNDS = 2
LEADS_A_ROUND = 2
STEERING_TOKENS, STEERING_SECONDS = 16, 120


async def deepen(evidence: Evidence, context: Context, writer: Writer, recorder: Recorder) -> Evidence:
    extra = prompt.deep_budget(writer.settings, evidence.budget)
    # Each round's leads, the model's choice and the second search get like shares.
    share, most = extra // (ROUNDS * LEADS_A_ROUND + 2), size(evidence.passages) + extra
    evidence = await asyncio.to_thread(_along_the_graph, evidence, share, recorder)
    if model := await writer.model():
        evidence = await _as_the_model_asks(evidence, share, model, context, recorder)
    recorder.step("Searching again, with the reranker")
    return await asyncio.to_thread(
        _searched_again, evidence, most - size(evidence.passages), context, recorder
    )


def _along_the_graph(evidence: Evidence, chars_each: int, recorder: Recorder) -> Evidence:
    followed: dict[int, Lead] = {}
    for _ in range(ROUNDS):
        leads = leads_from(evidence.found.view, evidence.found.query, evidence.rows)
        for lead in [lead for lead in leads if lead.row not in followed][:LEADS_A_ROUND]:
            # The chunks of one long function are one step.
            if all(lead.why != other.why for other in followed.values()):
                recorder.step(lead.why)
            followed[lead.row] = lead
            evidence = _with_rows(evidence, [lead.row], chars_each, lead.name)
    return evidence


async def _as_the_model_asks(
    evidence: Evidence, chars: int, model: ChatModel, context: Context, recorder: Recorder
) -> Evidence:
    """The model names what it misses. Only the name of a symbol that is not yet read has any effect."""
    view, messages = (
        evidence.found.view,
        prompt.steering_messages(evidence.found, context.history, evidence.passages),
    )
    recorder.step(
        f"Asking {model.name} what else it needs", prompt.reading_seconds(messages, model.reading_speed)
    )
    reply = await complete(model, messages, STEERING_TOKENS, STEERING_SECONDS)
    evidence = replace(evidence, already_read=len(evidence.passages))
    for symbol in await asyncio.to_thread(named_symbols, view.corpus, parse_query(reply)):
        if symbol.row not in evidence.rows and view.searched[symbol.row]:
            recorder.step(f"Reading {symbol.qualified_name}, as the model asks")
            return await asyncio.to_thread(_with_rows, evidence, [symbol.row], chars, symbol.definition.name)
    return evidence


def _searched_again(evidence: Evidence, chars: int, context: Context, recorder: Recorder) -> Evidence:
    found = evidence.found
    ranking = rank(found.view, found.query, len(found.hits), "thorough")
    recorder.searched(replace(found, hits=ranking.hits), context)
    evidence = replace(evidence, found=replace(found, notices=(*found.notices, *ranking.notices)))
    return _with_rows(
        evidence, [hit.row for hit in ranking.without_saved_answers(found.view.corpus).hits], chars
    )


def _with_rows(evidence: Evidence, rows: Sequence[int], chars: int, focus: str = "") -> Evidence:
    corpus, query = evidence.found.view.corpus, parse_query(f"{evidence.found.query.whole} {focus}")
    candidates = (Passage.of_row(corpus, row) for row in rows)
    return replace(evidence, passages=pack(corpus, query, candidates, chars, after=evidence.passages))
