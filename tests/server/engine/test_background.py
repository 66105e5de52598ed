import subprocess
import threading

import pytest
from support.disk import write
from support.lsp import eventually

from ibid_indexer.sync import backlog, missing_vectors
from ibid_server.engine import Engine
from ibid_server.errors import UsageError
from ibid_server.types import Turn

NOTEBOOK = '{"cells": [{"cell_type": "markdown", "source": "Walrus census"}], "metadata": {}, "nbformat": 4}'


def git(root, *arguments):
    subprocess.run(
        ["git", "-C", root, "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments], check=True
    )


@pytest.fixture
def watching(tmp_path):
    with Engine([tmp_path], flags={"embedder": "none"}, on_change=lambda: None) as engine:
        yield engine


def found(engine, query):
    return [hit.text.split("\n")[0] for hit in engine.search(query).hits]


def test_code_is_searchable_while_documents_are_still_being_read(tmp_path, watching, monkeypatch):
    write(tmp_path, {"pay.py": "def refund(): ...\n", "census.ipynb": NOTEBOOK})
    go_on, read = threading.Event(), backlog.Backlog._read_documents
    monkeypatch.setattr(backlog, "FEW_DOCUMENTS", 0)
    monkeypatch.setattr(backlog.Backlog, "_read_documents", lambda self: go_on.wait() and read(self))
    early = watching.search("refund")
    assert ([hit.path for hit in early.hits], early.complete) == (["pay.py"], False)
    assert early.notices == ["Documents and commits not yet indexed: 1. The rest are on their way."]
    assert watching.status().state == "indexing"
    go_on.set()
    eventually(lambda: watching.status().state, "ready")
    assert found(watching, "walrus") == ["Walrus census"]


def test_commits_follow_the_branch(tmp_path, watching):
    write(tmp_path, {"pay.py": "def refund(): ...\n"})
    git(tmp_path, "init", "-q", "-b", "main")
    git(tmp_path, "commit", "-q", "--allow-empty", "-m", "Begin")
    git(tmp_path, "switch", "-q", "-c", "side")
    assert found(watching, "walrus") == []
    git(tmp_path, "commit", "-q", "--allow-empty", "-m", "Count the walrus")
    eventually(lambda: found(watching, "walrus"), ["Count the walrus"])
    git(tmp_path, "switch", "-q", "main")
    eventually(lambda: found(watching, "walrus"), [])
    assert watching.status().files == 1


def test_a_pause_holds_back_vectors_and_not_saves(tmp_path):
    write(tmp_path, {"pay.py": "def refund(): ...\n"})
    with Engine([tmp_path], on_change=lambda: None) as engine:
        engine.pause(True)
        engine.search("refund")
        write(tmp_path, {"new.py": "def charge(): ...\n"})
        eventually(lambda: found(engine, "charge"), ["def charge(): ..."])
        assert (engine.status().paused, engine.status().embedded) == (True, 0)
        engine.pause(False)
        eventually(lambda: engine.status().embedded, 2)


def test_a_reindex_reads_every_file_again(tmp_path, watching):
    write(tmp_path, {"pay.py": "def refund(): ...\n"})

    def revisions():
        snapshot = watching.workspace.view().corpus.snapshot
        return [file.revision for file, live in zip(snapshot.files, snapshot.live_files, strict=True) if live]

    [before] = revisions()
    watching.reindex()
    eventually(lambda: [revision > before for revision in revisions()], [True])


def test_open_files_are_embedded_first_and_then_the_newest(workspace):
    ws = workspace({"old.py": "a = 1\n", "open.py": "b = 1\n", "new.py": "c = 1\n"})
    ws.engine.update()
    index = ws.engine.workspace.folders[ws.root].index
    records = {
        path: it._replace(mtime_ns=10**18 * (path == "new.py")) for path, it in index._store.records.items()
    }
    ws.engine.edited(ws.root / "open.py", "b = 1\n")
    order = missing_vectors.most_wanted(index.snapshot, records, index.open_paths)
    assert [index.snapshot.file(row).path for row in order] == ["open.py", "new.py", "old.py"]


def test_each_limit_names_its_setting(workspace):
    ws = workspace(
        {"a/b/c.py": "x = 1\n", "a/b.py": "y = 1\n"}, max_depth=1, max_question_chars=9, max_history_chars=9
    )
    [skipped] = ws.engine.status().skipped
    assert (skipped.path, "`max_depth`" in skipped.reason) == ("a/b", True)
    for request in (ws.search, ws.ask):
        with pytest.raises(UsageError, match=r"over 9 characters.*`max_question_chars`"):
            request("What is x or y?")
    with pytest.raises(UsageError, match=r"over 9 characters.*`max_history_chars`"):
        ws.ask("And y?", history=(Turn("user", "What is x for?"),))
