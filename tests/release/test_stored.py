"""What a user stored with a release opens, whole."""

import json
import re
import shutil
from pathlib import Path

import pytest
from release.user import CACHED_QUESTION, EMBEDDER, MODEL, read_json
from support.disk import write


@pytest.fixture
def seen(user):
    """What the release showed while it stored these files."""
    return read_json(user.place / "seen.json")


@pytest.fixture
def no_vectors(user):
    user.without_vectors()


def places(found):
    return {(hit["path"], hit["startLine"], hit["endLine"], hit["text"]) for hit in found["hits"]}


def words(text):
    return " ".join(re.findall(r"\w+", text))


def test_both_files_of_settings_apply(user, no_vectors):
    user.run("ask", "What does refund return?", "--path", "pay.py", "--fresh")
    request = user.ollama.sent()[-1]
    assert (request["model"], request["options"]["num_ctx"]) == (MODEL, 6000)
    assert "long.txt" in [one["path"] for one in user.json("status")["skipped"]]
    assert not user.json("search", "marmalade", "--path", "drafts/")["hits"]


def test_sources_are_attached_and_searched(user, seen, no_vectors):
    for then, now in zip(seen["sources"]["sources"], user.json("source", "list")["sources"], strict=True):
        assert now.items() >= then.items()
    [hit] = user.json("search", "teapots", "--source", "vault")["hits"]
    assert (hit["source"], hit["path"]) == ("vault", "suppliers.md")


def test_a_publication_is_listed_and_searched_by_meaning(user, seen):
    [then], [now] = (
        one["publications"]
        for one in (seen["publications"], user.json("share", "list", user.place / "published"))
    )
    assert now.items() >= then.items()
    found = user.json("search", "VAT percentage", "--source", "team")
    [hit] = found["hits"]
    assert (hit["path"], hit["commit"], hit["symbol"]) == ("billing/tax.py", then["commit"], "sales_tax")
    assert hit["text"].endswith("return amount * 21 // 100")


def test_shared_vectors_are_pulled_and_added_to(user):
    for folder in ("indexes", "vectors"):
        shutil.rmtree(user.home / folder)
    pulled = user.json("share", "pull", user.place / "vectors", "--no-embed")
    assert pulled["pulled"] > 0 and pulled["refused"] == 0
    write(user.root, {"gifts.py": "def wrap(gift):\n    return gift\n"})
    assert user.json("share", "push", user.place / "vectors", "--uncommitted")["pushed"] > 0


def test_traces_are_shown_with_the_signals_that_they_name(user, no_vectors):
    traces = [read_json(file) for file in (user.home / "traces").glob("*.json")]
    assert {one["id"] for one in user.json("trace", "--list")} == {trace["id"] for trace in traces} != set()
    with user.editor() as editor:
        for trace in traces:
            assert user.json("trace", trace["id"]).items() >= trace.items()
            report = user.run("trace", trace["id"])
            page = editor.request("ibid/trace", {"id": trace["id"]})["markdown"]
            for text in (trace["question"], *trace["passages"], *(one["content"] for one in trace["prompt"])):
                assert words(text) in words(report) and words(text) in words(page.replace("\\", ""))
            for search in trace["searches"]:
                for candidate in search["candidates"]:
                    signals = {name: value for name, value in candidate["signals"].items() if value}
                    assert all(f"{name} {value:.2f}" in report for name, value in signals.items())
                for best in search["candidates"][:1]:
                    name, value = max(best["signals"].items(), key=lambda signal: abs(signal[1]))
                    assert f"{name.replace('_', ' ')} {value:.2f}" in page


def test_the_model_is_not_given_a_prompt_whose_answer_is_cached(user, seen, no_vectors):
    user.run("source", "remove", "team")
    answer, then = user.json(*CACHED_QUESTION), seen["cachedAnswer"]
    if answer["cached"]:
        assert answer["text"] == then["text"]
    else:
        assert user.ollama.sent()[-1]["messages"] != then["prompt"]


def test_an_explanation_is_in_its_hover(user, seen, no_vectors):
    with user.editor() as editor:
        editor.request("ibid/search", {"query": "restocking_fee"})
        hover = editor.hover(user.root / "pay.py", 8, 6)
    assert words(seen["explanation"]) in words(hover.replace("\\", ""))


