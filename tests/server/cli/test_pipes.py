import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.disk import repository

from ibid_server.cli import main
from ibid_server.limits import MOST_PIPED_BYTES

FILES = {
    "web/views.py": 'def show(page):\n    raise KeyError(f"page {page} is not in the catalogue")\n',
    "api/views.py": "def fetch(page):\n    return page\n",
}
LOG = "INFO kind:snapshot\r\nKeyError: page 7 is not in the catalogue\r\n"


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    repository(tmp_path, FILES)
    monkeypatch.setenv("IBID_EMBEDDER", "none")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*arguments, piped=None):
    return CliRunner().invoke(main, [*arguments, "--json"], input=piped, catch_exceptions=False)


def cited(output):
    return json.loads(output)["citations"][0]["symbol"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pipe_is_the_question_s_material_or_else_the_question(encoding):
    assert cited(run("ask", "Why does this fail?", piped=LOG.encode(encoding)).stdout) == "show"
    assert cited(run("ask", "-", "Why does this fail?", piped=LOG.encode(encoding)).stdout) == "show"
    assert cited(run("ask", piped="What does fetch do?".encode(encoding)).stdout) == "fetch"


@pytest.mark.parametrize(
    ("piped", "message"),
    [(b"a\n" * MOST_PIPED_BYTES, "over 2 MB"), (bytes(range(256)) * 9, "not text")],
    ids=["long", "binary"],
)
def test_a_pipe_that_cannot_be_used_is_refused(piped, message):
    result = run("ask", "Why?", piped=piped)
    assert result.exit_code == 2 and message in result.stderr


def test_a_pipe_that_stays_open_and_empty_is_left_out():
    command = [
        Path(sys.executable).with_name("ibid"),
        "ask",
        "What does fetch do?",
        "--no-generate",
        "--json",
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        assert process.wait(120) == 0
        assert cited(process.stdout.read()) == "fetch" and "stayed open" in process.stderr.read()


def test_a_file_that_a_loop_is_reading_is_left_to_it(root, tmp_path_factory):
    questions = tmp_path_factory.mktemp("loop") / "questions"
    questions.write_text("What does fetch do?\nWhat does show do?\n")
    loop = 'while read -r line; do "$0" ask "$line" --no-generate --json; done < "$1"'
    output = subprocess.check_output(["sh", "-c", loop, Path(sys.executable).with_name("ibid"), questions])
    assert list(map(cited, output.splitlines())) == ["fetch", "show"]


def test_paths_may_be_absolute_or_count_from_the_current_folder(root, monkeypatch):
    monkeypatch.chdir(root / "web")
    assert cited(run("ask", "Explain views.py:2.").stdout) == "show"
    for path in ("../api/views.py", root / "api/views.py", "api/views.py"):
        assert cited(run("ask", f"Explain {path}:2").stdout) == "fetch"
    for folder, path in ((".", "web"), ("../api", "api"), (str(root / "api"), "api"), ("./api", "api")):
        hits = json.loads(run("search", "page", "--path", folder).stdout)["hits"]
        assert {hit["path"] for hit in hits} == {f"{path}/views.py"}
