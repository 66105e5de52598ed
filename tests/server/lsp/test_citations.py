import pytest
from support.disk import write
from support.lsp import ReplyError

REFUND = "def refund(order):\n    return ledger.credit(order.total)\n"


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "root", {"pay.py": REFUND, "other.py": "x = 1\n"})


def ask(client):
    return client.request("ibid/ask", {"question": "refund", "generate": False})


def locate(client, citation, **hint):
    found = client.request("ibid/locate", {"anchor": citation["anchor"], **hint})
    return found["state"], found.get("path"), found.get("startLine")


def diagnostics(client, codes):
    def wanted(message):
        published = message.get("method") == "textDocument/publishDiagnostics"
        return published and [found["code"] for found in message["params"]["diagnostics"]] == codes

    found = client.wait_for(wanted)["params"]["diagnostics"]
    client.messages.clear()
    return found


def test_locate_sees_changes_at_once_unsaved_ones_too(root, editor):
    client = editor(root)
    [citation] = ask(client)["citations"]
    assert locate(client, citation) == ("current", "pay.py", 1)
    write(root, {"pay.py": f"\n{REFUND}"})
    assert locate(client, citation) == ("moved", "pay.py", 2)
    (root / "pay.py").rename(root / "billing.py")
    assert locate(client, citation) == ("moved", "billing.py", 2)
    client.open(root / "billing.py", f"\n\n\n{REFUND}")
    assert locate(client, citation) == ("moved", "billing.py", 4)
    client.open(root / "billing.py", "pass\n")
    assert locate(client, citation) == ("gone", None, None)
    with pytest.raises(ReplyError, match="anchor is damaged"):
        locate(client, {"anchor": "nonsense"})


def test_a_citation_stays_in_its_own_workspace_folder(root, tmp_path, editor):
    second = write(tmp_path / "second", {"pay.py": REFUND})
    client = editor(root, second)
    selection = {"uri": (second / "pay.py").as_uri(), "startLine": 1, "endLine": 2}
    answer = client.request("ibid/ask", {"question": "refund", "generate": False, "selection": selection})
    citation = next(cited for cited in answer["citations"] if cited["uri"] == selection["uri"])
    assert client.request("ibid/locate", {"anchor": citation["anchor"]})["uri"] == citation["uri"]
    (second / "pay.py").unlink()
    assert locate(client, citation)[0] == locate(client, citation, uri=citation["uri"])[0] == "gone"


def test_a_note_of_an_old_answer_links_the_lines_where_they_are_now(root, editor):
    client = editor(root)
    params = {"question": "Refund?", "answer": ask(client), "uri": (root / "docs/n.md").as_uri()}
    write(root, {"pay.py": f"\n{REFUND}"})
    note = client.request("ibid/note", params)
    assert note["fileName"] == "refund.md"
    assert '[pay.py:2-3](../pay.py#L2-L3 "ibid:1.' in note["text"]
    assert "pay.py:1-2" not in note["text"]
    write(root, {"pay.py": REFUND.replace("credit", "debit")})
    assert "*(changed since the answer)*" in client.request("ibid/note", params)["text"]
    with pytest.raises(ReplyError, match="`claims` is missing"):
        client.request("ibid/note", {**params, "answer": {}})


def test_a_request_may_leave_out_what_is_empty(root, editor):
    client = editor(root)
    answer = client.request("ibid/ask", {"question": "refund", "generate": False, "mode": ""})
    assert client.request("ibid/search", {"query": "refund", "mode": ""})["hits"][0]["path"] == "pay.py"
    whole = client.request("ibid/note", {"question": "Refund?", "answer": answer})["text"]
    del answer["citations"][0]["quote"]
    answer["claims"].append({"text": "", "verdict": "none"})
    answer |= {"sources": None, "notices": None, "traceId": None, "diagram": {}}
    assert client.request("ibid/note", {"question": "Refund?", "answer": answer})["text"] == whole


@pytest.mark.parametrize(("encoding", "column"), [("utf-16", 3), ("utf-8", 5)])
def test_an_open_note_follows_the_code(root, editor, encoding, column):
    client, note = editor(root, capabilities={"general": {"positionEncodings": [encoding]}}), root / "note.md"
    document = {"uri": note.as_uri()}

    def apply_fix(diagnostic, title):
        params = {"textDocument": document, "range": diagnostic["range"], "context": {"diagnostics": []}}
        action, *_ = client.request("textDocument/codeAction", params)
        [edit] = action["edit"]["changes"][note.as_uri()]
        assert (action["title"], edit["range"]) == (title, diagnostic["range"])
        change = {"textDocument": {**document, "version": 2}, "contentChanges": [{"text": edit["newText"]}]}
        client.notify("textDocument/didChange", change)
        diagnostics(client, [])

    [citation] = ask(client)["citations"]
    client.open(note, f'\f\r\n😀 [the code](pay.py#L1-L2 "ibid:{citation["anchor"]}")')
    diagnostics(client, [])
    write(root, {"pay.py": f"\n{REFUND}"})
    [moved] = diagnostics(client, ["moved"])
    assert moved["range"]["start"] == {"line": 1, "character": column}
    apply_fix(moved, "Update the link to pay.py:2-3")
    write(root, {"pay.py": REFUND.replace("credit", "debit")})
    apply_fix(*diagnostics(client, ["changed"]), "Accept pay.py:1-2 as it is now")
    (root / "pay.py").unlink()
    diagnostics(client, ["gone"])
    client.notify("textDocument/didClose", {"textDocument": document})
    assert diagnostics(client, []) == []


def test_a_document_that_is_held_open_without_edits_does_not_outlive_its_file(root, editor):
    client = editor(root)
    params = {"question": "Refund?", "answer": ask(client)}
    [citation] = params["answer"]["citations"]
    client.open(root / "pay.py")
    assert locate(client, citation) == ("current", "pay.py", 1)
    (root / "pay.py").rename(root / "billing.py")
    assert locate(client, citation) == ("moved", "billing.py", 1)
    assert "(billing.py#L1-L2" in client.request("ibid/note", params)["text"]
    (root / "billing.py").unlink()
    assert locate(client, citation) == ("gone", None, None)


def test_a_selection_and_a_diagrams_node_have_anchors(root, editor):
    client = editor(root)
    client.open(root / "pay.py", f"unsaved = 1\n{REFUND}")
    lines = {"uri": (root / "pay.py").as_uri(), "startLine": 3, "endLine": 3}
    selection = client.request("ibid/anchor", {"selection": lines})
    [node] = client.request("ibid/connections", {"symbol": "refund"})["nodes"]
    client.open(root / "pay.py", "\n" * 20 + REFUND)
    assert [locate(client, link) for link in (node, selection)] == [("moved", "pay.py", n) for n in (21, 22)]
