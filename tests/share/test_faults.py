"""A remote source that fails costs a notice, and never the local answer."""

import shutil
import socket
import subprocess
import sys
import threading

import lancedb
import pytest
from support.team import BILLING

from ibid_indexer.share import published_rows, reading
from ibid_indexer.share.reading import Reader

ROW = {"path": "a/b.py", "language": "python", "about": "", "start_line": 1, "end_line": 1, "gap": ""}
ROW |= {"text": "x", "scope": [], "context": "", "symbols": '{"definitions": [], "references": []}'}
STALLING = """
import threading
from ibid_indexer.share import reading
from ibid_server.cli import main

reading._opened = lambda *_: threading.Event().wait()
main()
"""


def searched(user):
    found = user.engine.search("greet refund")
    assert [hit.path for hit in found.hits] == ["mine.py"]
    [notice] = [one for one in found.notices if one not in found.misses]
    assert notice.startswith("The source team was not searched. ") and "\n" not in notice
    return notice


def test_a_silent_server_is_waited_for_once(user):
    ann = user()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        options = [f"endpoint=http://127.0.0.1:{silent.getsockname()[1]}", "region=us-east-1", "profile=ann"]
        ann.ibid("source", "add", "team", "s3://team", *(f"-o{one}" for one in [*options, "timeout=0.2"]))
        assert "did not answer in 0.2 s" in searched(ann)
        with silent.accept()[0]:
            assert "did not answer" in searched(ann)
            silent.setblocking(False)
            with pytest.raises(BlockingIOError):
                silent.accept()
        assert not ann.engine.search("greet source:workspace").notices


def test_a_damaged_newer_or_missing_store_is_named(user, store):
    user(BILLING).ibid("share", "publish", store)
    ann = user(folder="web")
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    [table] = store.glob("chunks-*")
    for file in table.glob("data/*"):
        file.write_bytes(file.read_bytes()[:100])
    assert "cannot be used" in searched(ann)
    database = lancedb.connect(store)
    rows = database.open_table("catalog").to_arrow()
    database.drop_table("catalog")
    database.create_table(
        "catalog", rows.replace_schema_metadata(rows.schema.metadata | {b"ibid.version": "7"})
    )
    assert "has format 7, and this ibid reads 1" in searched(ann)
    shutil.rmtree(store)
    assert "There is no folder" in searched(ann)


@pytest.mark.parametrize(
    "change",
    [
        {"path": "a/../../etc/passwd"},
        {"path": "/etc/passwd"},
        {"start_line": 2_000_000_000, "end_line": 2_000_000_000},
        {"start_line": 0, "end_line": 0},
        {"end_line": 9},
        {"about": '{"tags": [1]}'},
        {"about": '{"pages": "x"}'},
        {"scope": [None]},
        {"symbols": '{"definitions": [["f", "function", [], "", "", 1, 1, -1]], "references": []}'},
    ],
)
def test_a_row_that_no_publisher_would_write_is_refused(change):
    assert published_rows.extracted([ROW]).rows
    with pytest.raises(ValueError):
        published_rows.extracted([ROW | change])


@pytest.mark.slow
def test_a_source_that_answers_too_late_is_used_again_afterwards(user, store, monkeypatch):
    user(BILLING).ibid("share", "publish", store)
    ann, gate, search = user(folder="web"), threading.Event(), Reader.by_terms
    ann.ibid("source", "add", "team", store)
    monkeypatch.setattr(Reader, "by_terms", lambda *arguments: gate.wait() and search(*arguments))
    monkeypatch.setattr(reading, "TIMEOUT_SECONDS", 0.01)
    others = set(threading.enumerate())
    assert "did not answer" in searched(ann)
    monkeypatch.setattr(reading, "TIMEOUT_SECONDS", 200)
    gate.set()
    for thread in [one for one in set(threading.enumerate()) - others if one.name == "ibid-remote"]:
        thread.join()
    assert ann.paths("refund") == ["billing/pay.py"]


@pytest.mark.slow
def test_a_store_that_stalls_midway_holds_up_neither_the_hits_nor_the_end_of_the_command(user, store):
    for name in ("billing", "shop"):
        user(BILLING, folder=name).ibid("share", "publish", store)
    ann = user()
    ann.ibid("source", "add", "team", store, "-o", "timeout=1")
    command = [sys.executable, "-c", STALLING, "search", "greet refund", "--root", ann.root]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ended.stdout.startswith("mine.py:1-2") and "did not answer" in ended.stderr
