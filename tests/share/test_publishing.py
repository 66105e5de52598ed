import re
import shutil
from pathlib import Path

import lancedb
import pytest
from fpdf import FPDF
from support.disk import git, repository, write
from support.team import BILLING, bytes_in

from ibid_indexer.embedding.minilm import MiniLM
from ibid_indexer.share import catalog, publishing, reading
from ibid_server.engine.remotes import read_remote
from ibid_server.lsp.session import path_of

SAMPLE = Path(__file__).parent / "published-v1"


def remote_text(user, path):
    user.engine.workspace.refresh()
    found = read_remote(user.engine.workspace.sources, "team", path)
    return found and found.text


def test_a_published_repository_is_searched_and_cited_with_its_commit(user, store, tmp_path):
    ci = user(BILLING | {".env": "PASSWORD=swordfish\n"}, git=True, embedder="minilm")
    write(ci.root, {"draft.md": "Layoffs in spring.\n"})
    ci.ibid("source", "add", "diary", write(tmp_path / "diary", {"monday.md": "Dentist at noon.\n"}))
    assert ci.ibid("share", "publish", store)["leftOut"] == ["draft.md"]
    rows = str(
        [table.to_arrow().to_pydict() for table in map(lancedb.connect(store).open_table, tables_in(store))]
    )
    assert "thirty days" in rows and not [
        word for word in ("swordfish", "Layoffs", "Dentist") if word in rows
    ]

    ann, head = user(embedder="minilm", folder="web"), git(ci.root, "rev-parse", "HEAD").strip()
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    hit = ann.engine.search("reimburse a customer").hits[0]
    assert (hit.source, hit.path, hit.commit, hit.symbol) == ("team", "billing/pay.py", head, "refund")
    assert "Of a remote source, only the files" in ann.ask("Who calls `refund`?", generate=False).text
    assert hit.text == remote_text(ann, hit.path) == BILLING["pay.py"].rstrip()
    assert ann.paths("greet")[0] == "mine.py"
    assert ann.paths("refund invoices lang:markdown") == ["billing/README.md"]
    citation = ann.ask("When do invoices go out?", generate=False).citations[0]
    assert (citation.path, citation.commit, citation.uri[:5]) == ("billing/README.md", head, "ibid:")

    write(ci.root, {"pay.py": "def refund(order):\n    raise Never\n"})
    assert "does not hold the changes to pay.py" in ci.failure("share", "publish", store)
    repository(ci.root / "inner", {"theirs.py": "def walrus(): ...\n"})
    assert "commit" not in ci.ibid("share", "publish", store, "--uncommitted")
    assert "billing/inner/theirs.py" not in ann.paths("walrus refund")
    hit = ann.engine.search("refund").hits[0]
    assert (hit.commit, "Never" in hit.text) == (None, True)


def tables_in(store):
    return sorted(folder.stem for folder in store.glob("chunks-*.lance"))


def test_republishing_replaces_one_publication_at_once_and_withdrawing_deletes_it(user, store, monkeypatch):
    ci, ann = user(BILLING), user(folder="web")
    ci.ibid("share", "publish", store)
    ann.ibid("share", "publish", store)
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    write(ci.root, {"pay.py": "def repay(order): ...\n"})
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "_add_indexes", lambda _: (_ for _ in ()).throw(KeyboardInterrupt))
        assert ci.run("share", "publish", store).exit_code == 1
    assert (ann.paths("refund"), ann.paths("repay"), len(tables_in(store))) == (["billing/pay.py"], [], 3)

    ci.ibid("share", "publish", store)
    assert (ann.paths("refund"), ann.paths("repay"), len(tables_in(store))) == ([], ["billing/pay.py"], 2)
    assert [one["name"] for one in ann.ibid("share", "list", store)["publications"]] == ["billing", "web"]

    ci.ibid("share", "withdraw", store, "billing")
    assert (ann.paths("repay"), remote_text(ann, "billing/pay.py")) == ([], None)
    assert b"repay" not in bytes_in(store)
    assert "has no publication 'billing'" in ci.failure("share", "withdraw", store, "billing")
    assert "cannot name a publication" in ci.failure("share", "publish", store, "--name", "../x")


@pytest.mark.slow
@pytest.mark.parametrize(("module", "name"), [(publishing, "_add_indexes"), (catalog, "announce")])
def test_of_two_who_publish_one_name_at_once_the_later_counts(user, store, monkeypatch, module, name):
    slow, quick, ann = user(BILLING), user({"pay.py": "def repay(order): ...\n"}), user(folder="web")
    usual = getattr(module, name)

    def overtaken(*arguments):
        monkeypatch.setattr(module, name, usual)
        assert quick.start("share", "publish", store).wait() == 0
        return usual(*arguments)

    monkeypatch.setattr(module, name, overtaken)
    assert "A later run has published billing" in slow.failure("share", "publish", store)
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    assert (ann.paths("refund"), ann.paths("repay"), len(tables_in(store))) == ([], ["billing/pay.py"], 1)


