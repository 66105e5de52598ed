"""Turns a ModernBERT embedder's published weights into an int8 ONNX model, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx  # which also teaches NumPy the bfloat16 of the weights
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_ROWS_AT_A_TIME = 10_000


def converted(weights: Path, config: Path, max_tokens: int) -> bytes:
    graph = _Graph(load_file(weights), json.loads(config.read_bytes()), max_tokens)
    return bytes(graph.model().SerializeToString())


class _Graph:
    """It takes one unpadded sequence, and gives the state of its first token."""

    def __init__(self, weights: dict[str, Any], config: dict[str, Any], max_tokens: int) -> None:
        self._weights, self._config = weights, config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._heads: int = config["num_attention_heads"]
        self._head_width: int = config["hidden_size"] // self._heads
        positions = self._op(
            "Squeeze", self._op("CumSum", "attention_mask", np.array(1), exclusive=1), np.array([0])
        )
        steps = np.arange(max_tokens)
        self._turns = {kind: self._turn(kind, steps, positions) for kind in ("global", "local")}
        is_far = abs(steps[:, None] - steps) > config["local_attention"] // 2
        rows = self._op("Gather", np.where(is_far, -1e9, 0).astype(np.float32), positions)
        self._window = self._op("Gather", rows, positions, axis=1)

    def model(self) -> onnx.ModelProto:
        state = self._normalized(self._embeddings(), "embeddings.norm")
        for number in range(self._config["num_hidden_layers"]):
            state = self._layer(state, number)
        first = self._normalized(self._op("Gather", state, np.array(0), axis=1), "final_norm")
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "attention_mask", "token_type_ids")
        ]
        output = helper.make_tensor_value_info(first, TensorProto.FLOAT, [1, self._config["hidden_size"]])
        graph = helper.make_graph(self._nodes, "embedder", inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)

    def _embeddings(self) -> str:
        table = self._weights["embeddings.tok_embeddings.weight"]
        pieces = (table[start : start + _ROWS_AT_A_TIME] for start in range(0, len(table), _ROWS_AT_A_TIME))
        codes, scales = map(np.concatenate, zip(*(_quantized(piece, 127) for piece in pieces), strict=True))
        rows = self._op("Cast", self._op("Gather", codes, "input_ids"), to=TensorProto.FLOAT)
        return self._op("Mul", rows, self._op("Gather", scales, "input_ids"))

    def _layer(self, state: str, number: int) -> str:
        name = f"layers.{number}"
        kind = "local" if number % self._config["global_attn_every_n_layers"] else "global"
        seen = self._normalized(state, f"{name}.attn_norm") if number else state
        state = self._op("Add", state, self._attention(seen, f"{name}.attn", kind))
        if number == self._config["num_hidden_layers"] - 1:
            state = self._op("Gather", state, np.array([0]), axis=1)
        seen = self._normalized(state, f"{name}.mlp_norm")
        signal, gate = (
            self._dense(seen, part) for part in np.split(self._weights[f"{name}.mlp.Wi.weight"], 2)
        )
        gated = self._op("Mul", self._activated(signal), gate)
        # A few tokens have values so large that one scale for all would lose the rest.
        sizes = self._op("ReduceL2", gated, np.array([-1]))
        narrowed = self._dense(self._op("Div", gated, sizes), self._weights[f"{name}.mlp.Wo.weight"])
        return self._op("Add", state, self._op("Mul", narrowed, sizes))

    def _activated(self, signal: str) -> str:
        return self._op("Mul", signal, self._op("Sigmoid", signal))

    def _attention(self, state: str, name: str, kind: str) -> str:
        def by_head(weights: Any) -> str:
            split = self._op("Reshape", self._dense(state, weights), np.array([0, 0, self._heads, -1]))
            return self._op("Transpose", split, perm=[0, 2, 1, 3])

        query, key, value = map(by_head, np.split(self._weights[f"{name}.Wqkv.weight"], 3))
        query = self._op("Mul", self._rotated(query, kind), np.array(self._head_width**-0.5, np.float32))
        scores = self._op("MatMul", query, self._op("Transpose", self._rotated(key, kind), perm=[0, 1, 3, 2]))
        shares = self._op("Softmax", self._op("Add", scores, self._window) if kind == "local" else scores)
        mixed = self._op("Transpose", self._op("MatMul", shares, value), perm=[0, 2, 1, 3])
        return self._dense(
            self._op("Reshape", mixed, np.array([0, 0, -1])), self._weights[f"{name}.Wo.weight"]
        )

    def _turn(self, kind: str, steps: Any, positions: str) -> tuple[str, str]:
        """The cosines and sines that stand for each token's position."""
        speeds = self._config[f"{kind}_rope_theta"] ** -(np.arange(0, self._head_width, 2) / self._head_width)
        angles = np.tile(np.outer(steps, speeds), 2).astype(np.float32)
        return self._op("Gather", np.cos(angles), positions), self._op("Gather", np.sin(angles), positions)

    def _rotated(self, state: str, kind: str) -> str:
        (cosines, sines), half = self._turns[kind], self._head_width // 2
        quarter_turn = np.kron([[0, 1], [-1, 0]], np.eye(half)).astype(np.float32)
        turned = self._op("MatMul", state, quarter_turn)
        return self._op("Add", self._op("Mul", state, cosines), self._op("Mul", turned, sines))

    def _dense(self, state: str, weights: Any) -> str:
        # Seven bits keep the products from saturating on processors without VNNI.
        codes, scales = _quantized(weights, 63)
        return self._op("DynamicQuantizeMatMul", state, codes.T, scales.ravel(), domain="com.microsoft")

    def _normalized(self, state: str, name: str) -> str:
        scale = self._weights[f"{name}.weight"].astype(np.float32)
        return self._op("LayerNormalization", state, scale, epsilon=self._config["norm_eps"])

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, whose inputs are names or arrays, and return the name of its output."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(helper.make_node(kind, names, [f"{kind}_{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant_{len(self._constants)}"))
        return str(self._constants[-1].name)


def _quantized(weights: Any, largest: int) -> tuple[Any, Any]:
    """Whole numbers, and a scale for each row."""
    exact = weights.astype(np.float32)
    scales = np.maximum(abs(exact).max(axis=1, keepdims=True), 1e-12) / largest
    return np.rint(exact / scales).astype(np.int8), scales
