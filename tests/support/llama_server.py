"""conda-forge's real llama-server, serving SmolLM2-135M as ibid converts it."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from huggingface_hub import hf_hub_download
from support.conda import program
from support.ollama import CHAT_REPO

from ibid_server.models.progress import silent

CONTEXT_TOKENS = 2048


@dataclass(frozen=True)
class LlamaServer:
    origin: str
    process: subprocess.Popen

    @property
    def url(self) -> str:
        return f"{self.origin}/v1"

    def ask(self, path: str, body: dict | None = None) -> dict:
        method = "POST" if body else "GET"
        return httpx.request(method, self.origin + path, json=body, trust_env=False, timeout=120).json()


def converted(target: Path, bits: int = 16) -> Path:
    from ibid_server.models.smollm_gguf import write_gguf

    names = ("config.json", "tokenizer.json", "model.safetensors")
    write_gguf({name: Path(hf_hub_download(CHAT_REPO, name)) for name in names}, target, silent, bits)
    return target


@contextmanager
def serving(model: Path, *options: str) -> Iterator[LlamaServer]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = [program("llama.cpp", "llama-server", build="cpu*"), "--model", model, "--port", str(port)]
    command += [
        "--threads",
        "1",
        "--parallel",
        "1",
        "--ctx-size",
        str(CONTEXT_TOKENS),
        "--no-warmup",
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield _when_ready(LlamaServer(f"http://127.0.0.1:{port}", process))
        finally:
            process.kill()


def _when_ready(server: LlamaServer) -> LlamaServer:
    while server.process.poll() is None:
        with suppress(httpx.TransportError):
            if server.ask("/health").get("status") == "ok":
                return server
        time.sleep(0.05)
    raise RuntimeError(f"llama-server ended with status {server.process.returncode}")


@pytest.fixture(scope="session")
def model_file(tmp_path_factory) -> Iterator[Path]:
    yield (file := converted(tmp_path_factory.mktemp("gguf") / "smollm2.gguf"))
    file.unlink()


@pytest.fixture(scope="session")
def llama_server(model_file) -> Iterator[LlamaServer]:
    with serving(model_file) as server:
        yield server
