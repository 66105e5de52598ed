"""A real Ollama serving SmolLM2-135M, installed once into the checkout's `.cache/`."""

import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

from ibid_server.models import conda, server_choice
from ibid_server.models.access import url_of
from ibid_server.models.ollama_server import OllamaServer, imported_name
from ibid_server.models.own_server import OwnOllama
from ibid_server.models.progress import silent

CACHE = Path(__file__).parents[2] / ".cache" / "ollama"
CPU_BUILD = f"{conda.SPEC} cpu*"
CHAT_REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"


@dataclass(frozen=True)
class RealOllama:
    host: str
    model: str = imported_name(CHAT_REPO)

    def imported(self, repo: str) -> str:
        """The name of a Hugging Face model, which is imported unless the cache has it."""
        from ibid_server.models.hugging_face import find_repository, is_imported

        server = OllamaServer(url_of(self.host))
        with FileLock(CACHE / "lock"):
            if not is_imported(server, repo):
                find_repository(repo).import_into(server, silent)
        return imported_name(repo)


def ollama_program() -> Path:
    CACHE.mkdir(parents=True, exist_ok=True)
    # Written last, so that an interrupted installation is repeated.
    installed = CACHE / "installed"
    with FileLock(CACHE / "lock"):
        if not installed.exists():
            program = conda.find_packages(CPU_BUILD).install(CACHE / "program")
            installed.write_text(program.relative_to(CACHE).as_posix())
    return CACHE / installed.read_text()


@contextmanager
def real_ollama() -> Iterator[RealOllama]:
    """Each use has a server of its own, on a free port, over the one cached store of models."""
    with tempfile.TemporaryDirectory(prefix="ibid-ollama-") as folder:
        own = OwnOllama(Path(folder))
        own.store = CACHE / "models"
        own.adopt(ollama_program(), private=True)
        try:
            # A starting server prunes the store, which must not happen during another's import.
            with FileLock(CACHE / "lock"):
                running = RealOllama(own.start().address)
            running.imported(CHAT_REPO)
            yield running
        finally:
            own.stop()


@pytest.fixture(scope="session")
def ollama() -> Iterator[RealOllama]:
    with real_ollama() as running:
        yield running


@pytest.fixture
def closed_host() -> Iterator[str]:
    """Bound but not listening, so that no other program can take the port."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


@pytest.fixture
def bare_machine(monkeypatch, tmp_path, closed_host) -> Iterator[OwnOllama]:
    """No Ollama is named, running or installed. Yields ibid's own, and stops it afterwards."""
    monkeypatch.delenv("OLLAMA_HOST", raising=False)
    monkeypatch.setenv(server_choice.PROBE_VARIABLE, closed_host)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(server_choice, "APP_FOLDERS", ())
    monkeypatch.setattr(conda, "SPEC", CPU_BUILD)
    own = OwnOllama()
    yield own
    own.stop()
