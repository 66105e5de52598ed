"""Asks the index which files may hold some text."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ibid_indexer.chunking import language_of
from ibid_indexer.history import LANGUAGE, is_commit
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.terms import Field, term_id, terms
from ibid_server.anchors.cited_file import CitedFile

MOST_WEIGHED_TERMS = 24
MOST_KEPT_SOURCES = 64
_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}
_SOURCES: WeakKeyDictionary[Snapshot, dict[int, CitedFile]] = WeakKeyDictionary()


def indexed_source(snapshot: Snapshot, number: int) -> CitedFile:
    kept = _SOURCES.setdefault(snapshot, {})
    if (source := kept.get(number)) is None:
        if len(kept) >= MOST_KEPT_SOURCES:
            kept.clear()
        file = snapshot.files[number]
        source = kept[number] = CitedFile(file.root, file.path, snapshot.lines(number), file)
    return source


def rare_terms(snapshot: Snapshot, text: str) -> dict[int, set[int]]:
    """Ids of a text's terms, rarest first, each with the files that hold it."""
    longest = sorted(dict.fromkeys(terms(text)), key=len, reverse=True)
    ids = [term_id(Field.BODY, term) for term in islice(longest, MOST_WEIGHED_TERMS)]
    rows = sorted(((term, _rows_with(snapshot, term)) for term in ids), key=lambda pair: len(pair[1]))
    return {term: _files_of(snapshot, found) for term, found in rows[: MOST_WEIGHED_TERMS // 3]}


def files_with(snapshot: Snapshot, term: int) -> set[int]:
    return _files_of(snapshot, _rows_with(snapshot, term))


def of_same_kind(snapshot: Snapshot, numbers: Iterable[int], path: str) -> Iterable[int]:
    """Code does not move into a document that quotes it."""
    return (number for number in numbers if kind_of(snapshot.files[number].path) == kind_of(path))


@lru_cache(maxsize=4096)
def kind_of(path: str) -> str:
    language = LANGUAGE if is_commit(path) else language_of(path)
    return _FAMILIES.get(language, language)


def _rows_with(snapshot: Snapshot, term: int) -> NDArray[np.intp]:
    return snapshot.postings_by_id(term)[0]


def _files_of(snapshot: Snapshot, rows: NDArray[np.intp]) -> set[int]:
    return set(snapshot.file_numbers[rows].tolist())
