"""The ways in which a question points at chunks, whatever their words. The strongest for a chunk counts."""

from collections.abc import Sequence

import numpy as np

from ibid_indexer.store.segment import Rows
from ibid_indexer.terms import terms
from ibid_server.corpus import bm25
from ibid_server.corpus.catalog import column
from ibid_server.corpus.corpus import scaled
from ibid_server.corpus.dates import file_days, files_of
from ibid_server.corpus.mentions import Mention, mentioned
from ibid_server.corpus.roles import Role, file_roles
from ibid_server.query.intent import Intent
from ibid_server.ranking.marks import NO_MARKS, Marks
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


def named_file(search: Search) -> Marks:
    corpus = search.corpus
    named = (corpus.files_named(path)[:MOST_NAMESAKES] for path in search.query.paths)
    return Marks.strongest(
        Marks.of(corpus.snapshot.rows_of_file(number), WHOLE_FILE / len(numbers))
        for numbers in named
        for number in numbers
    )


def stack_frame(search: Search) -> Marks:
    """The innermost frame counts most."""
    corpus = search.corpus
    places = ((corpus.files_named(frame.path), frame.line) for frame in search.query.frames)
    rows = [corpus.row_at(numbers[0], line) for numbers, line in places if len(numbers) == 1][:MOST_FRAMES]
    return Marks.of(rows, [max(0.5**depth, 0.35) for depth in range(len(rows))]) if rows else NO_MARKS


def overview(search: Search) -> Marks:
    """The README says what the project is. Without one, the files' beginnings do."""
    if Intent.OVERVIEW not in search.query.intent:
        return NO_MARKS
    snapshot = search.corpus.snapshot
    readmes = (_in_steps(snapshot.rows_of_file(number), README_OPENING) for number in search.corpus.readmes)
    return Marks.strongest([Marks.of(snapshot.file_starts, 0.2), *readmes])


def mention(search: Search) -> Marks:
    return Marks.strongest(
        marks
        for one in mentioned(search.corpus, search.query)
        for marks in (Marks.of(one.rows, WHOLE_FILE), _in_steps(_best_rows(search, one), BEST_OF_MENTIONED))
    )


def recent_commit(search: Search) -> Marks:
    """The newest commits on the question's topic, by steps so large that they stay in order."""
    if Intent.RECENT_CHANGES not in search.query.intent:
        return NO_MARKS
    snapshot = search.corpus.snapshot
    wanted = search.view.searched[snapshot.file_starts] & (file_roles(snapshot) == Role.COMMIT)
    if topic := {term: weight for term, weight in search.query.terms.items() if term not in _NO_TOPIC}:
        matches = np.maximum.reduceat(bm25.chunk_scores(search.corpus, topic), snapshot.file_starts)
        wanted &= matches > 0.25 * matches[wanted].max(initial=0)
    numbers = np.flatnonzero(wanted)
    newest = numbers[np.argsort(-_seconds(snapshot)[numbers], kind="stable")]
    return _in_steps(snapshot.file_starts[newest], range(RECENT_COMMITS, 0, -1))


def dated(search: Search) -> Marks:
    """A note or a commit of the days that the question names. Beside a topic, they only tilt the search."""
    snapshot, query = search.corpus.snapshot, search.query
    if not query.period:
        return NO_MARKS
    of_then = np.isin(snapshot.file_numbers, files_of(snapshot, query.period, query.asks_only_when))
    if query.asks_only_when:
        return Marks.of(np.flatnonzero(of_then), 1)
    return Marks.of(np.flatnonzero(of_then & search.matching), WHOLE_FILE)


def listing(search: Search) -> Marks:
    """Filters alone list their files, the newest first, by steps so large that they stay in order."""
    if search.query.whole or search.view.allowed is None:
        return NO_MARKS
    snapshot = search.corpus.snapshot
    moments = file_days(snapshot) << 36 | _seconds(snapshot).clip(0, 2**36 - 1)
    passing = np.flatnonzero(search.view.searched[snapshot.file_starts])
    return Marks.of(snapshot.file_starts[passing], 1 + np.unique(moments[passing], return_inverse=True)[1])


def _in_steps(rows: Rows | range, scores: Sequence[float]) -> Marks:
    """The first rows, as far as there are scores."""
    return Marks.of(rows[: len(scores)], scores[: len(rows)])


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
