"""The extra folders and remote stores that are searched with the workspace."""

import asyncio
from pathlib import Path

from ibid_server.engine import attach_source, forget_source, list_sources
from ibid_server.errors import UsageError
from ibid_server.lsp.session import Session, path_of
from ibid_server.sources import detach


async def sources(session: Session) -> object:
    """Lists the extra folders and remote stores that are searched with this workspace.

    Result: `{sources: {name: string, location: string, remote: boolean, packages: boolean, everywhere:
    boolean, missing: boolean, options: {[key: string]: string}}[]}`
    """
    return {"sources": await asyncio.to_thread(list_sources, list(session.roots))}


async def add_source(
    session: Session,
    name: str,
    location: str,
    everywhere: bool = False,
    options: dict[str, str] | None = None,
) -> object:
    """Attaches a folder or a published store to the first workspace folder, or to all.

    Params: `{name: string, location: string, everywhere?: boolean, options?: {[key: string]: string}}`, where
    `location` is an absolute path, a `file:` URI or an `s3://` URL.

    Result: as for `ibid/sources`.
    """
    roots = list(session.roots)
    await asyncio.to_thread(attach_source, roots, name, _location(location), everywhere, options or {})
    return await _reopened(session)


async def remove_source(session: Session, name: str) -> object:
    """Detaches a source and removes its index. Its files are left alone.

    Params: `{name: string}`

    Result: as for `ibid/sources`.
    """
    removed = await asyncio.to_thread(detach, name, list(session.roots))
    remaining = await _reopened(session)
    await asyncio.to_thread(forget_source, Path(removed.location))
    return remaining


async def _reopened(session: Session) -> object:
    await asyncio.to_thread((await session.engine()).status)
    return await sources(session)


def _location(given: str) -> str:
    """The server's current folder means nothing to the user."""
    location = str(path_of(given) or given)
    if not (Path(location).is_absolute() or location.startswith("~") or "://" in location):
        raise UsageError(f"`location` is {given[:200]!r}. Send an absolute path or an s3:// URL.")
    return location
