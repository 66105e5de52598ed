"""What a search says of what it did not find or does not show."""

import pytest
from support.history import record

PAY = "def refund_amount(order):\n    raise ValueError('The order was already refunded')\n"


@pytest.mark.parametrize(
    ("query", "notice"),
    [
        ("refund_amout", "Nothing matches `refund_amout`. Did you mean `refund_amount`?"),
        ("who rounds refundAmount?", "Nothing matches `refundAmount`. Did you mean `refund_amount`?"),
        ("order ZeppelinFare", "Nothing matches `ZeppelinFare`."),
        (
            '"The order is already refunded"',
            "Nothing matches `The order is already refunded`. Did you mean `The order was already refunded`?",
        ),
        ("flurble wozzle", "Nothing matches `flurble` and `wozzle`."),
        ("refund_amount kind:note", "Nothing within the filters matches `refund_amount`."),
    ],
)
def test_what_occurs_nowhere_is_named(workspace, query, notice):
    found = workspace({"pay.py": PAY, "a.md": "Parcels."}).engine.search(query)
    assert found.notices[0] == found.misses[0] == notice


@pytest.mark.parametrize(
    "query", ["refund_amount", '"already refunded"', "when is an order refunded twice?", "pay.py", "@pay.py"]
)
def test_a_whole_result_has_no_notice(workspace, query):
    found = workspace({"pay.py": PAY}).engine.search(query)
    assert found.hits and found.notices == []


def test_matches_that_are_not_shown_are_counted(workspace):
    ws = workspace({f"till{n}.py": "refund_amount(order)\nrefund_amount(gift)\n" for n in range(5)})
    assert ws.engine.search("refund_amount", limit=2).notices == [
        "Shown: 4 of the 10 lines with `refund_amount`. `ibid refs` lists them all."
    ]
    assert ws.engine.search("refund gift", limit=2).notices == [
        "Not shown: 3 more passages with every word. Narrow the search, or raise its limit."
    ]


def test_a_hit_in_a_small_file_can_be_cut_to_its_function(workspace):
    ws = workspace(
        {"pay.py": "FEE = 5\n\n\ndef refund(order):\n    return FEE\n\n\ndef ship():\n    refund(1)\n"}
    )
    [hit] = ws.search("refund", narrow=True)
    assert (hit.label, hit.symbol, hit.text) == ("pay.py:4-5", "refund", "def refund(order):\n    return FEE")


def test_commits_are_listed_in_gits_order_whatever_their_dates(workspace):
    ws = workspace({})
    dates = ["2024-03-09", "2024-03-05", "2024-03-05", "2024-03-05", "2024-03-01"]
    made = [record(ws.root, f"Step {n}", {"a.txt": str(n)}, date=date) for n, date in enumerate(dates)]
    assert [hit.commit for hit in ws.search("kind:commit", limit=4)] == made[:0:-1]


def test_a_name_being_typed_is_tallied_as_references_would_list_it(workspace):
    ws = workspace({"pay.py": PAY, "till.py": "refund_amount(1)\n", "a.md": "Call refund_amount."})
    tally = ws.engine.search("kind:code refund_am", typing=True).tally
    assert (tally.name, tally.total) == ("refund_amount kind:code", 2)
    assert ws.engine.references(tally.name).total == 2
    assert ws.engine.search("refund an order").tally is None
