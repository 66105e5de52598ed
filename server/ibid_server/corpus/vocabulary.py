"""Which words and names the workspace has, apart from a model's saved words and a file being checked."""

import difflib
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_indexer.terms import Field, word_terms
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role, file_roles

MOST_ROWS_FOR_A_PART = 60
LEAST_LIKENESS = 0.7
SHARE_OF_FILES_FOR_EVERYWHERE = 0.25


class Vocabulary:
    def __init__(
        self, corpus: Corpus, exclude: tuple[Path, str] | None = None, commits: bool = False
    ) -> None:
        """Commit messages speak of code that may be gone, so they are left out unless `commits` is set."""
        self.corpus, self._snapshot = corpus, corpus.snapshot
        own = self._snapshot.find_file(*exclude) if exclude else None
        self._open_files = ~commit_files(corpus) | commits
        self._open_files[[] if own is None else [own]] = False
        self._open_rows = self._open_files[self._snapshot.file_numbers] & ~corpus.answer_rows
        self._open_files[corpus.saved_answers] = False

    def rows_with(self, *words: str) -> list[int]:
        """The rows that hold every one of some words, however they are spelled."""
        rows = [
            self._snapshot.rows_with(Field.BODY, term) for word in words for term in word_terms(word)[-1:]
        ]
        found = reduce(np.intersect1d, rows) if rows else np.zeros(0, np.intp)
        return [int(row) for row in found[self._open_files[self._snapshot.file_numbers[found]]]]

    def mentions(self, word: str) -> bool:
        in_paths = (len(self._snapshot.rows_with(Field.PATH, term)) for term in word_terms(word)[-1:])
        rows = (self._snapshot.rows_with(Field.BODY, term) for term in word_terms(word)[-1:])
        return any(self._open_rows[some].any() for some in rows) or any(in_paths)

    def is_everywhere(self, word: str) -> bool:
        """Such as the project's own name, which a sentence may bring in from any page."""
        files = len(set(self._snapshot.file_numbers[self.rows_with(word)]))
        return files >= max(
            int((self._open_files & self._snapshot.live_files).sum()) * SHARE_OF_FILES_FOR_EVERYWHERE, 5
        )

    def closest_names(self, name: str, least: float = LEAST_LIKENESS) -> list[str]:
        names = {found.lower(): found for found in self._names_sharing_a_part(name)}
        return [names[close] for close in difflib.get_close_matches(name.lower(), names, 3, least)]

    def _names_sharing_a_part(self, name: str) -> Iterator[str]:
        for term in word_terms(name):
            rows = self._snapshot.rows_with(Field.TITLE, term)
            for row in rows[np.argsort(self.corpus.roles[rows], kind="stable")][:MOST_ROWS_FOR_A_PART]:
                yield from (definition.name for definition in self._snapshot.definitions(row))


def commit_files(corpus: Corpus) -> Mask:
    mask: Mask = file_roles(corpus.snapshot) == Role.COMMIT
    return mask
