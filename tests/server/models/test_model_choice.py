import pytest

from ibid_server.config import Settings
from ibid_server.errors import ModelError
from ibid_server.models.access import url_of
from ibid_server.models.model_choice import chat_model
from ibid_server.models.ollama_server import OllamaServer


def chosen(server, **settings):
    return chat_model(OllamaServer(url_of(server.host)), Settings(**settings)).name


@pytest.mark.parametrize("name", ["llama", "llama:latest", "Llama", "library/llama"])
def test_spellings_of_one_name_are_one_model(scripted_ollama, name):
    scripted_ollama.add_model("llama:latest")
    assert chosen(scripted_ollama, model=name) == "llama"


def test_the_default_comes_before_the_fallback_and_that_before_other_imports(scripted_ollama):
    for name in ["unrelated", "ibid-other", "ibid-smollm2-1.7b-instruct"]:
        scripted_ollama.add_model(name)
    assert chosen(scripted_ollama) == "qwen3.5:4b"
    del scripted_ollama.models["qwen3.5:4b"]
    assert chosen(scripted_ollama) == "ibid-smollm2-1.7b-instruct"
    del scripted_ollama.models["ibid-smollm2-1.7b-instruct:latest"]
    assert chosen(scripted_ollama) == "ibid-other"


def test_an_imported_embedder_is_passed_over(scripted_ollama):
    scripted_ollama.models.clear()
    scripted_ollama.add_model("ibid-vectors", "embedding")
    scripted_ollama.add_model("ibid-chat")
    assert chosen(scripted_ollama) == "ibid-chat"


@pytest.mark.parametrize("name", ["", "absent"])
def test_a_missing_model_points_to_setup(scripted_ollama, name):
    scripted_ollama.models.clear()
    with pytest.raises(ModelError, match=rf"does not have the model {name}.*`ibid setup`"):
        chosen(scripted_ollama, model=name)


def test_an_embedding_model_is_not_taken_for_a_chat_model(scripted_ollama):
    scripted_ollama.add_model("vectors", "embedding")
    with pytest.raises(ModelError, match="vectors is an embedding model"):
        chosen(scripted_ollama, model="vectors")


@pytest.mark.parametrize(
    ("name", "fields"), [("big:cloud", {}), ("big:120b-cloud", {}), ("alias", {"remote_host": "far.invalid"})]
)
def test_a_remote_model_is_refused_until_it_is_allowed(scripted_ollama, name, fields):
    scripted_ollama.add_model(name, **fields)
    with pytest.raises(ModelError, match="allow_remote_model"):
        chosen(scripted_ollama, model=name)
    assert scripted_ollama.sent("/api/show") == []
    assert chosen(scripted_ollama, model=name, allow_remote_model=True) == name
