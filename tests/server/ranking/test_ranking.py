"""ranking.txt is how the small workspace in library/ ranks. Set UPDATE_RANKING=1 to accept a change."""

import os
from pathlib import Path

import pytest

from ibid_server.errors import IbidError
from ibid_server.ranking import reranker

HERE = Path(__file__).parent
FILES = {
    file.relative_to(HERE / "library").as_posix(): file.read_bytes()
    for file in (HERE / "library").rglob("*")
    if file.suffix in (".py", ".md")
}
TRACEBACK = (
    'File "/srv/app/library/desk.py", line 15, in take_back\n'
    'File "/srv/app/library/loans.py", line 15, in close_loan\n'
    "ValueError: list.remove(x): x not in list"
)
QUERIES = [
    "late_fee",
    "how is the late fee computed",
    "why do we charge for late returns",
    "which tests cover the late fee",
    "which version changed the late fee",
    "how long does a loan last",
    "Who calls close_loan?",
    "What happens between take_back and late_fee?",
    "What does Member inherit?",
    'where does "too many books" come from',
    "What does this project do?",
    "What is the loan limit, and how can I waive a fee?",
]


def test_the_ranking_is_the_committed_one(workspace):
    ws, expected = workspace(FILES), HERE / "ranking.txt"
    blocks = ([query, *(f"    {hit.label}" for hit in ws.search(query, limit=4))] for query in QUERIES)
    ranking = "".join(line + "\n" for block in blocks for line in block)
    if os.environ.get("UPDATE_RANKING"):
        expected.write_text(ranking)
    assert ranking == expected.read_text()


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("how is the late fee computed", "library/fees.py"),
        ("why do we charge for late returns", "docs/fees.md"),
        ("which tests cover the late fee", "tests/fees_test.py"),
        ("which version changed the late fee", "CHANGELOG.md"),
        ('where does "too many books" come from', "library/desk.py"),
        ("what is in members.py about loans", "library/members.py"),
        ("What does this project do?", "README.md"),
        (TRACEBACK, "library/loans.py"),
    ],
)
def test_the_first_hit_is_what_the_question_asks_for(workspace, query, path):
    assert workspace(FILES, embedder="minilm").paths(query)[0] == path


def test_the_way_between_two_symbols_is_found(workspace):
    paths = workspace(FILES).paths("What happens between take_back and late_fee?")
    assert set(paths[:3]) == {"library/desk.py", "library/loans.py", "library/fees.py"}


def test_a_base_class_is_found_though_it_shares_no_word_with_the_question(workspace):
    assert "library/people.py" in workspace(FILES).paths("What does Member inherit?")[:2]


def test_callers_follow_the_files_as_they_change(workspace):
    ws = workspace(FILES)
    line = "def late|_fee(days_late, price):"
    assert next(use.path for use in ws.describe("library/fees.py", line).callers) == "library/loans.py"
    ws.write("library/audit.py", "from library.fees import late_fee\n\nprint(late_fee(1, 2))\n")
    ws.remove("library/loans.py")
    assert next(use.label for use in ws.describe("library/fees.py", line).callers) == "library/audit.py:3"


def test_a_library_s_method_is_not_taken_for_the_workspace_s(workspace):
    ws = workspace(
        {"a.py": "class Cache:\n    def get(self): ...\n", "b.py": "x = {}.get(1)\ny = cache.get()\n"}
    )
    assert [use.label for use in ws.describe("a.py", "    def g|et(self): ...").callers] == ["b.py:2"]


def test_each_part_of_a_question_gets_evidence(workspace):
    fees = {f"billing/fee_{name}.py": f"def late_fee_{name}(): ...  # late fee rule\n" for name in "uvwxyz"}
    question = "Which late fee rule is used for billing, and what is the limit?"
    assert any("limit" in hit.text for hit in workspace(FILES | fees).search(question, limit=4))


def test_an_old_version_stands_lower_unless_it_is_named(workspace):
    ws = workspace({f"api/{version}/fees.py": FILES["library/fees.py"] for version in ("v1", "v2")})
    assert [ws.paths(query)[0] for query in ("late fee", "late fee in v1")] == [
        "api/v2/fees.py",
        "api/v1/fees.py",
    ]


def test_many_notes_do_not_crowd_out_the_code(workspace):
    notes = {
        f"docs/{n}.md": f"# Late fee {n}\n\nHow the late fee is computed, part {n}.\n" for n in range(40)
    }
    assert "library/fees.py" in workspace(FILES | notes).paths("how is the late fee computed", limit=3)


def test_code_is_seen_among_notes_that_repeat_the_question_word_for_word(workspace):
    notes = {f"log/{n}.md": f"# Day {n}\n\nHow is the kiln temperature chosen? Open.\n" for n in range(30)}
    code = {"oven.py": 'def heat(clay):\n    """The kiln temperature."""\n    return 900 + clay.grade\n'}
    assert (
        "oven.py"
        in workspace(notes | code, embedder="minilm").paths("How is the kiln temperature chosen?")[:5]
    )


def test_the_reranker_scores_as_its_published_model_does():
    passages = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers."
    ]
    assert reranker.scores("How many people live in Berlin?", passages) == [pytest.approx(8.607, abs=0.5)]


def test_thorough_mode_blends_in_the_reranker_or_says_why_not(workspace, monkeypatch):
    ws, query = workspace(FILES), "what does a member pay for a late book"
    fast, thorough = ws.search(query), ws.search(query, mode="thorough")
    assert thorough[0].path == "library/fees.py" and thorough[0].score > fast[0].score

    def offline(*_):
        raise IbidError("No connection.")

    monkeypatch.setattr(reranker, "scores", offline)
    found = ws.engine.search(query, mode="thorough")
    assert (found.hits, found.notices) == (fast, ["The hits are not reranked. No connection."])
