"""A SmolLM3 of random weights in two shards, with a token for each ASCII character."""

import asyncio
import json
import string

import gguf
import numpy as np
import pytest
from safetensors.numpy import save_file
from support.chatting import reply, user
from support.llama_server import serving
from support.ollama import ollama_program

from ibid_server.config import Settings
from ibid_server.models import hugging_face
from ibid_server.models.chat import ChatModel
from ibid_server.models.hugging_face import Repository
from ibid_server.models.ollama_api import PATIENT
from ibid_server.models.own_server import OwnOllama
from ibid_server.models.progress import silent
from ibid_server.models.smollm_gguf import write_gguf

WIDTH, HEAD, LAYERS = 128, 32, 4
# Byte-level tokenizers spell a space and a line feed as these two letters.
VOCABULARY = [*string.ascii_letters, *string.digits, *string.punctuation, "Ġ", "Ċ", "ab"]
ADDED = {"<think>": False, "</think>": False, "<|im_start|>": True, "<|im_end|>": True}
TOKENS = [*VOCABULARY, *ADDED]
CONFIG = {
    "model_type": "smollm3",
    "vocab_size": len(TOKENS),
    "num_hidden_layers": LAYERS,
    "max_position_embeddings": 512,
    "hidden_size": WIDTH,
    "intermediate_size": WIDTH,
    "num_attention_heads": WIDTH // HEAD,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-6,
    "rope_theta": 5e6,
    "bos_token_id": TOKENS.index("<|im_start|>"),
    "eos_token_id": TOKENS.index("<|im_end|>"),
}
LAYER_SHAPES = {
    **dict.fromkeys(["input_layernorm", "post_attention_layernorm"], (WIDTH,)),
    **dict.fromkeys(["mlp.up_proj", "mlp.gate_proj", "mlp.down_proj"], (WIDTH, WIDTH)),
    **dict.fromkeys(["self_attn.q_proj", "self_attn.o_proj"], (WIDTH, WIDTH)),
    **dict.fromkeys(["self_attn.k_proj", "self_attn.v_proj"], (2 * HEAD, WIDTH)),
}


@pytest.fixture
def weights():
    shapes = {"embed_tokens": (len(TOKENS), WIDTH), "norm": (WIDTH,)}
    shapes |= {f"layers.{n}.{name}": shape for n in range(LAYERS) for name, shape in LAYER_SHAPES.items()}
    random = np.random.default_rng(0)
    return {f"model.{name}.weight": random.normal(0, 0.1, s).astype(np.float16) for name, s in shapes.items()}


@pytest.fixture
def files(tmp_path, weights):
    folder = tmp_path / "repository"
    folder.mkdir()
    tokenizer = {
        "model": {"vocab": {token: n for n, token in enumerate(VOCABULARY)}, "merges": [["a", "b"]]},
        "added_tokens": [{"id": TOKENS.index(t), "content": t, "special": ADDED[t]} for t in ADDED],
    }
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    for shard in (0, 1):
        part = dict(list(weights.items())[shard::2])
        save_file(part, folder / f"model-0000{shard + 1}-of-00002.safetensors")
    return {path.name: path for path in folder.iterdir()}


@pytest.fixture
def written(files, tmp_path):
    write_gguf(files, tmp_path / "model.gguf", silent)
    return gguf.GGUFReader(tmp_path / "model.gguf")


@pytest.fixture
def empty_ollama(tmp_path):
    """Not the shared one, where other tests would take the newest import for their chat model."""
    own = OwnOllama(tmp_path / "ollama")
    own.adopt(ollama_program(), private=True)
    yield own.start()
    own.stop()


def test_the_tensors_of_every_shard_are_written(written, weights):
    tensors = {tensor.name: tensor.data for tensor in written.tensors}
    assert len(tensors) == len(weights)
    assert np.array_equal(tensors["token_embd.weight"], weights["model.embed_tokens.weight"])
    assert np.array_equal(tensors["output_norm.weight"], weights["model.norm.weight"])


