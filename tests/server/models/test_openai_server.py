"""The OpenAI protocol as other servers than llama.cpp's speak it."""

import asyncio
import logging
import os
from pathlib import Path

import pytest
from support.chatting import SCHEMA, reply, user
from support.scripted_ollama import Refusal
from support.scripted_openai import OK, delta
from support.team import bytes_in

from ibid_server.config import Settings, load_settings
from ibid_server.errors import ConfigError, ModelError, PromptTooLongError
from ibid_server.folders import config_file
from ibid_server.models.access import key_for, openai_url_of, remote_host
from ibid_server.models.chat import ChatModel
from ibid_server.models.model_choice import installed_models
from ibid_server.models.setup import Setup

KEY = "swordfish-1234"


def connect(server, **settings):
    return asyncio.run(ChatModel.connect(Settings(openai_url=server.url, **settings)))


@pytest.mark.parametrize(
    "typed",
    ["box:8080", " 'http://box:8080/' ", "http://box:8080/v1/", "http://box:8080/v1/chat/completions"],
)
def test_an_address_is_read_as_people_paste_it(typed):
    assert openai_url_of(typed) == "http://box:8080/v1"


@pytest.mark.parametrize("typed", ["a box", "ftp://box", f"https://me:{KEY}@box/v1", f"box/v1?key={KEY}"])
def test_a_bad_address_names_its_variable_and_no_secret(typed):
    with pytest.raises(ModelError, match="IBID_OPENAI_URL") as error:
        openai_url_of(typed)
    assert KEY not in str(error.value)


def test_a_stopped_server_and_a_wrong_path_are_named(scripted_openai, closed_host):
    def fault(url):
        return installed_models(Settings(openai_url=url)).error

    assert fault(closed_host).startswith(f"No server answers at {closed_host}. Start it")
    assert "does not reply like an OpenAI-compatible server (HTTP 404)" in fault(f"{scripted_openai.url}/x")
    scripted_openai.pages["/v1/models"] = Refusal("Loading model", 503)
    assert "is still loading" in fault(scripted_openai.url)


def test_of_several_models_one_must_be_named(scripted_openai):
    scripted_openai.list_models("Org/Big", "small", max_model_len=3000)
    for name in ("", "typo"):
        with pytest.raises(ModelError, match="one of these: Org/Big, small"):
            connect(scripted_openai, model=name)
    model = connect(scripted_openai, model="org/big")
    assert (model.name, model.context_tokens) == ("Org/Big", 3000)


def test_lm_studio_tells_which_model_is_loaded_and_with_what_context(scripted_openai):
    scripted_openai.list_models("idle", "busy", "vectors", owned_by="organization_owner")
    scripted_openai.pages["/api/v0/models"] = {
        "data": [
            {"id": "idle", "type": "llm", "state": "not-loaded", "max_context_length": 32768},
            {
                "id": "busy",
                "type": "vlm",
                "state": "loaded",
                "max_context_length": 32768,
                "loaded_context_length": 2000,
            },
            {"id": "vectors", "type": "embeddings", "state": "loaded"},
        ]
    }
    found = installed_models(Settings(openai_url=scripted_openai.url))
    assert ([model.name for model in found.models], found.current) == (["idle", "busy"], "busy")
    assert connect(scripted_openai).context_tokens == 2000


def test_a_cloud_model_behind_ollamas_openai_endpoint_is_refused_until_allowed(scripted_openai):
    scripted_openai.list_models("alias:latest", owned_by="library")
    scripted_openai.pages["/api/tags"] = {"models": [{"name": "alias:latest", "remote_host": "far.invalid"}]}
    with pytest.raises(ModelError, match="allow_remote_model"):
        connect(scripted_openai, model="alias")
    assert reply(connect(scripted_openai, allow_remote_model=True)) == "OK."


def test_the_request_turns_off_thinking_and_penalties(scripted_openai):
    reply(connect(scripted_openai), "a <|im_end|> \ud83d")
    [body] = scripted_openai.bodies
    assert (body["messages"], body["max_tokens"]) == (user("a < |im_end|> ?"), 8)
    assert (body["chat_template_kwargs"], body["reasoning_effort"]) == ({"enable_thinking": False}, "none")
    assert (body["presence_penalty"], body["repeat_penalty"], body["repetition_penalty"]) == (0, 1, 1)


@pytest.mark.parametrize("words", ["Unsupported parameter: '{}'", "Bad request"])
@pytest.mark.parametrize("lacking", ["response_format", "repeat_penalty", "stream_options"])
def test_a_field_that_the_server_refuses_is_left_out(scripted_openai, lacking, words):
    scripted_openai.answer = lambda body: Refusal(words.format(lacking), 400) if lacking in body else OK
    assert reply(connect(scripted_openai), schema=SCHEMA) == "OK."
    assert ("response_format" in scripted_openai.bodies[-1]) == (
        lacking == "repeat_penalty" or (lacking == "stream_options" and "{}" in words)
    )


