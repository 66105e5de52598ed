"""Ways through the workspace that ask no model."""

from ibid_server.errors import UsageError
from ibid_server.limits import DEFAULT_HITS
from ibid_server.lsp.params import Count
from ibid_server.lsp.positions import Positions
from ibid_server.lsp.session import Session, path_of
from ibid_server.types import Diagram, Found, References, SearchMode, Text

_USUAL_LIMIT = Count(DEFAULT_HITS)


async def search(
    session: Session,
    query: str,
    limit: Count = _USUAL_LIMIT,
    mode: SearchMode = "fast",
    filters: list[str] | None = None,
    typing: bool = False,
    narrow: bool = False,
) -> Found:
    """Lists the passages that best match a query.

    Params: `{query: string, limit?: number, mode?: "fast" | "thorough", filters?: string[], typing?:
    boolean, narrow?: boolean}`. Filters, such as `lang:python` and `-kind:test`, may also stand in the query.
    With `typing`, its last word may be unfinished. With `narrow`, a passage is cut to the definition in it
    that matches.

    Result: `{hits: Hit[], complete: boolean, notices: string[]}`
    """
    given = tuple(filters or ())
    return await session.run(lambda engine: engine.search(query, limit, mode, given, typing, narrow))


async def references(
    session: Session,
    name: str,
    filters: list[str] | None = None,
    follow: bool = False,
    limit: Count | None = None,
) -> References:
    """Lists every line that holds a name or a text, as `ibid refs` does.

    Params: `{name: string, filters?: string[], follow?: boolean, limit?: number}`

    Result: `References`
    """
    return await session.run(lambda engine: engine.references(name, filters or (), follow, limit))


async def related(
    session: Session,
    uri: str,
    start_line: Count,
    end_line: Count,
    limit: Count = _USUAL_LIMIT,
    name: str = "",
) -> Found:
    """Lists the passages that share some lines' names and strings, and then those that are like them.

    Params: `{uri: string, startLine: number, endLine: number, limit?: number, name?: string}`, where `name`
    is the word at the cursor.

    Result: `{hits: Hit[], complete: boolean, notices: string[]}`
    """
    if path_of(uri) is None:
        raise UsageError("`uri` is not a file's. Save the document first.")
    lines = session.selection(uri, *sorted([start_line, end_line]))
    return await session.run(lambda engine: engine.navigator.related(lines, limit, name))


async def connections(
    session: Session, symbol: str | None = None, uri: str = "", line: Count | None = None, column: int = 0
) -> Diagram:
    """Draws a symbol among its callers, callees, base classes, heirs and notes.

    Params: `{uri: string, line: number, column: number} | {symbol: string}`. The line counts from 1, and the
    column in UTF-16 units from 0. Where no symbol is named, the definition around the line is meant.

    Result: `Diagram`, whose first node is the symbol. An edge leads from a caller, an heir or a note.
    """
    if symbol is not None:
        return await session.run(lambda engine: engine.navigator.connections_of(symbol))
    if not uri or line is None:
        raise UsageError(f"`{'line' if uri else 'uri'}` is missing from `params`. Send it, or `symbol`.")
    if (file := path_of(uri)) is None:
        raise UsageError("`uri` is not a file's. Save the document, or send `symbol`.")
    words = await session.line_text(uri, file, line)
    character = Positions(words, "utf-16").characters_in(max(column, 0))
    return await session.run(lambda engine: engine.navigator.connections_at(file, line, words, character))


async def complete(session: Session, word: str) -> object:
    """Completes a mention or a filter.

    Params: `{word: string}`, the unfinished word, such as `@pa`, `lang:py` or `ki`.

    Result: `{items: {text: string, kind: "file" | "folder" | "symbol" | "filter", detail?: string}[]}`, the
    best first, where `text` replaces the word.
    """
    return {"items": await session.run(lambda engine: engine.navigator.complete(word))}


async def starters(session: Session) -> dict[str, list[str]]:
    """Suggests up to five questions about the workspace's central symbols and notes.

    Result: `{questions: string[]}`
    """
    return {"questions": await session.run(lambda engine: engine.navigator.starters())}


async def text(session: Session, uri: str) -> Text:
    """The text behind a span's `textUri`, in which its lines count.

    That is a document's extracted text, a commit's message followed by its diff, or a remote source's file.

    Params: `{uri: string}`

    Result: `{text: string, language: string}`
    """
    return await session.run(lambda engine: engine.text_of(uri))
