"""Code actions and hover, in the shared window."""

import pytest
from e2e.shop import REFUNDS
from playwright.sync_api import expect
from support.disk import write


def act(editor, path, word, action):
    editor.open(path)
    editor.file(path).locator(".view-line").get_by_text(word).last.dblclick()
    # The search for actions that moving the cursor starts would cancel one asked for sooner.
    expect(editor.file(path).locator("[class*=lightbulb i]").first).to_be_visible()
    editor.page.keyboard.press("ControlOrMeta+.")
    row = editor.page.locator(".action-widget .monaco-list-row", has_text=f"ibid: {action}").first
    expect(row).to_be_visible()
    # The list ignores the pointer until it moves.
    editor.page.mouse.move(1, 1)
    row.click()


def test_explain_this(editor, model):
    act(editor, "checkout.py", "cancelled", "Explain this")
    expect(editor.answered(editor.turns.first).locator(".question")).to_contain_text("checkout.py:5")
    assert "order.cancelled = True" in str(model.sent()[-1]["messages"])


def test_explain_this_error(editor, model):
    write(editor.folder, {"rates.json": '{"standard": 21 "reduced": 6}\n'})
    editor.open("rates.json")
    expect(editor.file("rates.json").locator(".squiggly-error").first).to_be_attached()
    act(editor, "rates.json", "reduced", "Explain this error")
    editor.answered(editor.turns.first)
    assert 'Explain this error at `"reduced"`: Expected comma' in str(model.sent()[-1]["messages"])


def test_find_related(workbench):
    act(workbench, REFUNDS, "damaged", "Find related")
    expect(workbench.rows.filter(has_text="café #1.md").first).to_be_visible()


def test_impact(editor):
    act(editor, REFUNDS, "refund_amount", "What breaks if I change this?")
    expect(editor.answered(editor.turns.first)).to_contain_text("Used directly: cancel_order")


def test_show_connections(editor):
    act(editor, REFUNDS, "refund_amount", "Show connections")
    expect(editor.turns.first.locator(".diagram")).to_contain_text("cancel_order")


def test_hover_adds_only_what_a_language_server_lacks(workbench):
    workbench.open("checkout.py")
    hover = workbench.hover("checkout.py", "refund_amount")
    expect(hover).to_contain_text("Mentioned in")
    expect(hover.locator("a", has_text="Explain")).to_be_visible()
    expect(hover).not_to_contain_text("minus the restocking fee")


@pytest.mark.slow
def test_hover_setting_adds_the_documentation(workbench):
    with workbench.settings({"ibid.hover": "full"}):
        workbench.open("checkout.py")
        expect(workbench.hover("checkout.py", "refund_amount")).to_contain_text("minus the restocking fee")


@pytest.mark.slow
def test_why_on_a_blank_line_says_so_and_asks_nothing(editor):
    editor.open("checkout.py")
    editor.page.keyboard.press("Control+Home")
    editor.page.keyboard.press("ArrowDown")
    editor.run("ibid: Why Is This Here?")
    expect(editor.notification("This line is blank")).to_be_visible()
    expect(editor.notification("This line is blank").get_by_role("button", name="Retry")).to_have_count(0)
    expect(editor.turns).to_have_count(0)
