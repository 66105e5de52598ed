import json
import shutil
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from support.scripted_ollama import Refusal, done

from ibid_indexer.embedding.minilm import MiniLM
from ibid_server.cli import main
from ibid_server.folders import cache_folder
from ibid_server.models.catalogue import suited_model
from ibid_server.sources import Source, attach


@pytest.fixture
def root(tmp_path, monkeypatch, scripted_ollama):
    """A healthy workspace and machine, which each test breaks in one way."""
    monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
    monkeypatch.setenv("IBID_EMBEDDER", "none")
    (tmp_path / "project").mkdir()
    (tmp_path / "project/pay.py").write_text("def refund():\n    pass\n")
    return tmp_path / "project"


def doctor(root, *arguments):
    return CliRunner().invoke(main, ["doctor", "--root", str(root), *arguments])


def only_failure(root):
    result = doctor(root, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (1, False)
    [failure] = [check for check in report["checks"] if check["state"] == "failed"]
    return f"{failure['name']}: {failure['detail']}"


def test_every_real_part_passes(root, ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama.host)
    monkeypatch.setenv("IBID_EMBEDDER", "minilm")
    MiniLM().embed_query("fetch it")
    result = doctor(root)
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["ok"] * 12, result.stdout
    assert not (cache_folder() / "indexes").exists()
    assert result.exit_code == 0


def test_a_broken_config_file_is_told_once(root):
    (root / ".ibid.toml").write_text("model = ")
    assert only_failure(root).startswith(f"settings: {root / '.ibid.toml'} cannot be read")


def test_a_missing_or_empty_workspace_fails(root):
    assert only_failure(root / "absent").startswith("workspace: ")
    (root / "pay.py").unlink()
    assert "has no files to index" in only_failure(root)


def test_counting_files_is_left_to_the_status(root):
    checks = json.loads(doctor(root, "--json").stdout)["checks"]
    assert f"{root} has files to index." in [check["detail"] for check in checks]


def test_a_home_that_cannot_be_written_fails(root, monkeypatch):
    monkeypatch.setenv("IBID_HOME", str(root / "pay.py/home"))
    assert only_failure(root).startswith("storage: ibid cannot write to")


def test_a_source_that_is_gone_fails(root):
    attach(Source("vault", str(root.with_name("vault"))))
    assert only_failure(root).endswith("run `ibid source remove vault`.")


def test_a_remote_source_is_tried(root):
    store = root.with_name("store")
    CliRunner().invoke(main, ["share", "publish", str(store), "--root", str(root)])
    attach(Source("team", str(store), remote=True, options=(("timeout", "200"),)))
    assert "team (remote, 1 published)" in doctor(root).stdout
    shutil.rmtree(store / "catalog.lance")
    assert only_failure(root).startswith("sources: The source team cannot be searched. Nothing is published")


def test_a_repository_without_git_fails(root, monkeypatch):
    (root / ".git").mkdir()
    monkeypatch.setenv("PATH", str(root))
    assert only_failure(root).startswith("history: git is not on the PATH")


def test_a_full_disk_fails(root, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=3_000_000))
    assert "has only 3 MB free" in only_failure(root)


def test_a_broken_installation_is_a_finding_and_not_a_crash(root, monkeypatch):
    def missing(*_):
        raise ImportError("No module named 'tree_sitter_go'")

    monkeypatch.setattr("ibid_indexer.chunking.chunk_file", missing)
    assert only_failure(root) == "grammars: ImportError: No module named 'tree_sitter_go'. Reinstall ibid."


def test_a_missing_embedder_is_not_downloaded(root, monkeypatch):
    downloads = []
    monkeypatch.setenv("IBID_EMBEDDER", "minilm")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *file: downloads.append(file))
    assert only_failure(root).endswith("is not downloaded yet. Run `ibid setup`.")
    assert downloads == []


def test_a_stopped_ollama_fails_and_the_model_is_skipped(root, closed_host, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", closed_host)
    *_, server, model = doctor(root).stdout.splitlines()
    assert server.startswith(f"failed  ollama     Ollama is not running at {closed_host}. Start it")
    assert model == "skipped model      Needs the ollama check to pass."


def test_a_missing_model_is_not_pulled(root, scripted_ollama):
    scripted_ollama.models.clear()
    assert f"does not have the model {suited_model()}. Run `ibid setup`" in only_failure(root)
    assert scripted_ollama.sent("/api/pull") == []


def test_a_model_that_cannot_load_fails(root, scripted_ollama):
    scripted_ollama.reply(Refusal("model requires more system memory"))
    assert only_failure(root).startswith("model: qwen3.5:4b cannot run: model requires more")


def test_the_model_is_loaded_with_a_questions_options(root, scripted_ollama):
    doctor(root)
    CliRunner().invoke(main, ["ask", "How does refund work?", "--root", str(root)])
    tried, asked, *_ = (
        {**sent, "messages": 0, "options": sent["options"] | {"num_predict": 0}}
        for sent in scripted_ollama.sent()
    )
    assert tried == asked


@pytest.mark.parametrize(("on_gpu", "words"), [(750, "75% of it is on the GPU."), (0, "on the CPU alone.")])
def test_the_models_share_on_the_gpu_is_told(root, scripted_ollama, on_gpu, words):
    scripted_ollama.add_model(scripted_ollama.model, size=1000, size_vram=on_gpu)
    assert doctor(root).stdout.rstrip().endswith(words)


def test_a_model_that_thinks_is_named_and_fails_if_that_is_all_it_does(root, scripted_ollama):
    scripted_ollama.reply("<think>Hmm.</think>Hello.")
    assert "so each answer starts late" in doctor(root).stdout
    scripted_ollama.reply("<think>Hmm", done("length"))
    assert "used up its tokens" in only_failure(root)


def test_an_openai_server_stands_in_for_ollama(root, scripted_openai, scripted_ollama, monkeypatch):
    monkeypatch.setenv("IBID_OPENAI_URL", scripted_openai.url)
    result = doctor(root)
    assert (result.exit_code, "tiny answers" in result.stdout, scripted_ollama.requests) == (0, True, [])
    scripted_openai.pages.clear()
    assert only_failure(root).startswith("server: ")
