"""One query against one corpus, with the scores that several signals share."""

from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_indexer.terms import word_terms, words
from ibid_server.corpus.corpus import Corpus, Scores
from ibid_server.query.query import Query
from ibid_server.ranking import bm25
from ibid_server.ranking.descriptions import Descriptions

PEERS = 10
# Below this cosine, a chunk that shares no word with the question is about something else.
LEAST_SIMILARITY = 0.25


@dataclass(frozen=True)
class Search:
    corpus: Corpus
    query: Query
    similarities: Future[Scores | None]
    descriptions: Descriptions | None = None
    allowed: Mask | None = None
    """The rows that pass the filters."""

    @property
    def searched(self) -> Mask:
        return self.corpus.snapshot.live if self.allowed is None else self.allowed

    @cached_property
    def matching(self) -> Mask:
        """The rows searched that share a word with the question, or are near it in meaning."""
        return self.searched & ((self.term_scores > 0) | (self.cosines > LEAST_SIMILARITY))

    @cached_property
    def term_scores(self) -> Scores:
        scores = bm25.chunk_scores(self.corpus, self.query.terms)
        return scaled(scores if self.allowed is None else scores * self.allowed)

    @cached_property
    def cosines(self) -> Scores:
        """A match that has no vector yet, as after a save, is taken to be as near as the best that have."""
        snapshot = self.corpus.snapshot
        if (similarities := self.similarities.result()) is None:
            return self.corpus.zeros()
        cosines = np.maximum(similarities, 0)
        embedded = snapshot.embedded
        if (waiting := (self.term_scores > 0) & ~embedded).any():
            rows = np.flatnonzero(embedded)
            peers = rows[np.argpartition(-self.term_scores[rows], min(PEERS, len(rows)) - 1)[:PEERS]]
            cosines[waiting] = cosines[peers].mean()
        return cosines

    @cached_property
    def shares(self) -> dict[str, float]:
        """How much of the question each term is. Rare terms are more of it."""
        weights = self.corpus.weights(self.query.terms)
        return {term: weight / sum(weights.values()) for term, weight in weights.items()}

    @cached_property
    def compounds(self) -> set[str]:
        """Each two neighbouring words as one, since "router group" may be written `routergroup`."""
        return {
            term
            for pair in pairwise(words(self.query.text.lower()))
            for term in word_terms("".join(pair))[-1:]
        }


def scaled(scores: Scores) -> Scores:
    best = scores.max(initial=0)
    return scores / best if best else scores
