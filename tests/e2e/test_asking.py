"""Mentions, context, models, starters and what stands under an answer, in the shared window."""

import re

import pytest
from e2e.chat import Chat, cited
from e2e.shop import REFUNDS, SUPPORTED
from playwright.sync_api import expect
from support.disk import write
from support.scripted_ollama import HANG, Refusal, done

pytestmark = pytest.mark.slow
UNTIL_COPIED = "async () => { while (!(await navigator.clipboard.readText()).includes('refund')); }"


def test_mentions_and_filters_complete_and_narrow_the_search(editor):
    chat, keys = Chat(editor.chat), editor.page.keyboard
    for typed, shown, result in [
        ("@bill", "billing/", "@billing/"),
        ("@cancel_o", "cancel_order", "@cancel_order "),
    ]:
        chat.complete(typed, shown)
        chat.suggestions.filter(has_text=shown).first.click()
        expect(chat.question).to_have_value(result)
    chat.complete("What about @checko", "checkout.py")
    keys.press("Enter")
    expect(chat.question).to_have_value("What about @checkout.py ")
    chat.complete("restocking fee lan", "lang:")
    keys.press("Tab")
    keys.type("mark")
    expect(chat.suggestions).to_have_text([re.compile("lang:markdown")])
    keys.press("Tab")
    keys.press("Enter")
    sources = chat.sources(editor.answered(editor.turns.first))
    expect(sources.first).to_contain_text("café #1.md")
    expect(sources.filter(has_text=".py")).to_have_count(0)


def test_selection_and_file_are_visible_context_that_can_be_removed(editor):
    chat = Chat(editor.chat)
    editor.open("checkout.py")
    expect(chat.context).to_have_text("checkout.py")
    editor.file("checkout.py").get_by_text("cancelled").click(click_count=3)
    expect(chat.context).to_have_text("checkout.py:5")
    turn = editor.answered(editor.ask("What does this do?"))
    expect(turn.locator(".question .chip")).to_have_text("checkout.py:5")
    expect(chat.context).to_have_text("checkout.py")
    editor.file("checkout.py").locator(".view-line").get_by_text("billing").click(click_count=3)
    chat.button("Remove the selection").click()
    chat.button("Remove the file").click()
    expect(chat.context).to_be_empty()
    expect(editor.answered(editor.ask("When do parcels leave?")).locator(".question .chip")).to_have_count(0)


def test_follow_up_keeps_the_subject_of_a_selection(editor, model):
    editor.open("checkout.py")
    line = editor.file("checkout.py").get_by_text("cancelled")
    line.click(click_count=3)
    editor.run("ibid: Ask About Selection")
    expect(editor.question).to_be_focused()
    expect(Chat(editor.chat).context).to_have_text("checkout.py:5")
    editor.answered(editor.ask("What is done here?"))
    follow_up = editor.answered(editor.ask("What does it return?"))
    expect(Chat(editor.chat).sources(follow_up).first).to_contain_text("checkout.py")
    assert "What is done here? (`cancel_order`)" in str(model.sent()[-1]["messages"])
    assert model.sent()[-1]["messages"][:-1] in [sent["messages"][:-1] for sent in model.warm_ups]


def test_picked_model_is_warmed_and_answers(editor, model):
    picker = Chat(editor.chat).button("Choose model")
    model.add_model("other:3b", size=2_000_000_000)
    try:
        picker.click()
        expect(editor.rows.filter(has_text="other:3b")).to_contain_text("2.0 GB")
        editor.choose("other:3b")
        expect(picker).to_have_text("other:3b")
        editor.answered(editor.ask("Which goods are refunded in full?"))
        assert model.warm_ups[-1]["model"] == model.sent()[-1]["model"] == "other:3b"
    finally:
        picker.click()
        editor.choose("default")
        expect(picker).not_to_have_text("other:3b")
        del model.models["other:3b"]


def test_starter_question_is_about_the_workspace(editor):
    starter = editor.chat.locator(".starter").first
    question = starter.inner_text()
    starter.press("Enter")
    turn = editor.answered(editor.turns.first)
    expect(turn.locator(".question")).to_have_text(question)
    expect(turn).to_have_attribute("data-kind", "generated")


