"""A stand-in for the OpenAI-compatible servers that do not run here, which gives their documented replies."""

import json
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.scripted_ollama import Refusal


def delta(finish: str | None = None, **fields: str) -> dict:
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


OK = [delta(content="OK."), delta("stop")]


class ScriptedOpenAI(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.pages: dict[str, dict | Refusal] = {}
        """What a GET of each path gives."""
        self.answer: Callable[[dict], list | dict | Refusal] = lambda _: OK
        """What a POST gives, by its body. A list is streamed."""
        self.bodies: list[dict] = []
        self.headers: list[dict] = []
        self.list_models("tiny")

    def list_models(self, *names: str, owned_by: str = "vllm", **fields: object) -> None:
        self.pages["/v1/models"] = {"data": [{"id": name, "owned_by": owned_by, **fields} for name in names]}


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedOpenAI

    def do_GET(self) -> None:
        self._send(self.server.pages.get(self.path, Refusal("Not found", 404)))

    def do_POST(self) -> None:
        self.server.bodies.append(body := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self._send(self.server.answer(body))

    def _send(self, reply: list | dict | Refusal) -> None:
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        status = 200
        if isinstance(reply, Refusal):
            status, reply = reply.status, {"error": {"message": reply.error}}
        streamed = isinstance(reply, list)
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        events = (f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n" for chunk in reply)
        self.wfile.write(("".join(events) if streamed else json.dumps(reply)).encode())

    def log_message(self, *_: object) -> None:
        pass


@pytest.fixture
def scripted_openai() -> Iterator[ScriptedOpenAI]:
    with ScriptedOpenAI() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
