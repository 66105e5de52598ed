"""Every line that holds a name or a text."""

import pytest
from support.disk import git, repository
from support.history import record

from ibid_server.errors import UsageError
from ibid_server.types import Selection

FEEDS = {
    "model/feed.go": 'package m\n\ntype Feed struct {\n\tDisableHTTP2 bool `db:"no_h2"`\n\tTitle string\n}\n',
    "storage/migrations.go": 'package storage\n\nfunc up() {\n\trun("ALTER TABLE feeds ADD no_h2 bool")\n}\n',
    "ui/form.go": 'package ui\n\nfunc read(r Request) bool {\n\treturn r.Get("disable_http2") == "1"\n}\n',
    "templates/edit.html": '{{ with .Feed }}\n<input id="disable-http2" {{ .DisableHTTP2 }}>\n{{ end }}\n',
    "http/json.go": "package http\n\nfunc JSONForbidden(w Writer) bool {\n\treturn w.Title\n}\n",
}
LOGIN = 'def login(user):\n    return show("error.bad_login")\n'


def places(found):
    return [f"{one.role} {one.label}" for one in found.references]


def test_lines_are_grouped_by_what_they_do(workspace):
    ws = workspace(
        {
            "README.md": "Call `refund`.\n",
            "app.yaml": "hook: refund\n",
            "pay.py": "def refund(order):\n    pass\n",
            "templates/pay.html": "{% if refund %}\n",
            "tests/test_pay.py": "assert refund(1)\n",
            "till.py": 'def close(till):\n    """May refund(it)."""\n    log("no refund(s)")  # ok\n'
            "    till.refund = 1\n    refund(till)\n    refunds = 2  # refund\n",
        }
    )
    assert places(ws.engine.references("refund")) == [
        "definition pay.py:1",
        "call till.py:5",
        "write till.py:4",
        "use till.py:3",
        "test tests/test_pay.py:1",
        "template templates/pay.html:1",
        "config app.yaml:1",
        "doc README.md:1",
        "doc till.py:2",
        "doc till.py:6",
    ]


@pytest.mark.parametrize("name", ["the", "x", "Fee", "fee", "_fee", "42", "a.b", "nav", "café"])
def test_the_lines_are_those_of_git_grep(workspace, name):
    ws = workspace({})
    files = {
        "a.py": "the = x = 42\r\nFee, fee, _fee = a.b, aXb, fees\r\n\r\n\r\n# the fee, the café\r\ncafés\r\n",
        "long.md": "# Notes\n\n" + "Some words go by. " * 900 + "the fee\n\nx\n",
        "page.html": '<html>\n<nav class="fee">x</nav>\n<main><p>the\nfee is 42</p></main></html>\n',
    }
    repository(ws.root, files)
    record(ws.root, f"Mention {name}")
    expected = [line.split(":", 2) for line in git(ws.root, "grep", "-nwF", name).splitlines()]
    found = ws.engine.references(name)
    assert sorted([one.path, str(one.start_line), one.text] for one in found.references) == sorted(expected)
    assert found.total == len(expected) > 0


def test_a_text_counts_inside_words_and_is_no_pattern(workspace):
    ws = workspace({"a.txt": "refunds (all) made\nrefunds all made\nprefund\n"})
    assert places(ws.engine.references("s (all) m")) == ["doc a.txt:1"]
    assert ws.engine.references('"refund"').total == 3
    assert ws.engine.references("refund").total == ws.engine.references('".*"').total == 0


def test_an_accent_is_found_however_it_is_encoded(workspace):
    assert workspace({"a.md": "caf\u00e9\n\ncafe\u0301\n"}).engine.references("café").total == 2


def test_edits_count_whether_saved_or_not(workspace):
    ws = workspace({"a.py": "fee = 1\n", "b.py": "print(fee)\n"})
    ws.engine.update()
    ws.write("a.py", "\nfee = 2\n")
    ws.engine.edited(ws.root / "b.py", "print(1)\n\nprint(fee)\n")
    assert places(ws.engine.references("fee")) == ["definition a.py:2", "use b.py:3"]


def test_a_list_says_what_it_lacks(workspace):
    ws = workspace({"a.py": "fee = 1\nprint(fee)\n", "app.min.js": "fee", "a.png": b"\x89PNG\0"})
    found = ws.engine.references("fee", limit=1)
    assert (places(found), found.total) == (["definition a.py:1"], 2)
    assert found.notices == [
        "Shown: 1 of 2 lines. Raise the limit, or add a filter.",
        "1 skipped file not searched; `ibid status` says why.",
    ]


