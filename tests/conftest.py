import os
import socket

import pytest
from hypothesis import settings

pytest_plugins = [
    "support.lsp",
    "support.ollama",
    "support.llama_server",
    "support.scripted_ollama",
    "support.scripted_openai",
    "support.workspace",
]

# Set before the product is imported, and kept for the programs that tests start.
os.environ["IBID_PATIENCE"] = "20"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def closed_port():
    """Bound but not listening, so that nothing else can answer there."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(autouse=True)
def isolated_settings(monkeypatch, tmp_path_factory, closed_port):
    for name in [name for name in os.environ if name.startswith("IBID_") and name != "IBID_PATIENCE"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("IBID_HOME", str(tmp_path_factory.mktemp("home")))
    # The judge is converted anew for each home, so only its own tests use it.
    monkeypatch.setenv("IBID_JUDGE", "false")
    for name in ("OLLAMA_HOST", "IBID_OLLAMA_PROBE"):
        monkeypatch.setenv(name, f"127.0.0.1:{closed_port}")
