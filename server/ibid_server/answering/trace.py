"""How an answer came about, kept for the user alone."""

import re
import uuid
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ibid_server.errors import IbidError
from ibid_server.folders import data_folder
from ibid_server.markdown import counted
from ibid_server.models.chat import Message
from ibid_server.record_folder import RecordFolder
from ibid_server.types import Answer
from ibid_server.wire import to_wire

VERSION = 1
MOST_KEPT = 200


@dataclass(frozen=True)
class Candidate:
    place: str
    score: float
    signals: dict[str, float]


@dataclass(frozen=True)
class Rewrite:
    """One search that was run."""

    text: str
    terms: list[str]
    names: list[str]
    candidates: list[Candidate]


@dataclass(frozen=True)
class SourceRead:
    """An extra or remote source that gave a candidate or a passage."""

    name: str
    remote: bool
    commit: str | None


@dataclass(frozen=True, kw_only=True)
class Trace:
    version: int = VERSION
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    asked_at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    roots: list[Path] = field(default_factory=list)
    question: str
    conversation: str | None = None
    mode: str
    filters: tuple[str, ...] = ()
    sources: list[SourceRead] = field(default_factory=list)
    passages: list[str] = field(default_factory=list)
    """The places of those that the answer was made from."""
    withheld: bool = False
    """Whether text is left out, because it is unsaved, or a remote source's, where access can be revoked."""
    searches: list[Rewrite] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    model: str | None = None
    prompt: list[Message] = field(default_factory=list)
    answer: Answer | None = None
    """Absent when the question was cancelled."""
    timings: dict[str, float] = field(default_factory=dict)
    """Seconds from the question to each event."""


class Traces:
    def __init__(self) -> None:
        self._records = RecordFolder(data_folder() / "traces", MOST_KEPT)

    def keep(self, trace: Trace) -> None:
        self._records.put(trace.id, to_wire(_without_text(trace) if trace.withheld else trace))

    def get(self, trace_id: str) -> dict[str, Any]:
        trace = self._records.get(trace_id) if re.fullmatch(r"[0-9a-f]{12}", trace_id) else None
        if trace is None:
            raise IbidError(
                f"There is no trace {trace_id[:40]}. Ask again with the `traces` setting on; "
                "`ibid trace --list` shows those that are kept."
            )
        if trace.get("version") != VERSION:
            raise IbidError(f"Trace {trace_id} was written by a newer ibid. Upgrade ibid to read it.")
        return trace

    def of(self, root: Path) -> list[dict[str, Any]]:
        """A workspace's traces, the newest first."""
        traces = filter(None, map(self._records.get, self._records.names()))
        here = (t for t in traces if root.resolve() in [Path(one).resolve() for one in t.get("roots", ())])
        return [trace for trace in here if trace.get("version") == VERSION]

    def clear(self) -> int:
        return self._records.remove(lambda _: True)

    def delete(self, conversation: str, ids: Collection[str]) -> int:
        """Those of a conversation, and those with the given ids."""
        return self._records.remove(
            lambda trace: trace.get("id") in ids or conversation == trace.get("conversation")
        )

    def reminder(self) -> list[str]:
        """What to tell someone who has just had old text purged."""
        count = len(self._records.names())
        return [
            f"Questions and the lines that were read for them remain in {counted(count, 'trace')}. "
            "`ibid trace --clear` deletes them all."
        ] * bool(count)


def _without_text(trace: Trace) -> Trace:
    """The model's words and the steps repeat what was read, and an anchor holds hashes of it."""
    answer = trace.answer and replace(
        trace.answer,
        text="",
        claims=[replace(claim, text="", reason=None) for claim in trace.answer.claims],
        citations=[replace(cited, quote="", anchor="", symbol=None) for cited in trace.answer.citations],
        sources=[],
    )
    searches = [Rewrite(trace.question, [], [], search.candidates) for search in trace.searches]
    return replace(trace, searches=searches, steps=[], prompt=[], answer=answer)
