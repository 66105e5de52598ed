"""Questions and their answers, and the model that writes them."""

import asyncio
from pathlib import Path
from typing import Any, Literal

from ibid_server.engine import Traces, trace_page
from ibid_server.errors import UsageError
from ibid_server.lsp.params import Count, call
from ibid_server.lsp.session import Session, path_of
from ibid_server.models.model_choice import Models, installed_models
from ibid_server.types import Answer, AnswerProgress, AskMode, Checked, Question, Selection, Turn
from ibid_server.wire import to_wire


async def ask(
    session: Session,
    question: str,
    history: list[Any] | None = None,
    selection: dict[str, Any] | None = None,
    mode: AskMode = "quick",
    generate: bool = True,
    filters: list[str] | None = None,
    model: str = "",
    active_uri: str = "",
    why: bool = False,
    fresh: bool = False,
    explains: bool = False,
    conversation: str = "",
    token: Any = None,
) -> Answer:
    """A cited answer. With a `token`, `ibid/answerProgress` notifications come before it.

    Each is `AnswerProgress & {token}`. `activeUri` is the file that the user is looking at. `why` answers
    from the commits and notes behind the selection, `fresh` passes over the cache, and `explains` keeps the
    answer for the selection's hover.

    Params: `{question: string, history?: {role: "user" | "assistant", content: string}[], selection?: {uri?:
    string, path?: string, startLine: number, endLine: number, text?: string}, mode?: "quick" | "deep",
    generate?: boolean, filters?: string[], model?: string, activeUri?: string, why?: boolean, fresh?:
    boolean, explains?: boolean, conversation?: string, token?: string | number}`

    Result: `Answer`
    """

    def notify(progress: AnswerProgress) -> None:
        if token is not None:
            session.protocol.notify("ibid/answerProgress", {"token": token, **to_wire(progress)})

    asked = Question(
        text=question,
        history=_conversation(history),
        selection=call(_selection, selection, "selection", session) if selection else None,
        mode=mode,
        generate=generate,
        filters=tuple(filters or ()),
        fresh=fresh,
        explains=explains,
        model=model or None,
        active_file=path_of(active_uri),
        why=why,
        conversation=conversation or None,
    )
    return await (await session.searchable_engine()).ask(asked, notify)


async def anchor(session: Session, selection: dict[str, Any]) -> dict[str, str]:
    """An anchor for a selection, by which `ibid/locate` finds its lines after edits.

    Params: `{selection}`, as for `ibid/ask`.

    Result: `{anchor: string}`
    """
    selected = call(_selection, selection, "selection", session)
    return {"anchor": await session.run(lambda engine: engine.cite(selected).anchor)}


async def check(session: Session, text: str, question: str = "") -> Checked:
    """A verdict and citations for each claim of a text.

    Params: `{text: string, question?: string}`

    Result: `Checked`
    """
    return await session.run(lambda engine: engine.check(text, question))


async def trace(_session: Session, id: str) -> dict[str, str]:
    """How an answer was found, as a Markdown page. `id` is the answer's `traceId`.

    Params: `{id: string}`

    Result: `{markdown: string}`
    """
    return {"markdown": await asyncio.to_thread(lambda: trace_page(Traces().get(id)))}


async def models(session: Session) -> Models:
    """Lists the chat models that the model server has, and the one that questions go to.

    Result: `{models: {name: string, bytes: number, readingSpeed?: number, writingSpeed?: number, thinks:
    boolean}[], current?: string, error?: string}`

    Speeds are tokens a second, as last measured here. `bytes` is 0 if unknown. Without a server or a model,
    `error` says what to do.
    """
    return await asyncio.to_thread(installed_models, await session.settings())


async def warm(session: Session, model: str | None = None, history: list[Any] | None = None) -> None:
    """Loads the chat model, and has it read the `history` that the next question will have.

    Send it when the user begins to type. A failure is that question's to report.

    Params: `{model?: string, history?}`, as for `ibid/ask`.

    Result: `null`
    """
    await (await session.engine()).warm(model, _conversation(history))


def _conversation(history: list[Any] | None) -> tuple[Turn, ...]:
    return tuple(turn for item in history or () for turn in call(_turns, item, "history"))


def _turns(
    role: Literal["user", "assistant"] = "user",
    content: str | None = None,
    question: str | None = None,
    answer: str = "",
) -> list[Turn]:
    """An item is one message, or a question with its answer."""
    if question is not None:
        return [Turn("user", question), Turn("assistant", answer)]
    if content is None:
        raise UsageError("`content` is missing from `history`. Send a string.")
    return [Turn(role, content)]


def _selection(
    session: Session,
    start_line: Count,
    end_line: Count,
    uri: str | None = None,
    path: str | None = None,
    text: str | None = None,
) -> Selection:
    if end_line < start_line:
        raise UsageError(
            "`endLine` in `selection` is before `startLine`. Send the first line, then the last."
        )
    if uri is None:
        if path is None:
            raise UsageError("`path` is missing from `selection`. Send it, or `uri`.")
        return Selection(Path(path), start_line, end_line, text)
    if uri.startswith("ibid:"):
        return Selection(Path(), start_line, end_line, text, text_uri=uri)
    opened = session.selection(uri, start_line, end_line)
    if opened.text is not None and (text or "").replace("\r\n", "\n").strip() in opened.text:
        return opened
    return Selection(opened.file, start_line, end_line, text)
