"""Faults that come at an awkward moment lose no file, and leave no false status."""

import errno
import json
import os
import shutil
import threading

import pytest
from support.disk import write
from support.lsp import eventually

from ibid_indexer.sync import backlog, index, pool, records, worker
from ibid_server.engine import Engine
from ibid_server.errors import IbidError

PAY = {"src/pay.py": "def refund(order): ...\n"}


def notebook(text):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": text}], "metadata": {}, "nbformat": 4})


def watching(root):
    return Engine([root], flags={"embedder": "none"}, on_change=lambda: None)


def index_of(engine):
    return engine.workspace.require_folders()[0].index


def bytes_in(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def test_a_file_that_is_away_just_while_it_is_read_comes_back(workspace, monkeypatch):
    def while_away(self, jobs):
        away = (ws.root / "src").rename(ws.root / "away")
        found = [worker.extract(self._root, self._config, job) for job in jobs]
        away.rename(ws.root / "src")
        return found

    ws = workspace(PAY | {"other.txt": "other\n"})
    monkeypatch.setattr(records, "SETTLING_NS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(pool.Pool, "extract", while_away)
        ws.engine.update()
    ws.engine.update()
    assert ws.paths("refund") == ["src/pay.py"]


def test_a_file_is_read_again_after_a_passing_fault_of_the_disk(workspace, monkeypatch):
    def read_start(*_):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    ws = workspace(PAY)
    monkeypatch.setattr(records, "SETTLING_NS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(pool.Pool, "extract", lambda it, jobs: [worker.extract(ws.root, it._config, *jobs)])
        patch.setattr("ibid_indexer.discovery.reading.read_start", read_start)
        assert "unreadable" in ws.engine.status().skipped[0].reason
    ws.engine.update()
    assert ws.paths("refund") == ["src/pay.py"]


def test_many_documents_beside_an_empty_file_are_searched(workspace, monkeypatch):
    monkeypatch.setattr(backlog, "FEW_DOCUMENTS", 0)
    ws = workspace({".nojekyll": "", "census.ipynb": notebook("Walrus census")})
    assert ws.paths("walrus") == ["census.ipynb"]


def test_indexing_brings_back_documents_after_damage_to_the_vectors(workspace):
    ws = workspace(PAY | {"census.ipynb": notebook("Walrus census")}, embedder="minilm")
    ws.engine.update(all_vectors=True)
    for file in index_of(ws.engine).folder.glob("tables/*/vectors-*/data/*"):
        os.truncate(file, 7)
    with Engine([ws.root]) as engine:
        engine.update(all_vectors=True)
        assert (engine.status().state, engine.status().files) == ("ready", 2)


def test_a_rebuild_that_begins_outside_a_save_is_not_called_ready(tmp_path, monkeypatch):
    reading, go_on, read = threading.Event(), threading.Event(), index.Index._read
    with watching(write(tmp_path, PAY)) as engine:
        eventually(lambda: engine.status().state, "ready")
        shutil.rmtree(index_of(engine).folder)
        monkeypatch.setattr(index.Index, "_read", lambda *it: (reading.set(), go_on.wait()) and read(*it))
        index_of(engine).backlog.forget_history()  # as a new commit does
        engine.status()
        reading.wait()
        try:
            assert (engine.status().state, engine.status().files) == ("indexing", 0)
        finally:
            go_on.set()
        eventually(lambda: (engine.status().state, engine.status().files), ("ready", 1))


def test_an_error_goes_with_the_document_that_caused_it(tmp_path, monkeypatch):
    def refuse(_):
        raise IbidError("No space is left.")

    monkeypatch.setattr(backlog.Backlog, "_read_documents", refuse)
    with watching(write(tmp_path, PAY | {"census.ipynb": notebook("Walrus")})) as engine:
        eventually(lambda: engine.status().error, "No space is left.")
        (tmp_path / "census.ipynb").unlink()
        eventually(lambda: engine.status().state, "ready")


@pytest.mark.slow
def test_a_few_large_changes_leave_the_index_within_twice_its_size(workspace):
    def files(branch):
        return {f"f{n}.txt": "".join(f"{hash((branch, n, k))}, " for k in range(50)) for n in range(200)}

    ws = workspace(files(0))
    ws.engine.update()
    fresh = bytes_in(index_of(ws.engine).folder)
    for turn in range(1, 6):
        write(ws.root, files(turn % 2))
        ws.engine.update()
        assert bytes_in(index_of(ws.engine).folder) < 2.1 * fresh


def test_processes_with_other_settings_do_not_keep_rebuilding_each_other(workspace, monkeypatch):
    ws = workspace(PAY | {".env": "REFUND_KEY=1\n"})
    with Engine([ws.root], flags={"embedder": "none", "index_secrets": True}) as other:
        for engine in (ws.engine, other, ws.engine):
            engine.update()
        held = [index_of(engine).snapshot for engine in (other, ws.engine)]
        for engine in (other, ws.engine):
            engine.update()
        assert held == [index_of(engine).snapshot for engine in (other, ws.engine)]
        assert ws.paths("refund") == ["src/pay.py"]
        assert ".env" in [hit.path for hit in other.search("refund").hits]
    with Engine([ws.root], flags={"embedder": "none"}) as later:
        later.update()
        assert len(list(index_of(later).folder.glob("tables/*"))) == 1


def test_a_small_index_is_within_twice_its_size_after_an_idle_moment(workspace):
    ws = workspace({f"f{n}.py": f"def f{n}(): return {n}\n" for n in range(200)})
    ws.engine.update()
    fresh = bytes_in(index_of(ws.engine).folder)
    for number in range(20):
        write(ws.root, {"f0.py": f"x = {number}\n"})
        index_of(ws.engine).sync({"f0.py"})
    index_of(ws.engine).tidy()
    assert bytes_in(index_of(ws.engine).folder) < 2 * fresh
