"""An OpenAI-compatible server in place of Ollama, set up without a terminal."""

import pytest
from e2e.chat import Chat
from e2e.code_server import open_editor, user_variables
from playwright.sync_api import expect
from support.lsp import eventually
from support.scripted_ollama import Refusal
from support.scripted_openai import delta

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

FIGURES = {
    "usage": {"prompt_tokens": 500, "completion_tokens": 20},
    "timings": {"cache_n": 100, "prompt_ms": 2000, "predicted_ms": 500},
}


def test_a_key_is_entered_and_a_model_chosen_and_its_speed_shown(
    shop, profile, tmp_path, scripted_openai, closed_host, photograph
):
    def answer(_body):
        allowed = scripted_openai.headers[-1].get("authorization") == "Bearer s3cret"
        return [delta(content="In full."), delta("stop"), FIGURES] if allowed else Refusal("No", 401)

    scripted_openai.list_models("small", "large", meta={"size": 2_000_000_000})
    scripted_openai.answer = answer
    variables = user_variables(tmp_path / "home", closed_host, IBID_EMBEDDER="none")
    with open_editor(shop, profile, variables, machine={"ibid.openaiUrl": scripted_openai.url}) as editor:
        expect(editor.status).to_contain_text("ibid: ready")
        editor.open_chat()
        expect(editor.chat.get_by_text("has several models")).to_be_visible()
        editor.run("ibid: Set Key for Model Server")
        expect(editor.input_box).to_have_attribute("type", "password")
        editor.input_box.fill("s3cret")
        editor.input_box.press("Enter")
        eventually(lambda: "authorization" in scripted_openai.headers[-1], True)

        picker = Chat(editor.chat).button("Choose model:")
        picker.click()
        editor.choose("large")
        expect(picker).to_have_text("large")
        expect(editor.answered(editor.ask("Which goods are refunded in full?"))).to_contain_text("In full.")
        picker.click()
        expect(editor.rows.filter(has_text="large")).to_contain_text("reads 200 and writes 40 tokens")
        expect(editor.rows.filter(has_text="small")).to_contain_text("2.0 GB")
        photograph(editor)
