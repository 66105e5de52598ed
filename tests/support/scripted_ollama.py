"""A stand-in for Ollama that fails on cue, and records what it is asked.

scripted_ollama.reply("Half an ", DIE)
Settings(ollama_host=scripted_ollama.host)
"""

import json
import math
import select
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ibid_server.models.catalogue import DEFAULT_MODEL
from ibid_server.models.ollama_server import full_name

DIE = object()
"""Drops the connection."""
END = object()
"""Ends the stream properly, but without `done`."""
HANG = object()
"""Sends nothing more until the client goes, then sets `disconnected`."""


@dataclass(frozen=True)
class Refusal:
    error: str
    status: int = 500


TOO_LONG = Refusal("the input length exceeds the context length", 400)


def done(reason: str = "stop", **figures: int) -> dict:
    return {"message": {"role": "assistant", "content": ""}, "done": True, "done_reason": reason, **figures}


def chances(**words: float) -> dict:
    """A step for `next_word_chances`: `reply(chances(Yes=0.9, No=0.1))`."""
    likeliest = [{"token": word, "logprob": math.log(chance)} for word, chance in words.items()]
    first = {**likeliest[0], "top_logprobs": likeliest}
    return {"message": {"content": first["token"]}, "done": False, "logprobs": [first]}


class ScriptedOllama(ThreadingHTTPServer):
    """Starts with the default chat model, which answers "OK." whenever no reply is queued."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.version = "0.24.0"
        self.model = DEFAULT_MODEL
        self.models: dict[str, dict] = {}
        self.requests: list[tuple[str, dict]] = []
        self.warm_ups: list[dict] = []
        """They are not among `requests`, and use up no reply."""
        self.warm_up: tuple = ()
        """The steps of every warm-up."""
        self.credentials: list[str | None] = []
        """The Authorization header of each GET."""
        self.replies: list[tuple] = []
        self.pull: tuple = ({"status": "pulling", "digest": "a", "total": 10, "completed": 10},)
        """The steps of every pull, which succeeds if they all pass."""
        self.embed: Callable[[list[str]], list | Refusal] = lambda texts: [[3.0, 4.0] for _ in texts]
        self.hanging = threading.Event()
        self.disconnected = threading.Event()
        self.closing = threading.Event()
        self.add_model(self.model)

    def add_model(self, name: str, capability: str = "completion", context: int = 8192, **fields) -> None:
        info = {"general.architecture": "x", "x.context_length": context, "x.embedding_length": 2}
        entry = {"name": full_name(name), "digest": f"digest-of-{name}", "capabilities": [capability]}
        self.models[full_name(name)] = {**entry, "model_info": info, **fields}

    def reply(self, *steps: object) -> None:
        """Queues one chat reply. A step is a delta, a raw event, a Refusal, DIE, END or HANG."""
        self.replies.append(steps)

    def sent(self, path: str = "/api/chat") -> list[dict]:
        return [body for requested, body in self.requests if requested == path]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: ScriptedOllama

    def do_GET(self) -> None:
        self.server.credentials.append(self.headers["Authorization"])
        self.server.requests.append((self.path, {}))
        models = list(self.server.models.values())
        self._send({"version": self.server.version} if self.path == "/api/version" else {"models": models})

    def do_HEAD(self) -> None:
        """Claims to have every blob, so that an import uploads nothing."""
        self.send_response(200)
        self.end_headers()

    def do_POST(self) -> None:
        ollama = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if body.get("options", {}).get("num_predict") == 1 and "logprobs" not in body:
            ollama.warm_ups.append(body)
            return self._stream([*ollama.warm_up, done("length")])
        ollama.requests.append((self.path, body))
        if self.path in ("/api/pull", "/api/create"):
            self._add(body["model"], ollama.pull if self.path == "/api/pull" else ())
        elif full_name(body["model"]) not in ollama.models:
            self._send(Refusal(f"model '{body['model']}' not found", 404))
        elif self.path == "/api/show":
            self._send(ollama.models[full_name(body["model"])])
        elif self.path == "/api/embed":
            vectors = ollama.embed(body["input"])
            self._send(vectors if isinstance(vectors, Refusal) else {"embeddings": vectors})
        else:
            self._stream([*(ollama.replies.pop(0) if ollama.replies else ["OK."]), done()])

    def _add(self, name: str, steps: tuple) -> None:
        if all(isinstance(step, dict) for step in steps):
            self.server.add_model(name, "embedding" if "embed" in name else "completion")
        self._stream([*steps, {"status": "success"}])

    def _send(self, value: dict | Refusal) -> None:
        refused = isinstance(value, Refusal)
        data = json.dumps({"error": value.error} if refused else value).encode()
        self.send_response(value.status if refused else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def _stream(self, steps: list) -> None:
        if isinstance(steps[0], Refusal):
            return self._send(steps[0])
        self.close_connection = True
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        try:
            self._play(steps)
        except ConnectionError:
            self.server.disconnected.set()

    def _play(self, steps: list) -> None:
        for step in steps:
            if step is DIE:
                return
            if step is HANG:
                return self._hang()
            if step is END:
                break
            line = json.dumps(_event(step), ensure_ascii=False).encode() + b"\n"
            self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))
        self.wfile.write(b"0\r\n\r\n")

    def _hang(self) -> None:
        self.server.hanging.set()
        while not self.server.closing.is_set():
            if select.select([self.connection], [], [], 0.05)[0]:
                return self.server.disconnected.set()

    def log_message(self, *_: object) -> None:
        pass


def _event(step: str | dict | Refusal) -> dict:
    if isinstance(step, Refusal):
        return {"error": step.error}
    return {"message": {"content": step}, "done": False} if isinstance(step, str) else step


@pytest.fixture
def scripted_ollama() -> Iterator[ScriptedOllama]:
    with ScriptedOllama() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
