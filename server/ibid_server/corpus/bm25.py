"""BM25 over chunks and over whole files."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibid_indexer.recent import Recent
from ibid_indexer.store.segment import Rows
from ibid_indexer.terms import Field
from ibid_server.corpus.catalog import remembered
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

# For each row, so many gains of the terms last scored are kept. A question's parts share their terms.
KEPT_A_ROW = 12

_Gains = tuple[Rows, Scores]
"""What one term adds to the scores of some rows, or of some files."""


def chunk_scores(corpus: Corpus, terms: dict[str, float], forms: Forms | None = None) -> Scores:
    return _summed(corpus.zeros(), _chunk_gains, corpus, terms, forms or {})


def file_scores(corpus: Corpus, terms: dict[str, float], forms: Forms | None = None) -> Scores:
    """One for each file."""
    return _summed(corpus.file_zeros(), _file_gains, corpus, terms, forms or {})


def _summed(
    scores: Scores,
    gains_of: Callable[[Corpus, str, frozenset[str]], _Gains],
    corpus: Corpus,
    terms: dict[str, float],
    forms: Forms,
) -> Scores:
    for term, weight in terms.items():
        others = forms.get(term, frozenset())
        places, gains = _recent(corpus).get((gains_of, term, others), partial(gains_of, corpus, term, others))
        np.add.at(scores, places, gains if weight == 1 else np.float32(weight) * gains)
    return scores


@remembered
def _recent(corpus: Corpus) -> Recent[_Gains]:
    return Recent(KEPT_A_ROW * len(corpus.snapshot))


def _chunk_gains(corpus: Corpus, term: str, forms: frozenset[str]) -> _Gains:
    rows, counts = _postings(corpus, Field.BODY, term, forms)
    frequency = corpus.zeros()
    frequency[rows] = counts / (1 - LENGTH_PENALTY + LENGTH_PENALTY * corpus.relative_lengths[rows])
    for field, worth in FIELD_WEIGHTS.items():
        np.add.at(frequency, _postings(corpus, field, term, forms)[0], np.float32(worth))
    counted = frequency[places := np.flatnonzero(frequency > 0)]
    return places, idf(len(rows), corpus.chunk_count) * counted / (counted + SATURATION)


def _file_gains(corpus: Corpus, term: str, forms: frozenset[str]) -> _Gains:
    rows, counts = _postings(corpus, Field.BODY, term, forms)
    frequency = np.bincount(corpus.snapshot.file_numbers[rows], counts)
    counted = frequency[places := np.flatnonzero(frequency > 0)].astype(np.float32)
    lengths = 1 - FILE_LENGTH_PENALTY + FILE_LENGTH_PENALTY * corpus.relative_file_lengths[places]
    return places, idf(len(places), corpus.file_count) * counted / (counted + FILE_SATURATION * lengths)


def _postings(corpus: Corpus, field: Field, term: str, forms: frozenset[str]) -> tuple[Rows, NDArray[Any]]:
    """The forms of a word count as one term."""
    rows, counts = corpus.snapshot.postings(field, term)
    if not forms:
        return rows, counts
    others = [corpus.snapshot.postings(field, form) for form in sorted(forms)]
    rows, places = np.unique(np.concatenate([rows, *(some for some, _ in others)]), return_inverse=True)
    return rows, np.bincount(places, np.concatenate([counts, *(OTHER_FORM * more for _, more in others)]))