def test_filters_narrow_the_list_and_bring_in_commits(workspace):
    ws = workspace({"a.py": "fee = 1\n", "test_a.py": "assert fee\n"})
    record(ws.root, "Add a fee")
    assert places(ws.engine.references("fee -kind:test")) == ["definition a.py:1"]
    assert [one.text for one in ws.engine.references("fee", ["kind:commit"]).references] == ["Add a fee"]
    assert ws.engine.references("assert kind:code").notices == [
        "Nothing within the filters matches `assert`."
    ]


def test_a_long_line_is_shown_around_its_match(workspace):
    [one] = workspace({"a.md": "word " * 300 + "fee" + " word" * 300}).engine.references("fee").references
    assert one.gist.startswith("…") and one.gist.endswith("…") and " fee " in one.gist
    assert one.text[one.column - 1 :].startswith("fee")


@pytest.mark.parametrize(
    ("name", "cause"), [(" ", "empty"), ("a\nb", "several lines"), ("a" * 1001, "1,000")]
)
def test_what_cannot_be_on_a_line_is_refused(workspace, name, cause):
    with pytest.raises(UsageError, match=cause):
        workspace(FEEDS).engine.references(name)


def test_a_field_is_followed_to_its_column_form_and_template(workspace):
    ws = workspace(FEEDS)
    plain = ws.engine.references("DisableHTTP2")
    assert plain.total == 2 and "`disable_http2`" in plain.notices[0]
    assert places(ws.engine.references("DisableHTTP2", follow=True)) == [
        "definition model/feed.go:4",
        "use storage/migrations.go:4",
        "use ui/form.go:4",
        "template templates/edit.html:2",
    ]


def test_find_related_offers_a_fields_other_places(workspace):
    ws = workspace(FEEDS)
    lines = Selection(ws.root / "model/feed.go", 3, 6)
    paths = [hit.path for hit in ws.engine.navigator.related(lines, name="DisableHTTP2").hits]
    assert set(paths[:3]) == {"storage/migrations.go", "ui/form.go", "templates/edit.html"}
    line = Selection(ws.root / "model/feed.go", 4, 4)
    assert "http/json.go" not in [hit.path for hit in ws.engine.navigator.related(line).hits]


def test_find_related_offers_a_neighbour_in_the_same_chunk(workspace):
    ws = workspace(
        {"pay.py": "def fee(order):\n    return 5\n\n\ndef refund(order):\n    return -fee(order)\n"}
    )
    for own, other in [((1, 2), "pay.py:5-6"), ((5, 6), "pay.py:1-2")]:
        found = ws.engine.navigator.related(Selection(ws.root / "pay.py", *own))
        assert [hit.label for hit in found.hits] == [other]


@pytest.mark.parametrize(
    "files",
    [
        {"locale/de.json": '{\n  "error.bad_login": "Falsches Passwort hier"\n}\n', "app.py": LOGIN},
        {"locales/de.yml": "de:\n  error:\n    bad_login: Falsches Passwort hier\n", "app.py": LOGIN},
        {
            "de.po": 'msgid "Wrong password"\nmsgstr "Falsches Passwort hier"\n',
            "app.py": 'def login(user):\n    return _("Wrong password")\n',
        },
        {"texts.py": 'DENIED = _("Falsches Passwort hier")\n', "app.py": "def login():\n    return DENIED\n"},
    ],
)
def test_a_message_is_followed_through_its_key_to_the_code(workspace, files):
    assert "use app.py:2" in places(workspace(files).engine.references("Falsches Passwort", follow=True))


def test_a_search_for_a_message_reaches_the_code_that_shows_it(workspace):
    ws = workspace({"locale/de.json": '{\n  "error.bad_login": "Falsches Passwort"\n}\n', "app.py": LOGIN})
    assert ws.paths("Falsches Passwort") == ["locale/de.json", "app.py"]


def test_a_list_that_holds_a_name_is_not_its_key(workspace):
    ws = workspace({"admin.py": 'LIST_FILTER = ("is_staff",)\n', "view.py": "print(LIST_FILTER)\n"})
    assert ws.engine.references("is_staff", follow=True).total == 1
