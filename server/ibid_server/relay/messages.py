"""What passes through the socket: lines of JSON, which can hold only plain values and ibid's records.

A connection carries one `[VERSION, terms, method, arguments]`, and then `[kind, value]` replies up to a
`result` or an error. A server declines by closing the connection.
"""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from ibid_server import __version__, types
from ibid_server.config import VARIABLES, Settings
from ibid_server.errors import IbidError, UsageError
from ibid_server.folders import cache_folder, config_file, data_folder

VERSION = 1
SECONDS_BETWEEN_BEATS = 0.2
# None of them writes to the workspace.
METHODS = frozenset(
    {
        "update",
        "search",
        "references",
        "ask",
        "warm",
        "check",
        "text_of",
        "why_question",
        "impact_question",
        "changes_question",
        "overview_question",
        "navigator.complete",
        "navigator.related",
    }
)
ERRORS = {"usage-error": UsageError, "error": IbidError}
_RECORDS = {name: kind for name, kind in vars(types).items() if isinstance(kind, type) and is_dataclass(kind)}
# Beside the settings, the engine reads credentials, git's config, the time zone and where packages are.
_READ_PREFIXES = ("IBID_", "AWS_", "GIT_CONFIG_")
_READ_NAMES = ("TZ", "XDG_CONFIG_HOME", "VIRTUAL_ENV", "CONDA_PREFIX", "CARGO_HOME", "GOPATH", "GOMODCACHE")


def terms(roots: Sequence[Path], settings: Settings, environment: Mapping[str, str]) -> str:
    """A digest of all that a result depends on, beside the files. A caller's must equal the server's."""
    read = {
        name: value
        for name, value in environment.items()
        if value and name not in VARIABLES and (name.startswith(_READ_PREFIXES) or name in _READ_NAMES)
    }
    # The workspace's own environment is searched whether it is active or not.
    if Path(os.path.realpath(read.get("VIRTUAL_ENV", "/"))).parent in roots:
        read.pop("VIRTUAL_ENV", None)
    folders = (cache_folder(), data_folder(), config_file())
    return hashlib.sha256(
        ascii((__version__, [*roots], settings, folders, sorted(read.items()))).encode()
    ).hexdigest()


def encoded(*message: object) -> bytes:
    return json.dumps([_plain(part) for part in message]).encode() + b"\n"


def decoded(line: bytes) -> Any:
    """Raises ValueError for anything but a whole message."""
    try:
        return json.loads(line, object_hook=_revived)
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("The message has a record that this ibid does not know.") from error


def _plain(value: object) -> object:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, tuple):
        return {"$": "tuple", "items": [_plain(item) for item in value]}
    if isinstance(value, Path):
        return {"$": "Path", "path": str(value)}
    if is_dataclass(value):
        given = {field.name: _plain(getattr(value, field.name)) for field in fields(value) if field.init}
        return {"$": type(value).__name__, **given}
    return value


def _revived(record: dict[str, Any]) -> object:
    kind = record.pop("$")
    if kind == "tuple":
        return tuple(record["items"])
    return Path(record["path"]) if kind == "Path" else _RECORDS[kind](**record)
