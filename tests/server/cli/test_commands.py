import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support.disk import repository, write
from support.lsp import IBID

from ibid_server.cli import main

FILES = {"src/pay.py": "def refund(order):\n    return order.total  # \x1b[2J café\n", ".env": "KEY=1\n"}


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "root", FILES)


def test_index_and_status_print_the_same_status(root):
    status = json.loads(run("index", "--root", root, "--json").stdout)
    assert (status["state"], status["files"], status["chunks"], status["embedded"]) == ("ready", 1, 1, 1)
    assert [skipped["path"] for skipped in status["skipped"]] == [".env"]
    assert json.loads(run("status", "--json", "--root", root).stdout) == status
    assert "  .env" in run("status", "--root", root).stdout


def test_search_works_in_a_repository_never_indexed(tmp_path, monkeypatch):
    monkeypatch.chdir(repository(tmp_path, FILES) / "src")
    found = json.loads(run("search", "refund", "--limit", 1, "--json").stdout)
    assert found["complete"]
    assert [(hit["path"], hit["startLine"], hit["endLine"]) for hit in found["hits"]] == [
        ("src/pay.py", 1, 2)
    ]


@pytest.mark.parametrize("command", [["search"], ["ask", "--no-generate"]])
def test_terminal_escapes_are_spelled_out(root, command):
    assert r"# \x1b[2J café" in run(*command, "refund", "--root", root).stdout


def test_ask_streams_the_answer_and_lists_its_citations(root, scripted_ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
    scripted_ollama.reply("`refund` returns ", "the order's total.")
    result = run("ask", "What", "does", "refund", "return?", "--root", root)
    assert result.stdout.startswith("`refund` returns the order's total.")
    assert "src/pay.py:2" in result.stdout


def test_an_abstention_has_no_markdown_escapes(root):
    assert (
        "There is no src/pay.py:900: the file" in run("ask", "Explain src/pay.py:900", "--root", root).stdout
    )


def test_an_abstention_is_a_success(root):
    result = run("ask", "Who painted the Mona Lisa?", "--root", root, "--json")
    assert (result.exit_code, json.loads(result.stdout)["kind"]) == (0, "abstained")


@pytest.mark.parametrize("command", [["index"], ["search", "x"], ["ask", "x"]])
@pytest.mark.parametrize(
    ("files", "message"), [(None, "nowhere"), ({}, "no text to search"), ({".ibid.toml": "["}, "as TOML")]
)
def test_a_failure_is_one_line_and_exit_1(tmp_path, command, files, message):
    root = tmp_path / "nowhere"
    result = run(*command, "--root", root if files is None else write(root, files))
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


@pytest.mark.parametrize(
    "arguments", [["ask", " "], ["search", ""], ["search", "x", "--limit", "0"], ["serch"]]
)
def test_a_usage_error_is_exit_2(root, arguments):
    assert run(*arguments, "--root", root).exit_code == 2


def test_the_c_locale_and_a_clone_s_own_modules_change_nothing(root):
    write(root, dict.fromkeys(("json.py", "pickle.py", "encodings.py"), "raise SystemExit('imported')"))
    environment = {
        **os.environ,
        "LC_ALL": "C",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONUTF8": "0",
        "IBID_EMBEDDER": "none",
    }
    done = subprocess.run(
        [IBID, "search", "refund"], cwd=root, env=environment, capture_output=True, check=True
    )
    assert b"return order.total" in done.stdout


def test_the_engine_loads_no_http_client_until_a_model_is_needed():
    code = "import sys, ibid_server.lsp.server; print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"ibid_server.lsp.server", "httpx"} & set(output.split()) == {"ibid_server.lsp.server"}


def test_help_loads_nothing_heavy():
    code = "import sys, ibid_server.cli as cli; cli.main(['-h'], standalone_mode=False); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    loaded = set(output.splitlines()[-1].split())
    assert "click" in loaded
    heavy = {"numpy", "pyarrow", "lancedb", "pygls", "httpx", "mcp", "rich", "pygments", "asyncio", "Stemmer"}
    assert not loaded & heavy
