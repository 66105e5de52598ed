import json

import pytest
from click.testing import CliRunner
from support.disk import git, isolate_home
from support.documents import sample
from support.history import record

from ibid_server.cli import main
from ibid_server.errors import IbidError, UsageError
from ibid_server.notes.files import NoteFile
from ibid_server.query.intent import Intent, intent_of
from ibid_server.sources import Source, attach
from ibid_server.types import Selection

PAY = "def send_payment(order):\n    return bank.post(order.total, attempts=1)\n"
RETRY = "Try three times\n\nThe bank drops one request in fifty at midnight."
NOTES = {
    "docs/adr/0002-retries.md": "# Retries\n\n`send_payment` tries again, since customers hate failures.\n",
    "docs/teapots.md": "# Teapots\n\nWhy is this order of teapots like this? The total is at the bank.\n",
}


@pytest.fixture(autouse=True)
def own_git_settings(tmp_path, monkeypatch):
    isolate_home(tmp_path, monkeypatch)


@pytest.fixture
def shop(workspace, scripted_ollama):
    def make(**settings):
        ws = workspace({"pay.py": PAY}, ollama_host=scripted_ollama.host, **settings)
        record(ws.root, "Take payments")
        ws.retry = record(
            ws.root, RETRY, {"pay.py": PAY.replace("=1", "=3"), ".env": "KEY=hunter2\n"}, "Grace"
        )
        record(ws.root, "Tidy", {"pay.py": PAY.replace("=1", " = 3")})
        record(ws.root, "Write notes", NOTES)
        ws.engine.update()
        return ws

    return make


def why(ws, question="Why is this like this?", **options):
    return ws.ask(question, selection=Selection(ws.root / "pay.py", 2, 2), **options)


@pytest.mark.parametrize("max_commits", [1, 100])
def test_the_commits_and_notes_behind_a_selection_are_quoted_indexed_or_not(shop, max_commits):
    ws = shop(max_commits=max_commits)
    answer = why(ws, generate=False)
    assert [c.symbol for c in answer.citations] == ["Try three times", "Take payments", "Retries"]
    cited = answer.citations[0]
    assert (cited.label, cited.commit, cited.quote) == (f"commit {ws.retry[:7]}", ws.retry, RETRY)
    assert ws.engine.tracker().locate(cited.anchor).state == "current"
    text = ws.engine.text_of(cited.uri).text
    assert text.startswith(cited.quote) and "+    return bank.post(order.total, attempts=3)" in text
    assert ".env" in text and "hunter2" not in text


def test_the_model_reads_the_commit_and_is_checked_against_it(shop, scripted_ollama):
    scripted_ollama.reply("The bank drops one request in fifty at midnight. The bank sells teapots at noon.")
    ws = shop(max_commits=1)
    answer = why(ws, "Tell me more.", why=True)
    prompt = scripted_ollama.sent()[0]["messages"][-1]["content"]
    assert f"From the message of commit {ws.retry[:7]}, by Grace on 2024-03-05:" in prompt
    assert [claim.verdict for claim in answer.claims] == ["supported", "unverified"]
    assert answer.citations[0].commit == ws.retry


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Why?", True),
        ("why is this here", True),
        ("Why 3?", True),
        ("Why do we retry here?", True),
        ("Why does this retry?", True),
        ("Who added this?", True),
        ("What is the reason for this limit?", True),
        ("Why does this fail?", False),
        ("Why is this so slow?", False),
        ("Explain this", False),
    ],
)
def test_which_questions_ask_for_history(question, expected):
    assert (Intent.HISTORY in intent_of(question)) == expected


def test_a_web_page_is_blamed_by_its_source(workspace):
    ws = workspace(
        {"a.html": "<html><h1>Lids</h1>\n<p>A <b>lid</b> is free.</p>\n" + "<p>Just ask us.</p>\n" * 9}
    )
    record(ws.root, "Give lids away")
    answer = ws.ask("Why?", selection=Selection(ws.root / "a.html", 2, 2), generate=False)
    assert (answer.citations[0].symbol, answer.notices) == ("Give lids away", [])
    assert ws.engine.tracker().locate(answer.sources[0].anchor).state == "current"


def test_a_document_is_explained_by_the_commits_that_changed_it(workspace):
    ws = workspace({"rules.pdf": sample("chromium.pdf")})
    record(ws.root, "Add the rules")
    record(ws.root, "Print the rules anew", {"rules.pdf": sample("libreoffice.pdf")}, date="2024-04-01")
    record(ws.root, "Take payments", {"pay.py": PAY})
    ws.engine.update()
    answer = ws.ask("Why?", selection=Selection(ws.root / "rules.pdf", 3, 4), generate=False)
    assert [c.symbol for c in answer.citations] == ["Print the rules anew", "Add the rules"]
    assert "those that changed the file" in answer.notices[0]


