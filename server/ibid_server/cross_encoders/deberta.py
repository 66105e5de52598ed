"""DeBERTa v3 with a classifier. Its attention also weighs how far apart two tokens are."""

import re
from functools import cached_property
from typing import Any

import numpy as np
from onnx import TensorProto

from ibid_server.cross_encoders.graph import Encoder

_FLIPPED = [0, 1, 3, 2]


class Deberta(Encoder):
    def logits(self) -> str:
        # The table is half of the model, and stays in half precision.
        words = self.op("Gather", self.weights["deberta.embeddings.word_embeddings.weight"], "input_ids")
        state = self.normalized(self.op("Cast", words, to=TensorProto.FLOAT), "deberta.embeddings")
        pooled = self.dense(self.first_token(state, "deberta.encoder"), "pooler.dense")
        return self.dense(self.op("Gelu", pooled), "classifier")

    def dense(self, state: str, name: str) -> str:
        if re.search(r"\d\.output\.dense$", name):
            self.exact_nodes.append(f"MatMul_{len(self._nodes)}")
        return super().dense(state, name)

    def projected(self, state: str, name: str, part: str) -> str:
        return self.dense(state, f"{name}.{part}_proj")

    def attention_scores(self, query: str, key: str, name: str) -> str:
        by_content = self.op("MatMul", query, self.op("Transpose", key, perm=_FLIPPED))
        from_query = self._by_distance(query, f"{name}.key_proj", self._buckets[0])
        from_key = self._by_distance(key, f"{name}.query_proj", self._buckets[1])
        total = self.op("Sum", by_content, from_query, self.op("Transpose", from_key, perm=_FLIPPED))
        return self.op("Mul", total, np.array((3 * self.head_width) ** -0.5, np.float32))

    def _by_distance(self, state: str, projection: str, buckets: str) -> str:
        table = self._distances @ self.weight(f"{projection}.weight").T + self.weight(f"{projection}.bias")
        by_head = table.reshape(-1, self.heads, self.head_width).transpose(1, 2, 0)
        self.exact_nodes.append(scores := self.op("MatMul", state, by_head))
        return self.op("GatherElements", scores, buckets, axis=3)

    @cached_property
    def _distances(self) -> Any:
        table = self.weight("deberta.encoder.rel_embeddings.weight")
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(
            table.var(1, keepdims=True) + self.config["layer_norm_eps"]
        )
        return table * self.weight("deberta.encoder.LayerNorm.weight") + self.weight(
            "deberta.encoder.LayerNorm.bias"
        )

    @cached_property
    def _buckets(self) -> tuple[str, str]:
        """For each pair of tokens, its row of `_distances`; and the same from the other token's side."""
        span, longest = self.config["position_buckets"], self.config["max_position_embeddings"]
        near, distances = span // 2, np.arange(-longest, longest)
        far = np.log(np.maximum(abs(distances), near) / near) / np.log((longest - 1) / near)
        rows = np.where(
            abs(distances) <= near, distances, (np.ceil(far * (near - 1)) + near) * np.sign(distances)
        )
        positions = self.positions()
        apart = self.op("Sub", self.op("Transpose", self.op("Add", positions, np.array(longest))), positions)
        pairs = self.op("Gather", np.clip(rows + span, 0, 2 * span - 1).astype(np.int64), apart)
        buckets = self.op("Expand", pairs, np.array([1, self.heads, 1, 1]))
        return buckets, self.op("Transpose", buckets, perm=_FLIPPED)
