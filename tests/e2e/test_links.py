"""Every link in the chat leads to its lines after the code has moved, or says why not."""

import re

import pytest
from e2e.chat import Chat
from playwright.sync_api import expect
from support.disk import write

pytestmark = pytest.mark.slow
PADDING = "".join(f"filler_{number} = 0\n" for number in range(20))
TOLL = "def bridge_toll(lorry):\n    axles = count_axles(lorry)\n    return axles * lorry.band\n"
FERRY = "def ferry_fare(car):\n    return car.length\n\n\ndef book_ferry(car):\n    return ferry_fare(car)\n"


def indexed(editor, path, code):
    write(editor.folder, {path: code})
    Chat(editor.chat).complete(f"@{path}", path)
    editor.question.fill("")


def move_down(editor, path, code):
    write(editor.folder, {path: PADDING + code})
    expect(editor.file(path)).to_contain_text("filler_19")


def test_selections_chip_and_retry_follow_its_lines_until_they_are_gone(editor):
    chat = Chat(editor.chat)
    indexed(editor, "toll.py", TOLL)
    editor.open("toll.py")
    editor.file("toll.py").get_by_text("count_axles").click(click_count=3)
    expect(chat.context).to_have_text("toll.py:2")
    first = editor.answered(editor.ask("What does this do?"))
    move_down(editor, "toll.py", TOLL)
    first.locator(".question .chip").click()
    editor.expect_selected("toll.py", 22, 22)
    first.get_by_role("button", name="Retry").click()
    second = editor.answered(editor.turns.nth(1))
    expect(second.locator(".question .chip")).to_have_text("toll.py:22")
    expect(chat.sources(second).filter(has_text="toll.py")).to_have_text([re.compile(r"toll.py:2\d")])

    write(editor.folder, {"toll.py": PADDING})
    expect(editor.file("toll.py")).not_to_contain_text("count_axles")
    expect(second.locator(".question .chip")).to_have_accessible_name(re.compile("gone since"))
    second.get_by_role("button", name="Retry").click()
    expect(editor.turns.nth(2).locator(".error")).to_contain_text("are gone")
    expect(editor.turns.nth(2).get_by_role("button", name="Retry")).to_have_count(0)
    (editor.folder / "toll.py").unlink()


def test_diagrams_node_and_retry_follow_their_symbol(editor):
    indexed(editor, "ferry.py", FERRY)
    editor.open("ferry.py")
    editor.file("ferry.py").get_by_text("ferry_fare").first.click()
    editor.run("ibid: Show Connections")
    first = editor.answered(editor.turns.first)
    move_down(editor, "ferry.py", FERRY)
    first.locator(".node", has_text="book_ferry").click()
    editor.expect_selected("ferry.py", 25, 26)
    first.get_by_role("button", name="Retry").click()
    subject = editor.answered(editor.turns.nth(1)).locator(".node.subject")
    expect(subject).to_have_attribute("data-place", re.compile("ferry.py:21"))
    write(editor.folder, {"ferry.py": PADDING + FERRY.replace("car.length", "car.length * 2")})
    expect(subject).to_have_class(re.compile("changed"))
    (editor.folder / "ferry.py").unlink()


def test_closed_file_that_is_moved_and_then_deleted_leaves_no_ghost(editor, model):
    code = "def canal_dues(barge):\n    locks = locks_passed(barge)\n    return locks * barge.beam\n"
    indexed(editor, "canal.py", code)
    model.reply(f"```python\n{code}```")
    chip = editor.answered(editor.ask("Explain how canal_dues works.")).locator(".answer .chip")
    chip.click()
    editor.expect_selected("canal.py", 1, 3)
    editor.run("View: Close All Editors")
    (editor.folder / "canal.py").rename(editor.folder / "waterway.py")
    chip.click()
    editor.expect_selected("waterway.py", 1, 3)
    editor.chat.get_by_role("button", name="Save as note").click()
    expect(editor.input_box).to_have_value(re.compile("^notes/"))
    editor.input_box.fill("canal.md")
    editor.input_box.press("Enter")
    expect(editor.file("canal.md")).to_contain_text("(waterway.py#L1-L3")
    editor.run("View: Close All Editors")
    for name in ("waterway.py", "canal.md"):
        (editor.folder / name).unlink()
    chip.click()
    expect(editor.notification("are gone")).to_be_visible()
    expect(editor.page.locator(".tab")).to_have_count(0)
    editor.run("Notifications: Clear All Notifications")
