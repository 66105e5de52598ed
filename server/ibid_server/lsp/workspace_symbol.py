"""`workspace/symbol`."""

import asyncio
from typing import TYPE_CHECKING

from lsprotocol import types

from ibid_server.errors import IbidError
from ibid_server.lsp.positions import line_location
from ibid_server.lsp.session import Session

if TYPE_CHECKING:
    from ibid_server.engine import Engine

MOST_SYMBOLS = 200
_KINDS = {kind.name.lower(): kind for kind in types.SymbolKind} | {
    "macro": types.SymbolKind.Function,
    "member": types.SymbolKind.EnumMember,
    "trait": types.SymbolKind.Interface,
    "type": types.SymbolKind.Class,
    "union": types.SymbolKind.Struct,
}


async def workspace_symbol(
    session: Session, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    try:
        return await asyncio.to_thread(_symbols, await session.searchable_engine(), params.query)
    except IbidError:
        return []  # The status says what is wrong; an error for every key that is typed would not help.


def _symbols(engine: "Engine", query: str) -> list[types.SymbolInformation]:
    return [
        types.SymbolInformation(
            name=symbol.name,
            kind=_KINDS.get(symbol.kind, types.SymbolKind.Variable),
            location=line_location(symbol.uri, symbol.line),
            container_name=symbol.container or None,
        )
        for symbol in engine.navigator.symbols(query, MOST_SYMBOLS)
        if not symbol.text_uri  # The lines of a notebook's code are not those of its file.
    ]
