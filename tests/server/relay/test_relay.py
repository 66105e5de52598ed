"""Real commands beside a real `ibid lsp`."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from support.disk import write
from support.lsp import IBID, eventually
from support.scripted_ollama import HANG
from support.terminal import Terminal

from ibid_server import __version__
from ibid_server.config import load_settings
from ibid_server.errors import Notice
from ibid_server.relay import messages
from ibid_server.relay.sockets import all_sockets, sockets_of
from ibid_server.types import Found, Question, Selection, Turn

FILES = {
    "pay.py": "RETRIES = 3\n\n\ndef refund(order):\n    return order.total\n",
    "shop.py": "from pay import refund\n\n\ndef cancel(order):\n    return refund(order)\n",
    "README.md": "# Shop\n\nIt sells teapots, and `refund` gives the money back.\n",
}
HEAVY = {"ibid_server.engine", "numpy", "pyarrow", "pydantic", "rich", "httpx", "importlib.metadata"}
RUN_AND_LIST_IMPORTS = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from ibid_server.cli import main
main()
"""


class Command:
    def __init__(self, root, *arguments, **environment):
        self.process = subprocess.Popen(
            [sys.executable, "-c", RUN_AND_LIST_IMPORTS, *arguments],
            cwd=root,
            env={**os.environ, **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def ended(self):
        self.output, errors = self.process.communicate()
        *self.errors, imports = errors.splitlines()
        self.heavy_imports = HEAVY & set(imports.split())
        self.was_relayed = not self.heavy_imports
        self.outcome = (self.process.returncode, self.output, self.errors)
        return self


def run(root, *arguments, **environment):
    return Command(root, *arguments, **environment).ended()


@pytest.fixture
def root(tmp_path, monkeypatch, scripted_ollama):
    monkeypatch.setenv("IBID_EMBEDDER", "none")
    monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
    return write(tmp_path / "shop", FILES)


@pytest.fixture
def window(root, editor):
    def opened(**options):
        client = editor(root, **options)
        client.paths("refund")
        return client

    return opened


def test_commands_print_what_they_would_alone_and_import_no_engine(root, window):
    window()
    for arguments in [
        ("search", "refund", "--json"),
        ("refs", "refund", "--lang", "python"),
        ("ask", "Who calls `refund`?"),
        ("map",),
        ("impact", "pay.py:4"),
        ("changes",),
        ("search", "source:nowhere x"),
        ("why", "pay.py:999"),
    ]:
        relayed, alone = run(root, *arguments), run(root, *arguments, IBID_RELAY="false")
        assert (relayed.heavy_imports, alone.was_relayed) == (set(), False)
        assert relayed.outcome == alone.outcome


def test_a_file_written_just_before_counts_with_its_vectors(root, window, scripted_ollama, monkeypatch):
    scripted_ollama.add_model("vectors", "embedding")
    monkeypatch.setenv("IBID_EMBEDDER", "ollama:vectors")
    window(options={"paused": True}, IBID_EMBEDDER="ollama:vectors")
    write(root, {"tax.py": "def levy(order):\n    return 0\n"})
    searched = run(root, "search", "levy", "--json")
    found = json.loads(searched.output)
    assert searched.was_relayed
    assert (found["hits"][0]["path"], found["complete"], found["notices"]) == ("tax.py", True, [])


def test_a_command_sees_the_disk_while_the_editor_sees_its_unsaved_text(root, window):
    client = window()
    client.open(root / "pay.py", "# reimburse\n" + FILES["pay.py"])
    assert client.paths("reimburse") == ["pay.py"]
    listed = run(root, "refs", "RETRIES", "--quickfix")
    assert (listed.was_relayed, listed.output) == (True, "pay.py:1:1: RETRIES = 3\n")
    assert client.paths("reimburse") == ["pay.py"]


def test_a_server_with_other_settings_is_not_used(root, window, tmp_path):
    window(options={"settings": {"exclude": ["shop.py"]}})
    alone = run(root, "refs", "cancel")
    assert not alone.was_relayed and "shop.py" in alone.output
    same = {"IBID_EXCLUDE": "shop.py"}
    assert run(root, "refs", "cancel", **same, VIRTUAL_ENV=str(root / ".venv")).was_relayed
    assert not run(root, "refs", "cancel", **same, IBID_OLLAMA_TOKEN="mine").was_relayed
    assert not run(root, "ask", "Who calls `refund`?", "--model", "other", **same).was_relayed
    assert "IBID_MAX_FILES" in run(root, "refs", "cancel", **same, IBID_MAX_FILES="many").errors[0]


def test_a_window_with_several_folders_is_not_used(root, window, tmp_path):
    client = window()
    second = {"uri": write(tmp_path / "second", {"a.py": "refund = 1\n"}).as_uri(), "name": "second"}
    client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [second], "removed": []}})
    eventually(all_sockets, [])
    client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [], "removed": [second]}})
    eventually(lambda: len(sockets_of(root)), 1)


