"""The signals that choose the candidates, from 0 to 1. Their weights are in scoring.py.

Each scores every chunk, every file, or the few chunks that it marks.
"""

import numpy as np

from ibid_indexer.terms import Field, words
from ibid_server.corpus import bm25
from ibid_server.corpus.corpus import Scores, scaled
from ibid_server.corpus.decisions import file_likelihoods, retired
from ibid_server.corpus.roles import Role, file_roles
from ibid_server.query.intent import Intent
from ibid_server.ranking.connections import connected_rows
from ibid_server.ranking.marks import NO_MARKS, Marks
from ibid_server.ranking.search import Search

# How a file of each role stands against the main code, unless the question asks for that role.
_STANDINGS = {
    Role.CODE: 1.0,
    Role.NOTEBOOK: 0.75,
    Role.EXAMPLE: 0.75,
    Role.TEST: 0.6,
    Role.DATA: 0.5,
    Role.NOTE: 0.3,
    Role.GENERATED: 0.1,
    Role.CHANGELOG: 0.0,
    Role.COMMIT: 0.0,
}
_ASKED_FOR = {
    Role.EXAMPLE: Intent.EXAMPLES,
    Role.TEST: Intent.TESTS,
    Role.DATA: Intent.DATA,
    Role.NOTE: Intent.NOTES,
    Role.NOTEBOOK: Intent.NOTEBOOKS,
    Role.COMMIT: Intent.COMMITS,
    Role.GENERATED: Intent.GENERATED,
    Role.CHANGELOG: Intent.CHANGELOG,
}


def chunk_terms(search: Search) -> Scores:
    """The question's words are in the chunk, its title, its context or its path."""
    return search.term_scores


def file_terms(search: Search) -> Scores:
    """A chunk of a file that is about the question beats a stray mention elsewhere."""
    return scaled(bm25.file_scores(search.corpus, search.query.terms, search.forms))


def path_terms(search: Search) -> Scores:
    """Folders are named for their subjects."""
    snapshot, scores = search.corpus.snapshot, search.corpus.file_zeros()
    for term, share in search.shares.items():
        scores[snapshot.file_numbers[snapshot.rows_with(Field.PATH, term)]] += share
    return scores


def meaning(search: Search) -> Scores:
    """The chunk says the same thing in other words."""
    return search.cosines


def meaning_alone(search: Search) -> Scores:
    """Where no chunk has much of the question's words, the one with the most has them by chance."""
    return search.plainness * search.cosines


def file_meaning(search: Search) -> Scores:
    """The file as a whole is on the question's subject."""
    snapshot = search.corpus.snapshot
    return np.divide(
        np.add.reduceat(search.cosines, snapshot.file_starts), snapshot.file_sizes, dtype=np.float32
    )


def description(search: Search) -> Scores:
    """The model's sentence about the file has the question's words. Only with `model_context` on."""
    known = search.view.descriptions
    return known.coverage(search.corpus, search.shares) if known else search.corpus.file_zeros()


def definition(search: Search) -> Marks:
    """Someone who names a symbol usually wants its definition before its uses."""
    found = [search.corpus.snapshot.rows_with(Field.DEFINES, name.text) for name in search.query.names]
    worth = [
        name.certainty / max(len(rows), 1) ** 0.5
        for name, rows in zip(search.query.names, found, strict=True)
    ]
    rows, places = np.unique(np.concatenate([NO_MARKS.rows, *found]), return_inverse=True)
    sums = np.bincount(places, np.repeat(worth, list(map(len, found))))
    return Marks(rows, np.minimum(sums, 1).astype(np.float32))


def current_version(search: Search) -> Scores:
    """A superseded note is seldom meant, nor is code in `legacy/` or an old `v1/` unless it is named."""
    snapshot, asked = search.corpus.snapshot, words(search.query.text.lower())
    current = np.ones(len(snapshot.files), np.float32)
    current[[number for number, folder in search.corpus.superseded.items() if folder not in asked]] = 0
    current[list(retired(search.corpus))] = 0
    return current


def role(search: Search) -> Scores:
    """Tests, changelogs and notes repeat the words of the code, so they stand lower unless asked for."""
    asked = {role for role, intent in _ASKED_FOR.items() if intent in search.query.intent}
    standings = np.array([1 if one in asked else _STANDINGS[one] for one in Role], np.float32)
    return standings.take(file_roles(search.corpus.snapshot))


def reasons(search: Search) -> Scores:
    """Code says what it does. Why is in decision records, commits and design notes."""
    corpus = search.corpus
    return file_likelihoods(corpus.snapshot) if Intent.REASON in search.query.intent else corpus.file_zeros()


def connection(search: Search) -> Marks:
    """The question asks for a symbol's callers, callees or base classes, or for the way between two."""
    return Marks.of(connected_rows(search.corpus, search.query), 1)
