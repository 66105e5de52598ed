"""`ibid/locate`: where a citation's lines are now. `uri` is the citation's, and tells like folders apart.

Params: `{anchor: string, uri?: string}`

Result: `Partial<Span> & {state: "current" | "moved" | "changed" | "gone", reformatted?: true,
reason?: string}`
"""

import asyncio

from ibid_server.lsp.params import Params
from ibid_server.lsp.session import Session, path_of


async def handle(session: Session, params: Params) -> object:
    anchor, hint = params.required("anchor", str), path_of(params.optional("uri", str) or "")
    return await asyncio.to_thread((await session.tracker()).locate, anchor, hint)
