"""An entailment model, which reads a few lines and one sentence."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ibid_server.config import Settings
from ibid_server.cross_encoders.model import CrossEncoder

Judge = Callable[[str, str], float]
"""The chance that the second text follows from the first."""
REPOSITORY = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MODEL = CrossEncoder(REPOSITORY, "judge-v1.onnx", max_tokens=320)
DOWNLOAD_BYTES = 380_000_000
_ENTAILMENT = 0


def judge_of(settings: Settings) -> Judge | None:
    return entailment if settings.judge and settings.embedder != "none" else None


@lru_cache(maxsize=1 << 10)
def entailment(premise: str, sentence: str) -> float:
    chances = np.exp(MODEL.logits(premise, sentence))
    return float(chances[_ENTAILMENT] / chances.sum())
