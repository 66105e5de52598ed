"""Tells the asker how an answer is coming, and notes it for the trace. No step decides anything from it."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ibid_server.anchors.citations import Citations
from ibid_server.answering.privacy import may_store, names_private_symbol
from ibid_server.answering.trace import Candidate, Rewrite, SourceRead, Trace
from ibid_server.corpus.passage import Passage
from ibid_server.evidence.context import Context
from ibid_server.evidence.gathering import Evidence, Shortlist
from ibid_server.models.chat import Message
from ibid_server.query.filters import as_written
from ibid_server.types import Answer, AnswerProgress, Checked, Citation, Question

OnProgress = Callable[[AnswerProgress], None]


class Recorder:
    def __init__(self, question: Question, roots: Sequence[Path], on_progress: OnProgress) -> None:
        self._trace = Trace(
            question=question.text, conversation=question.conversation, mode=question.mode, roots=list(roots)
        )
        self._on_progress, self._began = on_progress, time.monotonic()
        self._found: Shortlist | None = None
        self._context = Context()
        self._passages: list[Passage] = []

    @property
    def trace_id(self) -> str:
        return self._trace.id

    def searched(self, found: Shortlist, context: Context) -> None:
        self._found, self._context = found, context
        self._mark("search")
        if context.is_deep and not (found.abstention or found.facts or self._trace.steps):
            self.step("Following the calls that the likeliest lines make")

    async def announce(self, evidence: Evidence) -> list[Citation]:
        citations = Citations(evidence.found.view.corpus)
        sources = await asyncio.to_thread(lambda: [citations.cite(passage) for passage in evidence.passages])
        self._on_progress(AnswerProgress(sources=sources, filters=as_written(evidence.found.query.filters)))
        self._passages += evidence.passages
        self._trace = replace(self._trace, passages=[source.label for source in sources])
        self._mark("sources")
        return sources

    def step(self, step: str, wait_seconds: float | None = None) -> None:
        """With the seconds that it is expected to take, if they are known."""
        self._trace = replace(self._trace, steps=[*self._trace.steps, step])
        self._on_progress(AnswerProgress(step=step, wait_seconds=wait_seconds))

    def prompted(self, model: str, messages: Sequence[Message]) -> None:
        self._trace = replace(self._trace, model=model, prompt=list(messages))

    def wrote(self, delta: str) -> None:
        self._mark("first word")
        self._on_progress(AnswerProgress(delta=delta))

    def checked(self, checked: Checked) -> None:
        self._on_progress(AnswerProgress(delta="", checked=checked))

    def answered(self, answer: Answer, cited: Sequence[Passage]) -> None:
        self._passages += cited
        self._trace = replace(self._trace, answer=replace(answer, diagram=None))

    def trace(self) -> Trace | None:
        """None for a question that did not get as far as its search."""
        if (found := self._found) is None:
            return None
        self._mark("end")
        snapshot, answer = found.view.corpus.snapshot, self._trace.answer
        files = [snapshot.file(hit.row) for hit in found.hits]
        files += [passage.file for passage in self._passages]
        sources = (SourceRead(file.source, file.remote, file.commit or None) for file in files if file.source)
        return replace(
            self._trace,
            filters=tuple(as_written(found.query.filters)),
            sources=list(dict.fromkeys(sources)),
            searches=[_rewrite(found)],
            withheld=not may_store(self._context, self._passages)
            or (answer is not None and names_private_symbol(answer, snapshot)),
        )

    def _mark(self, event: str) -> None:
        self._trace.timings.setdefault(event, round(time.monotonic() - self._began, 3))


def _rewrite(found: Shortlist) -> Rewrite:
    candidates = [
        Candidate(
            found.view.corpus.hit(hit.row).label,
            round(hit.score, 3),
            {name: round(value, 3) for name, value in (hit.signals | {"diversity": hit.diversity}).items()},
        )
        for hit in found.hits
    ]
    names = [name.text for name in found.query.names if name.certainty > 0.5]
    return Rewrite(found.query.whole, list(found.query.terms), names, candidates)
