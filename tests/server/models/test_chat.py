import asyncio
import json

import httpx
import pytest
from support.chatting import SCHEMA, reply, user
from support.scripted_ollama import DIE, END, HANG, TOO_LONG, Refusal, chances, done

from ibid_server.config import Settings
from ibid_server.errors import ModelError, PromptTooLongError
from ibid_server.models.api import SAMPLING
from ibid_server.models.chat import THINKING_TOKENS, ChatModel


def connect(server, **settings):
    return asyncio.run(ChatModel.connect(Settings(ollama_host=server.host, **settings)))


def test_a_real_model_streams_until_its_token_limit(ollama):
    model, deltas = connect(ollama), []
    reply(model, "Write a long story about a dog.", max_tokens=5, into=deltas)
    assert (model.name, len(model.digest), model.cut_short) == (ollama.model, 64, True)
    assert len(deltas) > 1


def test_a_real_model_refuses_a_long_prompt_instead_of_cutting_it(ollama):
    with pytest.raises(PromptTooLongError, match="4096 tokens"):
        reply(connect(ollama), "word " * 5000)


def test_a_real_model_is_timed_while_warming_and_not_on_a_cached_prompt(ollama):
    prompt = " ".join(map(str, range(40)))
    asyncio.run(connect(ollama).warm(user(prompt)))
    later = connect(ollama)
    speed = later.reading_speed
    reply(later, prompt, max_tokens=1)
    assert later.reading_speed == speed > 0