def test_without_history_the_answer_says_so(workspace, shop):
    assert "Git has no history" in why(workspace({"pay.py": PAY}), generate=False).notices[0]
    assert "turned off" in why(shop(max_commits=0), generate=False).notices[0]
    with pytest.raises(UsageError, match="needs a selection"):
        workspace({"pay.py": PAY}).ask("Why?", why=True)


def test_a_saved_note_follows_a_commit_through_a_rewrite(shop):
    ws = shop()

    def check(fix=False):
        ws.engine.update()
        found = ws.engine.check_note(NoteFile.read(str(file)), file, fix)
        return [link.state for link in found.stale]

    file, answer = ws.root / "why.md", why(ws, generate=False)
    file.write_text(ws.engine.tracker().note("Why?", answer, file), "utf-8")
    assert f"[commit {ws.retry[:7]}](ibid:/commit/" in ws.read("why.md") and check() == []
    git(ws.root, "rebase", "-q", "--ignore-date", "HEAD~3")
    assert (check(), check(fix=True), ws.retry[:7] in ws.read("why.md")) == (["moved"], [], False)
    git(ws.root, "reset", "-q", "--soft", "HEAD~3")
    assert check() == ["gone"]


@pytest.mark.parametrize(
    "uri", ["ibid:/commit/0000/" + "a" * 40 + "/a.diff", "ibid:/document/0/../x.txt", "x:"]
)
def test_a_uri_that_ibid_did_not_give_is_refused(workspace, uri):
    with pytest.raises(IbidError, match=r"not open|names no text"):
        workspace({"pay.py": PAY}).engine.text_of(uri)


def test_the_command(shop, monkeypatch, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, ["why", *arguments, "--no-generate"], catch_exceptions=False)

    ws = shop()
    monkeypatch.setenv("IBID_EMBEDDER", "none")
    monkeypatch.chdir(ws.root / "docs")
    assert json.loads(run("../pay.py:1-2", "--json").stdout)["citations"][0]["commit"] == ws.retry
    assert "one request in fifty" in run("pay.py:2").stdout
    record(tmp_path / "api", "Open seven gateways", {"gw.go": "const gateways = 7\n"})
    attach(Source("api", str(tmp_path / "api"), workspace=ws.root))
    assert "Open seven gateways" in run("api:gw.go:1").stdout
    assert [run(place).exit_code for place in ("docs", "pay.py:2-1", "no.py:1", "pay.py:99")] == [2] * 4


def about(ws, target, folder=None):
    asked = ws.engine.why_question(target, folder=folder)
    answer = ws.ask(asked.text, selection=asked.selection, why=asked.why, generate=False)
    return answer.sources[0].label, [one.symbol for one in answer.citations if one.is_commit]


@pytest.fixture
def tries(workspace):
    ws = workspace({"README.md": "# Tries\n"})
    record(ws.root, "Talk to the bank", {"src/net.py": "RETRIES = 3\n", "src/web/views.py": "X = 1\n"})
    ws.seven = record(ws.root, "Outlast the failover", {"src/net.py": "RETRIES = 7\n"})
    git(ws.root, "tag", "v1.0")
    link = "RETRIES = 7\n\n\nclass Link:\n    def close(self):\n        self.open = False\n"
    record(ws.root, "Close links", {"src/net.py": link, "src/api/views.py": "def close(): ...\n"})
    ws.engine.update()
    return ws


def test_a_target_is_lines_a_symbol_a_file_or_a_commit(tries):
    constant = ("src/net.py:1", ["Outlast the failover", "Talk to the bank"])
    for target in ("src/net.py:1", "net.py:1:5", "net.py#L1", f"{tries.root}/src/net.py:1", "`RETRIES`"):
        assert about(tries, target) == constant
    assert about(tries, "Link.close()") == ("src/net.py:5-6", ["Close links"])
    for target in ("src/net.py", "net.py", "net"):
        label, commits = about(tries, target)
        assert (label, set(commits[:2])) == ("src/net.py:1-6", {"Close links", "Talk to the bank"})
    for target in (
        tries.seven[:7],
        f"commit {tries.seven[:7]}",
        f".git/commits/{tries.seven}",
        "HEAD~1",
        "1.0",
    ):
        assert about(tries, target) == (f"commit {tries.seven[:7]}", ["Outlast the failover"])
    assert about(tries, "views.py", tries.root / "src/web")[0] == "src/web/views.py:1"


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("views.py", "src/api/views.py and src/web/views.py"),
        ("close", "src/api/views.py:1 and src/net.py:5-6"),
        ("RETRYS", "no file, symbol or commit"),
        ("--all", "no file, symbol or commit"),
        ("net.py:99", "has 6 lines"),
        ("src", "is a folder"),
    ],
)
def test_a_target_that_is_not_one_thing_is_refused_with_the_choices(tries, target, message):
    with pytest.raises(UsageError, match=message):
        about(tries, target)
