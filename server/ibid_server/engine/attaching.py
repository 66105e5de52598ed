"""Attaches and lists a workspace's extra sources."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ibid_indexer.discovery.roots import check_root
from ibid_indexer.share.storage import Storage, is_store
from ibid_server.config import load_settings
from ibid_server.errors import IbidError, UsageError
from ibid_server.packages import holds_packages
from ibid_server.sources import Source, attach, sources_for


def list_sources(roots: Sequence[Path]) -> list[dict[str, Any]]:
    """A source is `missing` if its folder is gone, as on a disk that is unplugged."""
    return [
        {
            "name": source.name,
            "location": source.location,
            "remote": source.remote,
            "packages": source.packages,
            "everywhere": source.workspace is None,
            "missing": "://" not in source.location and not Path(source.location).is_dir(),
            "options": dict(source.options),
        }
        for source in sources_for(roots)
    ]


def attach_source(
    roots: Sequence[Path], name: str, location: str, everywhere: bool, options: Mapping[str, str]
) -> Source:
    """A relative folder counts from the current one."""
    if not roots and not everywhere:
        raise UsageError("No folder is open. Open one, or attach the source to every workspace.", "no-folder")
    workspace = None if everywhere else roots[0].resolve()
    if workspace and not workspace.is_dir():
        raise UsageError(f"The workspace {workspace} is not a folder. Check the path.")
    place, remote = _located(location, options)
    if workspace and Path(place) in (root.resolve() for root in roots):
        raise UsageError(f"{place} is the workspace itself, which is searched already. Give another folder.")
    packages = not remote and holds_packages(Path(place))
    source = Source(name, place, remote, workspace, tuple(sorted(options.items())), packages)
    attach(source)
    return source


def _located(location: str, options: Mapping[str, str]) -> tuple[str, bool]:
    """The place, and whether it is a published store. No store is contacted."""
    place = location if "://" in location else _folder(location)
    if is_store(place):
        try:
            return Storage(place, options.items()).url, True
        except IbidError as error:
            raise UsageError(str(error), error.code) from error
    if "://" in location:
        raise UsageError(
            "A source is a folder, or a published store at s3://BUCKET/PREFIX. Clone a repository first, "
            "and give its folder."
        )
    check_root(Path(place), load_settings().index_config())
    if options:
        raise UsageError("Only a published store takes options. Leave them out for a folder of files.")
    return place, False


def _folder(location: str) -> str:
    with contextlib.suppress(OSError, ValueError, RuntimeError):
        if location.strip():
            return str(Path(location).expanduser().resolve())
    raise UsageError(f"{location[:200]!r} is not a path. Give the folder that holds the files.")
