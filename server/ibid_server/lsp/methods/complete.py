"""`ibid/complete`: completes a mention or a filter.

Params: `{word: string}`, the unfinished word, such as `@pa`, `lang:py` or `ki`.

Result: `{items: {text: string, kind: "file" | "folder" | "symbol" | "filter", detail?: string}[]}`, the best
first, where `text` replaces the word.
"""

import asyncio

from ibid_server.engine.exploring import complete
from ibid_server.lsp.params import Params
from ibid_server.lsp.session import Session
from ibid_server.navigation.completion import Item


async def handle(session: Session, params: Params) -> dict[str, list[Item]]:
    word = params.required("word", str)
    return {"items": await asyncio.to_thread(complete, await session.searchable_engine(), word)}
