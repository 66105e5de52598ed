"""A cross-encoder, which reads a question and a passage together."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ibid_indexer.system import usable_cores
from ibid_indexer.terms import word_parts, words
from ibid_server.corpus.corpus import Corpus
from ibid_server.cross_encoders.model import CrossEncoder
from ibid_server.query.parsing import Query
from ibid_server.ranking.scoring import Ranked

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
MAX_TOKENS = 176
RERANKED = 24
QUESTION_CHARS = 300
# The logits span about 20, and the first ranking knows things that the text alone does not say.
LOGIT_WEIGHT = 0.03


RERANKER = CrossEncoder(REPOSITORY, "reranker-v1.onnx", MAX_TOKENS)


def scores(query: str, texts: Sequence[str]) -> list[float]:
    """Logits: above 0, the text more likely than not answers the query."""
    RERANKER.load()
    with ThreadPoolExecutor(usable_cores(), "ibid-rerank") as pool:
        return list(pool.map(lambda text: float(RERANKER.logits(query, text)[0]), texts))


def reranked(corpus: Corpus, query: Query, ranked: Sequence[Ranked]) -> list[Ranked]:
    """Blend the cross-encoder's view of the best hits into their scores; the rest count as its worst."""
    head = ranked[:RERANKED]
    logits = scores(_prose(query.whole[:QUESTION_CHARS]), [_passage(corpus, hit.row) for hit in head])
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