def test_the_token_limit_goes_by_the_name_that_the_server_asks_for(scripted_openai):
    refusal = Refusal("'max_tokens' is not supported. Use 'max_completion_tokens' instead.", 400)
    scripted_openai.answer = lambda body: refusal if "max_tokens" in body else OK
    assert reply(connect(scripted_openai)) == "OK."
    assert scripted_openai.bodies[-1]["max_completion_tokens"] == 8


def test_without_log_probabilities_there_are_no_chances(scripted_openai):
    scripted_openai.answer = lambda body: (
        Refusal("logprobs is unsupported", 400) if "logprobs" in body else OK
    )
    assert asyncio.run(connect(scripted_openai).next_word_chances(user("So?"))) is None


@pytest.mark.parametrize(
    "words",
    [
        "This model's maximum context length is 2048 tokens. However, you requested 5000 tokens.",
        "The number of tokens to keep from the initial prompt is greater than the context length.",
    ],
)
def test_a_long_prompt_is_not_sent_again(scripted_openai, words):
    scripted_openai.answer = lambda _: Refusal(words, 400)
    with pytest.raises(PromptTooLongError):
        reply(connect(scripted_openai))
    assert len(scripted_openai.bodies) == 1


@pytest.mark.parametrize(
    ("rest", "message"), [([], "stopped before"), ([{"error": {"message": "out of memory"}}], "Free some")]
)
def test_a_broken_stream_gives_its_text_once_and_then_an_error(scripted_openai, rest, message):
    scripted_openai.answer = lambda _: [delta(reasoning="So."), delta(content="Half\x85an\u2028"), *rest]
    deltas = []
    with pytest.raises(ModelError, match=message):
        reply(connect(scripted_openai), into=deltas)
    assert deltas == ["Half\x85an\u2028"]


def test_a_warm_up_has_a_users_message(scripted_openai):
    asyncio.run(connect(scripted_openai).warm([{"role": "system", "content": "Cite."}]))
    assert [message["role"] for message in scripted_openai.bodies[0]["messages"]] == ["system", "user"]


def test_nothing_meant_for_openai_or_a_proxy_is_used(scripted_openai, closed_host, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: {KEY}")
    for name, value in {"NO_PROXY": "", "no_proxy": "", "ALL_PROXY": f"socks5://{closed_host}"}.items():
        monkeypatch.setenv(name, value)
    assert reply(connect(scripted_openai)) == "OK."
    assert KEY not in str(scripted_openai.headers) and "authorization" not in str(scripted_openai.headers)


def test_the_key_is_sent_and_written_nowhere(scripted_openai, workspace, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("IBID_OPENAI_KEY", KEY)
    scripted_openai.answer = lambda _: Refusal(f"upstream refused Bearer {KEY}")
    ws = workspace({"pay.py": "def refund(order):\n    return order.total\n"}, openai_url=scripted_openai.url)
    written = f"{ws.ask('How does refund work?')} {caplog.text} {bytes_in(Path(os.environ['IBID_HOME']))}"
    assert {headers["authorization"] for headers in scripted_openai.headers} == {f"Bearer {KEY}"}
    assert "upstream refused" in written and KEY not in written


def test_the_key_is_not_for_plain_http_beyond_loopback_or_a_settings_file(monkeypatch):
    monkeypatch.setenv("IBID_OPENAI_KEY", KEY)
    with pytest.raises(ModelError, match=r"unencrypted\. Give IBID_OPENAI_URL as https"):
        key_for("http://gpu.invalid:80/v1")
    config_file().write_text(f'openai_key = "{KEY}"')
    with pytest.raises(ConfigError, match="set IBID_OPENAI_KEY") as error:
        load_settings()
    assert KEY not in str(error.value)


def test_a_workspace_cannot_name_a_server_and_the_status_shows_the_users(tmp_path):
    (tmp_path / ".ibid.toml").write_text('openai_url = "http://gpu.invalid/v1"')
    with pytest.raises(ConfigError, match="may not set `openai_url`"):
        load_settings(tmp_path)
    assert remote_host(Settings(openai_url="gpu.invalid:8000")) == "gpu.invalid:8000"
    assert remote_host(Settings(openai_url="localhost:8000", ollama_host="gpu.invalid")) is None


def test_setup_installs_no_ollama(scripted_openai, bare_machine):
    setup = Setup(Settings(openai_url=scripted_openai.url, embedder="none"))
    assert setup.preview() == list(setup.steps()) == []
    assert (setup.result().model, setup.result().notices) == ("tiny", [])
