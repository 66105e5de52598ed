"""Turns a BERT cross-encoder's published weights into an int8 ONNX model, without PyTorch."""

import json
import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from ibid_indexer.embedding.onnx import runtime


def convert(weights: Path, config: Path, target: Path) -> None:
    runtime()
    from onnxruntime.quantization import quantize_dynamic

    model = _Graph(load_file(weights), json.loads(config.read_bytes())).model()
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        exact, small = Path(scratch, "exact.onnx"), Path(scratch, "small.onnx")
        onnx.save(model, exact)
        logging.disable(logging.WARNING)  # the quantizer gives advice through the root logger
        try:
            # Seven bits keep the products from saturating on processors without VNNI.
            quantize_dynamic(exact, small, ["MatMul"], per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        small.replace(target)


class _Graph:
    """It takes one unpadded sequence, so it needs no attention mask."""

    def __init__(self, weights: dict[str, Any], config: dict[str, Any]) -> None:
        self._weights, self._config = weights, config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def model(self) -> onnx.ModelProto:
        state = self._embeddings()
        for number in range(self._config["num_hidden_layers"]):
            state = self._layer(state, f"bert.encoder.layer.{number}")
        first_token = self._op("Gather", state, np.array(0), axis=1)
        score = self._dense(self._op("Tanh", self._dense(first_token, "bert.pooler.dense")), "classifier")
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "attention_mask", "token_type_ids")
        ]
        output = helper.make_tensor_value_info(score, TensorProto.FLOAT, [1, 1])
        graph = helper.make_graph(self._nodes, "cross-encoder", inputs, [output], self._constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)

    def _embeddings(self) -> str:
        positions = self._op("CumSum", "attention_mask", np.array(1), exclusive=1)
        word, position, kind = (
            self._op("Gather", self._weights[f"bert.embeddings.{table}_embeddings.weight"], ids)
            for table, ids in (
                ("word", "input_ids"),
                ("position", positions),
                ("token_type", "token_type_ids"),
            )
        )
        return self._normalized(self._op("Add", word, position), kind, "bert.embeddings")

    def _layer(self, state: str, name: str) -> str:
        attended = self._dense(
            self._attention(state, f"{name}.attention.self"), f"{name}.attention.output.dense"
        )
        state = self._normalized(attended, state, f"{name}.attention.output")
        widened = self._op("Gelu", self._dense(state, f"{name}.intermediate.dense"))
        return self._normalized(self._dense(widened, f"{name}.output.dense"), state, f"{name}.output")

    def _attention(self, state: str, name: str) -> str:
        width, heads = self._config["hidden_size"], self._config["num_attention_heads"]

        def by_head(part: str, order: list[int]) -> str:
            split = self._op("Reshape", self._dense(state, f"{name}.{part}"), np.array([0, 0, heads, -1]))
            return self._op("Transpose", split, perm=order)

        scores = self._op("MatMul", by_head("query", [0, 2, 1, 3]), by_head("key", [0, 2, 3, 1]))
        shares = self._op("Softmax", self._op("Mul", scores, np.array((width / heads) ** -0.5, np.float32)))
        mixed = self._op("MatMul", shares, by_head("value", [0, 2, 1, 3]))
        return self._op("Reshape", self._op("Transpose", mixed, perm=[0, 2, 1, 3]), np.array([0, 0, width]))

    def _dense(self, state: str, name: str) -> str:
        product = self._op("MatMul", state, self._weights[f"{name}.weight"].T)
        return self._op("Add", product, self._weights[f"{name}.bias"])

    def _normalized(self, state: str, residual: str, name: str) -> str:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total = self._op("Add", state, residual)
        return self._op("LayerNormalization", total, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, whose inputs are names or arrays, and return the name of its output."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], output, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant_{len(self._constants)}"))
        return str(self._constants[-1].name)
