"""The chat model's part in one answer, with the cache that can stand in for it."""

import asyncio
from dataclasses import replace
from typing import Self

from ibid_indexer.config import patient
from ibid_indexer.terms import words
from ibid_server.answering import prompt
from ibid_server.answering.cache import CachedAnswer, Remembered, fingerprint
from ibid_server.answering.generation import Draft, OnDelta, complete, generate
from ibid_server.answering.privacy import may_store
from ibid_server.answering.recorder import Recorder
from ibid_server.config import Settings
from ibid_server.errors import ModelError, Notice
from ibid_server.evidence.context import Context
from ibid_server.evidence.gathering import Evidence, Shortlist, gather
from ibid_server.models.chat import ChatModel
from ibid_server.types import Question

# The budget depends on the model, but the sources must not wait for one that has to be started.
SECONDS_FOR_MODEL = patient(0.4)
REWORDING_TOKENS, REWORDING_SECONDS = 40, 45
_WORDS = {"type": "array", "items": {"type": "string"}, "minItems": 5, "maxItems": 5}
FROM_CACHE = Notice("From the cache: the question, its evidence and the model are unchanged.")


class Writer:
    """Looks for the model from the moment that it is entered."""

    def __init__(
        self,
        settings: Settings,
        question: Question,
        context: Context,
        cache: CachedAnswer | None,
        recorder: Recorder,
    ) -> None:
        self.settings, self._question, self._context = settings, question, context
        self._cache, self._recorder = cache, recorder
        self._earlier: Remembered | None = None
        self._fault: Notice | None = None
        self._search_words = ""

    def __enter__(self) -> Self:
        self._connecting = asyncio.create_task(self._connect())
        return self

    def __exit__(self, *_: object) -> None:
        self._connecting.cancel()

    async def model(self) -> ChatModel | None:
        return await self._connecting

    async def search_words(self, found: Shortlist) -> str:
        """The technical words for a vague question, as the model guesses them; empty if it has none."""
        if not found.is_vague or (model := await self.model()) is None:
            return ""
        if self._cache and not self._question.fresh and (earlier := await asyncio.to_thread(self._cache.get)):
            self._search_words = earlier.search_words
            return self._search_words
        self._recorder.step(f"Asking {model.name} which words the code would use")
        project = found.view.corpus.snapshot.files[0].root.name
        messages = prompt.rewording_messages(project, found.query.text)
        reply = await complete(model, messages, REWORDING_TOKENS, REWORDING_SECONDS, _WORDS)
        self._search_words = " ".join(words(reply))
        return self._search_words

    async def evidence_from(self, found: Shortlist) -> Evidence:
        """As much as the model reads in a bearable time, or what it read for the answer in the cache."""
        await asyncio.wait([self._connecting], timeout=SECONDS_FOR_MODEL)
        model = self._connecting.result() if self._connecting.done() else None
        return await asyncio.to_thread(self._gather, found, self._budget(found, model))

    async def write(self, evidence: Evidence, on_delta: OnDelta) -> Draft:
        if (model := await self.model()) is None:
            return Draft(notices=(self._fault,) if self._fault else ())
        if self._earlier and self._earlier.model == model.digest:
            self._recorder.prompted(model.name, [])
            await on_delta(self._earlier.text)
            draft = Draft(text=self._earlier.text, passages_read=len(evidence.passages), finished=True)
            return replace(draft, cached=True, notices=(FROM_CACHE,))
        history = self._context.history
        wait = prompt.reading_seconds(prompt.messages(evidence.found, history, evidence.passages), model)
        self._recorder.step(f"{model.name} is reading the sources", wait)
        draft = await generate(model, evidence, history, self._recorder, on_delta)
        if self._cache and not draft.notices and may_store(self._context, evidence.passages):
            kept = Remembered(
                draft.text, model.digest, evidence.budget, fingerprint(evidence.passages), self._search_words
            )
            await asyncio.to_thread(self._cache.put, kept, evidence.passages)
        return draft

    async def _connect(self) -> ChatModel | None:
        try:
            return await ChatModel.connect(self.settings) if self._question.generate else None
        except ModelError as error:
            self._fault = error.notice
            return None

    def _budget(self, found: Shortlist, model: ChatModel | None) -> int:
        depth = prompt.DEEP_FACTOR if self._question.mode == "deep" else 1
        if self.settings.evidence_chars:
            return int(self.settings.evidence_chars * depth)
        if model is None and self._connecting.done():
            return int(prompt.EVIDENCE_CHARS_WITHOUT_A_MODEL * depth)
        factor = depth * prompt.shape_of(found.query).evidence_factor
        beside = prompt.messages(found, self._context.history, [])
        settings = replace(self.settings, context_tokens=model.context_tokens) if model else self.settings
        return prompt.evidence_budget(settings, model.reading_speed if model else None, factor, beside)

    def _gather(self, found: Shortlist, budget: int) -> Evidence:
        if self._cache and not self._question.fresh and (earlier := self._cache.get()):
            evidence = gather(found, budget if self.settings.evidence_chars else earlier.budget)
            if fingerprint(evidence.passages) == earlier.evidence:
                self._earlier = earlier
                return evidence
        return gather(found, budget)
