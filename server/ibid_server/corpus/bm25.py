"""BM25 over chunks and over whole files."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibid_indexer.store.segment import Rows
from ibid_indexer.terms import Field
from ibid_server.corpus.corpus import Corpus, Scores, idf
from ibid_server.corpus.word_forms import Forms

SATURATION = 1.2
LENGTH_PENALTY = 0.6
FILE_SATURATION = 1.5
FILE_LENGTH_PENALTY = 0.6
# What one occurrence outside a chunk's own text is worth, against one inside it.
FIELD_WEIGHTS = {Field.TITLE: 1.5, Field.CONTEXT: 0.3, Field.PATH: 1.0}
# Stemmers make mistakes, so the word as it was asked is worth a little more.
OTHER_FORM = 0.8


def chunk_scores(corpus: Corpus, terms: dict[str, float], forms: Forms | None = None) -> Scores:
    scores, frequency = corpus.zeros(), corpus.zeros()
    for term, weight in terms.items():
        rows, counts = _postings(corpus, Field.BODY, term, forms)
        worth = weight * idf(len(rows), corpus.chunk_count)
        frequency[rows] = counts / (1 - LENGTH_PENALTY + LENGTH_PENALTY * corpus.relative_lengths[rows])
        others = {field: _postings(corpus, field, term, forms)[0] for field in FIELD_WEIGHTS}
        for field, found in others.items():
            frequency[found] += FIELD_WEIGHTS[field]
        # A row that comes twice gets the same sum twice, so it counts once.
        rows = np.concatenate([rows, *others.values()])
        counted = frequency[rows]
        scores[rows] += worth * counted / (counted + SATURATION)
        frequency[rows] = 0
    return scores


def file_scores(corpus: Corpus, terms: dict[str, float], forms: Forms | None = None) -> Scores:
    """Each row gets its file's score."""
    snapshot = corpus.snapshot
    damping = FILE_SATURATION * (1 - FILE_LENGTH_PENALTY + FILE_LENGTH_PENALTY * corpus.relative_file_lengths)
    scores = np.zeros(len(snapshot.files), np.float32)
    for term, weight in terms.items():
        rows, counts = _postings(corpus, Field.BODY, term, forms)
        frequency = np.bincount(snapshot.file_numbers[rows], counts, len(scores))
        scores += (
            weight
            * idf(int(np.count_nonzero(frequency)), corpus.file_count)
            * frequency
            / (frequency + damping)
        )
    return scores[snapshot.file_numbers]


def _postings(corpus: Corpus, field: Field, term: str, forms: Forms | None) -> tuple[Rows, NDArray[Any]]:
    """The forms of a word count as one term."""
    rows, counts = corpus.snapshot.postings(field, term)
    if not forms or term not in forms:
        return rows, counts
    total = corpus.zeros()
    total[rows] = counts
    for form in sorted(forms[term]):
        rows, counts = corpus.snapshot.postings(field, form)
        total[rows] += OTHER_FORM * counts
    return np.flatnonzero(total), total[total > 0]
