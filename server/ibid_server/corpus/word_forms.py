"""The other forms in which the notes write a word, such as its plural or a compound, in any language.

A term is an English or Russian stem, whatever the text, so that every index and team store has the same ones.
The stemmer of a note's own language then says which of its terms are one word.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
import Stemmer
import stop_words

from ibid_indexer.history import is_commit
from ibid_indexer.store.segment import Segment
from ibid_indexer.store.snapshot import Part, Snapshot
from ibid_indexer.terms import Field, tokens, word_parts, word_terms, words
from ibid_server.corpus.catalog import memoized, remembered
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import is_prose
from ibid_server.query.parsing import Query
from ibid_server.query.words import STOP_WORDS, is_code_shaped

Forms = Mapping[str, frozenset[str]]
"""For a term, the other terms that are the same word."""

MOST_WORDS = 32
LEAST_ENGLISH_CHUNKS = 0.6
LEAST_GRAMMAR_WORDS = 0.12
# So many words without one of English grammar are not English.
LONGER_THAN_A_LIST = 30
SHORTEST_STEM, SHORTEST_GUESSED_STEM = 3, 4
SHORTEST_PART = 5
# A note may be too short to show its language, or in one whose grammar words are not known here.
_UNTOLD, _UNKNOWN = "untold", "unknown"
_STEMMED = frozenset(Stemmer.algorithms()) - {"english", "porter", "dutch_porter"}
_WITH_COMPOUNDS = ("danish", "dutch", "finnish", "german", "norwegian", "swedish")
_WITH_PREFIXES = ("arabic", "indonesian")
_ENGLISH = STOP_WORDS | {"for", "no", "not", "all", "one", "new", "set", "get", "use", "may", "per"}


def forms_of(corpus: Corpus, query: Query) -> Forms:
    found: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
    for word in list(dict.fromkeys(words(query.whole)))[:MOST_WORDS]:
        if (term := _term(word)) in query.terms and not is_code_shaped(word):
            for part in corpus.snapshot.parts:
                found[term] |= _forms_in(part.segment, word.lower(), query.language) - {term}
    return {term: forms for term, forms in found.items() if forms}


@memoized
def _forms_in(segment: Segment, word: str, asked_in: str) -> frozenset[str]:
    vocabularies = _vocabularies(segment)
    likely = _STEMMED & {asked_in, *vocabularies}
    forms = set[str]()
    for language, vocabulary in vocabularies.items():
        is_guess = language == _UNKNOWN and asked_in not in _STEMMED
        for name in (
            _STEMMED if is_guess else likely if language == _UNTOLD else likely & {asked_in, language}
        ):
            alike = _stemmed_alike(
                word, name, vocabulary, SHORTEST_GUESSED_STEM if is_guess else SHORTEST_STEM
            )
            forms.update(map(_term, alike))
    return frozenset(forms)


def _stemmed_alike(
    word: str, language: str, vocabulary: dict[str, list[str]], shortest: int
) -> Iterator[str]:
    """Stems count without their accents, which people leave out as they type."""
    stem_of = Stemmer.Stemmer(language, 0).stemWord
    stem, plain = _plain(stem_of(word)), _plain(word)
    if len(stem) < shortest:
        return
    others = [other for start in {_start(word), _start(stem)} for other in vocabulary.get(start, ())]
    if language in _WITH_PREFIXES:
        others += [other for alike in vocabulary.values() for other in alike if stem[1:] in other]
    if language in _WITH_COMPOUNDS and len(word) >= SHORTEST_PART:
        holders = (other for alike in vocabulary.values() for other in alike if word in other)
        yield from (other for other in holders if len(other) - len(word) > SHORTEST_STEM)
    # A stemmer may cut a bare word shorter than it cuts that word's plural.
    yield from (other for other in others if _plain(stem_of(other)) in (stem, plain))


@remembered
def _vocabularies(segment: Segment) -> dict[str, dict[str, list[str]]]:
    """The words of the notes that are not English, by language and then by how they start."""
    found: defaultdict[str, set[bytes]] = defaultdict(set)
    for text in _doubtful_texts(segment):
        if language := _language_of(text):
            found[language].update(tokens(text.lower()))
    vocabularies: dict[str, dict[str, list[str]]] = {language: {} for language in found}
    for language, written in found.items():
        for word in set(words(b" ".join(written).decode())):
            vocabularies[language].setdefault(_start(word), []).append(word)
    return vocabularies


def _doubtful_texts(segment: Segment) -> Iterator[str]:
    """Of the notes and documents, but for those whose terms already show them to be English."""
    is_english, alone = np.zeros(len(segment), np.bool_), Snapshot([Part.of(segment)])
    for word in ("the", "and"):
        is_english[alone.rows_with(Field.BODY, word)] = True
    start = 0
    for file, size in zip(segment.files, segment.file_sizes.tolist(), strict=True):
        is_note = is_prose(file) and not is_commit(file.path)
        if is_note and is_english[start : start + size].sum() < LEAST_ENGLISH_CHUNKS * size:
            yield "\n".join(segment.columns["text"][start : start + size].to_pylist())
        start += size


def _language_of(text: str) -> str:
    """By its grammar words. It is empty for English."""
    sample = words(f"{text[:600]} {text[max(len(text) // 2, 600) :][:600]}".lower())
    counts = Counter(language for word in sample for language in _languages_by_word().get(word, ()))
    best = max(sorted(counts), key=counts.__getitem__, default="")
    english = sum(word in ("the", "and", "with", "that", "this", "from", "you") for word in sample)
    if counts[best] > max(english, 1, LEAST_GRAMMAR_WORDS * len(sample)):
        return best if best in _STEMMED else _UNKNOWN
    if english:
        return ""
    is_long = len(sample) >= LONGER_THAN_A_LIST and len(_ENGLISH.intersection(sample)) < 2
    return _UNKNOWN if is_long or not "".join(sample).isascii() else _UNTOLD


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for language in set(stop_words.AVAILABLE_LANGUAGES) - {"english"}:
        for word in set(stop_words.get_stop_words(language)) - _ENGLISH:
            if len(word) > 1 or not word.isascii():
                languages.setdefault(word, []).append(language)
    return languages


def _term(word: str) -> str:
    return "".join(word_terms(word)[-1:])


def _plain(word: str) -> str:
    return "".join(word_parts(word))


def _start(word: str) -> str:
    start = word[:SHORTEST_STEM]
    return start if start.isascii() else _plain(start)[:SHORTEST_STEM]
