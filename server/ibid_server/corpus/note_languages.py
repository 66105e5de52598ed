"""Which notes are in another language than English, and in which."""

from collections import Counter
from functools import cache

import numpy as np
import Stemmer
import stop_words

from ibid_indexer.history import is_commit
from ibid_indexer.store.segment import Segment
from ibid_indexer.store.snapshot import Part, Snapshot
from ibid_indexer.terms import Field, words
from ibid_server.corpus.catalog import remembered
from ibid_server.corpus.roles import is_prose
from ibid_server.query.words import STOP_WORDS

LEAST_ENGLISH_CHUNKS = 0.6
LEAST_GRAMMAR_WORDS = 0.12
# So many words without one of English grammar are not English, if they stand in sentences.
LONGER_THAN_A_LIST, LEAST_WORDS_A_LINE = 30, 4
SAMPLE_CHARS = 600
# A note may be too short to show its language, or in one whose grammar words are not known here.
UNTOLD, UNKNOWN = "untold", "unknown"
STEMMED = frozenset(Stemmer.algorithms()) - {"english", "porter", "dutch_porter"}
_ENGLISH = STOP_WORDS | {"for", "no", "not", "all", "one", "new", "set", "get", "use", "may", "per"}


@remembered
def notes_by_language(segment: Segment) -> dict[str, list[range]]:
    """The rows of each. A note whose terms already show it to be English is not read."""
    is_english, alone = np.zeros(len(segment), np.intp), Snapshot([Part.of(segment)])
    for word in ("the", "and"):
        is_english[alone.rows_with(Field.BODY, word)] = 1
    shares = np.add.reduceat(is_english, alone.file_starts) / alone.file_sizes
    found: dict[str, list[range]] = {}
    for number in np.flatnonzero(shares < LEAST_ENGLISH_CHUNKS).tolist():
        file = segment.files[number]
        if is_prose(file) and not is_commit(file.path):
            rows = alone.rows_of_file(number)
            if language := _language_of(text_of(segment, rows)):
                found.setdefault(language, []).append(rows)
    return found


def text_of(segment: Segment, rows: range) -> str:
    return "\n".join(segment.columns["text"][rows.start : rows.stop].to_pylist())


def _language_of(text: str) -> str:
    """By its grammar words. It is empty for English."""
    middle = max(len(text) // 2, SAMPLE_CHARS)
    excerpt = f"{text[:SAMPLE_CHARS]} {text[middle : middle + SAMPLE_CHARS]}"
    sample = words(excerpt.lower())
    counts = Counter(language for word in sample for language in _languages_by_word().get(word, ()))
    best = max(sorted(counts), key=counts.__getitem__, default="")
    english = sum(word in ("the", "and", "with", "that", "this", "from", "you") for word in sample)
    if counts[best] > max(english, 1, LEAST_GRAMMAR_WORDS * len(sample)):
        return best if best in STEMMED else UNKNOWN
    if english:
        return ""
    is_long = len(sample) >= LONGER_THAN_A_LIST and len(_ENGLISH.intersection(sample)) < 2
    has_sentences = len(excerpt.split()) >= LEAST_WORDS_A_LINE * len(list(filter(None, excerpt.split("\n"))))
    return UNKNOWN if (is_long and has_sentences) or not "".join(sample).isascii() else UNTOLD


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for language in set(stop_words.AVAILABLE_LANGUAGES) - {"english"}:
        for word in set(stop_words.get_stop_words(language)) - _ENGLISH:
            if len(word) > 1 or not word.isascii():
                languages.setdefault(word, []).append(language)
    return languages
