"""Search as you type, in the shared window."""

import re

import pytest
from e2e.shop import REFUNDS
from fpdf import FPDF
from playwright.sync_api import expect
from support.disk import write


def test_search_previews_and_escape_puts_the_editor_back(workbench):
    workbench.open("checkout.py")
    workbench.file("checkout.py").get_by_text("cancelled").click()
    expect(workbench.position).to_contain_text("Ln 5,")
    place = workbench.position.inner_text()
    workbench.page.keyboard.press("ControlOrMeta+K")
    workbench.page.keyboard.press("J")
    workbench.input_box.fill("refund_amount")
    expect(workbench.rows.first).to_contain_text("refunds.py")
    expect(workbench.file(REFUNDS)).to_be_visible()
    expect(workbench.input_box).to_be_focused()
    workbench.input_box.press("Escape")
    expect(workbench.page.locator(".tab")).to_have_text(["checkout.py"])
    expect(workbench.position).to_have_text(place)


def test_choosing_a_passage_closes_the_other_previews(workbench):
    workbench.open("checkout.py")
    workbench.search("refund_amount", until="refunds.py")
    expect(workbench.file(REFUNDS)).to_be_visible()
    workbench.choose("checkout.py")
    expect(workbench.page.locator(".tab")).to_have_text(["checkout.py"])


def test_search_completes_a_mention_and_opens_the_passage(workbench):
    workbench.search("refund amount @check")
    expect(workbench.rows.first).to_contain_text("@checkout.py")
    workbench.input_box.press("Enter")
    expect(workbench.input_box).to_have_value("refund amount @checkout.py ")
    expect(workbench.rows.first).to_contain_text(re.compile(r"checkout\.py:\d"))
    workbench.input_box.press("Enter")
    expect(workbench.input_box).to_be_hidden()
    expect(workbench.file("checkout.py")).to_be_visible()
    expect(workbench.position).to_contain_text("selected")


def test_search_finds_what_is_not_saved(workbench):
    write(workbench.folder, {"draft.py": "import math\n"})
    workbench.open("draft.py")
    workbench.page.keyboard.insert_text("def zeppelin_fare(): return 9\n")
    try:
        workbench.search("zeppelin_fare", until="def zeppelin_fare")
    finally:
        workbench.run("View: Revert and Close Editor")


def test_a_pdf_opens_as_read_only_text(workbench):
    pdf = FPDF()
    pdf.set_font("Helvetica")
    for words in ("Contents of the handbook.", "Forklifts are serviced every March."):
        pdf.add_page()
        pdf.cell(text=words)
    pdf.output(workbench.folder / "depot.pdf")
    workbench.search("forklifts serviced", until="depot.pdf p. 2")
    workbench.input_box.press("Enter")
    workbench.expect_read_only("Forklifts are serviced")


def test_enter_straight_after_a_paste_opens_the_new_querys_row(workbench):
    workbench.search("cancel_order", until="checkout.py")
    workbench.input_box.select_text()
    workbench.page.keyboard.insert_text("Lisbon warehouse")
    workbench.page.keyboard.press("Enter")
    expect(workbench.input_box).to_be_hidden()
    expect(workbench.page.locator(".tab")).to_have_text(["café #1.md"])


def test_a_function_in_a_small_file_is_selected_alone(workbench):
    workbench.search("cancel_order", until="checkout.py")
    workbench.input_box.press("Enter")
    workbench.expect_selected("checkout.py", 4, 6)


@pytest.mark.parametrize("already_open", [[], ["checkout.py"]])
def test_open_to_the_side_adds_one_editor(workbench, already_open):
    for path in already_open:
        workbench.open(path)
    workbench.search("refund_amount", until="refunds.py")
    expect(workbench.file(REFUNDS)).to_be_visible()
    workbench.rows.first.get_by_label("Open to the Side").click()
    expect(workbench.page.locator(".tab:not(:has(.italic))")).to_contain_text(["refunds.py"])
    expect(workbench.page.locator(".tab")).to_have_text([*already_open, "refunds.py"])
    expect(workbench.page.locator(".editor-group-container")).to_have_count(len(already_open) + 1)


def test_search_names_what_did_not_match(workbench):
    workbench.search("refund_amuont")
    title = workbench.page.locator(".quick-input-title")
    expect(title).to_have_text('Nothing matches "refund_amuont". Did you mean "refund_amount"?')
    workbench.input_box.fill("Lisbon warehouse")
    expect(title).to_be_hidden()
    workbench.input_box.press("Escape")


def test_search_leads_to_every_line_with_a_name(workbench):
    workbench.search("refund_amount", until="refunds.py")
    workbench.choose("List all 3 lines with refund_amount")
    expect(workbench.rows).to_contain_text(
        [re.compile(words) for words in ("def refund_amount.*definition", "checkout.py:6.*call", "café.*doc")]
    )
    workbench.choose("checkout.py:6")
    workbench.expect_selected("checkout.py", 6, 6)


def test_the_references_at_the_cursor_follow_other_spellings(workbench):
    write(workbench.folder, {"limits.py": "PARCEL_LIMIT = 9\n", "limits.yaml": "parcel-limit: 9\n"})
    workbench.search("parcel-limit lang:yaml ", until="limits.yaml")
    workbench.open("limits.py")
    workbench.run("ibid: List References")
    workbench.choose("Follow to")
    expect(workbench.rows).to_contain_text(["PARCEL_LIMIT = 9", "parcel-limit: 9"])
    workbench.input_box.press("Escape")


def test_find_related_offers_a_neighbour_in_the_same_chunk(workbench):
    write(
        workbench.folder,
        {"tax.py": "def levy(sale):\n    return 2\n\n\ndef gross(sale):\n    return levy(sale)\n"},
    )
    workbench.search("levy", until="tax.py")
    workbench.open("tax.py")
    workbench.file("tax.py").locator(".view-line").first.get_by_text("levy").click()
    workbench.run("ibid: Find Related")
    expect(workbench.rows.first).to_contain_text(re.compile("gross.*tax.py:5–6"))
    workbench.input_box.press("Escape")
