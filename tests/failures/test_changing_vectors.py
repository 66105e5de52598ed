"""What is embedded again when files, the embedder or ibid itself change."""

import math
import zlib

import numpy as np
import pytest
from support.disk import commit, git, repository, write
from support.lsp import eventually
from support.scripted_ollama import TOO_LONG

from ibid_indexer.store import database
from ibid_server.engine import Engine

FILES = {"src/pay.py": "def refund(order): ...\n", "src/mail.py": "def send_receipt(order): ...\n"}


@pytest.fixture
def root(tmp_path):
    commit(root := repository(tmp_path / "root", FILES))
    return root


@pytest.fixture
def flags(scripted_ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
    scripted_ollama.add_model("small", "embedding")
    scripted_ollama.embed = lambda texts: [[1.0, zlib.crc32(text.encode()) % 9] for text in texts]
    return {"embedder": "ollama:small", "max_commits": 0}


def embedded_by_a_start(root, flags, ollama):
    ollama.requests.clear()
    with Engine([root], flags=flags) as engine:
        engine.update(all_vectors=True)
        status = engine.status()
    assert (status.state, status.embedded) == ("ready", status.chunks)
    return [text for request in ollama.sent("/api/embed") for text in request["input"]]


def test_touches_branches_and_renamed_folders_embed_only_new_text(root, flags, scripted_ollama):
    assert len(embedded_by_a_start(root, flags, scripted_ollama)) == 2
    git(root, "switch", "-qc", "zoo")
    commit(write(root, {"src/pay.py": "def giraffe(): ...\n"}))
    assert ["giraffe" in text for text in embedded_by_a_start(root, flags, scripted_ollama)] == [True]
    git(root, "switch", "-q", "main")
    for file in (root / "src").rename(root / "lib").iterdir():
        file.touch()
    assert embedded_by_a_start(root, flags, scripted_ollama) == []


def test_an_index_from_another_chunker_is_rebuilt(root, flags, scripted_ollama, monkeypatch):
    assert embedded_by_a_start(root, flags, scripted_ollama)
    with Engine([root], flags=flags) as engine:
        old = {file.revision for file in engine.workspace.view().corpus.snapshot.files}
    monkeypatch.setattr(database, "FORMAT_VERSION", database.FORMAT_VERSION + 1)
    assert embedded_by_a_start(root, flags, scripted_ollama) == []
    with Engine([root], flags=flags) as engine:
        new = {file.revision for file in engine.workspace.view().corpus.snapshot.files}
    assert len(new) == len(old) == 2 and new.isdisjoint(old)


def test_a_running_engine_changes_to_an_embedder_of_another_dimension(root, flags, scripted_ollama):
    def state():
        status = engine.status()
        return status.state, status.embedded

    with Engine([], on_change=lambda: None) as engine:
        engine.configure([root], flags)
        eventually(state, ("ready", 2))
        info = {"general.architecture": "x", "x.context_length": 512, "x.embedding_length": 3}
        scripted_ollama.add_model("large", "embedding", model_info=info)
        scripted_ollama.embed = lambda texts: [[0, 0, 1] if "receipt" in t else [0, 1, 0] for t in texts]
        engine.configure([root], flags | {"embedder": "ollama:large"})
        assert engine.search("refund").hits[0].path == "src/pay.py"
        eventually(state, ("ready", 2))
        cosines = engine.workspace.view().corpus.snapshot.similarities(np.float32([0, 0, 1]))
    assert sorted(cosines) == pytest.approx([0, 1], abs=0.01)


@pytest.mark.parametrize("fault", ["too long", "not a number"])
def test_a_chunk_without_a_vector_is_found_by_its_words(workspace, flags, scripted_ollama, fault):
    def embed(texts):
        if fault == "too long" and any("def refund" in text for text in texts):
            return TOO_LONG
        return [[math.nan if "def refund" in text else 1.0, 1.0] for text in texts]

    scripted_ollama.embed = embed
    ws = workspace(FILES, **flags)
    hits = ws.search("refund")
    assert hits[0].path == "src/pay.py" and all(math.isfinite(hit.score) for hit in hits)
    assert "src/mail.py" in ws.paths("unrelated words")
    assert ws.engine.status().state == "ready"
