"""Checks an answer's sentences as they finish."""

import asyncio
from functools import cached_property

from ibid_server.anchors.citations import Citations
from ibid_server.answering.generation import complete
from ibid_server.answering.prompt import repair_messages
from ibid_server.answering.recorder import Recorder
from ibid_server.checking.checker import Checker
from ibid_server.checking.claims import split_claims
from ibid_server.cross_encoders.judge import MODEL as JUDGE
from ibid_server.cross_encoders.judge import Judge
from ibid_server.evidence.gathering import Evidence
from ibid_server.models.chat import ChatModel
from ibid_server.types import Checked, Claim

MOST_REPAIRS = 3
REPAIR_TOKENS, REPAIR_SECONDS = 80, 90


class Verifier:
    def __init__(self, evidence: Evidence, recorder: Recorder, judge: Judge | None) -> None:
        self._evidence, self._recorder, self._judge = evidence, recorder, judge
        self.citations = Citations(evidence.found.view.corpus)
        self.text = ""
        self.claims: list[Claim] = []
        self._settled = 0
        """The length of the text before the last `finish`, which later text cannot join."""
        self._settled_claims = 0

    async def feed(self, delta: str) -> None:
        self.text += delta
        self._recorder.wrote(delta)
        await self._check(self._unchecked()[:-1])

    async def finish(self) -> None:
        await self._check(self._unchecked())
        self._settled, self._settled_claims = len(self.text), len(self.claims)

    async def repair(self, model: ChatModel) -> None:
        """A contradicted claim stays, marked. Its correction follows the answer, and is checked too."""
        for claim in [claim for claim in self.claims if claim.verdict == "contradicted"][:MOST_REPAIRS]:
            self._recorder.step(f"Correcting a contradicted claim: {claim.reason}")
            against = [citation for citation in self.citations.all() if citation.id in claim.citations]
            reply = await complete(model, repair_messages(claim, against), REPAIR_TOKENS, REPAIR_SECONDS)
            if reply.strip():
                await self._remark("\n\n**Correction:** ")
                await self.feed(split_claims(reply.strip())[0].rstrip())
                await self.finish()

    @cached_property
    def _checker(self) -> Checker:
        found = self._evidence.found
        return Checker(
            found.view, found.query.text, self._evidence.passages, citations=self.citations, judge=self._judge
        )

    async def _remark(self, text: str) -> None:
        """Add words of ibid's own, which are no claim."""
        await self.finish()
        self.text += text
        self._recorder.wrote(text)
        self._add([Claim(text=text, citations=[], verdict="none")])
        self._settled, self._settled_claims = len(self.text), len(self.claims)

    def _unchecked(self) -> list[str]:
        return split_claims(self.text[self._settled :])[len(self.claims) - self._settled_claims :]

    async def _check(self, pieces: list[str]) -> None:
        if pieces and self._judge and not JUDGE.is_fetched and not self.claims:
            self._recorder.step("Checking. The judge of claims may have to be downloaded first, once")
        if pieces:
            self._add(await asyncio.to_thread(lambda: list(map(self._checker.claim, pieces))))

    def _add(self, claims: list[Claim]) -> None:
        self.claims += claims
        cited = {number for claim in claims for number in claim.citations}
        citations = [citation for citation in self.citations.all() if citation.id in cited]
        self._recorder.checked(Checked(claims=claims, citations=citations))
