"""Settings, and the order in which their sources override each other."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ibid_indexer.config import IndexConfig
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode, with_line_feeds
from ibid_server.errors import ConfigError
from ibid_server.folders import config_file

VERSION = 1
WORKSPACE_FILE = ".ibid.toml"
# A workspace's file arrives with a clone, so it decides nothing about hosts, programs or secrets.
WORKSPACE_KEYS = frozenset({"embedder", "model", "exclude", "max_file_bytes", "evidence_chars"})


@dataclass(frozen=True, slots=True)
class Settings(IndexConfig):
    embedder: str = "minilm"
    """`minilm`, `granite`, `ollama:MODEL`, `openai:MODEL`, or `none` for terms and symbols alone."""
    model: str = ""
    """The chat model. Empty means the one that `ibid setup` installs, or the only one at `openai_url`."""
    ollama_host: str = ""
    """Ollama's address. Empty means a running local Ollama, or else ibid's own."""
    ollama_token_file: str = ""
    """A file that holds the bearer token for `ollama_host`. `IBID_OLLAMA_TOKEN` may hold it instead."""
    ollama_ca_file: str = ""
    """A file of PEM certificates to trust for an https `ollama_host` or `openai_url`."""
    openai_url: str = ""
    """An OpenAI-compatible server (`…/v1`) to use in place of Ollama. `IBID_OPENAI_KEY` holds its key."""
    allow_remote_model: bool = False
    """Whether a model may be used that Ollama runs in a cloud."""
    context_tokens: int = 4096
    """The model's context size."""
    evidence_chars: int = 0
    """How much evidence the model is given. Zero means what it reads in a bearable time on this machine."""
    model_context: bool = False
    """Whether the chat model describes each file in the background, for search to use."""
    judge: bool = True
    """Whether a small entailment model may vouch for a claim. It is never used with `embedder = "none"`."""
    answer_cache: bool = True
    """Whether a repeated question is answered from the cache while its evidence is unchanged."""
    traces: bool = True
    """Whether a trace of each answer is kept."""
    relay: bool = True
    """Whether commands may use the engine of a running `ibid lsp` or `ibid mcp`."""
    max_question_chars: int = 20_000
    """Longer questions and queries are refused."""
    max_history_chars: int = 2_000_000
    """A question is refused when the conversation before it is longer."""
    max_message_bytes: int = 32_000_000
    """Larger LSP messages are refused. It is read before the editor sends its settings."""

    def index_config(self) -> IndexConfig:
        return IndexConfig(**{field.name: getattr(self, field.name) for field in fields(IndexConfig)})


_DEFAULTS: dict[str, Any] = {field.name: field.default for field in fields(Settings)}
VARIABLES = {"OLLAMA_HOST" if key == "ollama_host" else f"IBID_{key.upper()}": key for key in _DEFAULTS}
_MINIMUM = {"context_tokens": 1024, "evidence_chars": 0, "max_commits": 0}
_BOOLEANS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def load_settings(
    root: Path | None = None, editor: Mapping[str, Any] | None = None, flags: Mapping[str, Any] | None = None
) -> Settings:
    return Settings(
        **{
            **_from_file(config_file()),
            **(_from_workspace(root / WORKSPACE_FILE) if root else {}),
            **_from_editor(editor or {}),
            **_from_environment(),
            **_checked({key: value for key, value in (flags or {}).items() if value is not None}, "a flag"),
        }
    )


def _from_file(path: Path) -> dict[str, Any]:
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, this never raises
        return {}
    try:
        values = tomllib.loads(with_line_feeds(decode(path.read_bytes())))
    except (OSError, SkippedError, RecursionError, ValueError) as error:
        raise _fault(path, f"{path} cannot be read as TOML: {error}. Correct it or delete it.") from error
    if (version := values.pop("version", VERSION)) != VERSION:
        raise _fault(path, f"{path} has version {version!r}, and this ibid reads {VERSION}. Upgrade ibid.")
    return _checked(values, str(path))


def _from_workspace(path: Path) -> dict[str, Any]:
    values = _from_file(path)
    for key, value in values.items():
        names_a_host = key in ("model", "embedder") and re.search(
            r"[.:].*/|/.*/", re.sub("^(ollama|openai):", "", value)
        )
        if key not in WORKSPACE_KEYS or names_a_host:
            raise _fault(path, f"{path} may not set `{key}` to {value!r}. Move that line to {config_file()}.")
    return values


def _from_editor(settings: Mapping[str, Any]) -> dict[str, Any]:
    """An editor sends camelCase keys, its own settings among them, and empty values for unset ones."""
    values = {re.sub("[A-Z]", lambda m: "_" + m[0].lower(), key): value for key, value in settings.items()}
    known = {key: value for key, value in values.items() if key in _DEFAULTS and value not in (None, "", [])}
    return _checked(known, "the editor's settings")


def _from_environment() -> dict[str, Any]:
    values: dict[str, Any] = {}
    for variable, key in VARIABLES.items():
        if text := os.environ.get(variable, "").strip():
            values |= _checked({key: setting_from_text(key, text)}, variable)
    return values


def setting_from_text(key: str, text: str) -> object:
    """Text that does not fit the setting stays text, for `load_settings` to refuse."""
    default = _DEFAULTS.get(key)
    if isinstance(default, bool):
        return _BOOLEANS.get(text.lower(), text)
    if isinstance(default, int):
        return int(text) if text.isdecimal() else text
    return [part.strip() for part in text.split(",") if part.strip()] if isinstance(default, tuple) else text


def _checked(values: Mapping[str, Any], source: str) -> dict[str, Any]:
    for key, value in values.items():
        if key in ("openai_key", "openai_api_key"):
            raise _fault(source, f"{source} may not hold a key. Delete `{key}`, and set IBID_OPENAI_KEY.")
        if key not in _DEFAULTS:
            close = difflib.get_close_matches(key, _DEFAULTS, n=1)
            cure = f"Did you mean `{close[0]}`?" if close else f"The settings are {', '.join(_DEFAULTS)}."
            raise _fault(source, f"{source} has an unknown setting, `{key}`. {cure}")
        if expected := _unmet_expectation(key, value):
            raise _fault(source, f"`{key}` in {source} is {value!r}. Set it to {expected}.")
    return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}


def _fault(source: Path | str, message: str) -> ConfigError:
    return ConfigError(
        message, "bad-workspace-file" if Path(source).name == WORKSPACE_FILE else "bad-setting"
    )


def _unmet_expectation(key: str, value: object) -> str | None:
    default = _DEFAULTS[key]
    if key == "embedder":
        met = isinstance(value, str) and re.fullmatch(r"minilm|granite|none|(ollama|openai):\S+", value)
        return None if met else '"minilm", "granite", "none", "ollama:MODEL" or "openai:MODEL"'
    if isinstance(default, bool):
        return None if isinstance(value, bool) else "true or false"
    if isinstance(default, int):
        least = _MINIMUM.get(key, 1)
        return None if type(value) is int and value >= least else f"a whole number, {least} or more"
    if isinstance(default, tuple):
        is_list = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return None if is_list else 'a list of patterns, such as ["build/"]'
    return None if isinstance(value, str) else "a string"
