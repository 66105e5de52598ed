import shutil

import pytest
from filelock import FileLock
from support.disk import commit, git, repository, write
from support.lsp import ReplyError, eventually
from support.scripted_ollama import HANG

from ibid_indexer.store.database import index_folder, private_folder
from ibid_server.folders import cache_folder

FILES = {
    "pay.py": 'def refund(order):\n    """Pays <b>back</b>, [it](command:evil)."""\n    return order.total\n',
    "shop.py": 'from pay import refund\n\nprint("😀😀😀😀😀😀😀😀", refund(1))\n',
    "notes (old)/why.md": "# Why\n\n`refund` is instant.\n",
}


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "root", FILES)


def test_the_index_follows_saves_renames_deletes_and_branches(tmp_path, editor):
    root = repository(tmp_path, FILES)
    commit(root)
    client = editor(root)
    assert client.paths("giraffe") == []
    git(root, "switch", "-qc", "zoo")
    write(root, {"zoo/new.py": "def giraffe(): ...\n"})
    eventually(lambda: client.paths("giraffe"), ["zoo/new.py"])
    (root / "zoo").rename(root / "park")
    eventually(lambda: client.paths("giraffe"), ["park/new.py"])
    commit(root)
    git(root, "switch", "-q", "main")
    eventually(lambda: client.paths("giraffe"), [])
    write(root, {"pay.py": "giraffe = 1\n"})
    eventually(lambda: client.paths("giraffe"), ["pay.py"])
    (root / "pay.py").unlink()
    eventually(lambda: client.paths("giraffe"), [])


def test_indexing_is_reported_until_the_vectors_are_in(root, editor):
    client = editor(
        root,
        capabilities={"window": {"workDoneProgress": True}},
        options={"statusNotifications": True},
        IBID_EMBEDDER="minilm",
    )
    client.wait_for(lambda m: m.get("method") == "ibid/statusChanged" and m["params"]["state"] == "ready")
    client.wait_for(lambda m: m.get("method") == "$/progress" and m["params"]["value"]["kind"] == "end")
    assert client.notified("$/progress")[0]["value"]["kind"] == "begin"
    status = client.request("ibid/status")
    assert (status["state"], status["files"], status["embedded"]) == ("ready", 3, status["chunks"])


def test_a_server_that_starts_paused_finds_words_and_embeds_nothing(root, editor):
    client = editor(root, options={"paused": True}, IBID_EMBEDDER="minilm")
    found = client.request("ibid/search", {"query": "refund"})
    assert found["hits"] and "wait until indexing is resumed" in " ".join(found["notices"])
    status = client.request("ibid/status")
    assert (status["paused"], status["embedded"]) == (True, 0)


def test_hover_links_the_lines_and_keeps_documentation_as_text(root, editor):
    client = editor(root)
    text = client.hover(root / "shop.py", 2, len('print("') + 16 + len('", r'))
    assert text.startswith("```python\ndef refund(order)\n```")
    assert r"Pays \<b\>back\</b\>, \[it\]\(command\:evil\)." in text
    assert f"({(root / 'pay.py').as_uri()}#L1,1-L3,999)" in text
    assert f"({(root / 'notes (old)/why.md').as_uri()}#L3,1-L3,999)" in text
    assert "](command:" not in text
    assert client.hover(root / "shop.py", 2, 12) is client.hover(root / "shop.py", 99, 0) is None
    client.open(root / "shop.py", "\f\u2028\rrefund(2)")
    assert client.hover(root / "shop.py", 1, 2).partition("Used in")[0] == text.partition("Used in")[0]


def test_hover_obeys_the_client_s_format_and_encoding(root, editor):
    capabilities = {
        "general": {"positionEncodings": ["utf-8"]},
        "textDocument": {"hover": {"contentFormat": ["plaintext"]}},
    }
    text = editor(root, capabilities=capabilities).hover(
        root / "shop.py", 2, len('print("') + 32 + len('", r')
    )
    assert text.startswith("def refund(order)") and "Defined in pay.py:1-3" in text


def test_sources_come_first_and_cancelling_stops_the_model(root, editor, scripted_ollama):
    scripted_ollama.reply("It returns", HANG)
    client = editor(root, OLLAMA_HOST=scripted_ollama.host)
    request = client.begin("ibid/ask", {"question": "What does refund return?", "token": 0})
    client.wait_for(lambda message: "delta" in message.get("params", {}))
    assert client.notified("ibid/answerProgress")[0]["sources"][0]["path"] == "pay.py"
    assert "pay.py" in client.paths("refund")
    client.notify("$/cancelRequest", {"id": request})
    with pytest.raises(ReplyError) as error:
        client.reply(request)
    assert error.value.code == -32800
    assert scripted_ollama.disconnected.wait(60)


def test_the_model_reads_the_history_ahead_of_the_question(root, editor, scripted_ollama):
    client = editor(root, OLLAMA_HOST=scripted_ollama.host)
    client.request("ibid/warm", {"history": [{"question": "Who refunds?", "answer": "Nobody."}]})
    [ahead] = scripted_ollama.warm_ups
    assert [message["content"] for message in ahead["messages"][1:3]] == ["Who refunds?", "Nobody."]


