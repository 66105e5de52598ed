"""What one run uses: a search mode, an ask mode and settings."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast, get_args

from ibid_server.config import load_settings, setting_from_text
from ibid_server.errors import ConfigError, UsageError
from ibid_server.types import AskMode, SearchMode


@dataclass(frozen=True)
class Configuration:
    name: str
    search: SearchMode
    ask: AskMode
    settings: dict[str, Any]
    """Only the overrides."""

    @property
    def label(self) -> str:
        values = {"search": self.search, "ask": self.ask, **self.settings}
        return ", ".join(f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in values.items())


def configuration(name: str, assignments: Iterable[str], root: Path) -> Configuration:
    """From `KEY=VALUE` texts, of which the last for each key counts."""
    values = dict(map(_assigned, assignments))
    search = cast(SearchMode, _mode(values, "search", get_args(SearchMode)))
    ask = cast(AskMode, _mode(values, "ask", get_args(AskMode)))
    load_settings(root)  # A fault in a settings file is not a usage error.
    try:
        load_settings(root, flags=values)
    except ConfigError as error:
        raise UsageError(str(error)) from error
    return Configuration(name, search, ask, values)


def _assigned(assignment: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise UsageError(f"{assignment!r} has no value. Write KEY=VALUE, such as search=thorough.")
    key = key.replace("-", "_")
    return key, setting_from_text(key, text)


def _mode(values: dict[str, Any], key: str, choices: tuple[str, ...]) -> str:
    if (mode := str(values.pop(key, choices[0]))) not in choices:
        raise UsageError(f"`{key}` is {mode!r}. Set it to {' or '.join(choices)}.")
    return mode
