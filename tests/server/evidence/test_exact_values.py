"""Values, defaults and members. An empty answer is one that is not exact."""

import pytest
from support import worlds
from support.exact import said

ROWS = {
    "PYTHON": {
        "What is MAX_TRIES?": "MAX_TRIES is set to 3.",
        "What is BASE_URL?": 'BASE_URL is set to "http://bank/#top".',
        "What is TRIES?": "TRIES is set to MAX_TRIES, which is 3.",
        "What is the value of counter?": "counter is set to 0. It is also set or changed in refund.",
        "What is the default of reason?": 'In refund, reason defaults to "a, (b)".',
        "What is the default of `wait` in `charge`?": "In charge, wait defaults to 5.",
        "What is the value of holder?": "",
        "What is Card.limit?": "In Card, limit is set to 500.",
        "What are the keys of RATES?": 'RATES is written with 2 entries: "eur" and "usd".',
        "What are the keys of LIMITS?": 'LIMITS is written with 2 entries: "day" and "week".',
        "What fields does Card have?": "Card declares 3 fields: holder, limit and balance.",
        "What methods does Gold have?": "Gold declares 1 method: save. What it inherits from Card is not "
        "listed.",
    },
    "SCRIPTS": {
        "What is TAX_RATE?": "TAX_RATE is set to 0.2.",
        "What is the value of sides?": "",
        "What is the default of unit?": 'In formatPrice, unit defaults to "EUR".',
        "What is the value of `retries`?": "In options, retries is set to 3.",
        "What are the members of Size?": "Size declares 2 members: Small and Large.",
    },
    "GO": {
        "What is MaxLen?": "MaxLen is set to 80.",
        "What is the value of Debug?": "",
        "What are the values of Level?": "Level declares 2 members: Debug and Info.",
        "What fields does `File` have?": "File declares 3 fields: Name, Mode and Size.",
    },
    "RUST": {
        "What is MAX_DEPTH?": "MAX_DEPTH is set to 8.",
        "What is the value of width?": "",
        "What are the variants of Token?": "Token declares 2 members: Word and End.",
        "What are the members of Pen?": "Pen declares 2 members: width and draw.",
    },
    "RUBY": {
        "What is MAX_ITEMS?": "In Cart, MAX_ITEMS is set to 10.",
        "What is the default of tax?": "In Cart.total_price, tax defaults to 0.2. In Gift.total_price, tax "
        "defaults to 0.",
    },
    "JAVA": {
        "What is BLOCK_SIZE?": "In Disk, BLOCK_SIZE is set to 4096.",
        "What are the values of Mode?": "App.Mode declares 2 members: FAST and SLOW.",
    },
    "PHP": {
        "What is the value of $host?": "In Mailer, $host is set to 'localhost'.",
        "What is the default of $retries?": "In Mailer.sendMail, $retries defaults to 2.",
    },
    "C": {
        "What is BUF_SIZE?": "BUF_SIZE is set to 512.",
        "What is max_len?": "max_len is set to 64.",
        "What are the members of `state`?": "state declares 2 members: IDLE and BUSY.",
    },
}
AWKWARD = {
    "What is LOW_END?": "",
    "What is HIGH_END?": "",
    "What is THE_PAIR?": "THE_PAIR is set to 1, 2.",
    "What is LONG_WAIT?": "LONG_WAIT is set to ( 60 * 60 ).",
    "What is TWO_WAYS?": "In a.py, TWO_WAYS is set to 1. In a.py, TWO_WAYS is set to pick().",
    "What is TWO_GAPS?": "",
    "What are the entries of SQUARES?": "",
    "What are the entries of JOINED?": "",
    "What are the entries of GROWN?": "GROWN is written with 1 entry: 1. It is set or changed on 1 other "
    "line.",
}


@pytest.mark.parametrize("world", ROWS)
def test_values_and_members(workspace, world):
    ws = workspace(getattr(worlds, world))
    assert {question: said(ws, question) for question in ROWS[world]} == ROWS[world]


def test_a_value_is_whole_or_is_not_given(workspace):
    code = """LOW_END, HIGH_END = 1, 9
THE_PAIR = 1, 2
LONG_WAIT = (
    60  # seconds
    * 60
)
if flag:
    TWO_WAYS = 1
else:
    TWO_WAYS = pick()
TWO_GAPS = "a,  b"
SQUARES = [n * n for n in range(3)]
JOINED = [1] + SQUARES
GROWN = [1]
GROWN.append(2)
"""
    ws = workspace({"a.py": code})
    assert {question: said(ws, question) for question in AWKWARD} == AWKWARD


def test_a_table_in_a_class(workspace):
    ws = workspace({"a.py": 'class App:\n    usual_config = FrozenDict(\n        {"A": 1, "B": 2}\n    )\n'})
    expected = 'App.usual_config is written with 2 entries: "A" and "B".'
    assert said(ws, "What are the keys of usual_config?") == expected
