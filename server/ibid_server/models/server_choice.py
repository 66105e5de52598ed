"""Decides which model server to talk to."""

import os
from collections.abc import Iterable
from pathlib import Path

from ibid_indexer.config import is_loopback
from ibid_indexer.system import program_name
from ibid_server.config import Settings
from ibid_server.errors import ModelError
from ibid_server.models.access import DEFAULT_PORT, OPENAI, key_for, openai_url_of, token_for, url_of
from ibid_server.models.api import Server
from ibid_server.models.ollama_server import OllamaServer
from ibid_server.models.own_server import OwnOllama

PROBE_VARIABLE = "IBID_OLLAMA_PROBE"
"""Where to look for a running Ollama. Unlike OLLAMA_HOST, it lets ibid go on to start its own."""
# An editor started from the Dock has none of the shell's PATH.
APP_FOLDERS = (Path("/Applications/Ollama.app/Contents/Resources"), Path("/opt/homebrew/bin"))


def find_server(settings: Settings) -> Server:
    """The one that writes answers."""
    return _openai_server(settings) if settings.openai_url else find_ollama(settings)


def embedding_server(settings: Settings) -> Server:
    if settings.embedder.startswith("ollama:"):
        return find_ollama(settings)
    if not settings.openai_url:
        raise ModelError(
            f"The embedder {settings.embedder} needs a server. Set {OPENAI.address}.", OPENAI.bad_address
        )
    return _openai_server(settings)


def find_ollama(settings: Settings) -> OllamaServer:
    if server := available_ollama(settings):
        return server
    if installed_program():
        raise _usual_server().not_running()
    raise ModelError("Ollama is not installed. Run `ibid setup` to install it with a model.", "not-set-up")


def available_ollama(settings: Settings) -> OllamaServer | None:
    """ibid's own comes before one that happens to run, because it has the model that setup installed."""
    if settings.ollama_host:
        return _named_server(settings)
    if (own := OwnOllama()).is_set_up():
        return own.start()
    usual = _usual_server()
    return usual if usual.version() else None


def installed_program() -> Path | None:
    """A relative folder on PATH would let the workspace choose the program."""
    on_path = [Path(folder) for folder in os.get_exec_path()]
    return program_in(folder for folder in [*on_path, *APP_FOLDERS] if folder.is_absolute())


def program_in(folders: Iterable[Path]) -> Path | None:
    programs = (folder / program_name("ollama") for folder in folders)
    return next((program for program in programs if os.access(program, os.X_OK) and program.is_file()), None)


def _openai_server(settings: Settings) -> Server:
    from ibid_server.models.openai_server import OpenAIServer  # slow to import, and most have no use for it

    url = openai_url_of(settings.openai_url)
    return OpenAIServer(url, token=key_for(url), ca_file=settings.ollama_ca_file)


def _named_server(settings: Settings) -> OllamaServer:
    """The token goes to this server alone."""
    url = url_of(settings.ollama_host)
    server = OllamaServer(url, token=token_for(url, settings), ca_file=settings.ollama_ca_file)
    if server.version():
        return server
    if not is_loopback(url):
        raise server.not_running()
    raise ModelError(
        f"Ollama is not running at {server.address}. "
        "Start it, or unset OLLAMA_HOST (the `ollama_host` setting) and run `ibid setup`.",
        "bad-host",
    )


def _usual_server() -> OllamaServer:
    return OllamaServer(url_of(os.environ.get(PROBE_VARIABLE) or f"127.0.0.1:{DEFAULT_PORT}"))
