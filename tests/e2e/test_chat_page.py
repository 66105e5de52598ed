"""The chat's page alone, for what needs neither VS Code nor a server."""

import json

import pytest
from e2e.bare_chat import CODE, BareChat, answered, citation, claim, running
from e2e.code_server import chromium
from e2e.editor import PATIENCE_MS
from e2e.tools import CHECKOUT
from playwright.sync_api import expect

DONE = answered([claim("The fee is subtracted.", 1)], [citation()])
FILE = {"text": "@billing/refunds.py", "kind": "file"}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def chat(browser):
    expect.set_options(timeout=PATIENCE_MS)
    with browser.new_page(viewport={"width": 220, "height": 500}) as page:
        yield BareChat(page)


def asked(chat):
    return [message["question"] for message in chat.posted("ask")]


@pytest.mark.parametrize(
    ("typed", "item"),
    [
        ("Which lang", {"text": "lang:", "kind": "filter"}),
        ("Explain @billing/refunds.py", FILE),
        ("Explain @billing/", FILE),
        ("Explain path:bill", {"text": "path:billing/", "kind": "folder"}),
    ],
)
def test_enter_asks_after_an_ordinary_or_a_finished_word(chat, typed, item):
    chat.reply(complete=[item])
    chat.complete(typed, item["text"][-4:])
    chat.question.press("Enter")
    assert asked(chat) == [{"text": typed}]


def test_escape_closes_the_suggestions_before_it_stops_the_answer(chat):
    chat.send("turn", turn=running())
    chat.reply(complete=[FILE])
    chat.complete("@ref", "refunds.py")
    for stops in (0, 1):
        chat.question.press("Escape")
        assert len(chat.posted("stop")) == stops


def test_selection_goes_with_one_question_and_a_removed_file_with_none(chat):
    selection = citation()
    chat.send("active", active={"uri": selection["uri"], "path": selection["path"], "selection": selection})
    for text in ("One?", "Two?", "Three?"):
        if text == "Three?":
            chat.button("Remove the file").press("Enter")
        chat.question.fill(text)
        chat.question.press("Enter")
    assert [sorted(question) for question in asked(chat)] == [
        ["attachment", "text"],
        ["activeUri", "text"],
        ["text"],
    ]


def test_source_keeps_the_focus_while_the_answer_streams_and_opens_to_the_side(chat):
    chat.send("turn", turn=running(sources=[citation()]))
    chat.tab_to(chat.turns.locator(".source"))
    chat.send("delta", id=1, delta="The fee")
    chat.send("turn", turn=DONE)
    chat.page.keyboard.press("Control+Enter")
    assert [message["beside"] for message in chat.posted("open")] == [True]


def test_reader_who_scrolled_up_is_left_there_and_only_citations_in_sight_are_checked(chat):
    turns = [answered([claim("Yes.", n)], [citation(n)], number=n) for n in range(1, 31)]
    chat.reply(locate="gone")
    chat.send("conversation", turns=[*turns, running(31)])
    expect(chat.turns.nth(29).locator(".chip.gone")).to_be_in_viewport()
    assert 0 < len(chat.posted("request")) < 10
    chat.body.locator("main").evaluate("main => main.scrollTo(0, 0)")
    expect(chat.button("Scroll to the end")).to_be_visible()
    chat.send("delta", id=31, delta="More. " * 200)
    expect(chat.turns.first.locator(".chip.gone")).to_be_in_viewport()
    chat.button("Scroll to the end").click()
    expect(chat.turns.last.locator(".wait")).to_be_in_viewport()


def test_nothing_overflows_a_narrow_sidebar(chat):
    long = "a_very_long_name" * 8
    cited = citation(path=f"{long}/{long}.py", source=long, quote=long)
    turn = answered([claim(f"`{long}`. ", 1), claim(f"\n\n| {long} |\n|---|\n| b |", 1)], [cited], (long,))
    diagram = {"nodes": [cited | {"name": long}], "edges": []}
    chat.send(
        "conversation", turns=[turn | {"question": {"text": long, "attachment": cited}, "diagram": diagram}]
    )
    chat.send("readiness", readiness={"model": long})
    chat.send("compose", attachment=cited)
    expect(chat.sources(chat.turns.first)).to_be_visible()
    wider = "parts => parts.filter(part => part.scrollWidth > part.clientWidth).map(part => part.tagName)"
    assert chat.page.locator("main, .composer").evaluate_all(wider) == []


@pytest.mark.parametrize(
    ("grounds", "words"),
    [("program", "by the code itself"), ("quotation", "lines that say the same"), ("judge", "by a model")],
)
def test_supported_mark_names_its_grounds(chat, grounds, words):
    sentence = claim("It is.", 1, grounds=grounds, reason="Line 6 has it.")
    chat.send("turn", turn=answered([sentence], [citation()]))
    chat.turns.locator(".verdict").hover()
    expect(chat.tooltip).to_contain_text(words)
    expect(chat.tooltip).to_contain_text("Line 6 has it.")


def test_lines_under_sentences_are_few_and_not_repeated(chat):
    long = citation(2, quote="\n".join([*["pass"] * 30, "charge(card)", *["pass"] * 30]))
    claims = [claim("One. ", 1), claim("Two. ", 1), claim("It will charge.", 2, verdict="unverified")]
    chat.send("turn", turn=answered(claims, [citation(), long]))
    expect(chat.turns.locator(".quote")).to_have_text([CODE, "pass pass charge(card) …"])


@pytest.mark.parametrize(
    "file", sorted(CHECKOUT.glob("tests/release/*/conversations/*.json")), ids=lambda file: file.parts[-3]
)
def test_conversation_that_a_release_saved_is_drawn_whole(chat, file):
    turns = json.loads(file.read_text(encoding="utf-8"))["turns"]
    chat.send("conversation", turns=turns)
    expect(chat.turns.locator(".footer > *:last-child")).to_have_count(len(turns))
    expect(chat.turns.locator(".quote").first).to_be_attached()
