"""Questions that git answers."""

import pytest
from support.disk import git, isolate_home
from support.history import clone, record

from ibid_server.engine import Engine
from ibid_server.query.lookups import lookup_of
from ibid_server.query.parsing import parse_query
from ibid_server.types import Selection, Turn

LINK = "class Link:\n    def close(self):\n        return {}\n"
OPEN, TALK, OUTLAST, DARK, MOVE, CLOSE = [
    "Open the shop",
    "Talk to the bank",
    "Outlast the failover",
    "Offer a dark mode",
    "Move the network code",
    "Close links twice",
]


@pytest.fixture
def shop(workspace, tmp_path, monkeypatch):
    isolate_home(tmp_path, monkeypatch)

    def make(**settings):
        ws = workspace({"README.md": "# Shop\n", "old.py": "def close(): ...\nUSE_FAX = 1\n"}, **settings)
        record(ws.root, OPEN, date="2023-01-10")
        record(ws.root, TALK, {"net.py": "RETRIES = 3\n"}, "Grace Hopper", "2023-06-01")
        git(ws.root, "tag", "v2.2.18")
        record(ws.root, OUTLAST, {"net.py": "RETRIES = 7\n"}, "Frédéric Roy", "2024-03-05")
        (ws.root / "old.py").unlink()
        record(ws.root, DARK, {"web/theme.py": LINK.format(1)}, "Grace Hopper", "2024-03-31")
        git(ws.root, "tag", "-a", "-m", "Release", "v2.2.19")
        git(ws.root, "mv", "net.py", "web/net.py")
        record(ws.root, MOVE, date="2024-04-01")
        record(ws.root, CLOSE, {"web/theme.py": LINK.format(2)}, date="2024-05-01")
        ws.engine.update()
        return ws

    return make


def subjects(answer):
    return [one.quote.partition("\n")[0] for one in answer.citations if one.is_commit]


LISTS = {
    "The last 2 commits": [CLOSE, MOVE],
    "What was the latest commit?": [CLOSE],
    "Show the first two commits": [OPEN, TALK],
    "What changed between 2.2.18 and 2.2.19?": [DARK, OUTLAST],
    "commits from v2.2.19 to v2.2.18": [DARK, OUTLAST],
    "git log v2.2.18..HEAD~1": [MOVE, DARK, OUTLAST],
    "What's new in 2.2.19?": [DARK, OUTLAST],
    "What has changed since the last release?": [CLOSE, MOVE],
    "What changed since 2024-04?": [CLOSE, MOVE],
    "Which commits were made in March 2024?": [DARK, OUTLAST],
    "What did Grace work on?": [DARK, TALK],
    "What did grace hopper change in web/?": [DARK],
    "Grace's last commit": [DARK],
    "Commits by Frederic": [OUTLAST],
    "Commits by Bob": [],
    "The history of net.py": [MOVE, OUTLAST, TALK],
    "The last commit to the web folder": [CLOSE],
    "Which commits mention the bank?": [TALK],
    "The last 3 commits -author:ada until:2023": [TALK],
    "When was dark mode added?": [DARK],
}
EVENTS = {
    "When was RETRIES added?": (TALK, "added on 2023-06-01 by Grace Hopper"),
    "Which version introduced `Link.close`?": (DARK, "first tag with that commit is `v2.2.19`"),
    "Who wrote the README?": (OPEN, "`README.md` was added"),
    "Who last changed RETRIES?": (OUTLAST, "by Frédéric Roy"),
    "When was theme.py last modified?": (CLOSE, "last changed on 2024-05-01"),
    "When was USE_FAX removed?": (DARK, "removed on 2024-03-31"),
    "When did we add USE_FAX?": (OPEN, "added on 2023-01-10"),
    "Who deleted old.py?": (DARK, "`old.py` was removed"),
}


@pytest.mark.parametrize("max_commits", [1, 100])
def test_commits_are_listed_from_git_indexed_or_not(shop, max_commits):
    ws = shop(max_commits=max_commits)
    assert {question: subjects(ws.ask(question)) for question in LISTS} == LISTS


def test_an_event_has_its_day_its_author_and_its_commit(shop):
    ws = shop()
    for question, (subject, said) in EVENTS.items():
        answer = ws.ask(question)
        assert (subjects(answer), said in answer.text) == ([subject], True), question
    assert "was removed" not in ws.ask("When was RETRIES removed?", generate=False).text


def test_it_and_this_file_stand_for_what_was_named_or_is_open(shop):
    ws = shop()
    assert subjects(ws.ask("When was it added?", history=(Turn("user", "What is RETRIES?"),))) == [TALK]
    assert subjects(ws.ask("Who last changed this file?", active_file=ws.root / "web/net.py")) == [MOVE]


@pytest.mark.parametrize(
    "question",
    [
        "Which commits are indexed by default?",
        "What happens when a file changes?",
        "Where are changes from the watcher applied?",
        "What is the difference between get and post?",
        "What does the new command do?",
        "When is the header added?",
        "Who changes the total?",
        "What did I work on yesterday?",
        "Why did the last commit break the build?",
        "How does the session commit changes to the database?",
        "What does refund do?",
        "What changes after login?",
    ],
)
def test_other_questions_are_not_put_to_git(question):
    assert lookup_of(parse_query(question)) is None


def test_what_git_cannot_tell_is_said(shop, tmp_path):
    ws = shop()
    assert (
        "no tag, branch or commit for “9.9”" in ws.ask("What changed since 9.9?", generate=False).notices[0]
    )
    assert "turned off" in shop(max_commits=0).ask("The last commit", generate=False).notices[0]
    with Engine([clone(ws.root, tmp_path / "shallow", "--depth=2")], flags={"embedder": "none"}) as ws.engine:
        assert "already there" in ws.ask("When was RETRIES added?").text
        assert "--unshallow" in ws.ask("The last 5 commits").text


def test_why_in_words_gets_the_commits_that_why_gets(shop):
    ws = shop()
    selected = ws.ask("Why?", selection=Selection(ws.root / "web/net.py", 1, 1), generate=False)
    assert subjects(selected) == [OUTLAST, TALK]
    for question in ("Why is RETRIES 7?", "Why is net.py:1 like this?", "Warum ist RETRIES 7?"):
        answer = ws.ask(question, generate=False)
        assert subjects(answer)[:2] == [OUTLAST, TALK] and "RETRIES = 7" in answer.text


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ("author:grace", [DARK, TALK]),
        ("author:frederic,ada since:2024-03 until:2024-04-01", [MOVE, OUTLAST]),
        ("-author:ada until:2024-03", [DARK, OUTLAST, TALK]),
        ("-until:2024-03", [CLOSE, MOVE]),
    ],
)
def test_commits_are_filtered_by_author_and_last_day(shop, filters, expected):
    assert [hit.symbol for hit in shop().search(f"kind:commit {filters}")] == expected
