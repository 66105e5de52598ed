import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from e2e.code_server import open_editor, user_variables
from e2e.shop import write_shop
from e2e.tools import CHECKOUT
from playwright.sync_api import expect
from support.ollama import ollama_program, real_ollama
from support.scripted_ollama import ScriptedOllama

from ibid_server.models.access import url_of


@contextmanager
def on_one_thread(ollama):
    """The model's threads wait for each other, so it crawls when a browser takes one's core."""
    name = f"one-thread-{os.getpid()}"
    with httpx.Client(base_url=url_of(ollama.host), trust_env=False, timeout=60) as api:
        copy = {
            "model": name,
            "from": ollama.model,
            "parameters": {"num_thread": 1, "seed": 1},
            "stream": False,
        }
        api.post("/api/create", json=copy).raise_for_status()
        yield name
        api.request("DELETE", "/api/delete", json={"model": name}).raise_for_status()


@pytest.fixture(scope="session")
def variables(tmp_path_factory):
    """The environment of a user who has a real Ollama, and the default embedder."""
    # The installation runs an event loop, and Playwright's may be running in this thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(ollama_program).result()
    with real_ollama() as ollama, on_one_thread(ollama) as model:
        yield user_variables(tmp_path_factory.mktemp("ibid-home"), ollama.host, IBID_MODEL=model)


@pytest.fixture(scope="session")
def model():
    with ScriptedOllama() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture(scope="session")
def window(tmp_path_factory, model):
    """A window takes long to open, so the tests share this one unless their module makes its own."""
    folder = write_shop(tmp_path_factory.mktemp("the shop"))
    variables = user_variables(tmp_path_factory.mktemp("ibid-home"), model.host, IBID_EMBEDDER="none")
    with open_editor(folder, tmp_path_factory.mktemp("profile"), variables) as editor:
        yield editor


@pytest.fixture
def shop(tmp_path):
    return write_shop(tmp_path / "shop")


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return tmp_path_factory.mktemp("profile")


@pytest.fixture
def photograph(request):
    """Keeps a picture of a window, named after the test."""
    return lambda editor: editor.page.screenshot(
        path=CHECKOUT / ".cache" / "e2e" / f"{request.node.name}.png"
    )


@pytest.fixture
def workbench(window, model, photograph):
    """The shared window, with no file open."""
    model.replies.clear()
    expect(window.status).to_contain_text("ibid: ready")
    if window.page.locator(".tab").count():
        window.run("View: Close All Editors")
    yield window
    photograph(window)


@pytest.fixture
def editor(workbench):
    """The same, with a new chat."""
    workbench.run("ibid: New Chat")
    expect(workbench.question).to_be_focused()
    expect(workbench.turns).to_have_count(0)
    return workbench
