"""The extra folders and remote stores that the user has attached.

They are kept beside the user's config file and read from nowhere else, so a clone cannot add one.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ibid_server.errors import ConfigError, IbidError, UsageError
from ibid_server.folders import config_file
from ibid_server.record_folder import write_record

VERSION = 1
WORKSPACE = "workspace"
"""What `source:` calls the folders that are open in their own right."""
SECONDS_FOR_LOCK = 10
_NAME = re.compile(r"\w[\w.-]{0,39}")


@dataclass(frozen=True)
class Source:
    name: str
    location: str
    """An absolute folder or, for a remote source, its store's folder or URL."""
    remote: bool = False
    workspace: Path | None = None
    """None when it is attached to every workspace."""
    options: tuple[tuple[str, str], ...] = ()
    """A remote store's settings, such as its endpoint and the credentials' profile."""
    packages: bool = False
    """An environment or a package cache, of which only a package that is asked about is read."""


def sources_file() -> Path:
    return config_file().with_name("sources.json")


def sources_for(roots: Sequence[Path]) -> list[Source]:
    """Of two with one name, the workspace's own hides the one that is attached everywhere."""
    if not (stored := _read(sources_file())):
        return []
    found: dict[str, Source] = {}
    for workspace in [*(root.resolve() for root in roots), None]:
        for source in stored:
            if source.workspace == workspace:
                found.setdefault(source.name.casefold(), source)
    return list(found.values())


def all_sources() -> list[Source]:
    """Those of every workspace."""
    return _read(sources_file())


def attach(source: Source) -> None:
    """Attaching a source again changes its options."""
    if not _NAME.fullmatch(source.name) or source.name.casefold() == WORKSPACE:
        raise UsageError(
            f"{source.name[:50]!r} cannot name a source. Use up to 40 letters, digits, dots and dashes, "
            f"and not `{WORKSPACE}`."
        )
    with _editing() as sources:
        sources[:] = [other for other in sources if replace(other, options=source.options) != source]
        for other in sources:
            _refuse_clash(source, other)
        sources.append(source)


def detach(name: str, roots: Sequence[Path]) -> Source:
    with _editing() as sources:
        known = {source.name.casefold(): source for source in sources_for(roots)}
        if name.casefold() not in known:
            names = ", ".join(source.name for source in known.values())
            cure = f"The sources are {names}." if names else "It has none; `ibid source add` attaches one."
            raise UsageError(
                f"This workspace has no source named {name[:50]!r}. {cure}",
                None if names else "unknown-source",
            )
        sources.remove(known[name.casefold()])
    return known[name.casefold()]


def _refuse_clash(new: Source, old: Source) -> None:
    if old.workspace not in (None, new.workspace):
        return
    if old.name.casefold() == new.name.casefold() or old.location == new.location:
        raise UsageError(
            f"{old.location} is already attached as `{old.name}`. "
            f"Choose another name or folder, or run `ibid source remove {old.name}` first."
        )


@contextmanager
def _editing() -> Iterator[list[Source]]:
    from filelock import FileLock

    file = sources_file()
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock"), timeout=SECONDS_FOR_LOCK):
            sources = _read(file)
            yield sources
            record = {"version": VERSION, "sources": [*map(_record, sources)]}
            write_record(file.resolve(), record, users_own=True)
    except OSError as error:
        cause = error.strerror or "another process holds its lock"
        raise IbidError(f"{file} cannot be written: {cause}. Put that right, and try again.") from error


def _record(source: Source) -> dict[str, Any]:
    return {
        **vars(source),
        "workspace": source.workspace and str(source.workspace),
        "options": dict(source.options),
    }


def _read(file: Path) -> list[Source]:
    try:
        if not (content := file.read_bytes()).strip():
            return []
        stored = json.loads(content)
        if (version := stored["version"]) != VERSION:
            raise ConfigError(f"{file} has version {version!r}, and this ibid reads {VERSION}. Upgrade ibid.")
        return list(map(_source, stored["sources"]))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise ConfigError(f"{file} cannot be read: {error.strerror}. Check its permissions.") from error
    except json.JSONDecodeError as error:
        raise ConfigError(f"{file} is not JSON at line {error.lineno}. Correct it or delete it.") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ConfigError(f"{file} is not a list of sources. Correct it or delete it.") from error


def _source(record: Mapping[str, Any]) -> Source:
    source = Source(
        record["name"],
        record["location"],
        record.get("remote") is True,
        Path(record["workspace"]) if record.get("workspace") else None,
        tuple(sorted((key, str(value)) for key, value in record.get("options", {}).items())),
        record.get("packages") is True,
    )
    # A relative folder would mean whatever the current one holds, which may be a clone.
    located = Path(source.location).is_absolute() or (source.remote and "://" in source.location)
    if not _NAME.fullmatch(source.name) or not located or "\0" in source.location:
        raise ValueError(source)
    return source
