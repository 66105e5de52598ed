import numpy as np
import pytest
from support.scripted_ollama import Refusal

from ibid_server.config import Settings
from ibid_server.errors import ModelError
from ibid_server.models.embedder import ServerEmbedder

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def embedder(server, name):
    return ServerEmbedder(Settings(ollama_host=server.host, embedder=f"ollama:{name}"))


def scripted(server, name="vectors", **fields):
    server.add_model(name, "embedding", **fields)
    return embedder(server, name)


def test_real_vectors_put_the_related_text_first(ollama):
    minilm = embedder(ollama, ollama.imported(MINILM))
    matrix = minilm.embed(["The cat sleeps on the sofa.", "Refunds take five days."])
    assert (matrix.shape, matrix.dtype) == ((2, 384), np.float32)
    assert np.argmax(matrix @ minilm.embed_query("When do I get my money back?")) == 1


def test_a_text_that_real_ollama_fails_to_truncate_is_embedded_by_its_start(ollama):
    matrix = embedder(ollama, ollama.imported(MINILM)).embed(["short", "hello wörld 日本 " * 300])
    assert np.linalg.norm(matrix, axis=1) == pytest.approx([1, 1])


def test_a_real_chat_model_is_not_taken_for_an_embedder(ollama):
    with pytest.raises(ModelError, match=f"{ollama.model} is a chat model"):
        embedder(ollama, ollama.model).identity()


def test_a_refused_text_alone_gets_zeros(scripted_ollama):
    refusal = Refusal("json: unsupported value: NaN")
    scripted_ollama.embed = lambda texts: refusal if "bad" in texts else [[0, 2]] * len(texts)
    assert scripted(scripted_ollama).embed(["a", "bad", "b"]).tolist() == [[0, 1], [0, 0], [0, 1]]


@pytest.mark.parametrize("bad", [[float("nan"), 1], [float("inf"), 1], [None, 1], [0, 0]])
def test_an_unusable_vector_alone_becomes_zeros(scripted_ollama, bad):
    scripted_ollama.embed = lambda texts: [bad if text == "a" else [0, 2] for text in texts]
    assert scripted(scripted_ollama).embed(["a", "b"]).tolist() == [[0, 0], [0, 1]]


def test_half_a_surrogate_pair_does_not_stop_a_query(scripted_ollama):
    assert scripted(scripted_ollama).embed_query("half a pair: \ud83d").tolist() == pytest.approx([0.6, 0.8])


def test_a_model_that_fails_on_every_text_is_an_error_and_not_zeros(scripted_ollama):
    scripted_ollama.embed = lambda _: Refusal("the model failed to load")
    with pytest.raises(ModelError, match="failed to load"):
        scripted(scripted_ollama).embed(["a", "b"])


def test_a_model_gets_the_prefixes_that_it_was_trained_with(scripted_ollama):
    nomic = scripted(scripted_ollama, "nomic-embed-text:v1.5")
    nomic.embed(["text"])
    nomic.embed_query("question")
    inputs = [request["input"] for request in scripted_ollama.sent("/api/embed")]
    assert inputs == [["search_document: text"], ["search_query: question"]]


def test_a_model_replaced_under_its_name_never_mixes_vectors(scripted_ollama):
    before = scripted(scripted_ollama, digest="old")
    identity = before.identity()
    assert scripted(scripted_ollama, digest="new").identity() != identity
    with pytest.raises(ModelError, match="has changed"):
        before.embed(["a"])


def test_a_remote_embedder_is_sent_nothing(scripted_ollama):
    with pytest.raises(ModelError, match="remote model"):
        scripted(scripted_ollama, remote_host="far.invalid").embed(["secret"])
    assert scripted_ollama.sent("/api/embed") == []


def test_nothing_is_asked_before_the_first_use(scripted_ollama):
    scripted(scripted_ollama)
    assert scripted_ollama.requests == []
