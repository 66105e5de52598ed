from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support.disk import repository, write
from support.lsp import ReplyError, eventually

from ibid_server.lsp.session import path_of

FILES = {
    "pay.py": 'def refund(order):\n    """Gives the money back."""\n    return order.total\n',
    "sh[op](x).py": "from pay import refund\n\n\ndef cancel(order):\n    return refund(order)\n",
    "notes.md": "See [[plans]] and `refund`.\n",
    "plans.md": "# Big plans\n\nWe <b>grow</b>.\n",
}


def actions(client, file, line, diagnostics=()):
    cursor = {edge: {"line": line, "character": 5} for edge in ("start", "end")}
    context = {"diagnostics": [{"range": cursor, "message": message} for message in diagnostics]}
    params = {"textDocument": {"uri": file.as_uri()}, "range": cursor, "context": context}
    return {
        action["command"]["command"]: action["command"]
        for action in client.request("textDocument/codeAction", params)
    }


def links_in(markdown):
    inline = [
        child for token in MarkdownIt().enable("table").parse(markdown) for child in token.children or ()
    ]
    assert not [token for token in inline if token.type in ("image", "html_inline")]
    return [token.attrs["href"] for token in inline if token.type == "link_open"]


def test_a_client_that_declares_nothing_can_do_it_all(tmp_path, editor, scripted_ollama):
    root = repository(tmp_path, FILES)
    client = editor(root, OLLAMA_HOST=scripted_ollama.host)
    client.open(root / "pay.py")
    offered = actions(client, root / "pay.py", 0, ["undefined name"])
    assert list(offered) == ["ibid.explainError", "ibid.explain", "ibid.why", "ibid.related", "ibid.ask"]
    for command in offered.values():
        page = client.request("workspace/executeCommand", command)
        assert path_of(page["uri"]).read_text("utf-8") == page["markdown"]
        assert "][1]" in page["markdown"]
        assert str(path_of(page["uri"])) in client.notified("window/showMessage")[-1]["message"]
    assert "The model explains" in client.hover(root / "pay.py", 0, 5)

    scripted_ollama.reply(
        "`refund` returns `order.total`. ![x](http://x.invalid) <img src=x>\n\n[1]: http://x.invalid"
    )
    asked = {"command": "ibid.ask", "arguments": ["What does refund return?"]}
    markdown = client.request("workspace/executeCommand", asked)["markdown"]
    assert "`order.total`. [pay.py:" in markdown
    assert f"\n[1]: {(root / 'pay.py').as_uri()}#L" in markdown
    assert not [link for link in links_in(markdown) if not link.startswith("file:")]

    assert "Big plans](file:" in client.hover(root / "notes.md", 0, 8)
    assert "return order.total" in client.hover(root / "notes.md", 0, 21)
    for arguments in ([], [3], [{"question": 3}], [""]):
        with pytest.raises(ReplyError) as refusal:
            client.request("workspace/executeCommand", {"command": "ibid.ask", "arguments": arguments})
        assert refusal.value.code == -32602
    client.notify("exit", None)
    client.process.wait()
    assert not Path(path_of(page["uri"])).exists()


@pytest.mark.parametrize("end", [lambda one: one.request("shutdown"), lambda one: one.process.terminate()])
def test_each_claim_has_a_line_and_the_page_goes_however_the_editor_ends(
    tmp_path, editor, scripted_ollama, end
):
    client = editor(write(tmp_path, FILES), OLLAMA_HOST=scripted_ollama.host)
    scripted_ollama.reply("`refund` returns `order.total`. It is quick. `cancel` calls `refund`.")
    page = client.request(
        "workspace/executeCommand", {"command": "ibid.ask", "arguments": ["What is refund?"]}
    )
    lines = page["markdown"].split("\n\n")[1].split("\n")
    assert [line.split()[0] for line in lines] == ["`refund`", "It", "`cancel`"]
    end(client)
    eventually(path_of(page["uri"]).exists, False)


def test_an_editor_with_its_own_commands_gets_their_links_and_a_short_hover(tmp_path, editor):
    root = write(tmp_path, FILES)
    client = editor(root, options={"clientCommands": True, "briefHover": True})
    text = client.hover(root / "pay.py", 0, 5)
    assert ("[Explain](command:ibid.explain?" in text, "Used in" in text, "money" in text) == (
        True,
        True,
        False,
    )
    assert actions(client, root / "pay.py", 0) == {}
    assert not client.capabilities.get("executeCommandProvider", {}).get("commands")
    assert not {"workspaceSymbolProvider", "definitionProvider"} & client.capabilities.keys()
    client.notify("workspace/didChangeConfiguration", {"settings": {"ibid": {"briefHover": False}}})
    assert "Gives the money back." in client.hover(root / "pay.py", 0, 5)
