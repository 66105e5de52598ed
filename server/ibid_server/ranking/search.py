"""What a request may search, and one query against that, with the scores that several signals share."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ibid_indexer.embedding import Embedder, Matrix
from ibid_indexer.embedding.minilm import MiniLM
from ibid_indexer.embedding.onnx import InProcess
from ibid_indexer.store.snapshot import Mask
from ibid_indexer.terms import word_terms, words
from ibid_server.corpus import bm25
from ibid_server.corpus.corpus import Corpus, Scores, scaled
from ibid_server.corpus.word_forms import Forms, forms_of
from ibid_server.errors import IbidError, Notice
from ibid_server.query.parsing import Query
from ibid_server.ranking.descriptions import Descriptions
from ibid_server.types import Skipped

PEERS = 10
# A chunk with this share of the highest possible BM25 score shows that the question has the right words.
WELL_MATCHED = 0.2
# However right the words of a long question are, one chunk meets only so many.
MOST_TERMS_MET = 10
# Below this cosine, a chunk that shares no word with the question is about something else.
LEAST_SIMILARITY = 0.25
# Everyday words are far from all code, so once one chunk is near enough, those this close behind it count.
RANGE_OF_PLAIN_SIMILARITY = 0.2
# The model and the scan of the vectors need no GIL, so they run while the words are being scored.
_BESIDE = ThreadPoolExecutor(8, "ibid-meaning")


class QueryVectors:
    """Embeds each text of one request once. An embedder that has failed is not waited for again."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self.is_english_only = isinstance(embedder, MiniLM)
        self._floor = embedder.floor if isinstance(embedder, InProcess) else 0.0
        self._vectors: dict[str, Matrix] = {}
        self._failure: IbidError | None = None

    def likeness(self, cosines: Matrix) -> Matrix:
        """On MiniLM's scale, for which the weights and limits are set."""
        return (cosines - self._floor) / (1 - self._floor) if self._floor else cosines

    def of(self, text: str) -> Matrix:
        if self._failure:
            raise self._failure
        try:
            if text not in self._vectors:
                self._vectors[text] = self.embedder.embed_query(text)
        except IbidError as error:
            self._failure = error
            raise
        return self._vectors[text]


@dataclass(frozen=True)
class View:
    """The workspace as one request sees it."""

    corpus: Corpus
    vectors: QueryVectors | None = None
    descriptions: Descriptions | None = None
    allowed: Mask | None = None
    """The rows that pass the filters."""
    complete: bool = True
    notices: tuple[Notice, ...] = ()
    """What it lacks."""
    unread: Callable[[], Sequence[Skipped]] = list
    """Gives the files that were skipped and may hold text."""
    unattached: Callable[[], Sequence[Notice]] = list
    """Gives an offer to attach each folder that is linked in."""
    implied: str = ""
    """Names that tell none of its rows from another, as that of the one package that it holds."""

    @property
    def searched(self) -> Mask:
        return self.corpus.snapshot.live if self.allowed is None else self.allowed

    @property
    def has_vectors(self) -> bool:
        return self.vectors is not None and bool(self.corpus.snapshot.embedded.any())

    def within(self, rows: Mask) -> "View":
        return replace(self, allowed=self.searched & rows)


class Search:
    def __init__(self, view: View, query: Query, whole: "Search | None" = None) -> None:
        """A part of a question has words of its own, and the meaning of the `whole`."""
        self.view, self.corpus, self.query = view, view.corpus, query
        self._similarities: Future[Scores | None] = (
            whole._similarities if whole else _BESIDE.submit(self._scan)
        )

    @property
    def fault(self) -> Notice | None:
        """Why meaning played no part."""
        error = self._similarities.exception()
        return (
            error.notice.after("Only words and names were searched.")
            if isinstance(error, IbidError)
            else None
        )

    @cached_property
    def matching(self) -> Mask:
        """The rows searched that share a word with the question, or are near it in meaning."""
        least = LEAST_SIMILARITY
        if self.plainness and (best := (self.cosines * self.view.searched).max()) > least:
            least = min(least, best - RANGE_OF_PLAIN_SIMILARITY)
        return self.view.searched & ((self.term_scores > 0) | (self.cosines > least))

    @cached_property
    def forms(self) -> Forms:
        return forms_of(self.corpus, self.query)

    @cached_property
    def term_scores(self) -> Scores:
        return scaled(self._bm25)

    @cached_property
    def plainness(self) -> float:
        """From 0 to 1, how far the question is put in other words than the files have."""
        query, vectors = self.query, self.view.vectors
        if not (vectors and query.terms) or query.phrases or any(name.certainty == 1 for name in query.names):
            return 0
        possible = sum(self.corpus.weights(query.terms).values()) * min(MOST_TERMS_MET / len(query.terms), 1)
        matched = float(self._bm25.max(initial=0)) / possible
        if matched >= WELL_MATCHED or (vectors.is_english_only and not query.is_plainly_english):
            return 0
        embedded = np.count_nonzero(self.corpus.snapshot.embedded) / self.corpus.chunk_count
        return float(embedded * (1 - (matched / WELL_MATCHED) ** 2))

    @cached_property
    def cosines(self) -> Scores:
        """A match that has no vector yet, as after a save, is taken to be as near as the best that have."""
        embedded = self.corpus.snapshot.embedded
        waiting = (self.term_scores > 0) & ~embedded
        if self.fault or (cosines := self._similarities.result()) is None:
            return self.corpus.zeros()
        if waiting.any():
            cosines, rows = cosines.copy(), np.flatnonzero(embedded)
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

    @cached_property
    def _bm25(self) -> Scores:
        scores = bm25.chunk_scores(self.corpus, self.query.terms, self.forms)
        return scores if self.view.allowed is None else scores * self.view.allowed

    def _scan(self) -> Scores | None:
        if self.view.vectors and self.view.has_vectors and self.query.whole.strip():
            cosines = self.corpus.snapshot.similarities(self.view.vectors.of(self.query.whole))
            return np.maximum(self.view.vectors.likeness(cosines), 0)
        return None
