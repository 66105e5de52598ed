"""The state of the index, and the user's say in it."""

import asyncio

from ibid_server.lsp.session import Session
from ibid_server.types import Status


async def status(session: Session) -> Status:
    """The state of the index.

    Result: `Status`
    """
    return await asyncio.to_thread((await session.engine()).status)


async def pause(session: Session, paused: bool) -> Status:
    """Holds back embedding, `model_context` and long runs of documents and commits. Saves are still indexed.

    Params: `{paused: boolean}`

    Result: `Status`
    """
    (await session.engine()).pause(paused)
    return await status(session)


async def reindex(session: Session) -> Status:
    """Starts reading every file again. Vectors come back from the cache.

    Result: `Status`
    """
    await asyncio.to_thread((await session.engine()).reindex)
    return await status(session)
