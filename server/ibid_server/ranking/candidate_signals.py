"""The signals that read a chunk, and so score only the candidates. Their weights are in scoring.py."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import chain, pairwise
from typing import NamedTuple

from ibid_indexer.terms import Memo, tokens, word_terms, words
from ibid_indexer.types import File
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.query.words import STOP_WORDS
from ibid_server.ranking.search import Search

# Of a name's worth, this much is for being wholly in the question, and the rest for being much of it.
WHOLE_NAME_SHARE = 0.3
MANY_IMPORTERS = 50
# Reading a chunk word by word is slow, and only decides between near ties.
READ_IN_ORDER = 25
_STANDS_FOR_ITS_FOLDER = ("index", "__init__", "mod")


class Candidate(NamedTuple):
    row: int
    file: File
    role: int

    @classmethod
    def all_of(cls, corpus: Corpus, rows: list[int]) -> list["Candidate"]:
        files = (corpus.snapshot.files[number] for number in corpus.snapshot.file_numbers[rows].tolist())
        return list(map(cls, rows, files, corpus.roles[rows].tolist()))


def symbol_name(search: Search, candidates: Sequence[Candidate]) -> list[float]:
    """The question spells out a symbol's name or a heading in its own words."""
    match = cache(partial(_name_match, search))
    return [max(map(match, search.corpus.snapshot.names(one.row)), default=0) for one in candidates]


def file_name(search: Search, candidates: Sequence[Candidate]) -> list[float]:
    """A file is named for its subject."""
    match = cache(lambda path: _name_match(search, _module_name(path)))
    return [match(one.file.path) for one in candidates]


def word_order(search: Search, candidates: Sequence[Candidate]) -> list[float]:
    """Words that are neighbours in the question are neighbours in the chunk."""
    pairs = set(pairwise(_parts(search.query.text)))
    worth = {pair: sum(search.shares.get(term, 0) for term in pair) for pair in pairs}
    texts = (search.corpus.snapshot.text(one.row) for one in candidates[:READ_IN_ORDER])
    shared = (pairs.intersection(pairwise(_parts(text))) for text in texts)
    scores = [sum(worth[pair] for pair in sorted(found)) for found in shared]
    best = max(scores, default=0) or 1
    return [score / best for score in scores] + [0.0] * (len(candidates) - len(scores))


def quotation(search: Search, candidates: Sequence[Candidate]) -> list[float]:
    """A string in quotes, such as an error message, is wanted letter for letter."""
    if not (phrases := search.query.phrases):
        return [0.0] * len(candidates)
    texts = (search.corpus.snapshot.text(one.row) for one in candidates)
    return [sum(phrase in text for phrase in phrases) / len(phrases) for text in texts]


def importers(search: Search, candidates: Sequence[Candidate]) -> list[float]:
    """Of two files that match alike, the one that the rest of the code imports matters more."""
    corpus = search.corpus
    code = {one.file.path for one in candidates if one.role == Role.CODE}
    counts = {path: corpus.importers(_module_name(path)) for path in code}
    return [
        min(math.log1p(counts.get(one.file.path, 0)) / math.log1p(MANY_IMPORTERS), 1) for one in candidates
    ]


def _name_match(search: Search, name: str) -> float:
    (parts, whole), shares = _name_terms(name), search.shares
    said_whole = bool(whole) and (whole[0] in shares or whole[0] in search.compounds)
    if not parts or (not said_whole and shares.keys().isdisjoint(parts)):
        return 0
    said = 1 if said_whole else sum(part in shares for part in parts) / len(parts)
    share = sum(shares.get(term, 0) for term in dict.fromkeys([*parts, *whole])) or (0.3 if said_whole else 0)
    return said * (WHOLE_NAME_SHARE * said + (1 - WHOLE_NAME_SHARE) * share)


@lru_cache(maxsize=1 << 15)
def _name_terms(name: str) -> tuple[list[str], tuple[str, ...]]:
    return _parts(name), word_terms(name)[-1:] if name.isidentifier() else ()


def _module_name(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and stem in _STANDS_FOR_ITS_FOLDER else stem


def _token_parts(token: str) -> list[str]:
    meaningful = [word_terms(word) for word in words(token) if word.lower() not in STOP_WORDS]
    return [part for terms in meaningful for part in terms[:-1] or terms]


_PARTS = Memo(_token_parts)


def _parts(text: str) -> list[str]:
    return list(chain.from_iterable(map(_PARTS.__getitem__, tokens(text))))
