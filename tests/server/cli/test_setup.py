import itertools
import json

import pytest
from click.testing import CliRunner
from filelock import FileLock
from support.disk import write
from support.ollama import CHAT_REPO, ollama_program
from support.scripted_ollama import DIE, Refusal

from ibid_server.cli import main
from ibid_server.cli.progress import progress_bar
from ibid_server.config import Settings
from ibid_server.folders import data_folder
from ibid_server.models.catalogue import FALLBACK_REPOS
from ibid_server.models.model_choice import chat_model
from ibid_server.models.server_choice import find_server

IMPORT = ("--from-hugging-face", CHAT_REPO)
IMPORTED = "ibid-smollm2-135m-instruct"


@pytest.fixture
def setup(tmp_path, monkeypatch):
    monkeypatch.setenv("IBID_EMBEDDER", "none")
    monkeypatch.setitem(FALLBACK_REPOS, "ibid-smollm3-3b", CHAT_REPO)
    monkeypatch.setattr("ibid_server.models.catalogue.machine_memory", lambda: 16e9)

    def run(*arguments, typed=None):
        monkeypatch.setattr("ibid_server.cli.terminal.has_terminal", lambda: bool(typed))
        return CliRunner().invoke(main, ["setup", *arguments, "--root", str(tmp_path)], input=typed)

    return run


@pytest.fixture
def empty(scripted_ollama, monkeypatch):
    """A running Ollama without models. Pulls go to it, and never to a real one."""
    monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
    scripted_ollama.models.clear()
    return scripted_ollama


def pulled(server):
    return [request["model"] for request in server.sent("/api/pull")]


def test_a_bare_machine_gets_ollama_and_a_model_that_outlast_a_restart(setup, bare_machine):
    first = setup("--yes", *IMPORT)
    assert (first.exit_code, "from conda-forge" in first.stderr) == (0, True)
    assert sum(blob.stat().st_size for blob in (bare_machine.store / "blobs").iterdir()) < 300_000_000
    again = setup(*IMPORT)
    assert (again.stdout, again.stderr) == (first.stdout, "")
    assert setup("--stop").stdout == "Stopped ibid's own Ollama.\n"
    assert chat_model(find_server(Settings()), Settings()).name == IMPORTED


def test_setup_deletes_nothing_in_a_store_whose_layout_it_does_not_know(setup, bare_machine):
    bare_machine.adopt(ollama_program(), private=True)
    bare_machine.start()
    weights = f"blobs/sha256-{'a' * 64}"
    write(bare_machine.store, {weights: "weights", "manifests-v2/ollama.com/library/mine/latest": "{}"})
    assert setup("--yes", *IMPORT).exit_code == 0
    assert (bare_machine.store / weights).read_text() == "weights"


@pytest.mark.parametrize(
    ("version", "exit_code", "is_named"),
    [("0.9.6", 1, True), ("0.17.0", 1, True), ("1.0.0", 0, True)]
    + [(version, 0, False) for version in ("0.17.1", "0.34.0-rc1", "0.0.0")],
)
def test_an_old_ollama_is_refused_and_a_new_one_named(setup, empty, version, exit_code, is_named):
    empty.version = version
    result = setup("--yes")
    assert (result.exit_code, bool(pulled(empty))) == (exit_code, not exit_code)
    assert (f"version {version}, and ibid supports 0.17.1 or later" in result.output) == is_named


def test_an_ollama_without_a_converter_gets_a_finished_file_or_nothing(setup, empty, monkeypatch):
    monkeypatch.setattr("ibid_server.models.hugging_face.QUANTISE_ABOVE_BYTES", 0)
    empty.version = "0.34.0"
    assert "cannot convert some/model. Find a GGUF" in setup("--yes", IMPORT[0], "some/model").stderr
    assert setup("--yes", *IMPORT).exit_code == 0
    [created] = empty.sent("/api/create")
    assert (list(created["files"]), "quantize" in created) == (["model.gguf"], False)


def test_an_installed_ollama_is_started_with_the_users_store(setup, bare_machine, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(ollama_program().parent))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "mine"))
    assert "Add --yes" in setup(*IMPORT).stderr
    assert find_server(Settings()).own
    assert ((tmp_path / "mine").exists(), bare_machine.prefix.exists()) == (True, False)


