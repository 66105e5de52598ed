"""`ibid/note`: an answer as a Markdown note. Its links are relative to `uri`, or to the first folder.

Params: `{question: string, answer: Answer, uri?: string}`

Result: `{text: string, fileName: string}`
"""

import asyncio
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import quote, unquote

from ibid_server.errors import UsageError
from ibid_server.limits import checked_text
from ibid_server.lsp.params import Params
from ibid_server.lsp.session import Session, path_of
from ibid_server.notes import file_name
from ibid_server.types import Answer, Citation, Claim, Verdict


async def handle(session: Session, params: Params) -> dict[str, str]:
    question = checked_text(params.required("question", str), "question")
    answer = _answer(Params(params.required("answer", dict), "answer"))
    tracker = await session.tracker()
    name, file = file_name(question), path_of(params.optional("uri", str) or "")
    if file is None and not session.roots:
        raise UsageError("No folder is open for the note to go in. Send the note's `uri`.")
    text = await asyncio.to_thread(tracker.note, question, answer, file or session.roots[0] / name)
    return {"text": text, "fileName": name}


def _answer(fields: Params) -> Answer:
    return Answer(
        kind=fields.choice("kind", Literal["generated", "quoted", "abstained"]),
        text=fields.optional("text", str) or "",
        claims=[_claim(Params(item, "claims")) for item in fields.required("claims", list)],
        citations=[_citation(Params(item, "citations")) for item in fields.required("citations", list)],
        sources=[_citation(Params(item, "sources")) for item in fields.optional("sources", list) or ()],
        notices=list(map(str, fields.optional("notices", list) or ())),
        trace_id=fields.optional("traceId", str) or "",
    )


def _claim(fields: Params) -> Claim:
    fields.required("verdict", str)
    return Claim(
        text=fields.required("text", str),
        citations=fields.optional("citations", list) or [],
        verdict=fields.choice("verdict", Verdict),
        reason=fields.optional("reason", str),
    )


def _citation(fields: Params) -> Citation:
    path = fields.required("path", str)
    return Citation(
        id=fields.required("id", int),
        path=PurePosixPath(path).as_posix(),
        uri=_uri(fields.required("uri", str), path),
        page=fields.optional("page", int),
        source=fields.optional("source", str),
        commit=fields.optional("commit", str),
        text_uri=fields.optional("textUri", str),
        author=fields.optional("author", str),
        date=fields.optional("date", str),
        start_line=fields.count("startLine"),
        end_line=fields.count("endLine"),
        quote=fields.optional("quote", str) or "",
        anchor=fields.required("anchor", str),
    )


def _uri(uri: str, path: str) -> str:
    """It becomes a link's target, so it is spelled afresh."""
    if uri.startswith("ibid:/"):
        return "ibid:" + quote(unquote(uri.removeprefix("ibid:")))
    file, parts = path_of(uri), PurePosixPath(path).parts
    if file is None or not parts or file.parts[1:][-len(parts) :] != parts or "\0" in str(file):
        raise UsageError("A citation's `uri` is not that of its `path`. Send the answer as ibid gave it.")
    return file.absolute().as_uri()
