"""An overview and a tour, in the shared window."""

import re

from e2e.shop import REFUNDS
from playwright.sync_api import expect
from support.disk import write

DESK = """\
from checkout import cancel_order


def take_return(order):
    \"""Takes a parcel back at the desk.\"""
    return cancel_order(order)
"""


def test_overview(editor):
    editor.run("ibid: Show Overview")
    turn = editor.answered(editor.turns.first)
    expect(turn.locator(".answer")).to_contain_text("checkout.py defines cancel_order")
    expect(turn.locator(".diagram figcaption")).to_have_text("uses")
    # A folder of one file is named for that file, and an earlier test may have added a second.
    expect(turn.locator(".diagram .node")).to_have_text(["checkout.py", re.compile("^billing/")])


def test_a_long_overview_is_shown_from_its_top(editor):
    parts = {
        f"part_{n}.py": f'"""{"This part does one of many things, " * 4}and no more."""\n' for n in range(9)
    }
    write(editor.folder, parts)
    editor.search("path:part_8.py many things", until="This part")
    editor.run("ibid: Show Overview")
    turn = editor.answered(editor.turns.first)
    expect(turn.get_by_role("heading", name="Main parts")).to_be_in_viewport()
    expect(editor.chat.get_by_role("button", name="Scroll to the end")).to_be_visible()
    for name in parts:
        (editor.folder / name).unlink()


def test_tour_is_stepped_through_and_its_note_goes_stale(editor):
    def lens(words):
        return editor.page.locator(".codelens-decoration:visible").get_by_text(words)

    write(editor.folder, {"desk.py": DESK})
    editor.search("take_return", until="def take_return")
    editor.open_chat()
    turn = editor.answered(editor.ask("Walk me through `take_return`"))
    turn.get_by_role("button", name="Save as note").click()
    editor.input_box.fill("tour.md")
    editor.input_box.press("Enter")
    expect(editor.file("tour.md")).to_contain_text("Stop 1.")

    write(
        editor.folder,
        {"desk.py": "import math\n" + DESK.replace("cancel_order(order)", "cancel_order(order.id)")},
    )
    expect(editor.file("tour.md").locator(".squiggly-warning").first).to_be_attached()
    turn.get_by_role("button", name="Start Tour").click()
    expect(lens("Stop 1 of 3, changed since the answer: take_return: Takes a parcel back")).to_be_visible()
    editor.expect_selected("desk.py", 5, 7)
    lens("Next").click()
    editor.expect_selected("checkout.py", 4, 6)
    editor.page.keyboard.press("ControlOrMeta+K")
    editor.page.keyboard.press(".")
    editor.expect_selected(REFUNDS, 6, 10)
    expect(lens("Stop 3 of 3")).to_be_visible()
    lens("Previous").click()
    expect(lens("Stop 2 of 3: cancel_order calls refund_amount.")).to_be_visible()
    lens("End Tour").click()
    expect(lens("Stop 2 of 3")).to_have_count(0)
    for name in ("desk.py", "tour.md"):
        (editor.folder / name).unlink()