def test_deep_lists_its_steps(editor, model):
    deep = Chat(editor.chat).button("Deep").last
    model.reply(HANG)
    deep.click()
    turn = editor.ask("What happens when an order is cancelled?")
    deep.click()
    expect(turn.locator(".steps li", has_text="Following the calls")).to_be_visible()
    expect(turn.locator(".steps li", has_text="reading the sources")).to_be_visible()
    expect(turn.locator(".sources")).to_contain_text("refunds.py")


def test_expected_wait_shows_once_the_models_speed_is_known(editor, model):
    model.reply(SUPPORTED, done(prompt_eval_count=1000, prompt_eval_duration=200 * 10**9))
    editor.answered(editor.ask("What is subtracted from a refund?"))
    model.reply(HANG)
    turn = editor.ask("Who cancels an order?")
    expect(turn.locator(".clock")).to_have_text(re.compile(r"about \d+ (s|min)"))
    expect(turn.get_by_role("progressbar", name="Expected wait")).to_be_visible()


def test_answer_is_copied_and_traced(editor, model):
    chat = Chat(editor.chat)
    editor.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    model.reply(SUPPORTED)
    turn = editor.answered(editor.ask("How much is refunded?"))
    chat.button("How was this found?").click()
    expect(turn.locator(".trace table").first).to_contain_text(REFUNDS)
    chat.button("Copy").click()
    copied = f"{SUPPORTED}(`{turn.locator('.answer .chip').get_attribute('data-place')}`)"
    editor.page.evaluate(UNTIL_COPIED)
    assert editor.page.evaluate("navigator.clipboard.readText()") == copied


def test_failure_of_the_model_offers_its_cure(editor, model):
    model.reply(Refusal("model not found", 404))
    notice = editor.answered(editor.ask("Are damaged goods refunded?")).locator(".notice")
    expect(notice.get_by_role("button", name="Set Up a Model")).to_be_visible()
    notice.get_by_role("button", name="Choose Model").click()
    expect(editor.rows.filter(has_text="default")).to_be_visible()


def test_flow_answer_has_a_diagram_whose_nodes_jump_to_their_source(editor):
    desk = "from checkout import cancel_order\n\n\ndef settle_dispute(order):\n    cancel_order(order)\n"
    write(editor.folder, {"desk.py": desk})
    Chat(editor.chat).complete("@settle", "settle_dispute")
    turn = editor.answered(editor.ask("What is the flow from settle_dispute to refund_amount?"))
    expect(turn.locator(".node", has_text="cancel_order")).to_have_attribute(
        "title", re.compile("calls refund_amount")
    )
    assert Chat(editor.chat).serious_violations("light") == []
    node = turn.locator(".node", has_text="refund_amount")
    node.click()
    assert cited(node)[0] == REFUNDS
    editor.expect_selected(*cited(node))


def test_question_that_ends_in_a_filter_is_sent_and_the_filter_is_kept_in_sight(editor):
    chat = Chat(editor.chat)
    chat.complete("How is a refund computed? path:billing", "billing/")
    chat.question.press("Enter")
    expect(editor.answered(editor.turns.first).locator("h2")).to_have_text(re.compile("path:billing$"))
    expect(chat.context).to_have_text("path:billing")
    kept = editor.answered(editor.ask("And what about damaged goods?"))
    expect(kept.locator(".question .kept")).to_have_text("path:billing")
    expect(chat.sources(kept).first).to_contain_text("refunds.py")
    expect(chat.sources(kept).filter(has_not_text="billing")).to_have_count(0)
    replaced = editor.answered(editor.ask("And the restocking fee in path:notes?"))
    expect(chat.sources(replaced).first).to_contain_text("café #1.md")
    expect(chat.context).to_have_text("path:notes")
    chat.button("Remove the filter path:notes").click()
    free = editor.answered(editor.ask("How does cancel_order work?"))
    expect(chat.sources(free).first).to_contain_text("checkout.py")


def test_question_that_would_fail_again_is_offered_for_editing(editor):
    turn = editor.ask("kind:note kind:code")
    turn.get_by_role("button", name="Edit Question").click()
    expect(editor.question).to_have_value("kind:note kind:code")
    expect(turn.get_by_role("button", name="Retry")).to_have_count(0)
    editor.question.fill("")
