import pytest

from ibid_server.errors import IbidError, UsageError
from ibid_server.ranking import scoring, signals

PAY = "import os\n\n\ndef refund_order(order):\n    return order.total\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_hit_is_exactly_its_lines(workspace, ending, encoding):
    ws = workspace({"pay.py": PAY.replace("\n", ending).encode(encoding), "other.py": "x = 1\n"})
    [hit] = ws.search("refund order")
    assert hit.text == "\n".join(PAY.split("\n")[hit.start_line - 1 : hit.end_line])
    assert (hit.end_line, hit.uri) == (5, (ws.root / "pay.py").as_uri())


def test_a_stray_word_does_not_bury_what_a_question_in_other_words_means(workspace, monkeypatch):
    files = {
        "a.py": "def throttle_requests(client):\n    limit = client.rate_limit\n    sleep(limit.delay)\n",
        "b.py": "def paint_people(canvas):\n    return canvas.draw(people)\n",
    }
    ws = workspace(files, embedder="minilm")
    question = "Can it slow down people who call the server too often, and make them wait?"
    assert ws.paths(question)[0] == "a.py"
    monkeypatch.setitem(scoring.CHUNK_WEIGHTS, signals.meaning_alone, 0)
    assert ws.paths(question)[0] == "b.py"


def test_vectors_find_what_shares_no_word(workspace):
    files = {
        "a.py": "def delete_account(user):\n    database.remove(user)\n",
        "b.py": "def draw_circle(): ...\n",
    }
    assert workspace(files).paths("erase customer profile") == []
    assert workspace(files, embedder="minilm").paths("erase customer profile")[0] == "a.py"


def test_a_definition_comes_before_its_uses_and_tests(workspace):
    uses = "refund_order(a)\nrefund_order(b)\n"
    ws = workspace({"shop/pay.py": PAY, "shop/cart.py": uses, "tests/test_pay.py": uses})
    assert ws.paths("refund_order") == ["shop/pay.py", "shop/cart.py", "tests/test_pay.py"]


def test_identical_passages_are_all_listed(workspace):
    assert workspace({"a/pay.py": PAY, "b/pay.py": PAY}).paths("refund") == ["a/pay.py", "b/pay.py"]


@pytest.mark.parametrize(("query", "path"), [("退款", "zh.md"), ("возврата", "ru.md"), ("deja", "fr.md")])
def test_notes_in_other_languages_are_found(workspace, query, path):
    ws = workspace(
        {"zh.md": "订单退款需要三天", "ru.md": "Возврат занимает три дня", "fr.md": "Déjà remboursé"}
    )
    assert ws.paths(query) == [path]


@pytest.mark.parametrize(
    "query", ['refund" OR "', "refund'); DROP TABLE", "(refund", "refund\x00\ud800", "*refund?"]
)
def test_a_query_is_only_ever_words(workspace, query):
    assert workspace({"pay.py": PAY}).paths(query) == ["pay.py"]


def test_missing_vectors_are_reported(workspace):
    ws = workspace({f"{number}.txt": f"note {number}\n" for number in range(300)}, embedder="minilm")
    found = ws.engine.search("note 7")
    assert found.hits[0].path == "7.txt"
    assert found.notices == ["Search by meaning covers 0 of 300 chunks. `ibid index` adds the rest."]


def test_an_empty_query_is_refused(workspace):
    with pytest.raises(UsageError, match="query is empty"):
        workspace({"pay.py": PAY}).search(" \n")


def test_an_empty_workspace_is_an_error_and_not_an_empty_list(workspace):
    with pytest.raises(IbidError, match="no text to search"):
        workspace({"logo.png": b"\x89PNG\0"}).search("refund")


@pytest.mark.parametrize("typed", ["refu", "refund_ord", "RefundOrd", "the refu"])
def test_a_word_that_is_still_being_typed_finds_its_symbol(workspace, typed):
    ws = workspace({"pay.py": PAY, "other.py": "x = 1\n"})
    assert ws.paths(typed, typing=True)[0] == "pay.py"
    assert ws.paths("refu") == ws.paths("refu ", typing=True) == []
