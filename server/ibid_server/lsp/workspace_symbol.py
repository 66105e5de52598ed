"""`workspace/symbol`."""

from lsprotocol import types

from ibid_server.errors import IbidError
from ibid_server.lsp.positions import line_location
from ibid_server.lsp.session import Session

MOST_SYMBOLS = 200
_KINDS = {kind.name.lower(): kind for kind in types.SymbolKind} | {
    "macro": types.SymbolKind.Function,
    "member": types.SymbolKind.EnumMember,
    "selector": types.SymbolKind.Class,
    "table": types.SymbolKind.Struct,
    "target": types.SymbolKind.Function,
    "trait": types.SymbolKind.Interface,
    "type": types.SymbolKind.Class,
    "union": types.SymbolKind.Struct,
}


async def workspace_symbol(
    session: Session, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    try:
        symbols = await session.run(lambda engine: engine.navigator.symbols(params.query, MOST_SYMBOLS))
    except IbidError:
        return []  # The status says what is wrong; an error for every key that is typed would not help.
    return [
        types.SymbolInformation(
            name=symbol.name,
            kind=_KINDS.get(symbol.kind, types.SymbolKind.Variable),
            location=line_location(symbol.uri, symbol.line),
            container_name=symbol.container or None,
        )
        for symbol in symbols
        if not symbol.text_uri  # The lines of a notebook's code are not those of its file.
    ]
