"""A sentence about each file, written by the chat model, as words to find the file by."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from ibid_indexer.terms import terms
from ibid_server.corpus.corpus import Corpus, Scores

FileKey = tuple[Path, str]


class Descriptions:
    def __init__(self, sentences: Mapping[FileKey, str] | None = None) -> None:
        self._files: dict[str, list[FileKey]] = defaultdict(list)
        self.sentences: dict[FileKey, str] = {}
        for file, sentence in (sentences or {}).items():
            self.add(file, sentence)

    def add(self, file: FileKey, sentence: str) -> None:
        self.sentences[file] = sentence
        for term in set(terms(sentence)):
            self._files[term].append(file)

    def coverage(self, corpus: Corpus, shares: Mapping[str, float]) -> Scores:
        """How much of a question each file is described by."""
        snapshot, scores = corpus.snapshot, corpus.file_zeros()
        for term, share in shares.items():
            numbers = (snapshot.find_file(*file) for file in self._files.get(term, ()))
            scores[[number for number in numbers if number is not None]] += share
        return scores
