FILES = {
    "pay.py": 'def refund(order):\n    """Give the money back."""\n    return order.total\n',
    "bank.py": "class Bank:\n    def refund(self):\n        pass\n\n    def total(self):\n        pass\n",
    "shop.py": "from pay import refund\n\nrefund(order)\nbank.refund()\nfor total in totals: pass\n",
    "web.js": "function refund() {}\n",
    "docs/money.md": "# Money\n\nA refund takes days.\nCall `refund` to start one.\n",
    "docs/other.md": "No refund here.\n",
}


def test_a_call_shows_its_definition_and_the_notes_that_name_it(workspace):
    card = workspace(FILES).describe("shop.py", "ref|und(order)")
    assert (card.signature, card.doc) == ("def refund(order)", "Give the money back.")
    assert card.definition.label == "pay.py:1-3"
    assert [other.label for other in card.other_definitions] == ["bank.py:2-3"]
    assert [note.label for note in card.notes] == ["docs/money.md:4"]


def test_a_qualifier_picks_the_method(workspace):
    assert workspace(FILES).describe("shop.py", "bank.ref|und()").name == "Bank.refund"


def test_a_local_variable_is_not_taken_for_a_symbol(workspace):
    assert workspace(FILES).describe("shop.py", "for to|tal in totals: pass") is None


def test_in_a_note_only_code_is_a_symbol(workspace):
    ws = workspace(FILES)
    assert ws.describe("docs/money.md", "A ref|und takes days.") is None
    assert ws.describe("docs/money.md", "Call `ref|und` to start one.").definition.path == "pay.py"


def test_small_callers_that_share_a_chunk_are_each_listed_once(workspace):
    callers = "def one():\n    pay()\n    pay()\ndef two():\n    pay()\n"
    card = workspace({"pay.py": "def pay(): ...\n", "a.py": callers}).describe("pay.py", "def p|ay(): ...")
    assert [caller.label for caller in card.callers] == ["a.py:2", "a.py:5"]
