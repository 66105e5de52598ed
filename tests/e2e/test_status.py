"""The status bar's menu, sources and keys, in the shared window."""

import json
import re

import pytest
from e2e.tools import CHECKOUT
from playwright.sync_api import expect
from support.disk import write


def test_menu_lists_skipped_files_with_their_reasons(workbench):
    write(workbench.folder, {".env": "KEY=1\n"})
    workbench.status.click()
    expect(workbench.page.locator(".quick-input-title")).to_contain_text(
        re.compile(r"\d+ files, \d+ passages")
    )
    workbench.choose("Skipped files")
    expect(workbench.rows.filter(has_text=".env")).to_contain_text("secret")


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


def test_source_is_added_searched_and_removed(workbench, tmp_path):
    write(tmp_path / "Team Wiki", {"oncall.md": "# On call\n\nThe pager rotates on Wednesdays.\n"})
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
    workbench.status.click()
    workbench.choose("Show log")
    expect(workbench.page.locator(".part.panel")).to_contain_text("ibid.serverPath")
    workbench.status.click()
    workbench.choose("Diagnose")
    expect(workbench.page.locator(".part.panel")).to_contain_text(f"{model.model} loads")
    workbench.run("View: Hide Panel")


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
