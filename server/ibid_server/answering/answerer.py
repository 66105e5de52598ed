"""One question, from evidence to answer."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from ibid_server.answering import prompt, repair
from ibid_server.answering.cache import AnswerCache, Remembered, fingerprint
from ibid_server.answering.deep import Exploration
from ibid_server.answering.generation import Draft, generate
from ibid_server.answering.quoting import led_by_quotes, quoted, remark
from ibid_server.answering.trace import Trace
from ibid_server.answering.verifier import Verifier
from ibid_server.checking.checker import Checker
from ibid_server.checking.passage import Citations, Passage
from ibid_server.config import Settings
from ibid_server.errors import ModelError
from ibid_server.evidence.gathering import Evidence
from ibid_server.models.chat import ChatModel
from ibid_server.types import Answer, AnswerProgress, Citation, Claim, Question

NEAREST_PASSAGES = 3
# The budget depends on the model, but the sources must not wait for one that has to be started.
SECONDS_FOR_MODEL = 0.4


@dataclass
class Answerer:
    settings: Settings
    question: Question
    evidence: Evidence
    cache: AnswerCache | None
    trace: Trace
    on_progress: Callable[[AnswerProgress], None]
    whole_text: str | None = None
    """What the model wrote, if it got to the end and none of it is contradicted."""
    passages: list[Passage] = field(default_factory=list)
    _notices: list[str] = field(default_factory=list)
    _sources: list[Citation] = field(default_factory=list)
    _budget: int = 0
    _read_before: list[Passage] = field(default_factory=list)
    """What Ollama need not read again."""
    _remembered: Remembered | None = None

    async def answer(self) -> Answer:
        corpus = self.evidence.corpus
        if self.evidence.abstention:
            await self._announce(
                [Passage.of_row(corpus, hit.row) for hit in self.evidence.ranked[:NEAREST_PASSAGES]]
            )
            return self._answer("abstained", [remark(self.evidence.abstention)], Citations(corpus))
        model = await self._prepare()
        if self.question.mode == "deep":
            extra = prompt.deep_budget(self.settings, self._budget)
            exploration = Exploration(
                self.question, self.evidence, self.passages, extra, self.trace, self._step
            )
            await self._announce(await exploration.run(model))
            self._read_before = exploration.read_by_model
        if model and (answer := await self._generated(model)):
            return answer
        citations = Citations(corpus)
        claims = await asyncio.to_thread(quoted, self._quotable(), citations, self.question.why)
        return self._answer("quoted", claims, citations)

    def _quotable(self) -> list[Passage]:
        """The selected lines are no reason for themselves."""
        return (self.question.why and self.passages[1:]) or self.passages

    async def _prepare(self) -> ChatModel | None:
        """Announce the sources, and find the model."""
        connecting = asyncio.create_task(self._connect())
        try:
            await asyncio.wait([connecting], timeout=SECONDS_FOR_MODEL)
            model = connecting.result() if connecting.done() else None
            await self._announce(await asyncio.to_thread(self._pack, model.reading_speed if model else None))
            return await connecting
        finally:
            connecting.cancel()

    async def _connect(self) -> ChatModel | None:
        try:
            return await ChatModel.connect(self.settings) if self.question.generate else None
        except ModelError as error:
            self._notices.append(str(error))
            return None

    def _pack(self, reading_speed: float | None) -> list[Passage]:
        if self.cache and not self.question.fresh and (earlier := self.cache.get(self.question)):
            self._budget = self.settings.evidence_chars or earlier.budget
            if fingerprint(passages := self.evidence.within(self._budget)) == earlier.evidence:
                self._remembered = earlier
                return passages
        self._budget = prompt.evidence_budget(self.settings, reading_speed)
        return self.evidence.within(self._budget)

    async def _announce(self, passages: list[Passage]) -> None:
        citations = Citations(self.evidence.corpus)
        self.passages = passages
        self._sources = await asyncio.to_thread(lambda: [citations.cite(passage) for passage in passages])
        self.on_progress(AnswerProgress(sources=self._sources))
        self.trace.read(passages)
        self.trace.mark("sources")

    def _step(self, step: str, wait_seconds: float | None = None) -> None:
        self.trace.steps.append(step)
        self.on_progress(AnswerProgress(step=step, wait_seconds=wait_seconds))

    async def _generated(self, model: ChatModel) -> Answer | None:
        self.trace.model = model.name
        checker = await asyncio.to_thread(Checker, self.evidence.retriever, self.question.text, self.passages)
        verifier = Verifier(checker, self.on_progress)
        if self._remembered and self._remembered.model != model.digest:
            self._remembered = None
        if self._remembered:
            await verifier.feed(self._remembered.text)
        finished = self._remembered is not None or await self._write(model, verifier)
        if not verifier.text:
            return None
        await verifier.finish()
        self.whole_text = verifier.text if finished and not repair.contradicted(verifier) else None
        for claim in repair.contradicted(verifier) if self.question.mode == "deep" else ():
            self._step(f"Correcting a contradicted claim: {claim.reason}")
            await repair.repair(model, verifier, claim)
        claims = verifier.claims
        if not any(claim.verdict == "supported" for claim in claims):
            claims = await asyncio.to_thread(led_by_quotes, claims, self._quotable(), checker.citations)
        answer = self._answer("generated", claims, checker.citations)
        return replace(answer, leading_claims=len(claims) - len(verifier.claims))

    async def _write(self, model: ChatModel, verifier: Verifier) -> bool:
        """Whether the model got to the end."""

        async def on_delta(delta: str) -> None:
            self.trace.mark("first word")
            await verifier.feed(delta)

        unread = [passage for passage in self.passages if passage not in self._read_before]
        to_read = prompt.messages(self.question, self.question.history, unread)
        self._step(
            f"{model.name} is reading the sources", prompt.reading_seconds(to_read, model.reading_speed)
        )
        draft = Draft(self.passages)
        try:
            await generate(model, self.question, draft, on_delta)
        finally:
            self.trace.prompt = draft.messages
        self._notices += draft.notices
        if draft.text:
            self._sources = self._sources[: len(draft.passages)]
        if self.cache and not draft.notices and not self.trace.withheld:
            kept = Remembered(draft.text, model.digest, self._budget, fingerprint(draft.passages))
            await asyncio.to_thread(self.cache.put, self.question, kept)
        return draft.finished

    def _answer(
        self, kind: Literal["generated", "quoted", "abstained"], claims: list[Claim], citations: Citations
    ) -> Answer:
        self.trace.drew_on(citations.passages())
        cached = kind == "generated" and self._remembered is not None
        from_cache = (
            ["From the cache: the question, its evidence and the model are unchanged."] if cached else []
        )
        return Answer(
            kind=kind,
            text="".join(claim.text for claim in claims),
            claims=claims,
            citations=citations.all(),
            sources=self._sources,
            notices=[
                *_retired([*citations.all(), *self._sources * (kind == "generated")]),
                *from_cache,
                *self._notices,
                *self.evidence.retriever.notices,
            ],
            trace_id=self.trace.id,
            cached=cached,
        )


def _retired(cited: list[Citation]) -> list[str]:
    retired = {citation.path: citation.retirement for citation in cited if citation.retirement}
    return [f"{path} is {why}, so what it says may no longer hold." for path, why in retired.items()]
