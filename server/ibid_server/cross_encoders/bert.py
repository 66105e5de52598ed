"""BERT with a classifier."""

import numpy as np

from ibid_server.cross_encoders.graph import Encoder


class Bert(Encoder):
    def logits(self) -> str:
        word, position, kind = (
            self.op("Gather", self.weight(f"bert.embeddings.{table}_embeddings.weight"), ids)
            for table, ids in (
                ("word", "input_ids"),
                ("position", self.positions()),
                ("token_type", "token_type_ids"),
            )
        )
        state = self.normalized(self.op("Add", self.op("Add", word, position), kind), "bert.embeddings")
        pooled = self.dense(self.first_token(state, "bert.encoder"), "bert.pooler.dense")
        return self.dense(self.op("Tanh", pooled), "classifier")

    def attention_scores(self, query: str, key: str, name: str) -> str:
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
        return self.op("Mul", scores, np.array(self.head_width**-0.5, np.float32))
