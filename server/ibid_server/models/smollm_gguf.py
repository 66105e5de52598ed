"""Converts SmolLM2 and SmolLM3 to GGUF, which Ollama's own converter cannot do well.

It lacks SmolLM3's architecture, and does not recognise how SmolLM2's tokenizer splits text. Its default
splitting cuts a space from the punctuation after it, as in ` =`, so that code reaches the model as more
tokens, in sequences that it was not trained on.
"""

import json
import math
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Type
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from ibid_server.models.api import Json
from ibid_server.models.chat_formats import CHATML, SMOLLM3
from ibid_server.models.progress import Progress

# By the configuration's `model_type`, which is also llama.cpp's name for the architecture.
_PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}
_TYPES = {4: Type.Q4_0, 8: Type.Q8_0, 16: Type.F16}


def write_gguf(files: Mapping[str, Path], target: Path, progress: Progress, bits: int = 16) -> None:
    """Holds one tensor in memory at a time. The file runs in Ollama and in llama.cpp's own server."""
    config = json.loads(files["config.json"].read_bytes())
    tensors = _tensors(files)
    types = {name: _stored_type(name, tensor, bits) for name, tensor in tensors.items()}
    with closing(gguf.GGUFWriter(target, config["model_type"])) as writer:
        writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{_TYPES[bits].name}"])
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        _add_architecture(writer, config)
        _add_tokenizer(writer, json.loads(files["tokenizer.json"].read_bytes()), config)
        _write_header(writer, tensors, types, config)
        for done, (name, tensor) in enumerate(tensors.items()):
            progress("Converting the model", done, len(tensors))
            writer.write_tensor_data(gguf.quantize(_weights(name, tensor, config), types[name]))


def _tensors(files: Mapping[str, Path]) -> dict[str, LocalTensor]:
    shards = [SafetensorsLocal(files[name]) for name in sorted(files) if name.endswith(".safetensors")]
    return {name: tensor for shard in shards for name, tensor in shard.tensors.items()}


def _add_architecture(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(_head_size(config))


def _add_tokenizer(writer: gguf.GGUFWriter, tokenizer: Json, config: Json) -> None:
    added = tokenizer["added_tokens"]
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(ids, key=ids.get)
    # A control token is left out of a reply's text, where `<think>` and `<code>` have to show.
    types = {
        token["content"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for token in added
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template((SMOLLM3 if config["model_type"] == "smollm3" else CHATML).jinja)


def _write_header(
    writer: gguf.GGUFWriter, tensors: Mapping[str, LocalTensor], types: Mapping[str, Type], config: Json
) -> None:
    # SmolLM3 has the same tensors as Llama.
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in tensors.items():
        gguf_name = names[name.removesuffix(".weight")] + ".weight"
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, types[name])
        writer.add_tensor_info(gguf_name, shape, np.dtype(np.uint8), math.prod(shape), types[name])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()


def _weights(name: str, tensor: LocalTensor, config: Json) -> NDArray[np.float32]:
    weights = gguf.dequantize(tensor.mmap_bytes(), Type[tensor.dtype])
    if name.endswith(("q_proj.weight", "k_proj.weight")):
        # Rotary embedding pairs a head's two halves in Transformers, and neighbouring rows in llama.cpp.
        weights = weights.reshape(-1, 2, _head_size(config) // 2, tensor.shape[1]).swapaxes(1, 2)
    return weights.reshape(tensor.shape)


def _stored_type(name: str, tensor: LocalTensor, bits: int) -> Type:
    """llama.cpp needs the norms, the only vectors, in full precision. The vocabulary keeps 8 bits."""
    if len(tensor.shape) == 1:
        return Type.F32
    return _TYPES[bits if ".layers." in name else max(bits, 8)]


def _head_size(config: Json) -> int:
    return int(config["hidden_size"] // config["num_attention_heads"])
