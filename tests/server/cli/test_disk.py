import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.disk import write

from ibid_indexer.embedding import granite, minilm
from ibid_server.cli import disk_usage, main
from ibid_server.cross_encoders import judge
from ibid_server.models.hugging_face import note_download
from ibid_server.models.own_server import OwnOllama
from ibid_server.ranking import reranker

MINILM = "models--Xenova--all-MiniLM-L6-v2/snapshots/a"
STRANGERS = {
    "thesis.txt": "x",
    "indexes/books.csv": "x",
    "indexes/0123456789abcdef/mine.txt": "x",
    "vectors/logo.svg": "x",
    "traces/crash.json": "x",
    "models/user.py": "x",
    "ollama/models/blob": "x",
    "ollama/program/notes": "x",
    "import-invoices/march.csv": "x",
}


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"


@pytest.fixture(autouse=True)
def grammars(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMBLE_GRAMMARS_CACHE_DIR", str(tmp_path / "grammars"))
    return tmp_path / "grammars"


@pytest.fixture
def home():
    return Path(os.environ["IBID_HOME"])


def disk(*arguments, typed=None):
    return CliRunner().invoke(main, ["disk", *arguments], input=typed)


def files_in(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def test_all_that_real_use_leaves_is_removed_and_nothing_else(home, workspace, scripted_ollama, monkeypatch):
    write(home, {**STRANGERS, "config.toml": "traces = true\n"})
    scripted_ollama.add_model("vectors", "embedding")
    monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
    ws = workspace({"pay.py": "def refund(order):\n    return order.total\n"}, embedder="ollama:vectors")
    ws.engine.update()
    ws.ask("What does refund return?")
    ws.engine.close()
    report = json.loads(disk("--json").stdout)
    assert {item["name"] for item in report["items"] if item["bytes"]} >= {"indexes", "vectors", "traces"}
    assert disk("--remove", "--yes").exit_code == 0
    assert files_in(home) == {*STRANGERS, "config.toml"}
    disk("--remove", "--yes", "--settings")
    assert files_in(home) == set(STRANGERS)


def test_the_small_models_are_those_that_ibid_fetches():
    fetched = {module.REPOSITORY for module in (granite, minilm, reranker, judge)}
    assert set(disk_usage._SMALL_MODELS) == fetched


def test_converted_models_and_unpacked_grammars_are_listed_and_removed(home, grammars, workspace):
    write(home, {f"models/{model._file.name}": "x" for model in (judge.MODEL, reranker.RERANKER)})
    workspace({"pay.lua": "function refund() end\n"}).engine.update()
    kept = {home / "models" / name for name in files_in(home / "models")}
    kept |= {grammars / name for name in files_in(grammars)}
    write(grammars, {"notes.txt": "x"})
    [other] = [item for item in json.loads(disk("--json").stdout)["items"] if item["name"] == "other"]
    assert set(map(Path, other["paths"])) == kept and len(kept) == 3
    disk("--remove", "--yes")
    assert (files_in(home), files_in(grammars)) == (set(), {"notes.txt"})


def test_nothing_goes_without_consent(home, monkeypatch):
    write(home, {"traces/0123456789ab.json": "{}"})
    assert "Add --yes" in disk("--remove").stderr
    monkeypatch.setattr("ibid_server.cli.terminal.has_terminal", lambda: True)
    for arguments, typed in [((), None), (("--remove",), "\n"), (("--remove", "--keep", "traces"), "y\n")]:
        disk(*arguments, typed=typed)
        assert files_in(home)
    assert "Removed 1 kB" in disk("--remove", typed="y\n").stdout
    assert list(home.iterdir()) == []


def test_only_ibids_downloads_leave_the_hugging_face_cache(hub):
    others = {
        "models--cross-encoder--ms-marco-MiniLM-L6-v2/snapshots/a/vocab.txt": "x",
        "models--HuggingFaceTB--SmolLM2-1.7B-Instruct/snapshots/a/model.safetensors": "x",
    }
    write(hub, {**others, f"{MINILM}/tokenizer.json": "x", "models--a--b/snapshots/a/config.json": "x"})
    note_download("a/b")
    disk("--remove", "--yes")
    assert files_in(hub) == set(others)


@pytest.mark.parametrize(("private", "left"), [(True, set()), (False, {"ollama/models/blob"})])
def test_ollamas_models_go_only_if_ibid_installed_it(home, private, left):
    OwnOllama().adopt(home / "ollama/program/ollama", private=private)
    write(home, {"ollama/models/blob": "x"})
    disk("--remove", "--yes")
    assert files_in(home) == left


def test_a_link_is_not_followed(home, tmp_path):
    write(tmp_path, {"elsewhere/blob": "x"})
    OwnOllama().adopt(home / "ollama/program/ollama", private=True)
    (home / "ollama/models").symlink_to(tmp_path / "elsewhere")
    disk("--remove", "--yes")
    assert files_in(tmp_path / "elsewhere") == {"blob"}