def test_ollama_is_not_installed_without_consent(setup, bare_machine):
    result = setup(*IMPORT, typed="n\n")
    assert (result.exit_code, "MB)" in result.stderr, bare_machine.prefix.exists()) == (1, True, False)


def test_the_size_is_stated_and_the_default_model_pulled_once(setup, empty):
    assert "about 3.4 GB).\nGo ahead?" in setup(typed="y\n").stderr
    ready = {"host": empty.host, "own": False, "model": "qwen3.5:4b", "embedder": "none", "notices": []}
    assert json.loads(setup("--json").stdout) == ready
    assert pulled(empty) == ["qwen3.5:4b"]


def test_without_a_terminal_each_step_is_one_line(setup, empty, monkeypatch):
    monkeypatch.setattr("ibid_server.cli.progress.SECONDS_BEFORE_A_LINE", 0)
    [line] = setup("--yes").stderr.splitlines()
    assert line.startswith("Pull the model qwen3.5:4b")


def test_without_a_terminal_other_long_work_has_one_line_for_each_stage(monkeypatch, capsys):
    monkeypatch.setattr("ibid_server.cli.progress.SECONDS_BEFORE_A_LINE", 0)
    with progress_bar() as update:
        for label, done in itertools.product(["Indexing", "Embedding"], [1, 2, 3]):
            update(label, done, 3)
    assert capsys.readouterr().err == "Indexing 1/3\nEmbedding 1/3\n"


def test_without_a_terminal_it_asks_for_yes(setup, empty):
    result = setup()
    assert (result.exit_code, pulled(empty)) == (1, [])
    assert result.stderr.endswith("no terminal to ask on. Add --yes.\n")


def test_a_failed_pull_falls_back_to_hugging_face_for_good(setup, empty):
    empty.pull = ({"status": "pulling manifest"}, Refusal("no such host"))
    result = setup("--yes")
    assert "cannot be pulled: no such host" in result.stderr
    assert IMPORTED in result.stdout
    assert (setup().exit_code, len(pulled(empty))) == (0, 1)


def test_the_fallback_needs_its_own_consent(setup, empty):
    empty.pull = (Refusal("no such host"),)
    assert (setup(typed="y\nn\n").exit_code, empty.sent("/api/create")) == (1, [])


def test_a_chosen_model_has_no_fallback(setup, empty):
    empty.pull = (Refusal("file does not exist"),)
    result = setup("--yes", "--model", "typo")
    assert (result.exit_code, empty.models) == (1, {})
    assert "typo cannot be pulled: file does not exist. Check its name" in result.stderr


def test_a_model_that_questions_would_not_use_comes_with_the_setting(setup, empty):
    assert 'set `model = "other"`' in setup("--yes", "--model", "other").stdout


def test_an_interrupted_pull_goes_on_in_the_next_run(setup, empty):
    empty.pull = ({"status": "pulling manifest"}, DIE)
    assert "stopped before it finished" in setup("--yes").stderr
    empty.pull = ()
    assert "has qwen3.5:4b" in setup("--yes").stdout


def test_a_cloud_model_is_not_pulled(setup, empty):
    assert "remote model" in setup("--yes", "--model", "big:cloud").stderr
    assert pulled(empty) == []


def test_an_ollama_embedder_is_pulled_too(setup, empty, monkeypatch):
    monkeypatch.setenv("IBID_EMBEDDER", "ollama:nomic-embed-text")
    assert (setup("--yes").exit_code, pulled(empty)) == (0, ["qwen3.5:4b", "nomic-embed-text"])


def test_minilm_is_fetched_without_a_question(setup, empty, monkeypatch):
    empty.add_model("qwen3.5:4b")
    monkeypatch.setenv("IBID_EMBEDDER", "minilm")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    result = setup()
    assert (result.exit_code, "Fetch the embedder" in result.stderr) == (0, True)


def test_a_malformed_repository_is_named(setup, empty):
    [line] = setup("--yes", "--from-hugging-face", "not a/repo/name").stderr.splitlines()
    assert line.startswith("not a/repo/name cannot be fetched from Hugging Face")


def test_two_setups_do_not_run_at_once(setup, empty):
    with FileLock(data_folder() / "setup.lock"):
        assert "Another `ibid setup` is running" in setup("--yes").stderr


def test_options_that_contradict_each_other_are_a_usage_error(setup):
    assert setup("--stop", "--model", "x").exit_code == 2
