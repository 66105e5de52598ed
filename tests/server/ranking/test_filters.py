from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid_server.corpus.filters import wants_source
from ibid_server.errors import UsageError
from ibid_server.query.filters import KEYS, parse_filter, parse_filters, split_filters
from ibid_server.query.parsing import parse_query


@pytest.mark.parametrize(
    ("text", "rest", "filters"),
    [
        ("lang:python refunds -kind:test", "refunds", ("lang:python", "-kind:test")),
        ("where path:src/ are refunds", "where are refunds", ("path:src/",)),
        ("What's paid in lang:go,rust?", "What's paid in?", ("lang:go,rust",)),
        ('path:"my notes/a b.md" gifts', "gifts", ('path:"my notes/a b.md"',)),
        ("path:web/[id].tsx", "", ("path:web/[id].tsx",)),
        (".env files path:.github", ".env files", ("path:.github",)),
        ("Why?\n```\nkind:x\n```\nsince:2w", "Why?\n```\nkind:x\n```", ("since:2w",)),
        ("TypeError: x is undefined lang:js", "TypeError: x is undefined", ("lang:js",)),
    ],
)
def test_filters_leave_the_query(text, rest, filters):
    assert split_filters(text) == (rest, filters)


@pytest.mark.parametrize(
    "text",
    [
        "why is it path: str",
        "def load(name, path:str, kind:int)",
        "is { a: 1, tag:x } valid",
        "see https://example.com/path:x and source:https://example.com",
        "use path::Path or xml:lang:en",
        'what does "the kind:test filter" do',
        "what does `-kind:test or lang:go` do",
        "cannot open path:/etc/shop.conf",
        'Traceback:\n  File "a.py", line 1\n    path:str = 1\nValueError: unknown tag:blue',
        "what is this?\n```yaml\nkind:Pod",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert split_filters(text) == (text, ())


@given(
    st.lists(st.sampled_from([*(f"{key}:" for key in KEYS), *'-a2 \n",`@([*\\/.']), max_size=12).map("".join)
)
def test_any_text_is_read_or_refused_in_one_line(shop, text):
    try:
        shop.search(text)
    except UsageError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("written", "day"),
    [("2024", date(2024, 1, 1)), ("2024-3", date(2024, 3, 1)), ("2024-03-05", date(2024, 3, 5))],
)
def test_a_date_may_be_partial(written, day):
    assert parse_filter(f"since:{written}")[0].value == day.isoformat()


def test_an_age_counts_back_from_today():
    assert parse_filter("since:2w")[0].value == (date.today() - timedelta(14)).isoformat()


@pytest.mark.parametrize(
    ("filters", "paths"),
    [
        ("lang:ts", ["web/[id].tsx"]),
        ("lang:PY -path:shop", ["tests/test_checkout.py"]),
        ("kind:tests,document", ["prices.csv", "tests/test_checkout.py"]),
        ("kind:code -lang:python", ["web/[id].tsx"]),
        ("path:web/[id].tsx -kind:commit", ["web/[id].tsx"]),
        ("path:l*.py path:money kind:code", ["shop/latest.py", "shop/money.py"]),
        ("path:./README.md kind:note", ["README.md"]),
        ("tag:#todo", ["docs/my plans.md"]),
        ("tag:jobs", ["docs/adr/0002-tables.md"]),
        ("kind:note -tag:todo -path:adr/", ["README.md"]),
        ("since:2023-07 -kind:commit", ["docs/adr/0003-pigeons.md", "shop/queue.py"]),
        ("since:2022-02 -since:2023 -kind:commit", ["shop/money.py"]),
        ("source:workspace lang:csv", ["prices.csv"]),
    ],
)
def test_filters_alone_list_their_files(shop, filters, paths):
    assert sorted(shop.paths(filters)) == paths


def test_commits_are_listed_newest_first_and_filtered_by_what_they_touched(shop):
    subjects = [hit.symbol for hit in shop.search("kind:commit path:shop/money.py")]
    assert subjects == ["Stop round_cents from drifting", "Open the shop"]
    assert [hit.symbol for hit in shop.search("kind:commit -path:shop/", limit=9)][-1] == "Open the shop"
    assert "Add the queue of orders" not in [hit.symbol for hit in shop.search("kind:commit -path:shop/")]


def test_filters_apply_before_the_limit_and_add_up(shop):
    assert shop.paths("order -lang:python", limit=1, filters=["kind:note", "path:docs"]) == [
        "docs/my plans.md"
    ]


def test_a_file_without_a_history_has_the_date_on_the_disk(workspace):
    ws = workspace({"a.py": "x = 1\n", "b.md": "---\ndate: 2001-01-01\n---\nOld.\n"})
    assert (ws.paths("since:yesterday"), ws.paths("-since:yesterday")) == (["a.py"], ["b.md"])


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("lang:pyhton", "Did you mean `python`\\? The known values are .*markdown"),
        ("-kind:docs", "code, test, note, document, commit"),
        ("tag:nope", "jobs/mail, todo"),
        ("source:vault", "are workspace\\."),
        ("path:test", "shop/, .*tests/"),
        ("since:2024-13", "is not a date"),
        ("lang:", "has no value"),
        ("colour:red", "The filters are path:, lang:"),
    ],
)
def test_an_unknown_value_lists_the_known_ones(shop, word, message):
    with pytest.raises(UsageError, match=message):
        shop.search("order", filters=[word])


def test_filters_that_leave_nothing_say_so(shop):
    found = shop.engine.search("order lang:tsx kind:note")
    assert (found.hits, found.notices) == ([], ["No file passes the filters lang:tsx kind:note."])


def test_a_source_that_is_filtered_out_is_not_wanted():
    cases = [[], ["source:a,Team"], ["-source:a"], ["source:a"], ["-source:team"]]
    assert [wants_source(parse_filters(filters), "team") for filters in cases] == [
        True,
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        (
            'is @a/b.py, @"c d.md" or @Cart.total()\'s use in @src/?',
            ("a/b.py", "c d.md", "Cart.total", "src/"),
        ),
        ('mail ada@example.com about `x @y` and @app.route("/")', ()),
        ("explain\n@cached\ndef total(): ...", ()),
    ],
)
def test_mentions_are_read_outside_code(text, mentions):
    assert parse_query(text).mentions == mentions


@pytest.mark.parametrize(
    ("mention", "path"),
    [
        ("@shop/bank.py", "shop/bank.py"),
        ("@bank.py", "shop/bank.py"),
        ("@Bank.settle", "shop/bank.py"),
        ("@web/", "web/[id].tsx"),
        ('@"docs/my plans.md"', "docs/my plans.md"),
    ],
)
def test_a_mention_brings_its_thing_into_the_evidence(shop, mention, path):
    answer = shop.ask(f"How does charge_card price a cart? Compare {mention}", generate=False)
    assert {path, "shop/checkout.py"} <= {source.path for source in answer.sources}


@pytest.mark.parametrize("query", ["path:café", "tag:cafe\u0301", 'tag:"Road Map"'])
def test_a_value_matches_however_its_accents_and_spaces_are_typed(workspace, query):
    ws = workspace({"cafe\u0301/a.md": "#café #road-map\n", "b.md": "Other.\n"})
    assert ws.paths(query) == ["cafe\u0301/a.md"]


def test_an_unknown_mention_is_an_ordinary_word(shop):
    assert shop.paths("is the ledger a @dataclass") == shop.paths("is the ledger a dataclass")