def test_a_killed_servers_socket_is_passed_over_and_then_cleared_away(root, window):
    first, second = window(), window()
    first.close()
    assert len(sockets_of(root)) == 2
    assert run(root, "search", "refund").was_relayed
    second.close()
    alone = run(root, "refs", "RETRIES", "--quickfix")
    assert (alone.was_relayed, alone.outcome) == (False, (0, "pay.py:1:1: RETRIES = 3\n", []))
    third = window()
    assert len(sockets_of(root)) == 1
    third.process.terminate()
    third.process.wait()
    assert sockets_of(root) == []


def test_a_suspended_server_is_not_waited_for(root, window, monkeypatch):
    monkeypatch.setenv("IBID_PATIENCE", "1")
    client = window()
    eventually(lambda: client.request("ibid/status", {})["state"], "ready")
    client.process.send_signal(signal.SIGSTOP)
    assert run(root, "refs", "RETRIES", "--quickfix").outcome == (0, "pay.py:1:1: RETRIES = 3\n", [])


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP])
def test_an_answer_starts_again_when_its_server_dies_or_hangs(
    root, window, scripted_ollama, monkeypatch, ending
):
    monkeypatch.setenv("IBID_PATIENCE", "2")
    client = window()
    scripted_ollama.reply("Half ", HANG)
    scripted_ollama.reply("`refund` returns `order.total`.")
    asking = Command(root, "ask", "What does refund return?")
    assert os.read(asking.process.stdout.fileno(), 5) == b"Half "
    client.process.send_signal(ending)
    assert asking.ended().output.startswith("`refund` returns `order.total`.")
    assert asking.process.returncode == 0 and any("starts again" in line for line in asking.errors)


def test_ctrl_c_stops_the_servers_model_and_the_conversation_goes_on(root, window, scripted_ollama):
    window()
    scripted_ollama.reply("Half ", HANG)
    scripted_ollama.reply("It is the total.")
    terminal = Terminal(root, sys.executable, "-c", RUN_AND_LIST_IMPORTS, "ask")
    try:
        terminal.until("> ")
        terminal.type("What does refund return?\n")
        terminal.until("Half")
        terminal.process.send_signal(signal.SIGINT)
        terminal.until("Stopped.")
        assert scripted_ollama.disconnected.wait(60)
        terminal.until("> ")
        terminal.type("What does @refu\t return?\n")
        assert "@refund" in terminal.until("It is the total.")
        terminal.until("> ")
        terminal.type("/exit\n")
        assert not HEAVY & set(terminal.until("ibid_server.relay.client").split())
        assert terminal.process.wait() == 0
    finally:
        terminal.close()


def test_an_agent_uses_the_editors_engine_and_then_lends_its_own(root, window):
    client = window()

    async def session():
        server = StdioServerParameters(command=IBID, args=["mcp", "--root", str(root)], env=dict(os.environ))
        async with Client(server) as agent:
            before = await agent.call_tool("search", {"query": "refund"})
            assert len(sockets_of(root)) == 1
            client.close()
            after = await agent.call_tool("search", {"query": "refund"})
            assert before.structured_content == after.structured_content and not after.is_error
            assert run(root, "search", "refund").was_relayed

    asyncio.run(session())


def test_a_long_home_has_its_sockets_elsewhere(root, window, tmp_path, monkeypatch):
    monkeypatch.setenv("IBID_HOME", str(tmp_path / ("long" * 30)))
    client = window()
    assert run(root, "search", "refund").was_relayed
    client.request("shutdown")
    assert sockets_of(root) == []


def test_the_folder_is_the_users_alone_or_else_not_used(root, window):
    window()
    [path] = sockets_of(root)
    assert path.parent.stat().st_mode & 0o777 == 0o700
    path.parent.chmod(0o755)
    assert not run(root, "search", "refund").was_relayed
    window()
    assert list(path.parent.iterdir()) == [path]


def test_a_request_that_is_not_understood_is_declined(root, window):
    window()
    terms = messages.terms([root], load_settings(root), os.environ)

    def replies_to(request):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(sockets_of(root)[0]))
            connection.sendall(request)
            return {json.loads(line)[0] for line in connection.makefile()} - {"beat"}

    for request in [
        messages.encoded(messages.VERSION + 1, terms, "search", ["refund"]),
        messages.encoded(messages.VERSION, "other terms", "search", ["refund"]),
        messages.encoded(messages.VERSION, terms, "reindex", []),
        b'[{"$": "Settings"}]\n',
        b"\xff\n",
    ]:
        assert replies_to(request) == set()
    assert replies_to(messages.encoded(messages.VERSION, terms, "search", ["refund"])) == {"result"}


def test_records_arrive_as_they_were_sent():
    question = Question("é\udcff\n", (Turn("user", "Hi"),), Selection(Path("a b.py"), 1, 2), filters=("x",))
    found = Found(hits=[], complete=True, notices=[], problems=[Notice("Run it.", "not-set-up")])
    assert messages.decoded(messages.encoded(question, found)) == [question, found]


def test_the_version_is_the_packages():
    assert __version__ == version("ibid-lsp")
