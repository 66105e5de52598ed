"""Takes a query to the hits that a front end shows, and to the notices about them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ibid_indexer.history import commit_folder, commit_paths, is_commit
from ibid_server.corpus.passage import Passage
from ibid_server.errors import IbidError, Notice
from ibid_server.limits import MOST_HITS
from ibid_server.navigation.message_keys import catalog_rows, keys_of
from ibid_server.navigation.misses import LONGEST_WANTED, exact_matches, misses
from ibid_server.navigation.narrowing import narrowed
from ibid_server.navigation.occurrences import Wanted, likely_rows, occurrences
from ibid_server.query.filters import as_written
from ibid_server.query.parsing import Query
from ibid_server.ranking.rank import rank
from ibid_server.ranking.scoring import Ranked
from ibid_server.ranking.search import View
from ibid_server.types import Found, Hit, SearchMode, Tally

MOST_USERS_OF_A_KEY = 3


def search(view: View, query: Query, limit: int, mode: SearchMode, narrow: bool) -> Found:
    corpus, limit = view.corpus, min(limit, MOST_HITS)
    ranking = rank(view, query, limit, mode)
    hits = _with_users_of_keys(view, query, ranking.hits)[:limit]
    hits = hits if query.text else _in_gits_order(view, hits)
    weights = corpus.weights(query.terms)
    passages = [narrowed(corpus, h.row, weights) if narrow else Passage.of_row(corpus, h.row) for h in hits]
    result = found(view, list(zip(passages, (hit.score for hit in hits), strict=True)), ranking.notices)
    exact = exact_matches(corpus, query, view.searched)
    missed = misses(corpus, query, view.searched, passages, exact)
    tally = Tally(" ".join([query.text, *as_written(query.filters)]), len(exact)) if exact else None
    return replace(result, notices=[*result.notices, *missed], misses=missed, tally=tally)


def found(view: View, scored: Sequence[tuple[Passage, float]], faults: Sequence[Notice]) -> Found:
    notices = [*view.notices, *faults]
    return Found(
        hits=[Hit(**vars(it.span), text=it.text, score=round(n, 4), symbol=it.symbol) for it, n in scored],
        complete=view.complete,
        notices=[notice.text for notice in notices],
        problems=[notice for notice in notices if notice.code],
    )


def _with_users_of_keys(view: View, query: Query, hits: list[Ranked]) -> list[Ranked]:
    """The code that shows a translated message has none of its words, so it follows the first hit."""
    corpus, message = view.corpus, [*query.phrases, query.text][0]
    if not hits or " " not in message or len(message) > LONGEST_WANTED:
        return hits
    if not (likely := likely_rows(corpus, message)).any():
        return hits
    catalogs = catalog_rows(corpus)
    lines = occurrences(corpus, Wanted.quoted(message), catalogs & likely)
    users = {
        one.row
        for key in keys_of(corpus, lines)[:MOST_USERS_OF_A_KEY]
        for one in occurrences(corpus, key, view.searched & ~catalogs & likely_rows(corpus, key.text))
    }
    best = sorted(
        users - {hits[0].row}, key=lambda row: (corpus.roles[row], corpus.snapshot.file(row).path, row)
    )
    added = {row: Ranked(row, hits[0].score) for row in best[:MOST_USERS_OF_A_KEY]}
    return [hits[0], *added.values(), *(hit for hit in hits[1:] if hit.row not in added)]


def _in_gits_order(view: View, hits: list[Ranked]) -> list[Ranked]:
    """Dates do not give it: a rebase keeps them, and a script makes many commits in one second."""
    files = (view.corpus.snapshot.file(hit.row) for hit in hits)
    owners = [(file.root, commit_folder(file.path)) if is_commit(file.path) else None for file in files]
    counts = Counter(filter(None, owners))
    newest = {owner: list(islice(_commit_rows(view, *owner), count)) for owner, count in counts.items()}
    known = {owner: iter(rows) for owner, rows in newest.items() if len(rows) == counts[owner]}
    return [
        replace(hit, row=next(known[owner])) if owner and owner in known else hit
        for hit, owner in zip(hits, owners, strict=True)
    ]


def _commit_rows(view: View, root: Path, folder: str) -> Iterator[int]:
    """Newest first. A git that is too slow leaves them in the order of their dates."""
    snapshot = view.corpus.snapshot
    try:
        paths = commit_paths(root / folder, view.corpus.file_count)
    except IbidError:
        return
    numbers = (snapshot.find_file(root, folder + path) for path in paths)
    rows = (int(snapshot.file_starts[number]) for number in numbers if number is not None)
    yield from (row for row in rows if view.searched[row])