def test_malformed_requests_get_errors_and_the_server_goes_on(root, editor):
    client = editor(root)
    for method, params, message in [
        ("ibid/search", None, "`query` is missing"),
        ("ibid/search", ["refund"], "not an object"),
        ("ibid/search", {"query": 7}, "Send a string"),
        ("ibid/search", {"query": "x", "limit": 0}, "Send 1 or more"),
        ("ibid/search", {"query": "x", "mode": "slow"}, "fast, thorough"),
        ("ibid/search", {"query": "x", "limit": True}, "`limit` in `params`.*a whole number"),
        ("ibid/search", {"query": "x", "filters": "kind:code"}, "Send an array of strings"),
        ("ibid/search", {"query": "x", "filters": [1]}, "Send an array of strings"),
        ("ibid/search", {"query": "x", "mode": ["fast"]}, "fast, thorough"),
        ("ibid/addSource", {"name": "a", "location": "/", "options": {"b": 1}}, "an object of strings"),
        ("ibid/pause", {"paused": "no"}, "Send true or false"),
        ("ibid/ask", {"question": " "}, "question is empty"),
        ("ibid/ask", {"question": "x" * 30_000}, "Shorten it"),
        ("ibid/ask", {"question": "x", "history": ["hello"]}, "`history` is not an object"),
        ("ibid/ask", {"question": "x", "selection": {"path": "pay.py"}}, "`startLine` is missing"),
        ("ibid/unknown", {}, "Method Not Found"),
        ("textDocument/hover", {"position": "here"}, "malformed"),
    ]:
        with pytest.raises(ReplyError, match=message):
            client.request(method, params)
    for body, code in [(b"{not json", -32700), (b"\xff\xfe\xfd", -32700), (b"[1]", -32600), (b"{}", -32600)]:
        client.send_bytes(body)
        with pytest.raises(ReplyError) as error:
            client.reply(None)
        assert error.value.code == code
    assert "pay.py" in client.paths("refund")


def test_each_fault_of_the_workspace_is_named_until_it_is_cured(tmp_path, editor):
    root = tmp_path / "later"
    client = editor(root)

    def outcome():
        try:
            return client.paths("refund")
        except ReplyError as error:
            return str(error)

    assert "later" in outcome() and client.request("ibid/status")["state"] == "error"
    root.mkdir()
    assert "no text to search" in outcome()
    write(root, {".ibid.toml": "exclude = [", "pay.py": FILES["pay.py"]})
    assert ".ibid.toml cannot be read" in outcome()
    write(root, {".ibid.toml": "exclude = []"})
    eventually(outcome, ["pay.py"])


def test_folders_come_and_go_and_each_hit_names_its_own(tmp_path, root, editor):
    other = shutil.copytree(root, tmp_path / "other")
    client = editor(root)

    def definitions():
        hits = client.request("ibid/search", {"query": "order total"})["hits"]
        return sorted(hit["uri"] for hit in hits)

    def change(added, removed):
        folders = [
            [{"uri": folder.as_uri(), "name": folder.name} for folder in side] for side in (added, removed)
        ]
        client.notify(
            "workspace/didChangeWorkspaceFolders", {"event": {"added": folders[0], "removed": folders[1]}}
        )

    change([other], [])
    eventually(definitions, [(other / "pay.py").as_uri(), (root / "pay.py").as_uri()])
    change([], [root])
    eventually(definitions, [(other / "pay.py").as_uri()])
    client.notify("workspace/didChangeConfiguration", {"settings": {"ibid": {"exclude": ["pay.py"]}}})
    eventually(definitions, [])


def test_the_server_ends_with_its_editor(root, editor):
    polite, gone = editor(root), editor(root)
    polite.request("shutdown")
    polite.notify("exit", None)
    gone.process.stdin.close()
    assert (polite.process.wait(60), gone.process.wait(60)) == (0, 0)


def test_a_folder_inside_another_is_searched_once(root, editor):
    client = editor(root, root / "notes (old)", root)
    assert [hit["path"] for hit in client.request("ibid/search", {"query": "instant"})["hits"]] == ["why.md"]


def test_a_selection_is_the_open_document_s_lines(root, editor):
    client = editor(root)
    client.open(root / "pay.py", "\n\n    return order.to\n")
    selection = {"uri": (root / "pay.py").as_uri(), "startLine": 3, "endLine": 3, "text": "order"}
    answer = client.request("ibid/ask", {"question": "What is this?", "selection": selection})
    assert answer["sources"][0]["quote"] == "    return order.to"


def test_requests_wait_for_the_first_index_without_holding_up_others(root, editor):
    with FileLock(private_folder(index_folder(cache_folder(), root)) / "lock"):
        client = editor(root)
        place = {"textDocument": {"uri": (root / "pay.py").as_uri()}, "position": {"line": 0, "character": 5}}
        hovers = [client.begin("textDocument/hover", place) for _ in range(100)]
        search = client.begin("ibid/search", {"query": "total"})
        assert client.request("ibid/status")["state"] == "indexing"
        client.notify("workspace/didChangeConfiguration", {"settings": {"ibid": {"exclude": ["shop.py"]}}})
        assert client.request("ibid/status")["state"] == "indexing"
    assert all("def refund" in client.reply(hover)["contents"]["value"] for hover in hovers)
    assert client.reply(search)["hits"][0]["path"] == "pay.py"
