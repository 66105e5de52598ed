"""Assembles an encoder's ONNX graph from its published weights, without PyTorch."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


class Encoder(ABC):
    """It takes one unpadded sequence, so it needs no attention mask."""

    def __init__(self, weights: dict[str, Any], config: dict[str, Any]) -> None:
        self.weights, self.config = weights, config
        self.heads: int = config["num_attention_heads"]
        self.head_width: int = config["hidden_size"] // self.heads
        self.exact_nodes: list[str] = []
        """Those that eight bits would distort."""
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    @abstractmethod
    def logits(self) -> str: ...

    @abstractmethod
    def attention_scores(self, query: str, key: str, name: str) -> str:
        """Both are split by head."""

    def model(self) -> onnx.ModelProto:
        output = helper.make_tensor_value_info(self.logits(), TensorProto.FLOAT, [1, "labels"])
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("input_ids", "attention_mask", "token_type_ids")
        ]
        graph = helper.make_graph(self._nodes, "cross-encoder", inputs, [output], self._constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)

    def first_token(self, state: str, name: str) -> str:
        """After every layer."""
        for number in range(self.config["num_hidden_layers"]):
            state = self._layer(state, f"{name}.layer.{number}")
        return self.op("Gather", state, np.array(0), axis=1)

    def positions(self) -> str:
        return self.op("CumSum", "attention_mask", np.array(1), exclusive=1)

    def projected(self, state: str, name: str, part: str) -> str:
        return self.dense(state, f"{name}.{part}")

    def dense(self, state: str, name: str) -> str:
        product = self.op("MatMul", state, self.weight(f"{name}.weight").T)
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def normalized(self, state: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.op("LayerNormalization", state, scale, bias, epsilon=self.config["layer_norm_eps"])

    def weight(self, name: str) -> Any:
        return self.weights[name].astype(np.float32)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, whose inputs are names or arrays, and return the name of its output."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], output, **attributes))
        return output

    def _layer(self, state: str, name: str) -> str:
        attended = self.dense(
            self._attention(state, f"{name}.attention.self"), f"{name}.attention.output.dense"
        )
        state = self.normalized(self.op("Add", attended, state), f"{name}.attention.output")
        widened = self.op("Gelu", self.dense(state, f"{name}.intermediate.dense"))
        return self.normalized(
            self.op("Add", self.dense(widened, f"{name}.output.dense"), state), f"{name}.output"
        )

    def _attention(self, state: str, name: str) -> str:
        def by_head(part: str) -> str:
            split = self.op("Reshape", self.projected(state, name, part), np.array([0, 0, self.heads, -1]))
            return self.op("Transpose", split, perm=[0, 2, 1, 3])

        shares = self.op("Softmax", self.attention_scores(by_head("query"), by_head("key"), name))
        mixed = self.op("Transpose", self.op("MatMul", shares, by_head("value")), perm=[0, 2, 1, 3])
        return self.op("Reshape", mixed, np.array([0, 0, -1]))

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant_{len(self._constants)}"))
        return str(self._constants[-1].name)
