"""An editor, the real `ibid lsp`, and a real model in a real Ollama or llama-server."""

from collections.abc import Callable
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil
import pytest
from filelock import FileLock
from support.disk import write
from support.llama_server import serving
from support.lsp import ReplyError, eventually
from support.ollama import CACHE, real_ollama

from ibid_server.models.access import url_of
from ibid_server.models.ollama_server import OllamaServer

QUESTION = {"question": "How does refund work?", "token": 0}
CODE = "def refund(order):\n    order.status = 'refunded'\n    return order.total\n"
# Whatever is asked, the model goes on counting until its token limit, so there is time to interrupt it.
COUNTING = ", ".join(map(str, range(1, 20))) + ","


@dataclass
class Served:
    port: int
    variables: dict[str, str]
    kill: Callable[[], object]


@pytest.fixture(params=["ollama", "llama-server"])
def serve(request):
    def start(endless=False):
        if request.param == "ollama":
            return stack.enter_context(in_ollama(endless))
        options = ["--ignore-eos"] if endless else ["--seed", "1"]
        server = stack.enter_context(serving(request.getfixturevalue("model_file"), *options))
        return Served(urlsplit(server.url).port, {"IBID_OPENAI_URL": server.url}, server.process.kill)

    with ExitStack() as stack:
        yield start


@contextmanager
def in_ollama(endless):
    def kill():
        [server] = filter(listens, psutil.Process().children())
        for process in [server, *server.children(recursive=True)]:
            process.kill()

    def listens(process):
        with suppress(psutil.Error):
            return any(one.laddr.port == port for one in process.net_connections())

    with real_ollama() as ollama:
        port, name = urlsplit(url_of(ollama.host)).port, "endless" if endless else "seeded"
        fields = {"parameters": {"num_thread": 1, "seed": 1}, "template": COUNTING if endless else None}
        with FileLock(CACHE / "lock"):
            OllamaServer(url_of(ollama.host)).create(name, lambda *_: None, from_=ollama.model, **fields)
        yield Served(port, {"OLLAMA_HOST": ollama.host, "IBID_MODEL": name}, kill)


@pytest.fixture
def root(tmp_path):
    write(tmp_path / "shop", {"pay.py": CODE})
    return tmp_path / "shop"


def begun(client):
    request = client.begin("ibid/ask", QUESTION)
    client.wait_for(lambda message: "delta" in message.get("params", {}) or message.get("id") == request)
    return request


def test_a_cited_answer(serve, editor, root):
    client = editor(root, **serve().variables)
    answer = client.request("ibid/ask", QUESTION)
    streamed = "".join(progress.get("delta", "") for progress in client.notified("ibid/answerProgress"))
    assert (answer["kind"], bool(streamed.strip())) == ("generated", True), answer
    assert {citation["path"] for citation in answer["citations"]} == {"pay.py"}, answer
    assert all(citation["quote"] in CODE for citation in answer["citations"])


def test_a_stop_ends_the_request_and_its_connection(serve, editor, root):
    served = serve(endless=True)
    client = editor(root, **served.variables)

    def connections():
        return sum(
            one.raddr[1:] == (served.port,) for one in psutil.Process(client.process.pid).net_connections()
        )

    request = begun(client)
    assert connections() == 1
    client.notify("$/cancelRequest", {"id": request})
    with pytest.raises(ReplyError) as error:
        client.reply(request)
    assert error.value.code == -32800
    eventually(connections, 0)


def test_a_server_that_dies_leaves_the_start_of_the_answer_and_then_quotes(serve, editor, root):
    served = serve(endless=True)
    client = editor(root, **served.variables)
    request = begun(client)
    served.kill()
    answer = client.reply(request)
    assert answer["kind"] == "generated"
    assert any("incomplete" in notice and "stopped before" in notice for notice in answer["notices"]), answer
    after = client.request("ibid/ask", QUESTION)
    assert (after["kind"], after["citations"][0]["path"]) == ("quoted", "pay.py")
    assert "Start it" in " ".join(after["notices"])
