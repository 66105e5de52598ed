"""The chat's core, in a real VS Code on the real server. A scripted model supplies the sentences."""

import re

from e2e.chat import Chat, cited
from e2e.shop import CONTRADICTED, REFUNDS, SUPPORTED, UNVERIFIED
from playwright.sync_api import expect
from support.disk import write
from support.scripted_ollama import HANG

# The browser resolves no name, so this leads nowhere even if a guard fails.
BAIT = "https://bait.invalid"
HOSTILE_NAME = "<img src=bait onerror=window.ran=1> [x](command:ibid.newChat) $(bug).md"
HOSTILE = (
    f"<script>window.ran = 1</script> <img src='{BAIT}/a' onerror='window.ran = 1'> ![b]({BAIT}/b) "
    f"[c](command:ibid.newChat) <{BAIT}/d> <link rel=stylesheet href='{BAIT}/e'>"
)
BREACH = f"""body => new Promise(resolve => {{
    const refused = new Set();
    document.addEventListener('securitypolicyviolation', ({{effectiveDirective}}) => {{
        if (refused.add(effectiveDirective).size === 3) resolve([...refused].sort());
    }});
    const script = Object.assign(document.createElement('script'), {{textContent: 'window.ran = 1'}});
    body.append(script);
    script.remove();
    new Image().src = '{BAIT}/policy';
    fetch('{BAIT}/policy').catch(() => {{}});
}})"""


def test_sources_come_first_then_the_answer_streams_and_a_stop_keeps_it(editor, model):
    model.hanging.clear()
    model.reply(HANG)
    model.reply(SUPPORTED, "And then", HANG)
    turn = editor.ask("What does refund_amount subtract?")
    expect(turn.locator(".source .excerpt .hljs-keyword").first).to_be_visible()
    expect(turn.locator(".wait")).to_contain_text("Reading the sources")
    assert model.hanging.wait(120)
    Chat(editor.chat).button("Stop").click()
    turn.get_by_role("button", name="Retry").click()
    expect(turn.locator(".verdict.supported")).to_be_visible()
    expect(turn.locator(".answer")).to_contain_text("And then")
    expect(turn).to_have_attribute("data-state", "running")
    editor.question.press("Escape")
    expect(turn).to_have_attribute("data-state", "stopped")
    expect(turn.locator(".answer")).to_contain_text(re.compile(r"✓.*And then", re.DOTALL))


def test_citation_shows_its_quote_and_selects_its_lines(editor, model):
    chat = Chat(editor.chat)
    model.reply("Parcels leave the Lisbon warehouse every Tuesday and Friday.")
    chip = editor.answered(editor.ask("When do parcels leave Lisbon?")).locator(".answer .chip").first
    chip.hover()
    expect(chat.tooltip).to_contain_text("Lisbon warehouse")
    chip.click()
    editor.expect_selected(*cited(chip))
    # The lines that a citation selected are not what the next question is about.
    expect(chat.context).to_have_text("café #1.md")


def test_verdicts_are_read_by_keyboard_announced_and_accessible_in_each_theme(editor, model):
    chat = Chat(editor.chat)
    model.reply(SUPPORTED, CONTRADICTED, UNVERIFIED, "\n\n```python\nreturn order.total\n```")
    turn = editor.answered(editor.ask("How is the refund amount computed?"))
    expect(chat.announcement).to_contain_text(
        re.compile(r"minus the restocking fee.*\(Contradicted.*\(Unverified")
    )
    expect(turn.locator(".wrong")).to_have_text("RESTOCKING_FEE is 7.")
    expect(turn.get_by_role("note")).to_contain_text(re.compile(r"Contradicted.* is 5 .*not 7"))
    editor.page.keyboard.press("Control+ArrowUp")
    chat.tab_to(turn.locator(".sources summary"))
    editor.page.keyboard.press("Enter")
    chat.tab_to(turn.locator(".verdict.unverified").first)
    expect(chat.tooltip).to_contain_text("Unverified: ")
    editor.page.keyboard.press("Escape")
    expect(chat.tooltip).to_be_hidden()
    for theme in ("dark", "contrast", "light"):
        editor.set_theme(theme)
        assert chat.serious_violations(theme) == []
    chat.tab_to(turn.get_by_role("note").locator(".chip"), "Shift+Tab")
    editor.page.keyboard.press("Enter")
    editor.expect_selected(REFUNDS, 3, 3)


def test_each_sentence_has_its_lines_under_it_and_a_click_selects_them(editor, model):
    model.reply(SUPPORTED, CONTRADICTED, "Damaged orders get the whole total back. ")
    turn = editor.answered(editor.ask("How does refund_amount treat a damaged order?"))
    expect(turn.get_by_role("note").locator(".quote")).to_have_text("RESTOCKING_FEE = 5")
    lines = turn.locator("[data-claim]").last.locator(".quote").first
    expect(lines).to_contain_text("order.damaged")
    lines.click()
    editor.expect_selected(*cited(lines))


def test_exact_answer_names_each_place_once(editor):
    answer = editor.answered(editor.ask("Who calls refund_amount?")).locator(".answer")
    expect(answer.locator("li", has_text="refunds.refund_amount(order)").locator(".chip")).to_be_visible()
    assert answer.inner_text().count("checkout.py") == 1


def test_hover_links_the_definition(workbench):
    workbench.open("checkout.py")
    workbench.hover("checkout.py", "refund_amount").locator("a", has_text="refunds.py").first.click()
    workbench.expect_selected(REFUNDS, 6, 10)


def test_saved_function_is_found(editor):
    write(editor.folder, {"loyalty.py": '"""Rewards."""\n'})
    editor.open("loyalty.py")
    editor.page.keyboard.press("Control+End")
    editor.page.keyboard.insert_text("def loyalty_points(order): return order.total // 10\n")
    editor.page.keyboard.press("ControlOrMeta+S")
    expect(editor.page.locator(".tab.dirty")).to_have_count(0)
    editor.run("View: Close All Editors")
    turn = editor.answered(editor.ask("What does loyalty_points return?"))
    expect(Chat(editor.chat).sources(turn).first).to_contain_text("def loyalty_points")


def test_hostile_text_loads_and_runs_nothing(editor, model):
    chat, requested = Chat(editor.chat), []
    editor.page.on("request", lambda request: requested.append(request.url))
    write(editor.folder, {HOSTILE_NAME: f"# Zeppelins\n\nZeppelins moor here. {HOSTILE}\n"})
    chat.complete("@onerror", "onerror=window.ran")
    model.reply("Zeppelins moor here. ", HOSTILE)
    turn = editor.answered(editor.ask(f"Where do zeppelins moor? {HOSTILE}"))
    expect(turn.locator(".answer")).to_contain_text("<script>window.ran = 1</script>")
    chat.button("How was this found?").click()
    expect(turn.locator(".trace")).to_contain_text("<img src=bait")
    chat.sources(turn).first.hover()
    expect(chat.tooltip).to_contain_text(HOSTILE_NAME)
    expect(chat.body.locator("img, a, link, iframe, script:not([nonce]), [onerror]")).to_have_count(0)
    assert [url for url in requested if "bait" in url] == []
    assert chat.body.evaluate(BREACH) == ["connect-src", "img-src", "script-src-elem"]
    assert chat.body.evaluate("() => window.ran") is None
