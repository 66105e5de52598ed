"""The words that say what a question is about, and the rows that hold them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ibid_indexer.terms import Field, words
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.word_forms import forms_of
from ibid_server.query import english
from ibid_server.query.parsing import Query

_UNSPACED = re.compile("[\u0e00-\u0e7f\u30a0-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af]+")
_HIRAGANA = re.compile("[\u3040-\u309f]")  # mostly grammar
# Any workspace can be asked about in these words, whether or not it uses them.
_ABOUT_ANY_PROJECT = frozenset(
    map(
        english.stem,
        """project repo repository codebase workspace library app program overview summary summarize summarise
        architecture structure organize organise layout design main component start begin read get happen
        exist support handle implement difference differ important thing look tour turn cause
        issue list folder directory tag tagged note page mention say find return""".split(),  # noqa: SIM905
    )
)


@dataclass(frozen=True)
class Topic:
    """A word that says what a question is about."""

    word: str
    weight: float
    rows: frozenset[int]
    titled_rows: frozenset[int]
    is_foreign: bool
    """A proper name that the workspace never uses."""


def topics_of(corpus: Corpus, query: Query) -> list[Topic]:
    """A word that the workspace never uses may be a mere synonym, unless it is a proper name."""
    topics: dict[str, Topic] = {}
    forms = forms_of(corpus, query)
    for place, word in enumerate(_asked_words(corpus, query.whole)):
        stem = english.stem(word)
        # A number is the asker's own example.
        is_topical = english.is_content(word) and stem not in _ABOUT_ANY_PROJECT and not word.isdecimal()
        if stem in query.terms and is_topical:
            titled = _rows(corpus, [stem, *forms.get(stem, ())], Field.TITLE, Field.PATH)
            rows = titled | _rows(
                corpus, [*english.forms(word), *forms.get(stem, ())], Field.BODY, Field.CONTEXT
            )
            # German writes every noun with a capital.
            is_proper = word != word.lower() and query.language != "german"
            is_foreign = place and not rows and (is_proper or f"the {word} function" in query.text)
            weight = 2.0 if is_foreign else min(max(corpus.rarity(stem) / 4, 0.3), 1.0)
            topics.setdefault(stem, Topic(word, weight * query.terms[stem], rows, titled, bool(is_foreign)))
    return _unknown_words_capped(list(topics.values())) if query.language else list(topics.values())


def _unknown_words_capped(topics: list[Topic]) -> list[Topic]:
    """Only English has synonyms here, so elsewhere a word that no file has may well be one."""
    most = max((topic.weight for topic in topics if topic.rows), default=1.0)
    return [one if one.is_foreign else replace(one, weight=min(one.weight, most)) for one in topics]


def coverage(topics: Sequence[Topic], row: int) -> float:
    """A word in a passage's title is what the passage is about, however common the word."""
    held = sum(max(t.weight, 1.0) if row in t.titled_rows else t.weight for t in topics if row in t.rows)
    return held / (held + sum(topic.weight for topic in topics if row not in topic.rows))


def _asked_words(corpus: Corpus, text: str) -> list[str]:
    """Without spaces, any two neighbouring characters may be a word. Those that the workspace has are."""
    runs = (run for word in words(text) for run in _UNSPACED.findall(word))
    pairs = [run[start : start + 2] for run in runs for start in range(max(len(run) - 1, 1))]
    known = [pair for pair in pairs if len(corpus.snapshot.rows_with(Field.BODY, pair))]
    spaced = [word for word in words(text) if not _UNSPACED.search(word) and not _HIRAGANA.match(word)]
    return spaced + (known or pairs)


def _rows(corpus: Corpus, terms: list[str], *fields: Field) -> frozenset[int]:
    found = [corpus.snapshot.rows_with(field, term) for field in fields for term in terms]
    return frozenset(np.concatenate(found).tolist())
