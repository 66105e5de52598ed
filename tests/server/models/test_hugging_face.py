import pytest
from huggingface_hub import hf_hub_download
from support.ollama import CHAT_REPO
from tokenizers import Tokenizer

from ibid_server.config import Settings
from ibid_server.models import catalogue
from ibid_server.models.access import url_of
from ibid_server.models.model_choice import choices
from ibid_server.models.ollama_api import PATIENT
from ibid_server.models.ollama_server import OllamaServer, full_name, imported_name
from ibid_server.models.setup import Setup

SMOLLM2 = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def continued(ollama, prompt, tokens):
    options = {"num_predict": tokens, "temperature": 0}
    request = {"model": ollama.model, "prompt": prompt, "raw": True, "stream": False, "options": options}
    return OllamaServer(url_of(ollama.host)).request("POST", "/api/generate", request, PATIENT)


def test_smollm2_reads_code_as_the_tokens_that_it_was_trained_on(ollama):
    code = "FEE = 1250\n\n\ndef total(order):\n    # The order's price\n    return order.price * 0.95 + FEE\n"
    tokenizer = Tokenizer.from_file(hf_hub_download(CHAT_REPO, "tokenizer.json")).compile()
    assert continued(ollama, code, 1)["prompt_eval_count"] == len(tokenizer.encode(code).ids)


def test_the_converted_weights_copy_a_line_of_code(ollama):
    line = "SHIPPING_FEE = order.weight * 5\n"
    assert continued(ollama, line * 5 + "SHIPPING_FEE", 8)["response"].startswith(" = order.weight * 5")


@pytest.mark.parametrize("repo", [None, SMOLLM2])
@pytest.mark.parametrize(("splitting", "imports"), [("default", 1), ("smollm", 0)])
def test_setup_redoes_an_import_that_splits_wrongly(scripted_ollama, repo, splitting, imports):
    name = imported_name(SMOLLM2)
    scripted_ollama.models.clear()
    scripted_ollama.add_model(name)
    scripted_ollama.models[full_name(name)]["model_info"] = {"tokenizer.ggml.pre": splitting}
    steps = Setup(Settings(ollama_host=scripted_ollama.host, embedder="none"), repo).steps()
    assert [step.title for step in steps] == [f"Import {SMOLLM2} from Hugging Face"] * imports


@pytest.mark.parametrize(
    ("gigabytes", "installed", "fallback"),
    [
        (8, "other", "ibid-smollm3-3b"),
        (6, "other", "ibid-smollm2-1.7b-instruct"),
        (2, "other", "ibid-smollm2-1.7b-instruct"),
        (32, "ibid-smollm2-1.7b-instruct", "ibid-smollm2-1.7b-instruct"),
    ],
)
def test_the_fallback_suits_the_memory_unless_one_is_installed(
    scripted_ollama, monkeypatch, gigabytes, installed, fallback
):
    monkeypatch.setattr(catalogue, "machine_memory", lambda: gigabytes * catalogue.GB)
    scripted_ollama.add_model(installed)
    settings = Settings(ollama_host=scripted_ollama.host)
    assert Setup(settings, repo="").model() == choices(settings)[-1].name == fallback
