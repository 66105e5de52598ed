"""Checks each part that ibid needs, without downloading or indexing anything."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from importlib import import_module
from pathlib import Path
from typing import Literal

from ibid_indexer.cpu import require_supported_cpu
from ibid_indexer.discovery import Policy
from ibid_indexer.history import commit_paths
from ibid_indexer.system import usable_cores
from ibid_server.config import Settings, load_settings
from ibid_server.errors import IbidError
from ibid_server.folders import cache_folder, data_folder
from ibid_server.models.api import RefusedError, one_line
from ibid_server.models.chat import ChatModel, Message
from ibid_server.models.embedder import ServerEmbedder
from ibid_server.models.in_process import IN_PROCESS
from ibid_server.models.ollama_server import OllamaServer
from ibid_server.models.server_choice import find_server
from ibid_server.models.trial import findings, reply
from ibid_server.sources import Source, sources_for

LEAST_FREE_BYTES = 500_000_000
_SAMPLES = {
    "a.py": "def f():\n    pass\n",
    "a.js": "function f() {}\n",
    "a.ts": "function f(): void {}\n",
    "a.tsx": "function f() { return <p />; }\n",
    "a.java": "class F {}\n",
    "a.go": "package a\nfunc f() {}\n",
    "a.rs": "fn f() {}\n",
    "a.c": "void f(void) {}\n",
    "a.cpp": "void f() {}\n",
    "a.cs": "class F {}\n",
    "a.rb": "def f\nend\n",
    "a.php": "<?php\nfunction f() {}\n",
    "a.kt": "fun f() {}\n",
    "a.sh": "f() { :; }\n",
    "a.lua": "function f() end\n",
    "a.yaml": "f: 1\n",
}


_Step = tuple[str, Callable[[Path], str], list[str]]
"""A check's name, its function, and the checks that it needs."""


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    state: Literal["ok", "failed", "skipped"]
    detail: str
    """After a failure, its cause and its cure."""


def examine(root: Path) -> Iterator[Check]:
    """A check is skipped when one that it needs has failed, so that each fault is told once."""
    causes: dict[str, str] = {}
    for name, check, needs in _checks(root):
        if cause := next((causes[need] for need in needs if need in causes), None):
            causes[name] = cause
            yield Check(name, "skipped", f"Needs the {cause} check to pass.")
            continue
        try:
            result = Check(name, "ok", check(root))
        except IbidError as error:
            result = Check(name, "failed", str(error))
        except Exception as error:  # a broken installation is what a doctor is for
            result = Check(name, "failed", f"{type(error).__name__}: {one_line(error)}. Reinstall ibid.")
        if result.state == "failed":
            causes[name] = name
        yield result


def _checks(root: Path) -> list[_Step]:
    server = "ollama"
    with suppress(IbidError):
        server = "server" if load_settings(root).openai_url else server
    return [*_CHECKS, (server, _server, ["settings"]), ("model", _model, [server])]


async def try_model(root: Path, name: str) -> AsyncIterator[Check]:
    """Puts questions with known answers to the model of that name, or else to the one in use."""
    try:
        settings = load_settings(root, flags={"model": name or None})
        model = await ChatModel.connect(settings)
        yield Check("model", "ok", await _described(model, settings))
        async for finding in findings(model):
            yield Check(finding.name, "ok" if finding.passed else "failed", finding.detail)
    except IbidError as error:
        yield Check("model", "failed", str(error))


def _settings(root: Path) -> str:
    settings = load_settings(root)
    changed = [field.name for field in fields(Settings) if getattr(settings, field.name) != field.default]
    return f"Set: {', '.join(changed)}." if changed else "All at their defaults."


def _workspace(root: Path) -> str:
    scan = Policy(root, load_settings(root).index_config(), [cache_folder(), data_folder()]).scan()
    if not scan.files:
        raise IbidError(f"{root} has no files to index. Check its ignore rules, or name another with --root.")
    return f"{root} has files to index."


def _cpu(_root: Path) -> str:
    require_supported_cpu()
    return f"Supported. Cores: {usable_cores()}."


def _storage(_root: Path) -> str:
    return " ".join(map(_room_in, dict.fromkeys([cache_folder(), data_folder()])))


def _room_in(folder: Path) -> str:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        free = shutil.disk_usage(folder).free
    except OSError as error:
        raise IbidError(
            f"ibid cannot write to {folder}: {error.strerror}. Make it a writable folder, or set IBID_HOME."
        ) from error
    if free < LEAST_FREE_BYTES:
        raise IbidError(f"{folder} has only {free / 1e6:.0f} MB free. Free some space, or set IBID_HOME.")
    return f"{folder} has {free / 1e9:.1f} GB free."


