"""Text that the user takes away leaves ibid's files too."""

import json

import lancedb
import pytest
from click.testing import CliRunner
from support.disk import git, write
from support.history import record
from support.lsp import eventually

from ibid_indexer.store import store
from ibid_indexer.store.database import Database
from ibid_indexer.sync import updater
from ibid_server.answering.trace import Traces
from ibid_server.cli import main
from ibid_server.engine import Engine
from ibid_server.folders import cache_folder

SECRET = "hunter2zq"
QUESTION = "Explain the password in login.py."
LOGIN = {"login.py": f'password = "{SECRET}"\n'}
# Enough for LanceDB to think a file with one deleted row not worth rewriting.
FILES = LOGIN | {f"f{number}.py": f"def f{number}(): ...\n" for number in range(30)}
REMOVALS = {
    "edited": lambda root: write(root, {"login.py": "password = ask()\n"}),
    "ignored": lambda root: write(root, {".ibidignore": "login.py\n"}),
    "deleted": lambda root: (root / "login.py").unlink(),
}


def holders():
    """The kinds of file under `indexes` that hold the secret, for which old versions of tables count."""
    indexes, found = cache_folder() / "indexes", set()
    try:
        found |= {file.suffix for file in indexes.rglob("*.*") if file.is_file() and has_secret(file)}
        for folder in indexes.glob("*/tables/*/chunks.lance"):
            table = lancedb.connect(folder.parent).open_table("chunks")
            for version in table.list_versions():
                table.checkout(version["version"])
                found |= {".lance"} if SECRET in str(table.to_arrow()["text"].to_pylist()) else set()
    except (OSError, ValueError, RuntimeError):
        return {"being written"}
    return found


def has_secret(file):
    return SECRET.encode() in file.read_bytes()


def ibid(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), None, {"IBID_EMBEDDER": "none"}, False).stdout


@pytest.fixture
def asked(workspace, scripted_ollama):
    scripted_ollama.reply(f"The password is {SECRET}.")
    ws = workspace(FILES, ollama_host=scripted_ollama.host)
    ws.ask(QUESTION)
    assert holders() == {".lance", ".arrow", ".json"}
    return ws


@pytest.mark.parametrize("removal", REMOVALS)
def test_the_next_command_purges_the_text_and_the_answers_made_from_it(asked, removal):
    REMOVALS[removal](asked.root)
    assert "f7.py" in ibid("search", "f7", "--root", asked.root)
    assert holders() == set()
    asked.engine.update()
    assert asked.paths("f7")[0] == "f7.py"


def test_an_answer_whose_lines_remain_stays_cached(asked):
    asked.write("f1.py", "changed = True\n")
    assert asked.ask(QUESTION).cached


@pytest.mark.parametrize("removal", REMOVALS)
def test_prune_purges_at_once_and_says_what_traces_keep(asked, removal, monkeypatch):
    monkeypatch.setattr(store, "CHUNKS_A_SECOND_OF_PAUSE", 0.01)
    REMOVALS[removal](asked.root)
    said = ibid("prune")
    assert holders() == set()
    assert f"Purged the index of {asked.root}" in said
    assert "remain in 1 trace. `ibid trace --clear`" in said
    assert json.loads(ibid("prune", "--json"))["purged"] == []
    asked.engine.update()
    assert asked.paths("password") == ["login.py"] * (removal == "edited")


def test_a_large_index_pauses_between_purges_unless_it_is_asked_to_index(asked, monkeypatch):
    monkeypatch.setattr(store, "CHUNKS_A_SECOND_OF_PAUSE", 0.01)
    asked.remove("login.py")
    assert holders()
    ibid("index", "--root", asked.root)
    assert holders() == set()


def test_a_server_purges_once_the_pause_is_over(tmp_path, monkeypatch):
    monkeypatch.setattr(updater, "IDLE_SECONDS", 0.05)
    monkeypatch.setattr(store, "CHUNKS_A_SECOND_OF_PAUSE", 15)
    with Engine([write(tmp_path, FILES)], flags={"embedder": "none"}, on_change=lambda: None) as engine:
        assert engine.search("password").hits
        REMOVALS["ignored"](tmp_path)
        eventually(holders, set())


def test_a_rewritten_commit_s_message_is_purged(tmp_path):
    record(tmp_path, f"Set the password to {SECRET}", {"a.py": "a = 1\n"})
    ibid("index", "--root", tmp_path)
    assert holders()
    git(tmp_path, "commit", "-q", "--amend", "-m", "Set the password")
    ibid("prune")
    assert holders() == set()


def test_a_purge_without_room_fails_no_search_and_is_tried_again(asked, monkeypatch):
    append = Database.append

    def without_room(database, name, *rest):
        append(database, name, *rest)
        if name == "new-chunks":
            raise OSError("no space left")

    with monkeypatch.context() as full:
        full.setattr(Database, "append", without_room)
        asked.remove("login.py")
    assert asked.paths("f7")[0] == "f7.py"
    assert holders()
    asked.engine.update()
    assert holders() == set()


@pytest.fixture
def attached(workspace, scripted_ollama, tmp_path):
    scripted_ollama.reply(f"The password is {SECRET}.")
    ws = workspace({"a.py": "a = 1\n"}, ollama_host=scripted_ollama.host)
    ibid("source", "add", "keys", write(tmp_path, LOGIN), "--root", ws.root)
    ws.ask(QUESTION)
    assert holders() == {".lance", ".arrow", ".json"}
    return ws


def test_a_removed_source_s_text_goes_with_it(attached):
    assert "remain in 1 trace" in ibid("source", "remove", "keys", "--root", attached.root)
    assert holders() == set()


def test_a_source_that_an_editor_removes_goes_too(attached, editor):
    editor(attached.root).request("ibid/removeSource", {"name": "keys"})
    assert holders() == set()


def test_prune_removes_the_index_of_a_source_that_was_struck_from_the_list(attached):
    (cache_folder() / "sources.json").unlink()
    assert "it is no longer a source" in ibid("prune")
    assert holders() == set()


@pytest.mark.parametrize("use", ["as a workspace", "by another workspace"])
def test_a_removed_source_s_index_stays_while_it_is_in_other_use(attached, workspace, tmp_path, use):
    if use == "as a workspace":
        ibid("index", "--root", tmp_path)
    else:
        ibid("source", "add", "keys", tmp_path, "--root", workspace(FILES).root)
    assert "Its index stays" in ibid("source", "remove", "keys", "--root", attached.root)
    assert ".lance" in holders()


def test_a_conversation_s_traces_are_deleted_and_no_others(editor, tmp_path):
    client = editor(write(tmp_path, FILES))
    asked = {"question": "What is the password?", "generate": False}
    names = ["one", "one", "other", "", ""]
    ids = [client.request("ibid/ask", asked | {"conversation": name})["traceId"] for name in names]
    assert client.request("ibid/deleteTraces", {"conversation": "one", "ids": ids[4:]}) == {"deleted": 3}
    assert {trace["id"] for trace in Traces().of(tmp_path)} == set(ids[2:4])
