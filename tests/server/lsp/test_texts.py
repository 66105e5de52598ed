"""Citations of documents, extra sources and remote sources, as an editor follows them."""

import json

import pytest
from fpdf import FPDF
from markdown_it import MarkdownIt
from support.disk import write
from support.lsp import ReplyError

from ibid_indexer.share.storage import Storage
from ibid_server.engine import withdraw_publication
from ibid_server.folders import cache_folder, data_folder
from ibid_server.notes.files import NoteFile
from ibid_server.sources import Source, attach

WARRANTY = "The warranty of a teapot lasts eleven months."
TARIFF = "def customs_tariff(parcel):\n    return parcel.weight * 7319\n"


def pdf(*pages):
    document = FPDF()
    document.set_font("helvetica")
    for text in pages:
        document.add_page()
        document.multi_cell(0, 10, text)
    return bytes(document.output())


def quoted_by(client, span):
    lines = client.request("ibid/text", {"uri": span["textUri"]})["text"].split("\n")
    return "\n".join(lines[span["startLine"] - 1 : span["endLine"]])


def test_a_pdf_is_cited_by_page_and_followed(tmp_path, editor):
    root = write(tmp_path / "shop", {"a.py": "x = 1\n", "térms #1.pdf": pdf("Shipping is free.", WARRANTY)})
    client, question = editor(root), "How long does the warranty of a teapot last?"
    client.request("ibid/search", {"query": "teapot"})
    answer = client.request("ibid/ask", {"question": question})
    cited = answer["citations"][0]
    assert (cited["page"], cited["uri"]) == (2, (root / "térms #1.pdf").as_uri())
    assert quoted_by(client, cited) == cited["quote"]
    assert client.request("ibid/locate", {"anchor": cited["anchor"]})["state"] == "current"
    [claim] = client.request("ibid/check", {"text": WARRANTY})["claims"]
    assert claim["reason"] == "This is said in térms #1.pdf, page 2."
    selection = {"uri": cited["textUri"], "startLine": cited["startLine"], "endLine": cited["endLine"]}
    assert (
        client.request("ibid/ask", {"question": "Explain", "selection": selection})["sources"][0]["page"] == 2
    )

    write(root, {"térms #1.pdf": pdf("Welcome to our shop.", "Shipping is free.", WARRANTY)})
    now = client.request("ibid/locate", {"anchor": cited["anchor"], "uri": cited["uri"]})
    assert (now["state"], now["page"], quoted_by(client, now)) == ("moved", 3, cited["quote"])
    assert ".pdf#page=3 " in client.request("ibid/note", {"question": question, "answer": answer})["text"]


def test_a_note_on_a_document_and_an_extra_source_stays_true(tmp_path, workspace):
    page = "<html><h1>Lids</h1>\n<p>A <b>lid</b> is replaced for free.</p>\n" + "<p>Just ask us.</p>\n" * 9
    vault = write(tmp_path / "vault", {"terms.md": f"# Terms\n\n{WARRANTY}\n"})
    attach(Source("vault", str(vault)))
    ws = workspace({"care.pdf": pdf("Rinse the teapot with warm water."), "docs/lids.html": page})
    ws.engine.update()
    file = ws.root / "note.md"
    answer = ws.ask("teapot warranty, lid, rinse with water")
    assert {c.label.partition(":")[0] for c in answer.citations} == {
        "vault",
        "care.pdf, page 1",
        "docs/lids.html",
    }
    for cited in answer.citations:
        now = ws.engine.tracker().locate(cited.anchor)
        assert (now.state, now.span.source, now.span.uri) == ("current", cited.source, cited.uri)
    ws.write("note.md", ws.engine.tracker().note("Teapots?", answer, file))
    checked = ws.engine.check_note(NoteFile.read(str(file)), file, False)
    assert (checked.stale, checked.doubts) == ([], [])
    write(vault, {"terms.md": f"Draft.\n\n# Terms\n\n{WARRANTY}\n"})
    ws.engine.update()
    [fixed] = ws.engine.check_note(NoteFile.read(str(file)), file, True).fixed
    assert "is now at vault:terms.md:5" in fixed.message


def test_remote_text_is_read_from_its_store_and_kept_nowhere(tmp_path, workspace, editor, scripted_ollama):
    store = tmp_path / "store"
    workspace({"tax.py": TARIFF}).engine.sharing.publish(
        Storage(str(store)), "customs", False, lambda _: None
    )
    root = write(tmp_path / "shop", {"a.py": "x = 1\n"})
    attach(Source("team", str(store), remote=True))
    scripted_ollama.reply("`customs_tariff` returns `parcel.weight * 7319`.")
    client, question = editor(root, OLLAMA_HOST=scripted_ollama.host), "What does customs_tariff return?"
    answer = client.request("ibid/ask", {"question": question})
    [cited] = answer["citations"]
    assert (cited["source"], cited["uri"], answer["claims"][0]["verdict"]) == (
        "team",
        cited["textUri"],
        "supported",
    )
    assert quoted_by(client, cited) == cited["quote"]
    assert client.request("ibid/locate", {"anchor": cited["anchor"]})["textUri"] == cited["textUri"]
    assert (
        f"]({cited['uri']}#L" in client.request("ibid/note", {"question": question, "answer": answer})["text"]
    )
    history = [{"question": question, "answer": answer["text"]}]
    client.request("ibid/ask", {"question": "What is x in a.py?", "history": history})

    assert "team \\(remote\\)" in client.request("ibid/trace", {"id": answer["traceId"]})["markdown"]
    kept = [
        json.loads(file.read_bytes())
        for one in (cache_folder(), data_folder())
        for file in one.rglob("*.json")
    ]
    assert "customs/tax.py" in str(kept) and "* 7319" not in str(kept)
    withdraw_publication(Storage(str(store)), "customs")
    assert client.request("ibid/locate", {"anchor": cited["anchor"]})["state"] == "gone"
    with pytest.raises(ReplyError, match="no longer published"):
        quoted_by(client, cited)


def test_a_trace_page_keeps_hostile_text_inert(tmp_path, editor, scripted_ollama):
    hostile = "![x](http://127.0.0.1/x) <img src=x> [y](command:y) | ```"
    root = write(tmp_path / "shop", {"<b>|[a](b).md": f"# Teapot\n\nA teapot {hostile}\n"})
    scripted_ollama.reply(f"A teapot {hostile}")
    client = editor(root, OLLAMA_HOST=scripted_ollama.host)
    answer = client.request("ibid/ask", {"question": f"teapot {hostile}"})
    page = client.request("ibid/trace", {"id": answer["traceId"]})["markdown"]
    html = MarkdownIt("commonmark").enable("table").render(page)
    assert "Prompt: user" in html and "<table>" in html
    assert not [tag for tag in ("<img", "<a ", "<b>") if tag in html]
