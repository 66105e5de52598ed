"""How decision records and commits rank, and how they join the symbol graph."""

import pytest

from ibid_server.corpus.decisions import retirement
from ibid_server.corpus.links import linked_file

OLD, NEW = "docs/adr/0001-redis.md", "docs/adr/0002-tables.md"
PLANS_LINE = "See [[0001-redis|the queue]] and `round_cents`."


def file_of(ws, path):
    corpus = ws.engine.workspace.view().corpus
    return corpus, corpus.snapshot.files[corpus.snapshot.find_file(ws.root, path)]


def test_commits_do_not_crowd_out_the_code(shop):
    paths = shop.paths("where is the amount rounded to cents")
    assert paths[0] == "shop/money.py" and "shop/checkout.py" in paths[:3]


def test_a_commit_rises_for_why(shop):
    assert shop.search("why are cents missing from an order")[0].symbol == "Stop round_cents from drifting"


def test_recent_changes_are_the_newest_commits_on_the_topic(shop):
    assert shop.search("What has changed recently?")[0].symbol == "Add the queue of orders"
    assert shop.search("recent changes to money")[0].symbol == "Stop round_cents from drifting"


def test_a_decision_record_rises_for_why(shop):
    assert shop.paths("where is the job inserted")[0] == "shop/queue.py"
    assert shop.paths("why is the job inserted")[0] == NEW


def test_a_successor_leads_even_without_the_question_s_words(shop):
    assert shop.paths("why Redis")[:2] == [NEW, OLD]


def test_a_successor_is_shown_by_its_decision_and_not_by_its_status(workspace):
    new = "# Retry\n\n## Status\n\nSupersedes [RabbitMQ](1-old.md)\n\n## Decision\n\nTry again at once.\n"
    ws = workspace({"adr/1-old.md": "# RabbitMQ\n\nPayments wait in RabbitMQ.\n", "adr/2-new.md": new})
    assert ws.search("do payments wait in RabbitMQ")[0].symbol == "Retry > Decision"


def test_a_successor_obeys_filters_and_yields_to_a_mention(shop):
    assert NEW not in shop.paths("why Redis -tag:jobs")
    assert shop.paths(f"why Redis @{OLD}")[0] == OLD


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (OLD, f"superseded by {NEW}"),
        (NEW, None),
        ("docs/adr/0004-floats.md", "deprecated"),
        ("README.md", None),
    ],
)
def test_only_a_record_in_force_retires_another(shop, path, reason):
    assert retirement(*file_of(shop, path)) == reason


def test_a_succession_is_followed_either_way_and_through_a_circle(workspace):
    def note(field):
        return f"---\n{field}\n---\nText.\n"

    ws = workspace({"1-a.md": note("superseded_by: '[[2-b]]'"), "2-b.md": "Other.\n"})
    assert ws.paths("text") == ["2-b.md", "1-a.md"]
    ws.write("2-b.md", note("superseded_by: ADR-1"))
    assert retirement(*file_of(ws, "2-b.md")) == "superseded by 1-a.md"
    assert sorted(ws.paths("text")) == ["1-a.md", "2-b.md"]


@pytest.mark.parametrize(
    "link",
    [OLD, "adr/0001-redis", "0001-REDIS", "The Old Queue", "keep\xa0receipts in redis", "ADR-1", "0001"],
)
def test_a_link_resolves_by_path_name_alias_title_or_number(shop, link):
    corpus, origin = file_of(shop, NEW)
    assert corpus.snapshot.files[linked_file(corpus, origin, link)].path == OLD


def test_hover_on_a_function_shows_its_decisions_those_in_force_first(shop):
    card = shop.describe("shop/queue.py", "def enqueue|_receipt(price):")
    assert [(one.title, one.retirement) for one in card.decisions] == [
        ("Use a table for jobs", None),
        ("Keep receipts in Redis", f"superseded by {NEW}"),
    ]
    assert (card.notes, card.code) == ([], None)


def test_a_note_about_a_namesake_is_not_shown(shop):
    assert [note.path for note in shop.describe("shop/bank.py", "    def set|tle(self):").notes] == [
        "docs/my plans.md"
    ]
    assert shop.describe("shop/money.py", "    def set|tle(self):").notes == []


def test_hover_in_a_note_shows_the_code(shop):
    card = shop.engine.describe(shop.root / "docs/my plans.md", 9, PLANS_LINE, PLANS_LINE.index("cents"))
    assert (card.code, card.notes) == ("def round_cents(amount):\n    return round(amount, 2)", [])


def test_hover_on_a_wikilink_shows_its_note(shop):
    def note_at(column):
        return shop.engine.navigator.linked_note(shop.root / "docs/my plans.md", PLANS_LINE, column)

    note = note_at(PLANS_LINE.index("queue"))
    assert (note.path, note.opening) == (OLD, "`enqueue_receipt` pushes to Redis, because Redis is fast.")
    assert note_at(0) is None


def test_the_page_that_matches_best_is_seen_among_much_code(workspace):
    code = {f"app/proxy_{n}.py": f"def proxy_{n}(headers):\n    return forward(headers)\n" for n in range(9)}
    page = {"docs/running.md": "# Running\n\nBehind a proxy, trust the forwarded headers.\n"}
    assert "docs/running.md" in workspace(code | page).paths("trust proxy forwarded headers")[:3]
