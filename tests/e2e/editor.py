"""What a user does in the editor's window."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Locator, Page, expect

PATIENCE_MS = int(os.environ.get("E2E_PATIENCE_MS", "120000"))
THEME_CLASSES = {"light": "vs", "dark": "vs-dark", "contrast": "hc-black"}


class Editor:
    def __init__(self, page: Page, url: str, folder: Path, profile: Path | None = None) -> None:
        self.page, self.folder, self.profile = page, folder, profile
        webview = page.frame_locator('iframe.webview.ready[src*="extensionId=ibid.ibid"]')
        self.chat = webview.frame_locator("#active-frame")
        self.question = self.chat.get_by_role("textbox", name="Question")
        self.turns = self.chat.locator(".turn")
        self.status = page.locator('[id="ibid.ibid.status"]')
        self.position = page.locator('[id="status.editor.selection"]')
        self.input_box = page.locator(".quick-input-box input")
        self.rows = page.locator(".quick-input-list .monaco-list-row:visible")
        self.dialog = page.locator(".monaco-dialog-box")
        expect.set_options(timeout=PATIENCE_MS)
        page.set_default_timeout(PATIENCE_MS)
        # Without a GPU, each spinner would take a core from the model.
        page.emulate_media(reduced_motion="reduce")
        page.goto(f"{url}?folder={quote(str(folder))}")

    def reload(self) -> None:
        with self.page.expect_event("load"):
            self.run("Developer: Reload Window")
        expect(self.status).to_be_visible()

    def set_theme(self, theme: str) -> None:
        """The editor follows the system's colours."""
        self.page.emulate_media(
            color_scheme="light" if theme == "light" else "dark",
            forced_colors="active" if theme == "contrast" else "none",
        )
        applied = re.compile(rf"(^| ){THEME_CLASSES[theme]}( |$)")
        expect(self.page.locator(".monaco-workbench")).to_have_class(applied)

    @contextmanager
    def settings(self, values: dict[str, object]) -> Iterator[None]:
        """Changes the user's settings for a while. It closes the open files."""
        usual = json.loads((self.profile / "User" / "settings.json").read_text())
        # The line numbers going and coming show that the settings have taken effect.
        self._save_settings(usual | values | {"editor.lineNumbers": "off"}, numbered=False)
        try:
            yield
        finally:
            self._save_settings(usual, numbered=True)

    def _save_settings(self, values: dict[str, object], numbered: bool) -> None:
        """code-server does not watch this file, so it is changed in the editor."""
        self.run("Preferences: Open User Settings (JSON)")
        file = self.file("settings.json")
        file.click()
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.insert_text(json.dumps(values))
        self.page.keyboard.press("ControlOrMeta+S")
        expect(self.page.locator(".tab.dirty")).to_have_count(0)
        expect(file.locator(".line-numbers").first).to_be_attached(attached=numbered)
        self.run("View: Close All Editors")

    def choose(self, label: str) -> None:
        """Clicks a row of the open quick pick."""
        self.rows.filter(has_text=label).first.click()

    def press(self, words: str, button: str) -> None:
        """Presses a button of a notification. The list of them outlasts their toasts."""
        self.listed_notification(words).get_by_role("button", name=button).click()

    def listed_notification(self, words: str) -> Locator:
        listing = self.page.locator(".notifications-center.visible")
        # The list closes by itself whenever it empties.
        deadline = time.monotonic() + PATIENCE_MS / 1000
        row = listing.locator(".monaco-list-row", has_text=words).first
        while not row.is_visible() and time.monotonic() < deadline:
            if not listing.is_visible():
                self.page.locator('[id="status.notifications"]').click()
            self.page.wait_for_timeout(250)
        expect(row).to_be_visible(timeout=1000)
        return row

    def search(self, query: str, until: str | None = None) -> None:
        """With `until`, searches again until the first row holds that text, as the index may lag."""
        self.run("ibid: Search")
        expect(self.input_box).to_have_attribute("placeholder", re.compile("^Search code"))
        self.input_box.fill(query)
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while until:
            try:
                return expect(self.rows.first).to_contain_text(until, timeout=2000)
            except AssertionError:
                if time.monotonic() > deadline:
                    raise
                self.input_box.press("Space")

    def run(self, command: str) -> None:
        self._pick(f">{command}", command)

    def open(self, path: str) -> None:
        self._pick(path, Path(path).name)
        expect(self.file(path)).to_be_visible()

    def file(self, path: str) -> Locator:
        return self.page.locator(f'.monaco-editor[data-uri$="/{quote(path)}"]')

    def open_chat(self) -> None:
        self.run("ibid: Ask a Question")
        expect(self.question).to_be_focused()

    def ask(self, question: str) -> Locator:
        """The new turn, as soon as it shows."""
        turn = self.turns.nth(self.turns.count())
        self.question.fill(question)
        self.question.press("Enter")
        expect(turn).to_be_visible()
        return turn

    def answered(self, turn: Locator, timeout_ms: int = PATIENCE_MS) -> Locator:
        expect(turn).to_be_visible()
        expect(turn).not_to_have_attribute("data-state", "running", timeout=timeout_ms)
        assert turn.get_attribute("data-state") == "done", turn.inner_text()
        return turn

    def hover(self, path: str, word: str) -> Locator:
        self.file(path).locator(".view-line").get_by_text(word).last.hover()
        return self.page.locator(".monaco-hover:visible")

    def notification(self, words: str) -> Locator:
        return self.page.locator(".notification-list-item:visible", has_text=words).first

    def expect_selected(self, path: str, first: int, last: int) -> None:
        lines = (self.folder / path).read_text(encoding="utf-8").split("\n")[first - 1 : last]
        size = len("\n".join(lines))
        expect(self.file(path)).to_be_visible()
        expect(self.position).to_have_text(f"Ln {last}, Col {len(lines[-1]) + 1} ({size} selected)")

    def expect_read_only(self, words: str) -> None:
        text = self.page.locator('.monaco-editor.focused[data-uri^="ibid:"]')
        expect(text).to_contain_text(words)
        self.page.keyboard.type("x")
        expect(text).to_contain_text("Cannot edit in read-only editor")

    def set_sidebar_width(self, pixels: int) -> None:
        box = self.page.locator(".part.sidebar").bounding_box()
        self.page.mouse.move(box["x"] + box["width"], box["y"] + 15)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + pixels, box["y"] + 15, steps=4)
        self.page.mouse.up()
        self.page.mouse.move(0, 0)

    def _pick(self, typed: str, label: str) -> None:
        """The list is opened anew until it has the entry, since it can predate a file or a command."""
        deadline, wait_ms = time.monotonic() + PATIENCE_MS / 1000, 2000
        while True:
            try:
                self._offer(typed, label, wait_ms)
                return self.page.keyboard.press("Enter")
            except AssertionError:
                if time.monotonic() > deadline:
                    raise
                wait_ms *= 2

    def _offer(self, typed: str, label: str, wait_ms: int) -> None:
        # Escape goes to the list of notifications first, while that is open.
        while self.input_box.is_visible():
            self.input_box.focus()
            self.page.keyboard.press("Escape")
        self.page.locator(".command-center-center").click()
        self.page.mouse.move(0, 0)  # A resting pointer raises a tooltip.
        self.input_box.fill(typed)
        focused = self.page.locator(".quick-input-list .monaco-list-row.focused")
        expect(focused).to_contain_text(label, timeout=wait_ms)
