"""The ways in which a question points at chunks, whatever their words. The strongest for a chunk counts."""

import numpy as np

from ibid_indexer.store.segment import Rows
from ibid_indexer.terms import terms
from ibid_server.corpus import bm25
from ibid_server.corpus.catalog import column
from ibid_server.corpus.corpus import Scores, scaled
from ibid_server.corpus.dates import file_days, files_of
from ibid_server.corpus.mentions import Mention, mentioned
from ibid_server.corpus.roles import Role, file_roles
from ibid_server.query.intent import Intent
from ibid_server.ranking.search import Search

# Up to this much, a pointer means a whole file and no chunk in particular.
WHOLE_FILE = 0.3
MOST_FRAMES = 20
MOST_NAMESAKES = 10
README_OPENING = (1.0, 0.9, 0.8)
BEST_OF_MENTIONED = (1.0, 0.7, 0.6)
RECENT_COMMITS = 6
_NO_TOPIC = frozenset(
    terms("recent recently lately latest newest last few changes commits worked list summarize summarise")
    + terms("project repo repository codebase code")
)
_seconds = column(lambda file: file.metadata.seconds, np.int64)


def named_file(search: Search) -> Scores:
    corpus, scores = search.corpus, search.corpus.zeros()
    for path in search.query.paths:
        for number in (numbers := corpus.files_named(path)[:MOST_NAMESAKES]):
            scores[corpus.snapshot.rows_of_file(number)] = WHOLE_FILE / len(numbers)
    return scores


def stack_frame(search: Search) -> Scores:
    """The innermost frame counts most."""
    corpus, scores = search.corpus, search.corpus.zeros()
    places = ((corpus.files_named(frame.path), frame.line) for frame in search.query.frames)
    rows = [corpus.row_at(numbers[0], line) for numbers, line in places if len(numbers) == 1]
    for depth, row in reversed(list(enumerate(rows[:MOST_FRAMES]))):
        scores[row] = max(0.5**depth, 0.35)
    return scores


def overview(search: Search) -> Scores:
    """The README says what the project is. Without one, the files' beginnings do."""
    corpus, scores = search.corpus, search.corpus.zeros()
    if Intent.OVERVIEW in search.query.intent:
        scores[corpus.snapshot.file_starts] = 0.2
        for number in corpus.readmes:
            rows = corpus.snapshot.rows_of_file(number)[: len(README_OPENING)]
            scores[rows] = README_OPENING[: len(rows)]
    return scores


def mention(search: Search) -> Scores:
    scores = search.corpus.zeros()
    for one in mentioned(search.corpus, search.query):
        scores[one.rows] = np.maximum(scores[one.rows], WHOLE_FILE)
        best = _best_rows(search, one)[: len(BEST_OF_MENTIONED)]
        scores[best] = np.maximum(scores[best], BEST_OF_MENTIONED[: len(best)])
    return scores


def recent_commit(search: Search) -> Scores:
    """The newest commits on the question's topic, by steps so large that they stay in order."""
    snapshot, scores = search.corpus.snapshot, search.corpus.zeros()
    if Intent.RECENT_CHANGES not in search.query.intent:
        return scores
    wanted = search.view.searched[snapshot.file_starts] & (file_roles(snapshot) == Role.COMMIT)
    if topic := {term: weight for term, weight in search.query.terms.items() if term not in _NO_TOPIC}:
        matches = np.maximum.reduceat(bm25.chunk_scores(search.corpus, topic), snapshot.file_starts)
        wanted &= matches > 0.25 * matches[wanted].max(initial=0)
    numbers = np.flatnonzero(wanted)
    newest = numbers[np.argsort(-_seconds(snapshot)[numbers], kind="stable")][:RECENT_COMMITS]
    scores[snapshot.file_starts[newest]] = RECENT_COMMITS - np.arange(len(newest))
    return scores


def dated(search: Search) -> Scores:
    """A note or a commit of the days that the question names. Beside a topic, they only tilt the search."""
    snapshot, query, scores = search.corpus.snapshot, search.query, search.corpus.zeros()
    if query.period:
        numbers = files_of(snapshot, query.period, query.asks_only_when)
        of_then = np.isin(snapshot.file_numbers, numbers)
        if query.asks_only_when:
            scores[of_then] = 1
        else:
            scores[of_then & search.matching] = WHOLE_FILE
    return scores


def listing(search: Search) -> Scores:
    """Filters alone list their files, the newest first, by steps so large that they stay in order."""
    snapshot, scores = search.corpus.snapshot, search.corpus.zeros()
    if search.query.whole or search.view.allowed is None:
        return scores
    moments = file_days(snapshot) << 36 | _seconds(snapshot).clip(0, 2**36 - 1)
    passing = np.flatnonzero(search.view.searched[snapshot.file_starts])
    scores[snapshot.file_starts[passing]] = 1 + np.unique(moments[passing], return_inverse=True)[1]
    return scores


def _best_rows(search: Search, mention: Mention) -> Rows:
    """A symbol's opening, then what the rest of the question points to, or else the files' beginnings."""
    snapshot, rows, own = search.corpus.snapshot, mention.rows, set(terms(mention.word))
    rest = {term: weight for term, weight in search.query.terms.items() if term not in own}
    worth = scaled(bm25.chunk_scores(search.corpus, rest)[rows]) + search.cosines[rows] * bool(rest)
    if mention.is_symbol:
        worth[0] = np.inf
    order = rows[np.lexsort((rows - snapshot.file_starts[snapshot.file_numbers[rows]], -worth))]
    return order[search.view.searched[order]]


POINTERS = (named_file, stack_frame, overview, mention, recent_commit, dated, listing)
