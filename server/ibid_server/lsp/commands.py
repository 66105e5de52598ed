"""`workspace/executeCommand`, for editors that have no chat. Each command opens its result as Markdown.

A command takes one argument, and returns `{uri: string, markdown: string}`.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from lsprotocol import types

from ibid_server.errors import UsageError
from ibid_server.lsp import hover
from ibid_server.lsp.page_text import Page
from ibid_server.lsp.pages import Pages
from ibid_server.lsp.params import Count, call
from ibid_server.lsp.progress import answer_progress
from ibid_server.lsp.session import Session, path_of
from ibid_server.types import AskMode, Question, Selection, SymbolCard

MOST_MESSAGE_CHARS = 2000
AROUND_AN_ERROR = 3
Written = tuple[Path, str]


async def ask(
    session: Session,
    page: Page,
    question: str,
    mode: AskMode = "quick",
    uri: str = "",
    start_line: Count | None = None,
    end_line: Count | None = None,
) -> Written:
    """`string | {question: string, mode?: "quick" | "deep", uri?: string, startLine?: number,
    endLine?: number}`: answers a question, about the lines if there are any."""
    if start_line and not (uri and end_line):
        raise UsageError(
            f"`{'endLine' if uri else 'uri'}` is missing from `arguments`. Send it with `startLine`."
        )
    lines = _lines(session, uri, start_line, end_line) if start_line and end_line else None
    asked = Question(question, selection=lines, mode=mode, active_file=path_of(uri))
    return await _answer(session, page, asked)


async def search(_session: Session, page: Page, query: str) -> Written:
    """`string | {query: string}`: lists the passages that match."""
    return await asyncio.to_thread(lambda: page.of_hits(query, page.engine.search(query)))


async def explain(
    session: Session, page: Page, uri: str, start_line: Count, end_line: Count, character: int | None = None
) -> Written:
    """`{uri: string, startLine: number, endLine: number, character?: number}`: explains the lines, or the
    symbol at an LSP column of the first."""
    cursor = None if character is None else types.Position(start_line - 1, max(character, 0))
    card = cursor and await hover.look_up(session, uri, cursor)
    if isinstance(card, SymbolCard) and not card.definition.text_uri:
        lines = _lines(session, card.definition.uri, card.definition.start_line, card.definition.end_line)
        question = Question(f"Explain `{card.name}`.", selection=lines, explains=True)
    else:
        question = Question("Explain this code.", selection=_lines(session, uri, start_line, end_line))
    return await _answer(session, page, question)


async def explain_error(
    session: Session, page: Page, uri: str, start_line: Count, end_line: Count, message: str
) -> Written:
    """`{uri: string, startLine: number, endLine: number, message: string}`: explains an error there."""
    text = f"Explain this error: {message[:MOST_MESSAGE_CHARS]}"
    lines = _lines(session, uri, start_line, end_line, AROUND_AN_ERROR)
    return await _answer(session, page, Question(text, selection=lines))


async def why(session: Session, page: Page, uri: str, start_line: Count, end_line: Count) -> Written:
    """`{uri: string, startLine: number, endLine: number}`: answers from the lines' commits and notes."""
    lines = _lines(session, uri, start_line, end_line)
    return await _answer(session, page, Question("Why is this here?", selection=lines, why=True))


async def related(session: Session, page: Page, uri: str, start_line: Count, end_line: Count) -> Written:
    """`{uri: string, startLine: number, endLine: number}`: lists passages that are like the lines."""
    lines = _lines(session, uri, start_line, end_line)
    found = await asyncio.to_thread(page.engine.navigator.related, lines)
    return await asyncio.to_thread(page.of_hits, f"Related to {lines.file.name}:{lines.start_line}", found)


COMMANDS: dict[str, Callable[..., Awaitable[Written]]] = {
    "ibid.ask": ask,
    "ibid.search": search,
    "ibid.explain": explain,
    "ibid.explainError": explain_error,
    "ibid.why": why,
    "ibid.related": related,
}


async def execute(name: str, pages: Pages, session: Session, *arguments: object) -> dict[str, str]:
    page = Page(await session.searchable_engine(), pages)
    file, text = await call(COMMANDS[name], _fields(name, arguments), "arguments", session, page)
    await pages.show(session, file)
    return {"uri": file.as_uri(), "markdown": text}


def _fields(name: str, arguments: tuple[Any, ...]) -> object:
    if not arguments:
        raise UsageError(f"{name} needs an argument. Give it a text in quotes, or run it as a code action.")
    if all(isinstance(word, str) for word in arguments):
        return dict.fromkeys(("question", "query"), " ".join(arguments))
    return arguments[0]


def _lines(session: Session, uri: str, start: int, end: int, margin: int = 0) -> Selection:
    lines = session.selection(uri, max(min(start, end) - margin, 1), max(start, end) + margin)
    if lines.document is None:
        return lines
    return replace(lines, end_line=min(lines.end_line, lines.document.count("\n") + 1))


async def _answer(session: Session, page: Page, question: Question) -> Written:
    async with answer_progress(session) as report:
        answer = await page.engine.ask(question, report)
    return await asyncio.to_thread(page.of_answer, question.text, answer)
