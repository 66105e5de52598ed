"""The OpenAI protocol against the real llama-server."""

import asyncio
import json

import numpy as np
import pytest
from support.chatting import SCHEMA, reply, user
from support.llama_server import CONTEXT_TOKENS, converted, serving

from ibid_server.config import Settings
from ibid_server.errors import ModelError, PromptTooLongError
from ibid_server.models.chat import ChatModel
from ibid_server.models.embedder import ServerEmbedder
from ibid_server.models.model_choice import installed_models


def connect(server, **settings):
    return asyncio.run(ChatModel.connect(Settings(openai_url=server.url, **settings)))


def test_it_streams_until_its_token_limit(llama_server):
    model, deltas = connect(llama_server), []
    reply(model, "Write a long story about a dog.", max_tokens=5, into=deltas)
    assert (model.name, model.cut_short, len(deltas)) == ("smollm2.gguf", True, 5)


def test_its_one_model_answers_to_any_name_and_is_called_by_its_own(llama_server):
    assert connect(llama_server, model="local").name == "smollm2.gguf"


def test_the_context_is_the_servers_and_a_longer_prompt_is_refused(llama_server):
    model = connect(llama_server)
    assert model.context_tokens == CONTEXT_TOKENS
    with pytest.raises(PromptTooLongError, match=r"2048 tokens.*give the model a larger context"):
        reply(model, "word " * 3000)


def test_it_keeps_to_a_schema(llama_server):
    text = reply(connect(llama_server), "Name a line, in JSON.", max_tokens=60, schema=SCHEMA)
    assert json.loads(text) in ({"line": 3}, {"line": 7})


def test_its_chances_are_not_sharpened_by_the_low_temperature(llama_server):
    chances = asyncio.run(connect(llama_server).next_word_chances(user("Is the sky blue? Answer yes or no.")))
    assert (len(chances), "Yes" in chances) == (10, True)
    assert max(chances.values()) < 0.9 and 0.3 < sum(chances.values()) < 1


def test_its_own_counts_give_the_speeds_that_the_list_shows(llama_server):
    model, prompt = connect(llama_server), "Go on counting: " + " ".join(map(str, range(30)))
    reply(model, prompt, max_tokens=10)
    speed = model.reading_speed
    reply(model, prompt, max_tokens=1)
    [listed] = installed_models(Settings(openai_url=llama_server.url)).models
    assert listed.reading_speed == model.reading_speed == speed > 0
    assert listed.writing_speed > 0 and round(listed.bytes, -7) == 270_000_000


def test_a_server_started_without_embeddings_says_how_to_get_them(llama_server):
    with pytest.raises(ModelError, match="Start it with `--embeddings`"):
        ServerEmbedder(Settings(openai_url=llama_server.url, embedder="openai:smollm2")).embed(["a"])


def test_it_embeds_for_the_holder_of_its_key_and_an_overlong_text_by_its_start(model_file, monkeypatch):
    options = ["--api-key", "sesame", "--embeddings", "--pooling", "mean", "--ubatch-size", "64"]
    with serving(model_file, *options) as server:
        settings = Settings(openai_url=server.url, embedder="openai:smollm2")
        with pytest.raises(ModelError, match=r"HTTP 401\)\. Set IBID_OPENAI_KEY"):
            ServerEmbedder(settings).embed(["a"])
        monkeypatch.setenv("IBID_OPENAI_KEY", "sesame")
        embedder = ServerEmbedder(settings)
        matrix = embedder.embed(["Refunds take five days.", "The cat sleeps. " * 40])
        assert np.linalg.norm(matrix, axis=1) == pytest.approx([1, 1])
        assert matrix[0] @ embedder.embed_query("Refunds take five days.") == pytest.approx(1, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(("bits", "megabytes"), [(4, 92), (8, 145)])
def test_a_model_that_ibid_quantised_still_copies_code(tmp_path, bits, megabytes):
    file, line = converted(tmp_path / "small.gguf", bits), "SHIPPING_FEE = order.weight * 5\n"
    assert file.stat().st_size == pytest.approx(megabytes * 1e6, rel=0.05)
    with serving(file) as server:
        request = {"prompt": line * 5 + "SHIPPING_FEE", "n_predict": 8, "temperature": 0}
        assert server.ask("/completion", request)["content"].startswith(" = order.weight * 5")
