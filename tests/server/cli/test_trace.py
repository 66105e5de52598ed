import json
import stat

import pytest
from click.testing import CliRunner

from ibid_server.answering import trace as trace_module
from ibid_server.cli import main
from ibid_server.folders import data_folder

FILES = {"pay.py": "def refund(order):\n    return order.total\n"}


def trace(ws, *arguments):
    return CliRunner().invoke(main, ["trace", *arguments, "--root", str(ws.root)], catch_exceptions=False)


def test_a_trace_shows_how_the_last_answer_came_about(workspace, scripted_ollama):
    scripted_ollama.reply("`refund` returns `order.total`.")
    ws = workspace(FILES, ollama_host=scripted_ollama.host)
    answer = ws.ask("What does refund return? \x1b[")
    shown = trace(ws).stdout
    for expected in (
        "chunk_terms 1.00",
        scripted_ollama.model,
        "return order.total",
        "[supported]",
        "first word",
    ):
        assert expected in shown
    assert "\x1b" not in shown
    stored = json.loads(trace(ws, answer.trace_id, "--json").stdout)
    assert (stored["version"], stored["prompt"]) == (1, scripted_ollama.sent()[0]["messages"])


def test_traces_are_private_bounded_and_can_be_cleared(workspace, monkeypatch):
    monkeypatch.setattr(trace_module, "MOST_KEPT", 2)
    ws = workspace(FILES)
    ids = [ws.ask("What does refund return?").trace_id for _ in range(3)]
    assert [row["id"] for row in json.loads(trace(ws, "--list", "--json").stdout)] == ids[:0:-1]
    folder = data_folder() / "traces"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())] == [
        0o700,
        0o600,
        0o600,
    ]
    assert trace(ws, "--clear").stdout == "Deleted 2 traces.\n"
    assert not list(folder.iterdir())


@pytest.mark.parametrize("arguments", [[], ["../config"], ["0123456789ab"]])
def test_with_traces_off_there_is_none_to_show(workspace, arguments):
    ws = workspace(FILES, traces=False)
    ws.ask("What does refund return?")
    result = trace(ws, *arguments)
    assert (result.exit_code, "There is no trace" in result.stderr) == (1, True)