def test_the_halves_of_each_shared_key_head_are_interleaved(written, weights):
    [keys] = [tensor.data for tensor in written.tensors if tensor.name == "blk.1.attn_k.weight"]
    rows = weights["model.layers.1.self_attn.k_proj.weight"]
    assert np.array_equal(keys[HEAD : HEAD + 3], rows[[HEAD, HEAD + HEAD // 2, HEAD + 1]])


def test_added_tokens_follow_the_vocabulary_and_only_special_ones_are_hidden(written):
    fields = {name: field.contents() for name, field in written.fields.items()}
    assert (fields["general.architecture"], fields["tokenizer.ggml.pre"]) == ("smollm3", "smaug-bpe")
    assert fields["tokenizer.ggml.tokens"] == TOKENS
    types = [gguf.TokenType(number).name for number in fields["tokenizer.ggml.token_type"][-5:]]
    assert types == ["NORMAL", "USER_DEFINED", "USER_DEFINED", "CONTROL", "CONTROL"]


def assert_own_format_without_thinking(rendered):
    opening = "<|im_start|>system\n## Metadata\n\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n"
    assistant = "<|im_start|>assistant\n<think>\n\n</think>\n"
    assert rendered(("system", "Cite."), ("user", "A?"), ("assistant", "B."), ("user", "C?")) == (
        f"{opening}Cite.\n\n<|im_start|>user\nA?<|im_end|>\n{assistant}B.<|im_end|>\n"
        f"<|im_start|>user\nC?<|im_end|>\n{assistant}"
    )
    assert rendered(("user", "A?")).startswith(f"{opening}You are a helpful assistant.\n\n<|im_start|>user")


def test_llama_server_runs_the_file_in_its_own_format_without_thinking(files, tmp_path):
    def rendered(*turns):
        messages = [{"role": role, "content": content} for role, content in turns]
        return server.ask("/apply-template", {"messages": messages})["prompt"]

    write_gguf(files, tmp_path / "model.gguf", silent)
    with serving(tmp_path / "model.gguf") as server:
        assert_own_format_without_thinking(rendered)
        model = asyncio.run(ChatModel.connect(Settings(openai_url=server.url)))
        assert json.loads(reply(model, max_tokens=200, schema={"enum": [3, 7]})) in (3, 7)
        assert len(asyncio.run(model.next_word_chances(user("A?")))) > 1
        assert not model.thinks


@pytest.mark.parametrize(("gigabytes", "level"), [(8, "Q4_0"), (16, "Q8_0")])
def test_ollama_runs_the_quantised_import_in_its_own_format_without_thinking(
    files, empty_ollama, monkeypatch, gigabytes, level
):
    monkeypatch.setattr(hugging_face, "machine_memory", lambda: gigabytes * 10**9)
    monkeypatch.setattr(hugging_face, "hf_hub_download", lambda _, file, **__: files[file])
    repository = hugging_face.Repository("HuggingFaceTB/SmolLM3-Tiny", tuple(files), 6 * 10**9, 0)
    model = repository.import_into(empty_ollama, silent)

    def chat(*turns, **fields):
        messages = [{"role": role, "content": content} for role, content in turns]
        options = {"num_ctx": 512, "num_predict": 1}
        request = {"model": model, "messages": messages, "think": False, "stream": False, "options": options}
        return empty_ollama.request("POST", "/api/chat", request | fields, PATIENT)

    def rendered(*turns):
        return chat(*turns, _debug_render_only=True)["_debug_info"]["rendered_template"]

    assert_own_format_without_thinking(rendered)
    assert chat(("user", "A?"))["eval_count"] == 1
    assert (
        empty_ollama.request("POST", "/api/show", {"model": model})["details"]["quantization_level"] == level
    )


@pytest.mark.parametrize(
    ("gigabytes", "memory", "bits"), [(0.3, 4, 16), (3.4, 8, 8), (3.4, 6, 4), (6.2, 8, 4), (6.2, 16, 8)]
)
def test_a_large_model_gets_eight_bits_where_memory_allows(monkeypatch, gigabytes, memory, bits):
    monkeypatch.setattr("ibid_server.models.hugging_face.machine_memory", lambda: memory * 10**9)
    assert Repository("some/model", (), int(gigabytes * 10**9), 0).bits == bits
