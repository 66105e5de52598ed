"""Searches one corpus with the models at hand, and notes what it had to do without."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from ibid_indexer.embedding import Embedder
from ibid_indexer.store.snapshot import Mask
from ibid_server.corpus.corpus import Corpus, Scores
from ibid_server.errors import IbidError
from ibid_server.query.query import Query
from ibid_server.ranking.descriptions import Descriptions
from ibid_server.ranking.diversity import diversified
from ibid_server.ranking.parts import parts_of, with_each_part
from ibid_server.ranking.ranking import Ranked, broad_scores, rank
from ibid_server.ranking.reranker import Reranker, reranked
from ibid_server.ranking.search import Search
from ibid_server.ranking.seats import with_reasons_seated
from ibid_server.types import SearchMode

CANDIDATES, CANDIDATES_OF_A_PART = 100, 20
# The model and the scan of the vectors need no GIL, so they run while the words are being scored.
_BESIDE = ThreadPoolExecutor(8, "ibid-meaning")


@dataclass
class Retriever:
    corpus: Corpus
    embedder: Embedder | None = None
    complete: bool = True
    notices: list[str] = field(default_factory=list)
    reranker: Reranker = field(default_factory=Reranker)
    descriptions: Descriptions | None = None
    allowed: Mask | None = None
    """The rows that pass the filters, which are all that `search` returns."""

    @property
    def searched(self) -> Mask:
        return self.corpus.snapshot.live if self.allowed is None else self.allowed

    def search(self, query: Query, limit: int, mode: SearchMode = "fast") -> list[Ranked]:
        search, parts = self._search(query), [self._search(part) for part in parts_of(query)]
        ranked = rank(search, max(limit, CANDIDATES))
        if mode == "thorough":
            try:
                ranked = reranked(self.reranker, self.corpus, query, ranked)
            except IbidError as error:
                self.notices.append(f"The hits are not reranked. {error}")
        bests = [best for part in parts for best in rank(part, CANDIDATES_OF_A_PART)[:1]]
        ranked = with_reasons_seated(search, diversified(self.corpus, ranked, self.allowed))
        return with_each_part(ranked, bests)[:limit]

    def scores(self, query: Query) -> Scores:
        """A rough score for every row."""
        return broad_scores(self._search(query))[0]

    def _search(self, query: Query) -> Search:
        similarities = _BESIDE.submit(self._similarities, query.whole)
        return Search(self.corpus, query, similarities, self.descriptions, self.allowed)

    def _similarities(self, text: str) -> Scores | None:
        embedder, snapshot = self.embedder, self.corpus.snapshot
        if embedder is None or not text.strip() or not snapshot.embedded.any():
            return None
        try:
            return snapshot.similarities(embedder.embed_query(text))
        except IbidError as error:
            self.embedder = None
            self.notices.append(f"Only words and names were searched. {error}")
            return None
