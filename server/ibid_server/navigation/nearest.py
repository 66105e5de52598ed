"""What the workspace has that is most like a name or a text that it lacks."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches

import numpy as np

from ibid_indexer.store.segment import Mask
from ibid_indexer.terms import Field, terms
from ibid_server.corpus.corpus import Corpus
from ibid_server.navigation.occurrences import Wanted, likely_rows, occurrences
from ibid_server.navigation.outline import entries_by_name

ROWS_READ = 60
LEAST_LIKENESS = 0.75
LONGEST_TEXT = 200
_NAME = re.compile(r"\w+")
_DOTTED_NAME = re.compile(r"\w+(?:[.-]\w+)*")
_STRING = re.compile(r"\"([^\"\n]+)\"|'([^'\n]+)'|([^\s\"'][^\"'\n]+)")


def nearest(corpus: Corpus, wanted: Wanted, searched: Mask) -> str | None:
    if len(wanted.text) > LONGEST_TEXT:
        return None
    texts = [corpus.snapshot.text(row) for row in _closest_rows(corpus, wanted.text, searched)]
    if wanted.is_name:
        pattern = _NAME if _NAME.fullmatch(wanted.text) else _DOTTED_NAME
        known = [*pattern.findall("\n".join(texts)), *_defined_alike(corpus, wanted.text.lower(), searched)]
    else:
        known = ["".join(groups).strip() for groups in _STRING.findall("\n".join(texts))]
    counts = Counter(known)
    close = get_close_matches(_bare(wanted.text), set(map(_bare, counts)), 1, LEAST_LIKENESS)
    spellings = [one for one, _ in counts.most_common() if _bare(one) in close]
    return max(spellings, key=lambda one: SequenceMatcher(None, wanted.text, one).ratio(), default=None)


def other_spellings(corpus: Corpus, wanted: Wanted, searched: Mask) -> list[str]:
    """The commonest first."""
    found = occurrences(corpus, wanted.in_any_spelling(), searched & likely_rows(corpus, wanted.text))
    return [name for name, _ in Counter(one.found[0] for one in found).most_common() if name != wanted.text]


def _bare(name: str) -> str:
    return re.sub("[_-]", "", name.lower())


def _closest_rows(corpus: Corpus, text: str, searched: Mask) -> list[int]:
    scores = corpus.zeros()
    for term in set(terms(text)):
        scores[corpus.snapshot.rows_with(Field.BODY, term)] += corpus.rarity(term)
    rows = np.flatnonzero((scores > 0) & searched)
    return list(rows[np.argsort(-scores[rows], kind="stable")[:ROWS_READ]].tolist())


def _defined_alike(corpus: Corpus, typed: str, searched: Mask) -> Iterator[str]:
    """A slip of the finger leaves no term in common, but seldom spoils both ends of a name."""
    first, start, end = 0, typed[:2], typed[-3:]
    for part in corpus.snapshot.parts:
        for key, entries in entries_by_name(part.segment).items():
            if abs(len(key) - len(typed)) < 3 and (key.startswith(start) or key.endswith(end)):
                yield from (entry.name for entry in entries if searched[first + entry.row])
        first += len(part.live)
