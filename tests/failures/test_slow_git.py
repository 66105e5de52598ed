"""A git command that runs out of time or refuses is not taken for one that found nothing."""

import shlex
import subprocess
from types import SimpleNamespace

import pytest
from support.disk import git, isolate_home
from support.history import record

from ibid_indexer.discovery import git as running
from ibid_indexer.sync import backlog
from ibid_server.doctor import examine
from ibid_server.errors import IbidError
from ibid_server.types import Selection


@pytest.fixture
def slow(monkeypatch):
    """The git commands in this set time out."""
    commands, run = set(), subprocess.run

    def run_or_time_out(arguments, **options):
        if "--no-pager" in arguments and commands.intersection(arguments):
            raise subprocess.TimeoutExpired(arguments, options["timeout"])
        return run(arguments, **options)

    monkeypatch.setattr(subprocess, "run", run_or_time_out)
    return commands


@pytest.fixture
def ws(workspace, tmp_path, monkeypatch):
    isolate_home(tmp_path, monkeypatch)
    ws = workspace({"pay.py": "def pay(order):\n    return order.total\n"})
    record(ws.root, "Take payments")
    ws.engine.update()
    return ws


def commits(ws):
    ws.engine.update()
    snapshot = ws.engine.workspace.view().corpus.snapshot
    live = (file for file, is_live in zip(snapshot.files, snapshot.live_files, strict=True) if is_live)
    return {file.metadata.title for file in live if file.metadata.author}


def why(ws):
    return ws.ask("Why?", selection=Selection(ws.root / "pay.py", 2, 2), generate=False)


@pytest.mark.parametrize("command", ["rev-parse", "rev-list", "log"])
def test_indexed_commits_stay_and_the_rest_come_later(ws, slow, monkeypatch, command):
    record(ws.root, "Add a readme", {"README": "Shop\n"})
    slow.add(command)
    assert commits(ws) == {"Take payments"}
    [notice] = ws.engine.status().notices
    assert f"may be out of date. `git {command}` took more than 20 s" in notice
    slow.clear()
    assert commits(ws) == {"Take payments"}
    later = backlog.time.monotonic() + backlog.SECONDS_AFTER_SLOW_GIT
    monkeypatch.setattr(backlog, "time", SimpleNamespace(monotonic=lambda: later))
    assert commits(ws) == {"Take payments", "Add a readme"}
    assert ws.engine.status().notices == []


def test_a_slow_blame_is_named_and_the_answer_still_comes(ws, slow):
    slow.add("blame")
    answer = why(ws)
    assert "`git blame` took more than 20 s" in answer.notices[0]
    assert answer.sources[0].path == "pay.py"


def test_a_citation_of_a_commit_is_not_called_gone(ws, slow):
    anchor = why(ws).citations[0].anchor
    git(ws.root, "commit", "-q", "--amend", "-m", "Something else")
    ws.engine.update()
    slow.add("merge-base")
    with pytest.raises(IbidError, match="`git merge-base` took more than"):
        ws.engine.tracker().locate(anchor)


def test_files_are_found_without_git_s_help(ws, slow):
    slow.update(["config", "ls-files"])
    record(ws.root, "Refund", {"refund.py": "def refund(order): ...\n"})
    ws.engine.update()
    assert ws.engine.status().files == 2
    [notice] = ws.engine.status().notices
    assert "despite an ignore rule may be missing. `git config` took more than 20 s" in notice


def test_another_user_s_repository_is_named_until_the_cure_is_run(ws, monkeypatch):
    record(ws.root, "Add a readme", {"README": "Shop\n"})
    # Git's own switch for the case, since only root can give a folder away.
    environment = running._environment
    stranger = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    monkeypatch.setattr(running, "_environment", lambda top: environment(top) | stranger)
    assert commits(ws) == {"Take payments"}
    [notice] = ws.engine.status().notices
    assert "belongs to another user" in notice
    assert any("these lines was not read. Git distrusts" in one for one in why(ws).notices)
    assert "belongs to another user" in next(
        one.detail for one in examine(ws.root) if "git" in one.detail.lower()
    )
    subprocess.run(shlex.split(notice.split("`")[1]), check=True)
    assert commits(ws) == {"Take payments", "Add a readme"}
    assert ws.engine.status().notices == []
