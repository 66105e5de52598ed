"""`textDocument/hover`."""

import asyncio
from dataclasses import replace

from lsprotocol import types

from ibid_server.errors import IbidError
from ibid_server.lsp.hover_text import HoverText, MarkdownHover
from ibid_server.lsp.positions import Positions
from ibid_server.lsp.session import Session, path_of
from ibid_server.types import NoteLink, SymbolCard


async def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    """During a long first index, what is indexed so far has to do."""
    try:
        engine = await session.engine()
        await engine.started(unless_slow=True)
        step = engine.progress() if engine.starting else None
        found = await look_up(session, params.text_document.uri, params.position)
    except IbidError:
        return None  # The status says what is wrong; an error for every move of the mouse would not help.
    if found is None:
        reading = step and f"ibid has read {step.done:,} of {step.total:,} files so far."
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, reading)) if reading else None
    client, brief = session.client, session.editor_settings.get("briefHover")
    client = replace(client, brief_hover=brief) if isinstance(brief, bool) else client
    plain = _wants_plain_text(session)
    text = HoverText(client) if plain else MarkdownHover(client)
    kind = types.MarkupKind.PlainText if plain else types.MarkupKind.Markdown
    value = text.of_note(found) if isinstance(found, NoteLink) else text.of_symbol(found)
    return types.Hover(types.MarkupContent(kind, value))


async def look_up(session: Session, uri: str, position: types.Position) -> SymbolCard | NoteLink | None:
    if (file := path_of(uri)) is None:
        return None
    engine, line = await session.engine(), position.line + 1
    text = await session.line_text(uri, file, line)
    column = Positions(text, session.workspace.position_encoding).characters_in(position.character)
    return await asyncio.to_thread(
        lambda: engine.navigator.linked_note(file, text, column) or engine.describe(file, line, text, column)
    )


def _wants_plain_text(session: Session) -> bool:
    documents = session.client_capabilities.text_document
    formats = documents.hover.content_format if documents and documents.hover else None
    return bool(formats and formats[0] == types.MarkupKind.PlainText)
