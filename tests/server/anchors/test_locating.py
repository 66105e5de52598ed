import re
from dataclasses import replace

import pytest
from support.anchored import ROOT, cite, follow, locator_of, snapshot_of

from ibid_server.anchors import make_anchor, parse_anchor
from ibid_server.anchors.cited_file import CitedFile
from ibid_server.anchors.making import anchor_in
from ibid_server.errors import UsageError

BODY = "    total = ledger.credit(order, 'refund')\n    return total\n"
REFUND = f"def refund(order):\n{BODY}"
CANCEL = f"def cancel(order):\n{BODY}"
CHARGE = "def charge(card):\n    return bank.debit(card)\n"
PAY = {"pay.py": f"import bank\n\n{REFUND}\n{CHARGE}"}


def edited(old, new):
    assert old in PAY["pay.py"]
    return {"pay.py": PAY["pay.py"].replace(old, new)}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (PAY, ("current", "pay.py", 3, 5)),
        (edited("\n", "\r\n"), ("current", "pay.py", 3, 5)),
        (edited("debit", "take"), ("current", "pay.py", 3, 5)),
        (edited("import bank\n", "import bank\nimport os\n"), ("moved", "pay.py", 4, 6)),
        ({"billing/payments.py": PAY["pay.py"]}, ("moved", "billing/payments.py", 3, 5)),
        ({**edited(REFUND, "from back import refund\n"), "back.py": REFUND}, ("moved", "back.py", 1, 3)),
        (edited("    ", "\t"), ("current", "pay.py", 3, 5)),
        (edited("order, 'refund'", '\n        order,\n        "refund",\n    '), ("moved", "pay.py", 3, 8)),
        (edited("credit", "repay"), ("changed", "pay.py", 3, 5)),
        (edited("refund(order)", "refund(order, why)"), ("changed", "pay.py", 3, 5)),
        (edited("    return total", "    audit(total)\n    return total"), ("changed", "pay.py", 3, 6)),
        (edited("return total", "return total * 2"), ("changed", "pay.py", 3, 5)),
        (edited("'refund'", "'re fund'"), ("changed", "pay.py", 3, 5)),
        (edited("    return total", "return total"), ("changed", "pay.py", 3, 5)),
        (edited("    return total", "    # return total"), ("changed", "pay.py", 3, 5)),
        ({**edited(REFUND, ""), "back.py": REFUND.replace("return", "yield")}, ("changed", "back.py", 1, 3)),
        ({**edited("credit", "repay"), "backup.py": PAY["pay.py"]}, ("changed", "pay.py", 3, 5)),
        (edited(REFUND, ""), "gone"),
        ({**edited(REFUND, ""), "notes.md": f"```python\n{REFUND}```\n"}, "gone"),
        ({}, "gone"),
    ],
)
def test_a_function_is_followed(files, expected):
    assert follow(cite(PAY, "pay.py", 3, 5), files) == expected


def test_one_edited_line_is_changed():
    files = {"config.py": "import os\n\nretry_limit = 5\ntimeout = 30\n"}
    after = {"config.py": "import os\n\nretry_limit = 50\ntimeout = 30\n"}
    assert follow(cite(files, "config.py", 3, 3), after) == ("changed", "config.py", 3, 3)


def test_a_similar_neighbour_is_not_the_deleted_function_edited():
    assert follow(cite({"pay.py": REFUND + CANCEL}, "pay.py", 1, 3), {"pay.py": CANCEL}) == "gone"


def test_reformatting_is_flagged():
    assert locator_of(edited("'", '"')).locate(parse_anchor(cite(PAY, "pay.py", 3, 5))).reformatted


