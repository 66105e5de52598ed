"""The other forms in which the notes write a word, such as its plural or a compound, in any language.

A term is an English or Russian stem, whatever the text, so that every index and team store has the same ones.
The stemmer of a note's own language then says which of its terms are one word.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import Stemmer

from ibid_indexer.store.segment import Segment
from ibid_indexer.terms import tokens, word_parts, word_terms, words
from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.note_languages import STEMMED, UNKNOWN, UNTOLD, notes_by_language, text_of
from ibid_server.query.parsing import Query
from ibid_server.query.words import is_code_shaped

Forms = Mapping[str, frozenset[str]]
"""For a term, the other terms that are the same word."""

MOST_WORDS = 32
SHORTEST_STEM, SHORTEST_GUESSED_STEM = 3, 4
SHORTEST_PART = 5
_WITH_COMPOUNDS = ("danish", "dutch", "finnish", "german", "norwegian", "swedish")
_WITH_PREFIXES = ("arabic", "indonesian")


def forms_of(corpus: Corpus, query: Query) -> Forms:
    asked_in = query.language or ("english" if query.is_plainly_english else "")
    segments = [part.segment for part in corpus.snapshot.parts if _stemmers(part.segment, asked_in)]
    found: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
    for word in list(dict.fromkeys(words(query.whole)))[:MOST_WORDS] if segments else ():
        if (term := _term(word)) in query.terms and not is_code_shaped(word):
            for segment in segments:
                found[term] |= _forms_in(segment, word.lower(), asked_in) - {term}
    return {term: forms for term, forms in found.items() if forms}


@memoized
def _stemmers(segment: Segment, asked_in: str) -> list[tuple[str, str, int]]:
    """The language of some notes, a stemmer to try on them, and the shortest stem to trust it with."""
    languages = notes_by_language(segment)
    likely, tried = STEMMED & {asked_in, *languages}, []
    for language in languages:
        if language == UNKNOWN and asked_in not in STEMMED | {"english"}:
            tried += [(language, name, SHORTEST_GUESSED_STEM) for name in STEMMED]
        else:
            names = likely if language == UNTOLD else likely & {asked_in, language}
            tried += [(language, name, SHORTEST_STEM) for name in names]
    return tried


@memoized
def _forms_in(segment: Segment, word: str, asked_in: str) -> frozenset[str]:
    return frozenset(
        _term(other)
        for language, stemmer, shortest in _stemmers(segment, asked_in)
        for other in _stemmed_alike(word, stemmer, _vocabulary(segment, language), shortest)
    )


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


@memoized
def _vocabulary(segment: Segment, language: str) -> dict[str, list[str]]:
    """The words of the notes in a language, by how they start."""
    texts = (text_of(segment, rows).lower() for rows in notes_by_language(segment)[language])
    written = {token for text in texts for token in tokens(text)}
    vocabulary: dict[str, list[str]] = {}
    for word in set(words(b" ".join(written).decode())):
        vocabulary.setdefault(_start(word), []).append(word)
    return vocabulary


def _term(word: str) -> str:
    return "".join(word_terms(word)[-1:])


def _plain(word: str) -> str:
    return "".join(word_parts(word))


def _start(word: str) -> str:
    start = word[:SHORTEST_STEM]
    return start if start.isascii() else _plain(start)[:SHORTEST_STEM]
