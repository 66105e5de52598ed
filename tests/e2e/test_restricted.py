"""A window that starts in Restricted Mode, with agents switched on, and whose user has a team's Ollama.

The tests are the steps of one story, so they run in order.
"""

import json
import subprocess
from contextlib import suppress

import psutil
import pytest
from e2e.code_server import open_editor, set_machine_settings, user_variables
from e2e.shop import write_shop
from e2e.tools import IBID
from playwright.sync_api import expect
from support.disk import write

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

SETTINGS = {
    "chat.agentsControl.enabled": "hidden",  # it takes the place of the command centre
    "chat.disableAIFeatures": False,
    "security.workspace.trust.startupPrompt": "never",
}
REASON = "Waive the fee since couriers broke the goods"


@pytest.fixture(scope="module")
def window(tmp_path_factory, model):
    folder = write_shop(tmp_path_factory.mktemp("a clone"))
    chosen = {"ibid.model": "the-clones-model", "ibid.serverPath": str(folder / "run"), "ibid.maxCommits": 5}
    write(folder, {".vscode/settings.json": json.dumps(chosen)})
    git = ["git", "-C", folder, "-c", "user.name=Ada", "-c", "user.email=ada@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", REASON]):
        subprocess.run([*git, *arguments], check=True)
    model.add_model("the-clones-model")
    profile = tmp_path_factory.mktemp("profile")
    variables = user_variables(profile / "ibid", "", IBID_EMBEDDER="none", IBID_OLLAMA_PROBE=model.host)
    options = {"trusted": False, "settings": SETTINGS, "machine": {"ibid.ollamaHost": model.host}}
    with open_editor(folder, profile, variables, **options) as editor:
        yield editor
    del model.models["the-clones-model:latest"]


def running(editor, subcommand):
    """The `ibid` processes of this window's own editor."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            words = process.cmdline()
            ours = process.environ().get("IBID_HOME") == str(editor.profile / "ibid")
            if ours and str(IBID) in words and subcommand in words:
                found.append(process)
    return found


def until(editor, condition):
    for _ in range(600):
        if found := condition():
            return found
        editor.page.wait_for_timeout(200)
    raise AssertionError("It never happened.")


def test_restricted_mode_answers_and_ignores_the_workspaces_model(editor, model):
    expect(editor.page.locator(".statusbar")).to_contain_text("Restricted Mode")
    editor.answered(editor.ask("How is the refund amount computed?"))
    assert model.sent()[-1]["model"] == model.model


def test_why_reads_the_commit_which_opens_as_text(editor, model):
    editor.open("billing/refunds.py")
    editor.file("billing/refunds.py").get_by_text("damaged").click(button="right")
    editor.page.get_by_role("menuitem", name="ibid", exact=True).hover()
    # The menu ignores a click that comes at once after it opens.
    editor.page.get_by_role("menuitem", name="Why Is This Here?").click(delay=300)
    editor.answered(editor.turns.first)
    assert REASON in str(model.sent()[-1]["messages"])
    editor.search("couriers broke", until=REASON)
    editor.input_box.press("Enter")
    expect(editor.page.locator('.monaco-editor[data-uri^="ibid:"]')).to_contain_text("couriers")
    expect(editor.page.locator('[id="status.editor.mode"]')).to_have_text("Diff")


def test_trust_lets_the_workspace_choose_a_model_and_still_no_program(workbench, model):
    workbench.run("Workspaces: Manage Workspace Trust")
    workbench.page.locator(".workspace-trust-editor").get_by_role("button", name="Trust").first.click()
    expect(workbench.page.locator(".statusbar")).not_to_contain_text("Restricted Mode")
    workbench.page.get_by_role("button", name="Close Modal Editor").click()
    workbench.open_chat()
    workbench.answered(workbench.ask("What does cancel_order do?"))
    assert model.sent()[-1]["model"].startswith("the-clones-model")


def test_agent_mode_starts_the_mcp_server_with_the_editors_settings(workbench, model):
    workbench.run("MCP: List Servers")
    workbench.choose("ibid")
    workbench.choose("Start Server")
    [server] = until(workbench, lambda: running(workbench, "mcp"))
    assert server.cmdline()[-2:] == ["--root", str(workbench.folder)]
    assert server.environ()["OLLAMA_HOST"] == model.host
    expect(workbench.page.locator(".part.panel")).to_contain_text("Discovered")


def test_crash_offers_a_restart(workbench):
    [server] = running(workbench, "lsp")
    server.kill()
    expect(workbench.status).to_contain_text("not running")
    workbench.press("server stopped", "Restart")
    expect(workbench.status).to_contain_text("ibid: ready")


def test_teams_host_shows_and_its_token_goes_to_no_other(workbench, model, closed_host):
    def token():
        return [server.environ().get("IBID_OLLAMA_TOKEN", "") for server in running(workbench, "lsp")]

    set_machine_settings(workbench.profile, IBID, {"ibid.ollamaHost": f"https://{closed_host}"})
    expect(workbench.status).to_contain_text(closed_host)
    workbench.run("ibid: Set Key for Model Server")
    expect(workbench.input_box).to_have_attribute("type", "password")
    workbench.input_box.fill("s3cret")
    workbench.input_box.press("Enter")
    until(workbench, lambda: token() == ["s3cret"])
    set_machine_settings(workbench.profile, IBID, {"ibid.ollamaHost": model.host})
    until(workbench, lambda: token() == [""])
