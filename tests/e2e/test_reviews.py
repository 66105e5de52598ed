"""What a change reaches, in a window on a repository."""

import pytest
from e2e.code_server import open_editor, user_variables
from e2e.shop import FILES, REFUNDS, write_shop
from playwright.sync_api import expect
from support.history import record

MORE = {
    "docs/fees.md": "# Fees\n\n`RESTOCKING_FEE` is 5, whatever the order.\n",
    "tests/test_checkout.py": "from checkout import cancel_order\n\n\n"
    "def test_cancel(order):\n    assert cancel_order(order) == 15\n",
}


@pytest.fixture(scope="module")
def window(tmp_path_factory, profile, model):
    folder = write_shop(tmp_path_factory.mktemp("shop"))
    record(folder, "Open the shop", MORE)
    variables = user_variables(tmp_path_factory.mktemp("ibid-home"), model.host, IBID_EMBEDDER="none")
    with open_editor(folder, profile, variables) as editor:
        yield editor


def test_impact_leads_to_the_test_that_reaches_a_function(editor):
    turn = editor.answered(editor.ask("What breaks if I change refund_amount?"))
    expect(turn).to_contain_text("Used directly: cancel_order")
    turn.locator(".answer li", has_text="test_checkout.py:5").locator("[data-uri]").first.click()
    editor.expect_selected("tests/test_checkout.py", 5, 5)


def test_an_unsaved_change_leads_to_the_line_that_it_makes_untrue(editor):
    editor.run("ibid: Review Changes")
    expect(editor.answered(editor.turns.first)).to_contain_text("No indexed file has changed")

    editor.open(REFUNDS)
    editor.file(REFUNDS).click()
    editor.page.keyboard.press("ControlOrMeta+A")
    editor.page.keyboard.insert_text(FILES[REFUNDS].replace("= 5", "= 8").replace("damaged", "is_damaged"))
    editor.search("is_damaged", until="is_damaged")
    editor.run("ibid: Review Changes")
    turn = editor.answered(editor.turns.nth(1))
    expect(turn).to_contain_text("Changed: RESTOCKING_FEE and refund_amount.")
    expect(turn).to_contain_text("Tests: test_cancel.")
    untrue = turn.locator(".answer li", has_text="RESTOCKING_FEE is now 8")
    expect(untrue).not_to_contain_text("(RESTOCKING_FEE")
    untrue.locator("[data-uri]").first.click()
    editor.expect_selected("docs/fees.md", 3, 3)
