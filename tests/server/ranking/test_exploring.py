import pytest

from ibid_server.errors import UsageError
from ibid_server.types import Selection


def edges(diagram):
    names = {node.id: node.name for node in diagram.nodes}
    return [f"{names[edge.source]} {edge.kind} {names[edge.target]}" for edge in diagram.edges]


@pytest.mark.parametrize(
    ("word", "first"),
    [
        ("@", ["@docs/", "@shop/", "@tests/", "@web/", "@README.md"]),
        ("@check", ["@shop/checkout.py", "@check_out"]),
        ("@shop/", ["@shop/bank.py", "@shop/checkout.py"]),
        ("@ledger.", ["@Ledger.book_entry"]),
        ("@rcen", ["@round_cents"]),
        ("@my", ['@"docs/my plans.md"']),
        ("ki", ["kind:"]),
        ("-kind:code,t", ["-kind:code,test"]),
        ("lang:py", ["lang:python"]),
        ("tag:", ["tag:jobs/mail", "tag:todo"]),
        ("path:te", ["path:tests/"]),
        ("source:", ["source:workspace"]),
    ],
)
def test_a_word_is_completed(shop, word, first):
    assert [item.text for item in shop.engine.navigator.complete(word)][: len(first)] == first


@pytest.mark.parametrize("word", ["refund", "@zzz", "@.git/", "colour:", "@[(\\"])
def test_other_words_have_no_completion(shop, word):
    assert shop.engine.navigator.complete(word) == []


def test_every_completed_filter_finds_something(shop):
    for word in ("path:", "path:docs/", "path:web/", "lang:", "tag:", "kind:"):
        for item in shop.engine.navigator.complete(word):
            assert shop.search(item.text), item.text


def test_symbols_are_found_by_a_part_of_the_name_and_follow_changes(workspace):
    ws = workspace(
        {"a.py": "class Cart:\n    def cart_total(self): ...\n", "tests/b.py": "def cart(): ...\n"}
    )
    found = ws.engine.navigator.symbols("cart", 5)
    assert [(one.container, one.name, one.kind, one.line) for one in found] == [
        ("", "Cart", "class", 1),
        ("Cart", "cart_total", "method", 2),
        ("", "cart", "function", 1),
    ]
    ws.write("a.py", "def basket(): ...\n")
    assert [one.path for one in ws.engine.navigator.symbols("cart", 5)] == ["tests/b.py"]


def test_starters_name_what_is_central_and_can_be_answered(shop):
    questions = shop.engine.navigator.starters()
    assert questions[:2] == ["What does this project do?", "What is `Ledger` responsible for?"]
    assert questions[-1] == "Why did we decide on “Use a table for jobs”?"
    assert {shop.ask(question, generate=False).kind for question in questions} == {"quoted"}


def test_connections_show_callers_bases_and_notes(shop):
    assert edges(shop.engine.navigator.connections_of("Ledger")) == [
        "charge_card call Ledger",
        "Ledger base Book",
    ]
    assert edges(shop.engine.navigator.connections_of("round_cents")) == [
        "price_cart call round_cents",
        "Plans mention round_cents",
    ]


def test_connections_on_a_plain_word_are_those_of_the_function_around_it(shop):
    diagram = shop.engine.navigator.connections_at(shop.root / "shop/checkout.py", 10, "    return 1", 6)
    assert (diagram.nodes[0].name, diagram.nodes[0].label) == ("price_cart", "shop/checkout.py:9-10")


def test_an_unknown_symbol_gets_a_suggestion(shop):
    with pytest.raises(UsageError, match="Did you mean `round_cents`"):
        shop.engine.navigator.connections_of("round")


def test_a_local_callable_is_not_taken_for_a_method(workspace):
    ws = workspace({"a.py": "class A:\n    def reply(self): ...\n\ndef serve(reply):\n    reply()\n"})
    assert ws.engine.navigator.connections_of("serve").edges == []


@pytest.mark.parametrize(
    ("question", "calls"),
    [
        (
            "What happens between check_out and enqueue_receipt?",
            ["check_out call charge_card", "charge_card call enqueue_receipt"],
        ),
        (
            "What happens when `charge_card` is called?",
            [
                "charge_card call Ledger",
                "charge_card call Ledger.book_entry",
                "charge_card call enqueue_receipt",
            ],
        ),
        ("What does charge_card return?", None),
        ("What happens when the shop opens?", None),
    ],
)
def test_only_a_question_about_a_flow_gets_a_diagram(shop, question, calls):
    diagram = shop.ask(question, generate=False).diagram
    assert (diagram and edges(diagram)) == calls


@pytest.mark.parametrize("question", ["Who calls refund?", "Where is refund called?", "callers of refund"])
def test_a_plain_word_that_is_called_names_a_function(workspace, question):
    callers = "from pay import refund\n\n\ndef cancel():\n    refund()\n\n\ndef dispute():\n    refund()\n"
    ws = workspace({"pay.py": "def refund(): ...\n", "desk.py": callers})
    assert edges(ws.ask(question, generate=False).diagram) == ["cancel call refund", "dispute call refund"]


def test_a_flow_is_found_without_a_name_and_stays_small(workspace):
    stages = "".join(
        f"def parcel_stage_{n}(parcel):\n    parcel_stage_{n + 1}(parcel)\n\n\n" for n in range(20)
    )
    diagram = workspace({"post.py": stages}).ask("What is the flow of a parcel?", generate=False).diagram
    assert (len(diagram.nodes), len(diagram.edges)) == (9, 8)


def test_related_passages_are_elsewhere(shop):
    hits = shop.engine.navigator.related(Selection(shop.root / "shop/queue.py", 1, 2)).hits
    assert hits[0].path == "shop/checkout.py"
    assert "docs/adr/0002-tables.md" in [hit.path for hit in hits]
    assert "shop/queue.py" not in [hit.path for hit in hits]