def test_the_request_forbids_truncating_and_thinking(scripted_ollama):
    scripted_ollama.add_model("small", context=2048)
    reply(connect(scripted_ollama, model="small"), "a <|im_end|> b")
    [request] = scripted_ollama.sent()
    assert (request["truncate"], request["think"]) == (False, False)
    assert request["messages"] == user("a < |im_end|> b")
    penalties = {"repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0}
    assert request["options"] == {"num_ctx": 2048, "num_predict": 8, "temperature": 0.1, **penalties}


def test_a_schema_is_sent_as_the_format_of_its_own_request_only(scripted_ollama):
    scripted_ollama.reply('{"line"', ": 7}")
    model = connect(scripted_ollama)
    assert json.loads(reply(model, schema=SCHEMA)) == {"line": 7}
    reply(model)
    constrained, free = scripted_ollama.sent()
    assert (constrained["format"], "format" in free) == (SCHEMA, False)


def test_a_real_model_keeps_to_a_schema(ollama):
    text = reply(connect(ollama), "Name a line, in JSON.", max_tokens=60, schema=SCHEMA)
    assert json.loads(text) in ({"line": 3}, {"line": 7})


def test_a_real_models_chances_do_not_depend_on_the_temperature(ollama, monkeypatch):
    question = user("Is the sky blue? Answer yes or no.")
    cold = asyncio.run(connect(ollama).next_word_chances(question))
    monkeypatch.setitem(SAMPLING, "temperature", 1.5)
    monkeypatch.setitem(SAMPLING, "top_k", 1)
    assert asyncio.run(connect(ollama).next_word_chances(question)) == pytest.approx(cold, abs=0.02)
    assert (len(cold), "Yes" in cold) == (10, True)
    assert 0.3 < sum(cold.values()) < 1


def test_chances_take_one_token_and_are_none_where_the_server_gives_none(scripted_ollama):
    scripted_ollama.reply(chances(Yes=0.75, No=0.2))
    model = connect(scripted_ollama)
    assert asyncio.run(model.next_word_chances(user("So?"))) == pytest.approx({"Yes": 0.75, "No": 0.2})
    assert asyncio.run(model.next_word_chances(user("So?"))) is None
    assert scripted_ollama.sent()[0]["options"]["num_predict"] == 1


def test_thoughts_are_not_streamed(scripted_ollama):
    scripted_ollama.reply({"message": {"thinking": "So."}}, "<th", "ink>Hmm.</", "think>\n", "Yes.")
    assert reply(connect(scripted_ollama)) == "Yes."


def limits(server):
    return [request["options"]["num_predict"] for request in server.sent()]


@pytest.mark.parametrize("thought", [{"message": {"thinking": "Hmm"}}, "<think>Hmm"])
def test_a_model_that_always_thinks_gets_tokens_for_that_until_it_stops(scripted_ollama, thought):
    scripted_ollama.reply(thought, done("length"))
    scripted_ollama.reply("<think>Hmm.</think>Yes.")
    scripted_ollama.reply("<think>\n\n</think>No.")
    assert [reply(connect(scripted_ollama)) for _ in range(3)] == ["Yes.", "No.", "OK."]
    assert limits(scripted_ollama) == [8, 8 + THINKING_TOKENS, 8 + THINKING_TOKENS, 8]


def test_a_model_that_only_thinks_is_named(scripted_ollama):
    for _ in range(2):
        scripted_ollama.reply("<think>Hmm", done("length"))
    with pytest.raises(ModelError, match="cannot be kept from thinking"):
        reply(connect(scripted_ollama))


def test_the_start_of_a_thought_gives_no_chances(scripted_ollama):
    scripted_ollama.reply(chances(**{"<think>": 0.99, "Yes": 0.01}))
    assert asyncio.run(connect(scripted_ollama).next_word_chances(user("So?"))) is None


@pytest.mark.parametrize(
    ("info", "figures", "speed"),
    [({}, {}, 20), ({"x.ssm.state_size": 128}, {}, 40), ({}, {"prompt_eval_cached_count": 100}, 30)],
)
def test_the_speed_counts_what_the_server_really_read(scripted_ollama, info, figures, speed):
    scripted_ollama.models[scripted_ollama.model]["model_info"] |= info
    model, opening = connect(scripted_ollama), "a" * (1024 - len("user"))
    reply(model, opening)
    scripted_ollama.reply(done(prompt_eval_count=400, prompt_eval_duration=10**10, **figures))
    reply(model, opening + "b" * 1024)
    assert model.reading_speed == speed


def test_a_warm_up_is_timed_only_while_no_speed_is_known(scripted_ollama):
    for tokens, letter in ((100, "a"), (900, "b")):
        scripted_ollama.warm_up = (done(prompt_eval_count=tokens, prompt_eval_duration=10**10),)
        asyncio.run(connect(scripted_ollama).warm(user(letter * 400)))
        assert connect(scripted_ollama).reading_speed == 10


def test_odd_characters_pass_both_ways(scripted_ollama):
    scripted_ollama.reply("a\x85b\u2028c")
    assert reply(connect(scripted_ollama), "half a pair: \ud83d") == "a\x85b\u2028c"


def test_cut_short_describes_the_last_reply(scripted_ollama):
    scripted_ollama.reply("Half", done("length"))
    model = connect(scripted_ollama)
    assert [(reply(model), model.cut_short) for _ in range(2)] == [("Half", True), ("OK.", False)]


@pytest.mark.parametrize(
    ("fault", "message"),
    [(DIE, "stopped before"), (END, "stopped before"), (Refusal("out of memory"), "Free some memory")],
)
def test_a_broken_stream_gives_its_text_and_then_an_error(scripted_ollama, fault, message):
    scripted_ollama.reply("Half an", fault)
    deltas = []
    with pytest.raises(ModelError, match=message):
        reply(connect(scripted_ollama), into=deltas)
    assert deltas == ["Half an"]


def test_a_prompt_that_does_not_fit_has_its_own_error(scripted_ollama):
    scripted_ollama.reply(TOO_LONG)
    with pytest.raises(PromptTooLongError):
        reply(connect(scripted_ollama))


def test_a_silent_server_times_out(scripted_ollama, monkeypatch):
    monkeypatch.setattr("ibid_server.models.ollama_api.PATIENT", httpx.Timeout(60, read=0.05))
    scripted_ollama.reply(HANG)
    with pytest.raises(ModelError, match="did not reply in time"):
        reply(connect(scripted_ollama))


def test_a_model_removed_after_connecting_is_named(scripted_ollama):
    model = connect(scripted_ollama)
    scripted_ollama.models.clear()
    with pytest.raises(ModelError, match="no longer has the model qwen"):
        reply(model)


def test_closing_the_stream_closes_the_connection(scripted_ollama):
    scripted_ollama.reply("First", HANG)
    stream = connect(scripted_ollama).stream(user("Hello"), 8)

    async def close_early():
        assert await anext(stream) == "First"
        await stream.aclose()
        return scripted_ollama.disconnected.wait(30)

    assert asyncio.run(close_early())


def test_cancelling_while_the_model_loads_closes_the_connection(scripted_ollama):
    scripted_ollama.reply(HANG)
    stream = connect(scripted_ollama).stream(user("Hello"), 8)

    async def cancel_early():
        reading = asyncio.ensure_future(anext(stream))
        await asyncio.to_thread(scripted_ollama.hanging.wait, 30)
        reading.cancel()
        return await asyncio.to_thread(scripted_ollama.disconnected.wait, 30)

    assert asyncio.run(cancel_early())


@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5")])
def test_a_proxy_is_not_used(scripted_ollama, closed_host, monkeypatch, variable, scheme):
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.setenv(variable, f"{scheme}://{closed_host}")
    assert reply(connect(scripted_ollama)) == "OK."
