import json
import os
import shutil
import time
from pathlib import Path

from click.testing import CliRunner
from filelock import FileLock
from support.disk import write

from ibid_indexer.store import pruning
from ibid_server.cli import main
from ibid_server.folders import cache_folder

FILES = {"pay.py": "def refund(): ...\n"}


def index_of(ws, days_unused=0):
    folder = Path(ws.engine.status().index_path)
    os.utime(folder / "format.json", (then := time.time() - days_unused * pruning.DAY, then))
    return folder


def pruned(*flags):
    return [
        one.get("root")
        for one in json.loads(CliRunner().invoke(main, ["prune", "--json", *flags]).stdout)["removed"]
    ]


def test_only_the_command_removes_the_index_of_a_folder_that_has_just_gone(workspace):
    kept, gone = workspace(FILES), workspace(FILES)
    folders = index_of(kept), index_of(gone)
    shutil.rmtree(gone.root)
    assert pruning.prune(cache_folder()) == []
    assert pruned() == [str(gone.root)]
    assert [folder.exists() for folder in folders] == [True, False]


def test_old_indexes_go_unasked_and_come_back_when_used(workspace):
    old = workspace(FILES)
    index_of(old, days_unused=91)
    assert [one.reason for one in pruning.prune(cache_folder())] == ["unused for 90 days"]
    old.write("new.py", "def charge(): ...\n")
    assert old.paths("refund") + old.paths("charge") == ["pay.py", "new.py"]


def test_the_least_used_indexes_make_room(workspace, monkeypatch):
    folders = [index_of(workspace(FILES), days) for days in (3, 2, 4)]
    monkeypatch.setattr(pruning, "MOST_BYTES", 1.5 * pruning._size(folders[0]))
    pruning.prune(cache_folder())
    assert [folder.exists() for folder in folders] == [False, True, False]


def test_an_index_that_is_being_written_stays(workspace, monkeypatch):
    monkeypatch.setattr(pruning, "SECONDS_FOR_LOCK", 0)
    with FileLock(index_of(workspace(FILES)) / "lock"):
        assert pruned("--days", "0") == []
        assert "may still hold old text. Another ibid" in CliRunner().invoke(main, ["prune"]).stdout


def test_pruning_is_no_use_of_an_index(workspace):
    index_of(workspace(FILES), days_unused=50)
    assert pruned() == []
    assert len(pruned("--days", "40")) == 1


def test_emptying_the_vector_cache_costs_no_index_its_vectors(workspace):
    ws = workspace(FILES, embedder="minilm")
    ws.engine.update()
    assert pruned() == []
    assert pruned("--vectors") == [None]
    assert ws.engine.status().embedded == 1


def test_only_ibid_s_own_files_are_removed_from_a_home_that_holds_others():
    names = ["vectors/v2-embeddings.sqlite", "indexes/0123456789abcdef/a/b.txt", "traces/run.json"]
    write(cache_folder(), dict.fromkeys(names, "mine"))
    assert pruned("--vectors", "--days", "0") == []
    assert CliRunner().invoke(main, ["trace", "--clear"]).stdout == "Deleted 0 traces.\n"
    assert [(cache_folder() / name).read_text() for name in names] == ["mine"] * 3