@pytest.mark.slow
def test_a_reader_that_is_overtaken_by_a_publisher_starts_again(user, store, monkeypatch):
    ci, ann, search = user(BILLING), user(folder="web"), reading.Reader.by_terms
    ci.ibid("share", "publish", store)
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    write(ci.root, {"pay.py": "def refund(order):\n    return 0\n"})

    def overtaken(*arguments):
        found = search(*arguments)
        monkeypatch.setattr(reading.Reader, "by_terms", search)
        ci.ibid("share", "publish", store)
        return found

    monkeypatch.setattr(reading.Reader, "by_terms", overtaken)
    found = ann.engine.search("refund")
    assert (found.hits[0].text, found.notices) == ("def refund(order):\n    return 0", [])


def test_of_a_long_file_the_lines_around_a_hit_keep_their_numbers(user, store):
    text = "".join(f"# Rule {n}\n\n{f'Filler{n} is here. ' * 40}\n\n \n" for n in range(200))
    user({"rules.md": text}).ibid("share", "publish", store)
    ann = user(folder="web")
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    hit = ann.engine.search("Filler150").hits[0]
    assert "Filler150" in hit.text
    assert hit.text.split("\n") == text.split("\n")[hit.start_line - 1 : hit.end_line]
    assert remote_text(ann, "billing/rules.md").rstrip() == text.rstrip()


def test_a_store_published_by_the_first_release_still_opens(user, store):
    """The sample is never made again. Its words also pin the terms that a query must be turned into."""
    ann = user(embedder="minilm", folder="web")
    ann.ibid("source", "add", "team", shutil.copytree(SAMPLE, store), "-o", "timeout=200")
    [hit, *_] = ann.engine.search("reimburse a customer").hits
    assert (hit.path, hit.start_line, hit.end_line, hit.symbol) == ("billing/pay.py", 1, 3, "refundOrder")
    assert len(hit.commit) == 40
    ann.close()
    ann = user(folder="web")
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    for query in ("refund_order", "refunding", "请求", "счетами", "cafe", "invoices tag:money"):
        assert ann.paths(query) == ["billing/pay.py" if "refund" in query else "billing/notes.md"], query


@pytest.mark.slow
def test_a_chunk_that_cannot_be_embedded_is_published_for_its_words(user, store, monkeypatch):
    embed = MiniLM.embed_query
    monkeypatch.setattr(MiniLM, "embed_query", lambda self, text: embed(self, text) * ("thirty" not in text))
    user(BILLING, embedder="minilm").ibid("share", "publish", store)
    ann = user(embedder="minilm", folder="web")
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    assert ann.paths("refund")[0] == "billing/pay.py"
    assert ann.paths("when are bills sent")[0] == "billing/README.md"


@pytest.mark.slow
def test_a_source_of_another_embedder_is_searched_by_its_words(user, store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(MiniLM, "identity", lambda _: "other-model")
        user(BILLING, embedder="minilm").ibid("share", "publish", store)
    ann = user(embedder="minilm", folder="web")
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    found = ann.engine.search("refund")
    assert found.hits[0].path == "billing/pay.py" and "“other-model”" in found.notices[0]


@pytest.mark.slow
def test_a_published_document_is_cited_by_its_page(user, store):
    pdf = FPDF()
    pdf.set_font("helvetica")
    for text in ("Welcome to the company.", "Holidays last thirty days."):
        pdf.add_page()
        pdf.cell(text=text)
    user({"handbook.pdf": bytes(pdf.output())}, folder="docs").ibid("share", "publish", store)
    ann = user()
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    hit = ann.engine.search("holidays").hits[0]
    assert (hit.path, hit.page, hit.commit) == ("docs/handbook.pdf", 2, None)
    assert hit.text in remote_text(ann, hit.path)


def test_the_terminal_and_other_editors_name_the_commit_and_open_the_file_read_only(
    user, store, editor, scripted_ollama, monkeypatch
):
    monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
    commit = user(BILLING, git=True).ibid("share", "publish", store)["commit"][:7]
    ann = user(folder="web")
    ann.ibid("source", "add", "team", store, "-o", "timeout=200")
    scripted_ollama.reply("`refund` returns `order.total`.")
    assert re.search(rf"team:billing/pay.py:\S+ \(at {commit}\)", ann.run("ask", "What is refund?").stdout)

    asked = {"command": "ibid.search", "arguments": ["refund"]}
    page = editor(ann.root).request("workspace/executeCommand", asked)["markdown"]
    assert f"[team:billing/pay.py:1-3][1] at {commit}" in page
    copy = path_of(re.search(r"\[1\]: (\S+)#", page)[1])
    assert (copy.read_text("utf-8"), copy.stat().st_mode & 0o777) == (BILLING["pay.py"], 0o400)
