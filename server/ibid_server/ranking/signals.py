"""The signals that are cheap enough to score every row, from 0 to 1. Their weights are in ranking.py."""

import numpy as np

from ibid_indexer.terms import Field, words
from ibid_server.corpus.corpus import Corpus, Scores
from ibid_server.corpus.decisions import retired
from ibid_server.corpus.roles import standings
from ibid_server.query.query import asks_for_overview
from ibid_server.ranking import bm25
from ibid_server.ranking.connections import connected_rows
from ibid_server.ranking.mentions import best_rows, mentioned
from ibid_server.ranking.reasons import asks_why, likelihoods
from ibid_server.ranking.recent import RECENT_COMMITS, listing, recent_commits
from ibid_server.ranking.search import Search, scaled

MOST_FRAMES = 20
MOST_NAMESAKES = 10
OVERVIEW_CHUNKS = 3
BEST_OF_MENTIONED = (1.0, 0.7, 0.6)
AMONG_MENTIONED = 0.3


def chunk_terms(search: Search) -> Scores:
    """The question's words are in the chunk, its title, its context or its path."""
    return search.term_scores


def file_terms(search: Search) -> Scores:
    """A chunk of a file that is about the question beats a stray mention elsewhere."""
    return scaled(bm25.file_scores(search.corpus, search.query.terms))


def path_terms(search: Search) -> Scores:
    """Folders are named for their subjects."""
    scores = search.corpus.zeros()
    for term, share in search.shares.items():
        scores[search.corpus.snapshot.rows_with(Field.PATH, term)] += share
    return scores


def meaning(search: Search) -> Scores:
    """The chunk says the same thing in other words."""
    return search.cosines


def file_meaning(search: Search) -> Scores:
    """The file as a whole is on the question's subject."""
    snapshot = search.corpus.snapshot
    means: Scores = (np.add.reduceat(search.cosines, snapshot.file_starts) / snapshot.file_sizes).astype(
        np.float32
    )
    return means[snapshot.file_numbers]


def description(search: Search) -> Scores:
    """The model's sentence about the file has the question's words. Only with `model_context` on."""
    known = search.descriptions
    return known.coverage(search.corpus, search.shares) if known else search.corpus.zeros()


def definition(search: Search) -> Scores:
    """Someone who names a symbol usually wants its definition before its uses."""
    scores = search.corpus.zeros()
    for name in search.query.names:
        rows = search.corpus.snapshot.rows_with(Field.DEFINES, name.text)
        scores[rows] += name.certainty / max(len(rows), 1) ** 0.5
    return np.minimum(scores, 1)


def current_version(search: Search) -> Scores:
    """A superseded note is seldom meant, nor is code in `legacy/` or an old `v1/` unless it is named."""
    snapshot, asked = search.corpus.snapshot, words(search.query.text.lower())
    current = np.ones(len(snapshot.files), np.float32)
    current[[number for number, folder in search.corpus.superseded.items() if folder not in asked]] = 0
    current[list(retired(search.corpus))] = 0
    return current[snapshot.file_numbers]


def role(search: Search) -> Scores:
    """Tests, changelogs and notes repeat the words of the code, so they stand lower unless asked for."""
    return np.array(standings(search.query.text), np.float32)[search.corpus.roles]


def reasons(search: Search) -> Scores:
    """Code says what it does. Why is in decision records, commits and design notes."""
    return likelihoods(search.corpus) if asks_why(search.query.text) else search.corpus.zeros()


def connection(search: Search) -> Scores:
    """The question asks for a symbol's callers, callees or base classes, or for the way between two."""
    scores = search.corpus.zeros()
    scores[connected_rows(search.corpus, search.query)] = 1
    return scores


def place(search: Search) -> Scores:
    """The question points at the chunk: by a stack frame, a path, a mention, or as the README or the news."""
    corpus, query, scores = search.corpus, search.query, search.corpus.zeros()
    if not query.whole and search.allowed is not None:
        return listing(search)
    for path in query.paths:
        for number in (numbers := corpus.files_named(path)[:MOST_NAMESAKES]):
            scores[corpus.snapshot.rows_of_file(number)] = 0.3 / len(numbers)
    frames = [(number, line) for path, line in query.frames for number in _only(corpus.files_named(path))]
    for depth, (number, line) in reversed(list(enumerate(frames[:MOST_FRAMES]))):
        scores[corpus.row_at(number, line)] = max(0.5**depth, 0.35)
    if asks_for_overview(query):
        scores[corpus.snapshot.file_starts] = 0.2
        for number in readmes(corpus):
            rows = corpus.snapshot.rows_of_file(number)[:OVERVIEW_CHUNKS]
            scores[rows] = [1 - 0.1 * later for later in range(len(rows))]
    for mention in mentioned(corpus, query):
        scores[mention.rows] = np.maximum(scores[mention.rows], AMONG_MENTIONED)
        best = best_rows(search, mention)[: len(BEST_OF_MENTIONED)]
        scores[best] = np.maximum(scores[best], BEST_OF_MENTIONED[: len(best)])
    for later, row in enumerate(recent_commits(search)):
        scores[row] = RECENT_COMMITS - later
    return scores


def _only(numbers: list[int]) -> list[int]:
    return numbers if len(numbers) == 1 else []


def readmes(corpus: Corpus) -> list[int]:
    names = ("README.md", "README.rst", "README.txt", "README", "readme.md", "Readme.md")
    return [n for name in names for n in corpus.files_named(name) if corpus.snapshot.files[n].path == name]
