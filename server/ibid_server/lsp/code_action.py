"""`textDocument/codeAction`: quick fixes for stale citations, and ways to ask about the code."""

import asyncio
import textwrap

from lsprotocol import types

from ibid_server.engine import CitationTracker
from ibid_server.errors import IbidError
from ibid_server.lsp.diagnostics import SOURCE, OpenNote, open_notes
from ibid_server.lsp.session import Session, path_of
from ibid_server.types import IMPACT

OPTIONS = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
MOST_ERRORS = 3
TITLE_CHARS = 50


async def code_action(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    asks = not session.client.has_commands and not params.context.only and path_of(params.text_document.uri)
    return await _quick_fixes(session, params) + (_questions(session, params) if asks else [])


def _questions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, start, end = params.text_document.uri, params.range.start, params.range.end
    lines, text = _lines(uri, params.range), session.open_lines(uri)
    if text is not None and not "".join(text[start.line : end.line + 1]).strip():
        return []
    # In Helix, the cursor is a selection of one character.
    at_cursor = start.line == end.line and end.character - start.character <= 1
    errors = [one for one in params.context.diagnostics if one.source != SOURCE][:MOST_ERRORS]
    return [
        *(_about_error(uri, error) for error in errors),
        _action(
            "Explain this", "ibid.explain", lines | ({"character": start.character} if at_cursor else {})
        ),
        _action("Why is this here?", "ibid.why", lines),
        _action("Find related code", "ibid.related", lines),
        _action(IMPACT, "ibid.ask", lines | {"question": IMPACT}),
    ]


def _about_error(uri: str, error: types.Diagnostic) -> types.CodeAction:
    title = f"Explain this error: {textwrap.shorten(error.message, TITLE_CHARS, placeholder=' ...')}"
    return _action(title, "ibid.explainError", _lines(uri, error.range) | {"message": error.message})


def _action(title: str, command: str, argument: dict[str, object]) -> types.CodeAction:
    return types.CodeAction(f"ibid: {title}", command=types.Command(title, command, arguments=[argument]))


def _lines(uri: str, within: types.Range) -> dict[str, object]:
    """A range that ends at the start of a line holds nothing of that line."""
    first = within.start.line + 1
    last = max(first, within.end.line + bool(within.end.character))
    return {"uri": uri, "startLine": first, "endLine": last}


async def _quick_fixes(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    note, only = open_notes(session).get(params.text_document.uri), params.context.only
    if note is None or (only and types.CodeActionKind.QuickFix not in only):
        return []
    try:
        return await asyncio.to_thread(_fixes, await session.tracker(), note, params.range)
    except IbidError:
        return []  # The status says what is wrong; an error for every move of the cursor would not help.


def _fixes(tracker: CitationTracker, note: OpenNote, within: types.Range) -> list[types.CodeAction]:
    review, actions = tracker.review(note.file), []
    for stale, diagnostic in note.stale(tracker, within):
        if stale.now and (text := review.mended(stale)):
            moved, place = stale.state == "moved", stale.now.span.label
            action = types.CodeAction(
                f"Update the link to {place}" if moved else f"Accept {place} as it is now",
                types.CodeActionKind.QuickFix,
                diagnostics=[diagnostic],
                is_preferred=moved,
                edit=types.WorkspaceEdit(changes={note.uri: [types.TextEdit(diagnostic.range, text)]}),
            )
            actions.append(action)
    return actions