@pytest.mark.parametrize("leader", ["", "# "])
def test_rewrapped_text_is_followed(leader):
    def wrapped(*lines):
        return {"why.py" if leader else "why.md": "".join(f"{leader}{line}\n" for line in lines)}

    before = wrapped("Orders are paid first.", "Refunds go to the card that paid.", "Nothing else does.")
    after = wrapped("Orders are", "paid first. Refunds go to the", "card that paid. Nothing", "else does.")
    [path] = before
    assert follow(cite(before, path, 2, 2), after) == ("moved", path, 2, 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"import os\n{REFUND}\n{CANCEL}", ("moved", "pay.py", 3, 4)),
        (f"{CANCEL}\n{REFUND}", ("moved", "pay.py", 6, 7)),
        (CANCEL, "gone"),
        (f"{REFUND.replace('credit', 'repay')}\n{CANCEL}", ("changed", "pay.py", 2, 3)),
        (f"def undo(order):\n{BODY}\n{REFUND}\n{CANCEL}", ("moved", "pay.py", 6, 7)),
    ],
)
def test_a_twin_in_the_same_file_is_never_taken_for_the_cited_lines(text, expected):
    assert follow(cite({"pay.py": f"{REFUND}\n{CANCEL}"}, "pay.py", 2, 3), {"pay.py": text}) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"b.py": REFUND}, "gone"),
        ({"c.py": REFUND}, "gone"),
        ({"a.py": CHARGE, "b.py": REFUND}, "gone"),
        ({"a.py": REFUND.replace("credit", "repay"), "b.py": REFUND}, ("changed", "a.py", 1, 3)),
        ({"c.py": REFUND, "b.py": REFUND}, ("moved", "c.py", 1, 3)),
        ({"a.py": f"\n{REFUND}", "b.py": REFUND}, ("moved", "a.py", 2, 4)),
    ],
)
def test_a_twin_in_an_identical_file_is_never_taken_for_the_cited_lines(files, expected):
    assert follow(cite({"a.py": REFUND, "b.py": REFUND}, "a.py", 1, 3), files) == expected


def test_a_copy_inserted_above_does_not_take_the_citation():
    assert follow(cite(PAY, "pay.py", 3, 5), {"pay.py": REFUND + PAY["pay.py"]}) == ("moved", "pay.py", 6, 8)


def test_copies_that_nothing_tells_apart_are_reported():
    assert follow(cite(PAY, "pay.py", 3, 5), edited(REFUND, REFUND * 2))[0] == "changed"


def test_a_line_that_many_files_hold_follows_only_its_own_file():
    files = {f"m{n}.py": f"def find_{name}(key):\n    return None\n" for n, name in enumerate("abcdefghijkl")}
    anchor, text = cite(files, "m3.py", 2, 2), files.pop("m3.py")
    assert follow(anchor, files) == "gone"
    assert follow(anchor, {**files, "new.py": text}) == ("moved", "new.py", 2, 2)


def test_a_piece_of_an_overlong_line_is_followed():
    line = " ".join(f"word{number}" for number in range(900))
    anchor = make_anchor(snapshot_of({"a.md": line}), ROOT, "a.md", 1, [line[1500:2400]])
    assert follow(anchor, {"a.md": line}) == ("current", "a.md", 1, 1)
    assert follow(anchor, {"a.md": f"# Title\n\nFirst, {line}"}) == ("moved", "a.md", 3, 3)
    assert follow(anchor, {"a.md": line.replace("word250", "other")}) == ("changed", "a.md", 1, 1)


def test_an_unsaved_selection_is_found_once_its_text_is_there():
    anchor = make_anchor(snapshot_of({"pay.py": CHARGE}), ROOT, "pay.py", 3, REFUND.splitlines())
    assert follow(anchor, {"pay.py": CHARGE}) == "gone"
    assert follow(anchor, {"pay.py": CHARGE + REFUND}) == ("current", "pay.py", 3, 5)
    assert follow(anchor, {"pay.py": REFUND}) == ("moved", "pay.py", 1, 3)


def test_an_anchor_is_short_and_safe_in_a_url():
    anchor = cite({"src/é (1).py": REFUND}, "src/é (1).py", 1, 3)
    assert re.fullmatch(r"1\.[\w-]{1,110}", anchor, re.ASCII)
    assert str(parse_anchor(anchor)) == anchor


def test_a_damaged_or_newer_anchor_is_refused():
    anchor = cite(PAY, "pay.py", 3, 5)
    outside = str(replace(parse_anchor(anchor), path="../pay.py"))
    for damaged in ["", "1.", "é", outside, anchor[:-9], anchor[:20] + anchor[21:], anchor.swapcase()]:
        with pytest.raises(UsageError, match="damaged"):
            parse_anchor(damaged)
    with pytest.raises(UsageError, match=r"version 2.*Upgrade"):
        parse_anchor("2" + anchor[1:])


class CountedLines(list):
    reads = 0

    def __getitem__(self, place):
        found = super().__getitem__(place)
        self.reads += len(found) if isinstance(place, slice) else 1
        return found


@pytest.mark.parametrize(("path", "head"), [("table.py", "def fill():"), ("table.md", "# Rows")])
def test_the_work_on_identical_lines_grows_only_with_their_number(path, head):
    lines = CountedLines([head, *["    add(0)"] * 2000])
    anchor = parse_anchor(anchor_in(snapshot_of({}), CitedFile(ROOT, path, lines), 1000, ["    add(0)"]))
    assert (anchor.twins_above, anchor.twins_below) == (998, 1001)
    assert lines.reads < 10 * len(lines)