def test_no_text_whose_vector_is_cached_is_embedded_again(user, seen, monkeypatch):
    monkeypatch.setenv("IBID_EMBEDDER", f"ollama:{EMBEDDER}")
    shutil.rmtree(user.index)
    status = user.json("index")
    assert status["embedded"] == status["chunks"] > 0
    assert set(user.embedded_texts()).isdisjoint(seen["embedded"]) and seen["embedded"]


def test_the_recorded_ollama_is_started(user, no_vectors, monkeypatch):
    user.install_ollama()
    monkeypatch.delenv("OLLAMA_HOST")
    try:
        answer = user.json(*CACHED_QUESTION, "--fresh")
    finally:
        stopped = user.json("setup", "--stop")["stopped"]
    assert "the Ollama that ibid started" in answer["text"] and stopped


def test_the_index_gives_what_a_fresh_one_gives(user):
    def everything():
        status = user.json("index")
        found = user.json("search", "--source", "workspace", "--limit", 1000)
        return places(found), [status[key] for key in ("state", "files", "chunks", "embedded")]

    (user.root / "till.py").unlink()
    write(user.root, {"postage.py": "def franking(parcel):\n    return 7\n"})
    upgraded = everything()
    assert user.json("search", "franking")["hits"][0]["path"] == "postage.py"
    shutil.rmtree(user.index)
    assert upgraded == everything()
    assert {"pay.py", "terms.pdf", "staff.docx", "sales.ipynb"} <= {path for path, *_ in upgraded[0]}


def test_anchors_find_the_same_words_before_and_after_an_edit(user, seen, no_vectors):
    def locate(cited):
        found = editor.request("ibid/locate", {"anchor": cited["anchor"], "uri": cited["uri"]})
        if found["state"] == "gone":
            return found
        if "textUri" in found:
            text = editor.request("ibid/text", {"uri": found["textUri"]})["text"]
        else:
            text = Path(user.place, found.get("source", "shop"), found["path"]).read_text("utf-8")
        lines = "\n".join(text.split("\n")[found["startLine"] - 1 : found["endLine"]])
        # Where a PDF's lines break is up to its reader, so whole lines can hold more than the words.
        same = (
            words(cited["quote"]) in words(lines)
            if cited["path"].endswith(".pdf")
            else lines == cited["quote"]
        )
        return found | {"same": same, "shift": found["startLine"] - cited["startLine"]}

    citations = {kind: cited for kind, [cited] in seen["citations"].items()}
    with user.editor() as editor:
        for kind, cited in citations.items():
            found = locate(cited)
            assert found["state"] in ("current", "moved" if kind.startswith("pdf") else "current"), (
                kind,
                found,
            )
            assert found["same"], (kind, found)
            if "textUri" in cited:
                text = editor.request("ibid/text", {"uri": cited["textUri"]})["text"]
                assert words(cited["quote"]) in words(text), kind
            assert all(found.get(key) == cited.get(key) for key in ("uri", "page", "commit", "source")), kind
        for cited in (citations["code"], citations["markdown"]):
            file = user.root / cited["path"]
            editor.open(file, "\n\n" + file.read_text())
            file.write_text("\n\n" + file.read_text())
            found = locate(cited)
            assert (found["state"], found["shift"], found["same"]) == ("moved", 2, True)


def test_saved_notes_hold_and_go_stale_with_what_they_cite(user, no_vectors):
    def check(*flags):
        return [json.loads(line) for line in user.run("check", *notes, *flags, "--json").splitlines()]

    def states(field, checked):
        return [link["state"] for note in checked for link in note[field]]

    def links_to(path):
        return sum(note.read_text("utf-8").count(f"](../{path}") for note in notes)

    notes = sorted((user.root / "notes").glob("*.md"))
    assert [link for note in check() for link in note["stale"]] == []

    write(user.root, {"pay.py": "import math\n" + (user.root / "pay.py").read_text()})
    assert states("fixed", check("--fix")) == ["moved"] * links_to("pay.py") != []
    documents = ("terms.pdf", "staff.docx", "sales.ipynb")
    for path in documents:
        (user.root / path).unlink()
    assert states("stale", check()) == ["gone"] * sum(map(links_to, documents)) != []
