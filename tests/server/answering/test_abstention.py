import pytest

SHOP = {
    "pay.py": (
        "class Payment:\n    def capture(self):\n        return self.amount\n\n\n"
        'def refund(order):\n    """Give the order\'s total back."""\n    return order.total\n'
    ),
    "cache.py": "def load_cached_prices():\n    return read_prices()\n",
    "README.md": "# Shop\n\nThis project sells teapots. Run the tests with pytest.\n",
}


def ask(ws, question):
    return ws.ask(question, generate=False)


@pytest.mark.parametrize("embedder", ["none", "minilm"])
def test_ordinary_and_broad_questions_are_answered(workspace, embedder):
    ws = workspace(SHOP, embedder=embedder)
    questions = [
        "What does this project do?",
        "How do I run the tests?",
        "How is an order refunded?",
        "What is the purpose of the Payment class?",
        "How would I add a `partial_amount` argument to `refund`?",
        "What does pay.py hold?",
    ]
    assert [question for question in questions if ask(ws, question).kind == "abstained"] == []


@pytest.mark.parametrize("embedder", ["none", "minilm"])
def test_an_abstention_says_what_was_searched(workspace, embedder):
    answer = ask(workspace(SHOP, embedder=embedder), "In what order does Kubernetes evict pods?")
    assert answer.kind == "abstained"
    assert "3 files searched for `order`, `Kubernetes`" in answer.text
    assert "No file mentions `Kubernetes`" in answer.text
    assert ("by meaning" in answer.text) == (embedder == "minilm")


def test_a_symbol_that_does_not_exist_is_told_so_with_the_closest_name(workspace):
    answer = ask(workspace(SHOP), "What does `load_cached_price_list` return?")
    assert answer.kind == "abstained"
    assert "There is no `load_cached_price_list`" in answer.text
    assert "Did you mean `load_cached_prices`?" in answer.text


@pytest.mark.parametrize(
    ("question", "name"),
    [("What does `Payment.void_charge` do?", "void_charge"), ("What does the Order class hold?", "Order")],
)
def test_known_words_do_not_vouch_for_an_unknown_symbol(workspace, question, name):
    assert f"There is no `{name}` in this workspace" in ask(workspace(SHOP), question).text


def test_notes_have_to_hold_most_of_a_long_question(workspace):
    ws = workspace({"leave.md": "# Leave\n\nStaff book holiday leave in the portal, two weeks ahead.\n"})
    assert ask(ws, "How far ahead do staff book holiday leave?").kind == "quoted"
    assert ask(ws, "Is staff parental leave paid at full salary by the insurer?").kind == "abstained"


@pytest.mark.parametrize(
    ("question", "note"),
    [
        (
            "Wann muss ich meinen Reisepass verlängern lassen?",
            "Der Reisepass läuft im Mai ab; vorher verlängern.",
        ),
        ("Quand est-ce que je dois tailler la haie ?", "Tailler la haie en mars."),
        ("List the notes in this folder that mention the boiler", "The boiler is serviced in May."),
    ],
)
def test_grammar_and_words_for_the_task_are_no_topics(workspace, question, note):
    assert note in ask(workspace({"a.md": f"{note}\n", "b.md": "Paint the fence.\n"}), question).text


def test_an_abstention_names_a_skipped_file_and_does_not_say_that_no_file_has_the_word(workspace):
    ws = workspace({**SHOP, "Warranty.md": "The dishwasher is covered. " * 100}, max_file_bytes=1000)
    answer = ask(ws, "When does the dishwasher warranty end?")
    assert answer.kind == "abstained" and "No file mentions" not in answer.text
    assert "`Warranty.md` was skipped: larger than 1,000 bytes" in answer.text
