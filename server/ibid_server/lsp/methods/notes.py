"""Answers that are kept: as a note, as a trace, and by the anchors of their citations."""

import asyncio
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, Literal
from urllib.parse import quote, unquote

from ibid_server.engine import Traces, file_name
from ibid_server.errors import UsageError
from ibid_server.limits import checked_text
from ibid_server.lsp.params import call
from ibid_server.lsp.session import Session, path_of
from ibid_server.types import Answer, Citation, Claim
from ibid_server.wire import to_wire


async def locate(session: Session, anchor: str, uri: str = "") -> object:
    """Where a citation's lines are now. `uri` is the citation's, and tells like folders apart.

    Params: `{anchor: string, uri?: string}`

    Result: `Partial<Span> & {state: "current" | "moved" | "changed" | "gone", reformatted?: true, reason?:
    string}`
    """
    found = await asyncio.to_thread((await session.tracker()).locate, anchor, path_of(uri))
    remarks = {"state": found.state, "reformatted": found.reformatted, "reason": found.reason}
    return (to_wire(found.span) if found.source else {}) | {key: it for key, it in remarks.items() if it}


async def delete_traces(_session: Session, conversation: str, ids: list[str] | None = None) -> object:
    """Deletes the traces of the questions that were asked with this `conversation`, and those in `ids`.

    Params: `{conversation: string, ids?: string[]}`

    Result: `{deleted: number}`
    """
    return {"deleted": await asyncio.to_thread(Traces().delete, conversation, ids or [])}


async def note(session: Session, question: str, answer: dict[str, Any], uri: str = "") -> dict[str, str]:
    """An answer as a Markdown note. Its links are relative to `uri`, or to the first folder.

    Params: `{question: string, answer: Answer, uri?: string}`

    Result: `{text: string, fileName: string}`
    """
    question, given = checked_text(question, "question"), call(_answer, answer, "answer")
    tracker, name, file = await session.tracker(), file_name(question), path_of(uri)
    if file is None and not session.roots:
        raise UsageError("No folder is open for the note to go in. Send the note's `uri`.", "no-folder")
    text = await asyncio.to_thread(tracker.note, question, given, file or session.roots[0] / name)
    return {"text": text, "fileName": name}


def _answer(
    claims: list[Any],
    citations: list[Any],
    kind: Literal["generated", "quoted", "abstained"] = "generated",
    text: str = "",
    sources: list[Any] | None = None,
    notices: list[Any] | None = None,
) -> Answer:
    """What a note has no use for is not read, so a fault there is none."""
    return Answer(
        kind=kind,
        text=text,
        claims=[call(Claim, _with_default(claim, "citations", []), "claims") for claim in claims],
        citations=[_citation(cited, "citations") for cited in citations],
        sources=[_citation(source, "sources") for source in sources or ()],
        notices=list(map(str, notices or ())),
        trace_id="",
    )


def _with_default(given: object, key: str, default: object) -> object:
    return given | {key: default} if isinstance(given, dict) and given.get(key) is None else given


def _citation(given: object, name: str) -> Citation:
    citation = call(Citation, _with_default(given, "quote", ""), name)
    if min(citation.start_line, citation.end_line) < 1:
        raise UsageError("A citation has a line below 1. Send the answer as ibid gave it.")
    return replace(
        citation, path=PurePosixPath(citation.path).as_posix(), uri=_uri(citation.uri, citation.path)
    )


def _uri(uri: str, path: str) -> str:
    """It becomes a link's target, so it is spelled afresh."""
    if uri.startswith("ibid:/"):
        return "ibid:" + quote(unquote(uri.removeprefix("ibid:")))
    file, parts = path_of(uri), PurePosixPath(path).parts
    if file is None or not parts or file.parts[1:][-len(parts) :] != parts or "\0" in str(file):
        raise UsageError("A citation's `uri` is not that of its `path`. Send the answer as ibid gave it.")
    return file.absolute().as_uri()
