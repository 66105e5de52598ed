"""Deep mode: reads the evidence, follows the graph and searches again. It can only read the index.

What quick mode would read stays, whole and first, so a model that steers badly can lose nothing.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ibid_server.answering import prompt
from ibid_server.answering.generation import complete
from ibid_server.answering.trace import Trace
from ibid_server.checking.passage import Passage
from ibid_server.evidence.gathering import Evidence, original
from ibid_server.evidence.leads import Lead, leads_from
from ibid_server.evidence.packing import pack, size
from ibid_server.models.chat import ChatModel
from ibid_server.query.query import parse_query
from ibid_server.ranking.connections import named_symbols
from ibid_server.types import Question

ROUNDS = 2
SECONDS = 120
LEADS_A_ROUND = 2
STEERING_TOKENS = 16


@dataclass
class Exploration:
    question: Question
    evidence: Evidence
    passages: list[Passage]
    extra_chars: int
    trace: Trace
    on_step: Callable[[str, float | None], None]
    """With the seconds that the step is expected to take, if they are known."""
    read_by_model: list[Passage] = field(default_factory=list)
    _followed: dict[int, str] = field(default_factory=dict)

    async def run(self, model: ChatModel | None) -> list[Passage]:
        deadline = time.monotonic() + SECONDS
        # Each round's leads, the model's choice and the second search get like shares.
        share = self.extra_chars // (ROUNDS * LEADS_A_ROUND + 2)
        most = size(self.passages) + self.extra_chars
        for _ in range(ROUNDS):
            leads = await asyncio.to_thread(self._leads)
            await asyncio.to_thread(self._follow, leads[:LEADS_A_ROUND], share)
        if model and (lead := await self._steered(model, deadline - time.monotonic())):
            await asyncio.to_thread(self._follow, [lead], share)
        self.on_step("Searching again, with the reranker", None)
        await asyncio.to_thread(self._search_again, most - size(self.passages))
        return self.passages

    def _leads(self) -> list[Lead]:
        leads = leads_from(self.evidence.retriever, self.evidence.query, self._rows_read())
        return [lead for lead in leads if lead.row not in self._followed and self.evidence.allows(lead.row)]

    def _rows_read(self) -> list[int]:
        return self.evidence.rows_of(self.passages)

    def _follow(self, leads: list[Lead], chars_each: int) -> None:
        for lead in leads:
            # The chunks of one long function are one step.
            if lead.why not in self._followed.values():
                self.on_step(lead.why, None)
            self._followed[lead.row] = lead.why
            self._add([Passage.of_row(self.evidence.corpus, lead.row)], chars_each, lead.name)

    async def _steered(self, model: ChatModel, seconds: float) -> Lead | None:
        """The model names what it misses. Only the name of a symbol that is not yet read has any effect."""
        messages = prompt.steering_messages(self.question, self.passages)
        wait = prompt.reading_seconds(messages, model.reading_speed)
        self.on_step(f"Asking {model.name} what else it needs", wait)
        self.read_by_model = self.passages
        reply = await complete(model, messages, STEERING_TOKENS, seconds)
        read = self._rows_read()
        for symbol in await asyncio.to_thread(named_symbols, self.evidence.corpus, parse_query(reply)):
            if symbol.row not in read and self.evidence.allows(symbol.row):
                return Lead(
                    symbol.row, symbol.definition.name, f"Reading {symbol.qualified_name}, as the model asks"
                )
        return None

    def _search_again(self, room: int) -> None:
        corpus, query = self.evidence.corpus, self.evidence.query
        ranked = self.evidence.retriever.search(query, len(self.evidence.ranked), "thorough")
        self.trace.searched(corpus, query, ranked)
        self._add([Passage.of_row(corpus, hit.row) for hit in original(corpus, ranked)], room)

    def _add(self, candidates: list[Passage], room: int, focus: str = "") -> None:
        query = parse_query(f"{self.evidence.query.whole} {focus}")
        self.passages = pack(self.evidence.corpus, query, candidates, room, after=self.passages)
