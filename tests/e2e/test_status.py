"""The status bar's menu, sources and keys, in the shared window."""

import json
import re

import pytest
from e2e.code_server import set_machine_settings
from e2e.tools import CHECKOUT, IBID
from playwright.sync_api import expect
from support.disk import write


def test_menu_lists_skipped_files_with_their_reasons(workbench):
    write(workbench.folder, {".env": "KEY=1\n"})
    workbench.status.click()
    expect(workbench.page.locator(".quick-input-title")).to_contain_text(
        re.compile(r"\d+ files, \d+ passages")
    )
    workbench.choose("Skipped files")
    expect(workbench.rows.filter(has_text=".env")).to_contain_text('set "ibid.indexSecrets"')
    workbench.choose(".env")
    workbench.press(".env is skipped", "Open Settings")
    expect(workbench.page.locator('.setting-item-contents[data-key="ibid.indexSecrets"]')).to_be_visible()


def test_menu_pauses_resumes_and_rebuilds(workbench):
    workbench.status.click()
    workbench.choose("Pause indexing")
    try:
        expect(workbench.status).to_contain_text("paused")
        write(workbench.folder, {"later.py": "def gondola_toll():\n    return 3\n"})
    finally:
        workbench.status.click()
        workbench.choose("Resume indexing")
    workbench.search("gondola_toll", until="later.py")
    workbench.run("ibid: Rebuild Index")
    expect(workbench.page.locator(".statusbar")).to_contain_text("reading every file again")
    workbench.search("gondola_toll", until="later.py")


@pytest.mark.slow
def test_pause_outlasts_a_reload_says_what_waits_and_holds_back_a_rebuild(workbench):
    workbench.run("ibid: Pause Indexing")
    expect(workbench.status).to_contain_text("paused")
    workbench.reload()
    expect(workbench.status).to_contain_text("paused")
    workbench.status.click()
    expect(workbench.rows.filter(has_text="Resume indexing")).to_contain_text("Saved files are still indexed")
    workbench.choose("Rebuild index")
    workbench.press("Indexing is paused", "Resume and Rebuild")
    expect(workbench.page.locator(".statusbar")).to_contain_text("reading every file again")
    expect(workbench.status).to_contain_text("ibid: ready")


def test_source_is_added_searched_and_removed(workbench, tmp_path):
    write(tmp_path / "Team Wiki", {"oncall.md": "# On call\n\nThe pager rotates on Wednesdays.\n"})
    write(tmp_path / "Team Wiki", {".env.pager": "KEY=1\n"})
    workbench.run("ibid: Add Source")
    workbench.choose("A folder")
    # The dialog writes its first folder into the box as it lists it.
    expect(workbench.rows.filter(has_text="billing")).to_be_visible()
    workbench.input_box.fill(f"{tmp_path}/Team Wiki/")
    expect(workbench.rows.filter(has_text="billing")).to_have_count(0)
    workbench.page.get_by_role("button", name="Add", exact=True).click()
    expect(workbench.input_box).to_have_value("team-wiki")
    workbench.input_box.press("Enter")
    workbench.choose("This workspace")
    workbench.search("pager rotates", until="team-wiki")
    workbench.run("ibid: Show Skipped Files")
    workbench.choose("team-wiki:.env.pager")
    workbench.press(".env.pager is skipped", "Open File")
    expect(workbench.file(".env.pager")).to_be_visible()
    workbench.run("ibid: List Sources")
    workbench.choose("team-wiki")
    expect(workbench.input_box).to_have_value("source:team-wiki ")
    expect(workbench.rows.filter(has_text="oncall.md")).to_be_visible()
    workbench.page.keyboard.type("pager")
    expect(workbench.input_box).to_have_value("source:team-wiki pager")
    workbench.run("ibid: List Sources")
    row = workbench.rows.filter(has_text="team-wiki")
    row.hover()
    row.get_by_role("button", name="Remove Source").click()
    expect(workbench.notification("no longer searches team-wiki")).to_be_visible()
    workbench.search("pager rotates", until="Nothing matches")


