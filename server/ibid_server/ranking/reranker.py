"""A cross-encoder, which reads a question and a passage together."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ibid_indexer.embedding.onnx import Bert, model_file
from ibid_indexer.store.database import private_folder
from ibid_indexer.system import usable_cores
from ibid_indexer.terms import word_parts, words
from ibid_server.corpus.corpus import Corpus
from ibid_server.errors import IbidError
from ibid_server.folders import cache_folder
from ibid_server.query.parsing import Query
from ibid_server.ranking.scoring import Ranked

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
CONVERTED = "reranker-v1.onnx"
MAX_TOKENS = 176
RERANKED = 24
QUESTION_CHARS = 300
# The logits span about 20, and the first ranking knows things that the text alone does not say.
LOGIT_WEIGHT = 0.03


class Reranker:
    """Downloads and converts its model on first use."""

    def __init__(self) -> None:
        self._loading = threading.Lock()
        self._bert: Bert | None = None

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """Logits: above 0, the text more likely than not answers the query."""
        bert = self._model()
        with ThreadPoolExecutor(usable_cores(), "ibid-rerank") as pool:
            return list(pool.map(lambda text: float(bert.run((query, text))[0]), texts))

    def _model(self) -> Bert:
        with self._loading:
            if self._bert is None:
                self._bert = Bert(_converted(), model_file(REPOSITORY, "tokenizer.json", True), MAX_TOKENS)
            return self._bert


_RERANKER = Reranker()


def reranked(corpus: Corpus, query: Query, ranked: Sequence[Ranked]) -> list[Ranked]:
    """Blend the cross-encoder's view of the best hits into their scores; the rest count as its worst."""
    head = ranked[:RERANKED]
    logits = _RERANKER.scores(
        _prose(query.whole[:QUESTION_CHARS]), [_passage(corpus, hit.row) for hit in head]
    )
    gains = [logit - min(logits) for logit in logits]
    blended = [
        replace(hit, score=hit.score + LOGIT_WEIGHT * gain, signals={**hit.signals, "reranker": gain})
        for hit, gain in zip(head, gains, strict=True)
    ]
    return [*sorted(blended, key=lambda hit: -hit.score), *ranked[RERANKED:]]


def _passage(corpus: Corpus, row: int) -> str:
    hit = corpus.hit(row)
    return ". ".join(map(_prose, [hit.path.rpartition("/")[2], hit.symbol or "", hit.text]))


def _prose(text: str) -> str:
    return " ".join(part for word in words(text) for part in word_parts(word))


def _converted() -> Path:
    target = cache_folder() / "models" / CONVERTED
    if not target.exists():
        from ibid_server.ranking.reranker_graph import convert

        weights, config = (
            model_file(REPOSITORY, name, True) for name in ("model.safetensors", "config.json")
        )
        try:
            private_folder(target.parent)
            convert(weights, config, target)
        except OSError as error:
            raise IbidError(
                f"{target} cannot be written: {error.strerror}. Free some space there."
            ) from error
    return target