def _grammars(_root: Path) -> str:
    from ibid_indexer.chunking import chunk_file

    if broken := [
        Path(path).suffix for path, text in _SAMPLES.items() if not chunk_file(path, text).definitions
    ]:
        raise IbidError(f"The grammars for {', '.join(broken)} files do not work. Reinstall ibid.")
    return f"All {len(_SAMPLES)} parse."


def _documents(_root: Path) -> str:
    for module in ("pypdfium2", "lxml.etree"):
        import_module(module)
    return "The readers for PDF, Word and HTML load."


def _history(root: Path) -> str:
    if not load_settings(root).max_commits:
        return "Off, since `max_commits` is 0."
    if not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return "None: the workspace is not in a git repository."
    if not shutil.which("git"):
        raise IbidError(
            "git is not on the PATH, so commits cannot be read. Install it, or set `max_commits = 0`."
        )
    return "git reads the commits." if commit_paths(root, 1) else "git finds no commit."


def _sources(root: Path) -> str:
    return f"{', '.join(map(_source, sources_for([root]))) or 'None'}."


def _source(source: Source) -> str:
    if "://" not in source.location and not Path(source.location).is_dir():
        raise IbidError(
            f"The source {source.name} is missing from {source.location}. "
            f"Bring it back, or run `ibid source remove {source.name}`."
        )
    return f"{source.name} ({_published_in(source)})" if source.remote else source.name


def _published_in(source: Source) -> str:
    from ibid_indexer.share.reading import TimedRead
    from ibid_indexer.share.storage import Storage

    try:
        storage = Storage(source.location, source.options)
        read = TimedRead(storage, None, lambda reader: len(reader.publications))
        return f"remote, {read.result():,} published"
    except IbidError as error:
        raise IbidError(f"The source {source.name} cannot be searched. {error}") from error


def _index(root: Path) -> str:
    """A damaged or outdated index is rebuilt unasked, so only what would prevent that is a fault."""
    from ibid_indexer.store.database import FORMAT_FILE, index_folder
    from ibid_indexer.store.lance import lancedb

    folder = index_folder(cache_folder(), root)
    if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise IbidError(f"ibid cannot write to {folder}. Delete it, and the index is built again.")
    with tempfile.TemporaryDirectory(dir=cache_folder()) as trial:
        lancedb().connect(trial).create_table("trial", [{"row": 1}])
    if (folder / FORMAT_FILE).exists():
        return f"In {folder}. `ibid status` counts what it holds."
    return "Not built yet. `ibid index` or the first question builds it."


def _embedder(root: Path) -> str:
    settings = load_settings(root)
    if settings.embedder == "none":
        return "None: search uses terms and symbols only."
    embedder = (
        ServerEmbedder(settings) if ":" in settings.embedder else IN_PROCESS[settings.embedder].make(False)
    )
    return f"{settings.embedder}, {len(embedder.embed_query('doctor'))} dimensions."


def _server(root: Path) -> str:
    settings = load_settings(root)
    server = find_server(settings)
    if isinstance(server, OllamaServer):
        return f"Version {server.version()} at {server.address}{', started by ibid' if server.own else ''}."
    models = len(server.models(settings.allow_remote_model))
    return f"OpenAI-compatible, at {server.address}. Models: {models}."


def _model(root: Path) -> str:
    settings = load_settings(root)
    return asyncio.run(_described(asyncio.run(ChatModel.connect(settings)), settings))


async def _described(model: ChatModel, settings: Settings) -> str:
    """Asks as a question does, because with other options Ollama would load the model again for that."""
    try:
        greeting = await reply(model, Message(role="user", content="Say hello."), tokens=8)
    except RefusedError as error:
        raise IbidError(
            f"{model.name} cannot run: {error.reason}. "
            "Free some memory, upgrade its server, or set `model` to another.",
            "model-failed",
        ) from error
    if not greeting.strip():
        raise IbidError(f"{model.name} loads, and writes nothing. Set `model` to another.", "model-failed")
    server = find_server(settings)
    on_gpu = server.share_on_gpu(model.name) if isinstance(server, OllamaServer) else None
    facts = [f"{model.name} answers, with a context of {model.context_tokens:,} tokens."]
    if on_gpu is not None:
        facts.append(f"{on_gpu:.0%} of it is on the GPU." if on_gpu else "It runs on the CPU alone.")
    if model.thinks:
        facts.append("It cannot be kept from thinking, so each answer starts late.")
    return " ".join(facts)


_CHECKS: list[_Step] = [
    ("settings", _settings, []),
    ("workspace", _workspace, ["settings"]),
    ("cpu", _cpu, []),
    ("storage", _storage, []),
    ("grammars", _grammars, []),
    ("documents", _documents, []),
    ("history", _history, ["settings"]),
    ("sources", _sources, ["cpu"]),
    ("index", _index, ["workspace", "cpu", "storage"]),
    ("embedder", _embedder, ["settings"]),
]
