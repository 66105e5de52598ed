import json
import subprocess
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from support.disk import repository, write

from ibid_server.cli import main
from ibid_server.sources import Source, attach

FILES = {
    "src/pay.py": "def refund(order):\n    return order.total\n",
    "docs/ship.md": "# Shipping\n\nParcels leave the warehouse on Mondays.\n",
}
QUESTIONS = "question,expected\nWhat does refund return?,src/pay.py:1-2\nWho painted the Mona Lisa?,\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs in a workspace that holds the question file."""
    monkeypatch.setenv("IBID_EMBEDDER", "none")
    monkeypatch.chdir(tmp_path)

    def invoke(*options, questions=QUESTIONS, files=FILES, name="q.csv"):
        write(tmp_path, {**files, name: questions})
        return CliRunner().invoke(main, ["eval", name, "--root", ".", *options], catch_exceptions=False)

    return invoke


def scores(result):
    return json.loads(result.stdout)["runs"][0]["scores"]


def found_paths(result):
    return {hit["path"] for row in json.loads(result.stdout)["runs"][0]["questions"] for hit in row["hits"]}


def test_without_a_model_its_measures_are_absent_and_the_rest_are_scored(run):
    scored = scores(run("--json"))
    values = [scored[key]["value"] for key in ("recall", "mrr", "ndcg", "rightAbstention", "wrongAbstention")]
    assert values == [1, 1, 1, 1, 0]
    assert scored["faithfulness"] == {"questions": 0, "absent": "No model ran. Add --generate."}
    assert "Faithfulness, Citation precision: No model ran." in run().stdout


def test_a_model_that_cannot_be_reached_is_the_reason(run):
    assert "Ollama" in scores(run("--generate", "--json"))["faithfulness"]["absent"]


def test_each_generated_answer_is_fresh_and_checked(run, scripted_ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", scripted_ollama.host)
    for reply in ("`refund` returns `order.total`.", "Zebras graze on wide open plains."):
        scripted_ollama.reply(reply)
    twice = "question,expected\n" + "What does refund return?,src/pay.py\n" * 2
    scored = scores(run("--generate", "--json", questions=twice))
    assert scored["faithfulness"] == {"questions": 2, "value": 0.5}
    assert scored["citationPrecision"]["value"] == 1


def test_the_question_file_is_not_evidence_even_when_git_tracks_it(run, tmp_path):
    repository(tmp_path, {"my [1].csv": QUESTIONS})
    subprocess.run(["git", "add", "."], check=True)
    assert found_paths(run("--json", name="my [1].csv")) == {"src/pay.py"}


def test_earlier_results_are_not_evidence_under_any_name(run, tmp_path):
    questions = QUESTIONS + "What does refund return?,docs/ship.md\n"
    earlier = run("--json", "--report", "old.html", questions=questions).stdout
    (tmp_path / "old.json").write_text(json.dumps(json.loads(earlier), indent=1))
    assert found_paths(run("--json", questions=questions)) == {"src/pay.py"}


def test_a_source_s_file_is_not_taken_for_the_workspace_s(run, tmp_path, tmp_path_factory):
    vault = write(tmp_path_factory.mktemp("vault"), {"docs/ship.md": "Ferries sail at dawn.\n"})
    attach(Source("vault", str(vault)))
    questions = "question,expected\nferries,docs/ship.md\nferries at dawn,vault:docs/ship.md:1\n"
    rows = json.loads(run("--json", questions=questions).stdout)["runs"][0]["questions"]
    assert [row["scores"]["recall"] for row in rows] == [0, 1]
    assert rows[0]["hits"][0]["path"] == "vault:docs/ship.md"


def test_the_user_s_own_exclusions_still_hold(run):
    files = {**FILES, "old/pay.py": FILES["src/pay.py"], ".ibid.toml": 'exclude = ["old/"]'}
    assert found_paths(run("--json", files=files)) == {"src/pay.py"}


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("pay.py", "Did you mean src/pay.py?"),
        ("src", "not a folder"),
        ("src/pay.py:9", "past the file's end"),
    ],
)
def test_a_place_that_is_not_indexed_is_reported_and_is_no_miss(run, place, message):
    result = run("--json", questions=f"{QUESTIONS}Why?,{place}\n")
    assert result.stderr.startswith("q.csv:4: ")
    assert message in result.stderr
    assert (json.loads(result.stdout)["leftOut"], scores(result)["recall"]["value"]) == ([4], 1)


def test_a_file_with_nothing_to_score_fails(run):
    result = run(questions="question,expected\nWhy?,gone.py\n")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "can be scored" in result.stderr


def test_two_configurations_are_compared_on_the_same_questions(run):
    files = {**FILES, "copy/refund.py": "def refund(order):\n    return order.refund\n"}
    questions = "question,expected\nrefund,src/pay.py\nparcels,docs/ship.md\nrefund,copy/refund.py\n"
    found = json.loads(run("--against", "exclude=copy/", "--json", files=files, questions=questions).stdout)
    assert [[row["line"] for row in each["questions"]] for each in found["runs"]] == [[2, 3], [2, 3]]
    mrr = found["comparison"]["mrr"]
    assert (mrr["change"], mrr["better"], mrr["same"], mrr["finding"]) == (0.25, 1, 1, "noise")


@pytest.mark.parametrize(
    "options",
    [
        ["--against", "search=slow"],
        ["--against", "embeder=none"],
        ["--set", "evidence_chars=many"],
        ["--set", "thorough"],
        ["--report", "q.csv"],
        ["--report", "nowhere/r.html"],
    ],
)
def test_a_wrong_option_is_one_line_and_exit_2(run, options):
    result = run(*options)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *dict(attrs)}

    def handle_data(self, data):
        self.text += data


def test_the_report_shows_a_miss_and_keeps_user_text_as_text(run, tmp_path):
    markup = "<script>go()</script><img src=x>"
    files = {**FILES, "src/pay.py": f"def refund(order):\n    return '{markup}'\n"}
    questions = f"question,expected\nrefund {markup} \x1b[2J,docs/ship.md\n"
    result = run("--against", "ask=deep", "--report", "r.html", files=files, questions=questions)
    page = Page((tmp_path / "r.html").read_text("utf-8"))
    assert "svg" in page.names
    assert not {"script", "img", "link", "src", "href"} & page.names
    assert all(text in page.text for text in (f"refund {markup}", "src/pay.py:1-2", f"return '{markup}'"))
    assert r"\x1b[2J" in result.stdout


def test_the_report_shows_what_an_unanswerable_question_was_answered_from(run, tmp_path):
    run("--report", "r.html", questions="question,expected\nWhat does refund return?,\n")
    assert (
        "src/pay.py:1-2" in Page((tmp_path / "r.html").read_text("utf-8")).text.partition("Answered from")[2]
    )
