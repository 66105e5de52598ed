"""Verdicts, citations that follow the code, notes and the cache, in a real VS Code on the real server.

A scripted model supplies the sentences. The tests share a window, so each that edits has a file of its own.
"""

import re

import pytest
from e2e.chat import Chat
from e2e.shop import UNVERIFIED
from playwright.sync_api import expect
from support.disk import write

pytestmark = pytest.mark.slow
TAX = "def sales_tax(price):\n    rate = lookup_rate(price.region)\n    return price.net * rate\n"
POSTAGE = "def postage_due(parcel):\n    grams = weigh(parcel.box)\n    return grams * parcel.tariff\n"
COUPON = "def coupon_value(coupon):\n    worth = coupon.face - coupon.spent\n    return max(worth, 0)\n"


def citation_of(editor, model, path, code, question):
    """The model quotes the code, so the citation is exactly its lines."""
    write(editor.folder, {path: code})
    Chat(editor.chat).complete(f"@{path}", path)
    model.reply(f"```python\n{code}```")
    return editor.answered(editor.ask(question)).locator(".answer .chip")


def test_answer_with_nothing_supported_is_shown_as_it_was_written(editor, model):
    model.reply(UNVERIFIED)
    turn = editor.answered(editor.ask("What does cancel_order do?"))
    expect(turn.locator(".answer")).to_contain_text(re.compile(r"^Customers are paid"))
    expect(turn.locator(".tally")).to_have_text("1 unverified")


def test_old_citation_follows_its_lines_down_and_into_another_file(editor, model):
    chip = citation_of(editor, model, "tax.py", TAX, "What does sales_tax return?")
    write(editor.folder, {"tax.py": f"import math\n\n\n{TAX}"})
    chip.click()
    editor.expect_selected("tax.py", 4, 6)
    write(editor.folder, {"tax.py": "import math\n", "billing/levies.py": f'"""Levies."""\n\n{TAX}'})
    expect(editor.file("tax.py")).not_to_contain_text("sales_tax")
    chip.click()
    editor.expect_selected("billing/levies.py", 3, 5)


def test_old_citation_says_that_its_lines_changed_and_then_that_they_are_gone(editor, model):
    chip = citation_of(editor, model, "coupons.py", COUPON, "What does coupon_value return?")
    write(editor.folder, {"coupons.py": COUPON.replace("0)", "1)")})
    expect(chip).to_have_accessible_name(re.compile("changed since this answer"))
    chip.click()
    editor.expect_selected("coupons.py", 1, 3)
    expect(editor.notification("has changed since this answer")).to_be_visible()
    write(editor.folder, {"coupons.py": "import math\n"})
    expect(editor.file("coupons.py")).not_to_contain_text("coupon_value")
    expect(chip).to_have_accessible_name(re.compile("gone since this answer"))
    chip.click()
    editor.notification("are gone").get_by_role("button", name="Show Quoted Text").click()
    expect(editor.page.locator('.monaco-editor[data-uri^="ibid-quote:"]')).to_contain_text("max(worth, 0)")


def test_saved_note_gets_a_diagnostic_and_a_quick_fix_when_the_code_moves(editor, model):
    note = "notes/what-does-postage-due-return.md"
    citation_of(editor, model, "postage.py", POSTAGE, "What does postage_due return?")
    editor.chat.get_by_role("button", name="Save as note").click()
    expect(editor.input_box).to_have_value(note)
    editor.input_box.press("Enter")
    expect(editor.file(note)).to_contain_text("(../postage.py#L1-L3")
    write(editor.folder, {"postage.py": f"import math\n\n\n{POSTAGE}"})
    expect(editor.file(note).locator(".squiggly-info").first).to_be_attached()
    editor.page.keyboard.press("F8")
    expect(editor.file(note).locator(".marker-widget")).to_contain_text("is now at postage.py:4-6")
    # The search for fixes that moving the cursor starts would cancel one asked for sooner.
    expect(editor.file(note).locator("[class*=lightbulb i]").first).to_be_visible()
    editor.page.keyboard.press("ControlOrMeta+.")
    expect(editor.page.locator(".action-widget .focused")).to_contain_text(
        "Update the link to postage.py:4-6"
    )
    editor.page.keyboard.press("Enter")
    expect(editor.file(note)).to_contain_text("(../postage.py#L4-L6")
    expect(editor.file(note).locator(".squiggly-info")).to_have_count(0)
    editor.page.keyboard.press("ControlOrMeta+S")
    expect(editor.page.locator(".tab.dirty")).to_have_count(0)


def test_cached_answer_is_marked_once_and_can_be_asked_again(editor, model):
    model.reply("Parcels leave the Lisbon warehouse every Tuesday and Friday.")
    first = editor.answered(editor.ask("On which days do parcels leave Lisbon?"))
    second = editor.answered(editor.ask("On which days do parcels leave Lisbon?"))
    expect(first.locator(".cached")).to_have_count(0)
    expect(second.locator(".cached")).to_be_visible()
    expect(second).not_to_contain_text("From the cache")
    model.reply("Parcels leave every Friday.")
    second.get_by_role("button", name="Retry").click()
    expect(editor.answered(editor.turns.nth(2))).to_contain_text("Parcels leave every Friday.")


def test_setting_turns_the_cache_off(editor):
    with editor.settings({"ibid.answerCache": False}):
        turns = [editor.answered(editor.ask("Which warehouse do parcels leave?")) for _ in range(2)]
        expect(turns[1]).to_have_attribute("data-kind", "generated")
        expect(turns[1].locator(".cached")).to_have_count(0)
