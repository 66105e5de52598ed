"""The newest files, for filters alone, and the newest commits, for "what changed lately?"."""

import re

import numpy as np

from ibid_indexer.store.segment import Rows
from ibid_indexer.terms import terms
from ibid_server.corpus.catalog import column
from ibid_server.corpus.corpus import Scores
from ibid_server.corpus.dates import file_days
from ibid_server.corpus.roles import NEWS, Role, file_roles
from ibid_server.ranking import bm25
from ibid_server.ranking.search import Search

RECENT_COMMITS = 6
_RECENT = re.compile(NEWS, re.IGNORECASE)
_NO_TOPIC = frozenset(
    terms("recent recently lately latest newest last few changes commits worked list summarize summarise")
    + terms("project repo repository codebase code")
)
_seconds = column(lambda file: file.metadata.seconds, np.int64)


def listing(search: Search) -> Scores:
    """Each file's first row, by steps so large that no other signal changes the order."""
    snapshot, scores = search.corpus.snapshot, search.corpus.zeros()
    moments = file_days(snapshot) << 36 | _seconds(snapshot).clip(0, 2**36 - 1)
    passing = np.flatnonzero(search.searched[snapshot.file_starts])
    scores[snapshot.file_starts[passing]] = 1 + np.unique(moments[passing], return_inverse=True)[1]
    return scores


def recent_commits(search: Search) -> Rows:
    """If the question asks for them, the first rows of the newest commits on its topic, newest first."""
    snapshot = search.corpus.snapshot
    if not _RECENT.search(search.query.text[:300]):
        return np.zeros(0, np.intp)
    wanted = snapshot.live_files & (file_roles(snapshot) == Role.COMMIT)
    if search.allowed is not None:
        wanted &= search.allowed[snapshot.file_starts]
    if topic := {term: weight for term, weight in search.query.terms.items() if term not in _NO_TOPIC}:
        matches = np.maximum.reduceat(bm25.chunk_scores(search.corpus, topic), snapshot.file_starts)
        wanted &= matches > 0.25 * matches[wanted].max(initial=0)
    numbers = np.flatnonzero(wanted)
    newest_first = numbers[np.argsort(-_seconds(snapshot)[numbers], kind="stable")]
    return snapshot.file_starts[newest_first[:RECENT_COMMITS]]
