"""Conversations are kept, listed, searched, exported and deleted, in the shared window."""

import pytest
from e2e.chat import cited
from e2e.shop import SUPPORTED
from playwright.sync_api import expect
from support.lsp import eventually
from support.scripted_ollama import HANG

from ibid_indexer.chunking.saved_answers import written_rows
from ibid_server.record_folder import read_record

pytestmark = pytest.mark.slow


def listed(editor, query, title):
    editor.run("ibid: Show Conversations")
    expect(editor.input_box).to_have_attribute("placeholder", "Search conversations")
    editor.input_box.fill(query)
    return editor.rows.filter(has_text=title)


def press(row, button):
    row.hover()
    row.get_by_role("button", name=button).click()


def saved_with(editor, words):
    return [file for file in editor.profile.glob("**/conversations/*/*.json") if words in file.read_text()]


def traced(editor, question):
    files = editor.folder.parent.glob("ibid-home*/traces/*.json")
    return [file for file in files if question in (read_record(file) or {}).get("question", "")]


def test_conversation_survives_a_reload(editor, model):
    model.reply(SUPPORTED)
    model.reply(HANG)
    editor.answered(editor.ask("What is taken off a refund?"))
    expect(editor.ask("And what does cancel_order set?").locator(".source").first).to_be_visible()
    editor.reload()
    expect(editor.turns).to_have_count(2)
    expect(editor.turns.last).to_have_attribute("data-state", "stopped")
    chip = editor.turns.first.locator(".answer .chip")
    chip.click()
    editor.expect_selected(*cited(chip))
    editor.answered(editor.ask("How does refund_amount treat a damaged order?"))
    assert "What is taken off a refund?" in str(model.sent()[-1]["messages"])


def test_conversation_is_found_by_its_answer_then_exported_and_deleted(editor, model):
    title = "Is there a fee on refunds?"
    model.reply(SUPPORTED, "Marmalade is exempt.")
    editor.answered(editor.ask(title))
    editor.run("ibid: New Chat")
    expect(editor.turns).to_have_count(0)
    editor.answered(editor.ask("Which days do parcels leave?"))
    expect(listed(editor, "marmalade fee", title)).to_contain_text("Marmalade is exempt")
    expect(editor.rows).to_have_count(1)
    editor.input_box.press("Enter")
    expect(editor.turns.locator("h2")).to_have_text([title])

    press(listed(editor, "marmalade", title), "Export")
    expect(editor.input_box).to_have_value(str(editor.folder / "is-there-a-fee-on-refunds.md"))
    editor.input_box.press("Enter")
    expect(editor.file("is-there-a-fee-on-refunds.md")).to_be_visible()
    exported = editor.folder / "is-there-a-fee-on-refunds.md"
    text = exported.read_text()
    assert text.partition("\n\n")[2].startswith(f"## {title}\n\n{SUPPORTED}(`billing/refunds.py:")
    assert written_rows(f"{text}Mine.") == set(range(text.count("\n")))
    exported.unlink()

    assert traced(editor, title)
    press(listed(editor, "marmalade", title), "Delete")
    eventually(lambda: traced(editor, title), [])
    assert traced(editor, "Which days do parcels leave?")
    undo = editor.notification("was deleted").get_by_role("button", name="Undo")
    expect(undo).to_be_visible()
    expect(editor.turns).to_have_count(0)
    assert saved_with(editor, "Marmalade") == []
    undo.click()
    expect(editor.turns.locator("h2")).to_have_text([title])
    expect(listed(editor, "marmalade", title)).to_be_visible()


def test_damaged_conversation_is_reported_and_kept(editor):
    editor.answered(editor.ask("Does a quokka get a refund?"))
    expect(listed(editor, "quokka", "quokka")).to_be_visible()
    [file] = saved_with(editor, "quokka")
    file.write_text('{"version": 1, "turns": [{"id"')
    editor.reload()
    expect(editor.notification("kept as it is. Its file is damaged")).to_be_visible()
    editor.answered(editor.ask("Does a wombat get a refund?"))
    expect(listed(editor, "", "wombat")).to_be_visible()
    editor.input_box.press("ArrowUp")  # round to the end of the list
    expect(editor.rows.filter(has_text="cannot be opened")).to_be_visible()
    assert file.read_text() == '{"version": 1, "turns": [{"id"'
    file.unlink()