@pytest.mark.slow
def test_walkthrough_ticks_what_was_done_before_it_opened(workbench):
    workbench.run("ibid: Get Started")
    for title in ("Install the server", "Set up a model"):
        step = workbench.page.locator(
            ".getting-started-step", has=workbench.page.get_by_text(title, exact=True)
        )
        expect(step.locator(".codicon.complete")).to_be_visible()


@pytest.mark.slow
def test_menu_shows_the_log_and_a_diagnosis(workbench, model):
    write(workbench.folder, {"packed.js": "var a=1;" * 2000})  # Only reading it shows that it is skipped.
    workbench.status.click()
    workbench.choose("Show log")
    expect(workbench.page.locator(".part.panel")).to_contain_text("ibid.serverPath")
    workbench.status.click()
    workbench.choose("Diagnose")
    expect(workbench.page.locator(".part.panel")).to_contain_text(f"{model.model} answers")
    workbench.status.click()
    title = workbench.page.locator(".quick-input-title")
    expect(title).to_contain_text("skipped")
    counts = title.inner_text().partition(" · ")[2]
    workbench.page.keyboard.press("Escape")
    expect(workbench.page.locator(".part.panel")).to_contain_text(counts)
    expect(workbench.page.locator(".part.panel")).to_contain_text("`ibid: Show Status` counts what it holds")
    workbench.run("View: Hide Panel")


@pytest.mark.slow
def test_every_setting_is_on_the_page_of_a_remote_window(workbench):
    manifest = json.loads((CHECKOUT / "vscode-extension" / "package.json").read_text())
    total = sum(len(part["properties"]) for part in manifest["contributes"]["configuration"])
    workbench.run("ibid: Open Settings")
    expect(workbench.page.locator(".settings-count-widget")).to_have_text(f"{total} Settings Found")


@pytest.mark.slow
def test_setting_that_a_variable_overrides_is_named(workbench):
    set_machine_settings(workbench.profile, IBID, {"ibid.embedder": "minilm"})
    try:
        expect(workbench.notification("overridden by the variable IBID_EMBEDDER")).to_be_visible()
        workbench.status.click()
        workbench.choose("IBID_EMBEDDER")
        expect(workbench.page.locator('.setting-item-contents[data-key="ibid.embedder"]')).to_be_visible()
    finally:
        set_machine_settings(workbench.profile, IBID, {})


@pytest.mark.slow
def test_keys_are_none_of_the_editors_own(workbench):
    manifest = json.loads((CHECKOUT / "vscode-extension" / "package.json").read_text())
    workbench.page.keyboard.press("ControlOrMeta+K")
    workbench.page.keyboard.press("ControlOrMeta+S")
    search = workbench.page.locator(".keybindings-editor .keybindings-header input").first
    for binding in manifest["contributes"]["keybindings"]:
        search.fill(f'"{binding["key"]}"')
        commands = workbench.page.locator(".keybindings-editor .monaco-list-row .command")
        expect(commands.first).to_have_attribute("aria-label", re.compile(re.escape(binding["command"])))
        expect(commands).to_have_count(1)


def test_wrong_workspace_file_has_its_button_in_the_chat_and_in_the_menu(editor):
    write(editor.folder, {".ibid.toml": "max_fils = 3\n"})
    try:
        turn = editor.ask("What is the restocking fee?")
        expect(turn.locator(".error")).to_contain_text("unknown setting")
        turn.get_by_role("button", name="Open .ibid.toml").click()
        expect(editor.page.locator(".quick-input-box input")).to_have_value(".ibid.toml")
        editor.page.keyboard.press("Escape")
        editor.status.click()
        expect(editor.rows.filter(has_text="unknown setting")).to_contain_text("Open .ibid.toml")
        editor.page.keyboard.press("Escape")
    finally:
        (editor.folder / ".ibid.toml").unlink()
    turn.get_by_role("button", name="Retry").click()
    expect(editor.status).to_contain_text("ibid: ready")
