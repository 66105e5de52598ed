"""A cross-encoder that is downloaded, converted and loaded on first use."""

import threading
import time
from pathlib import Path

from ibid_indexer.embedding import Matrix
from ibid_indexer.embedding.onnx import Bert, model_file
from ibid_indexer.errors import IbidError
from ibid_server.folders import cache_folder

SECONDS_BETWEEN_TRIES = 300


class CrossEncoder:
    def __init__(self, repository: str, converted_name: str, max_tokens: int) -> None:
        self._repository, self._converted_name, self._max_tokens = repository, converted_name, max_tokens
        self._loading = threading.Lock()
        self._loaded: Bert | None = None
        self._failure: tuple[float, IbidError] | None = None

    @property
    def is_fetched(self) -> bool:
        return self._loaded is not None or self._file.exists()

    def logits(self, first: str, second: str) -> Matrix:
        return self.load().run((first, second))

    def load(self) -> Bert:
        """A download that has just failed is not waited for again."""
        with self._loading:
            if self._failure and time.monotonic() < self._failure[0] and not self.is_fetched:
                raise self._failure[1]
            try:
                self._loaded = self._loaded or self._read()
            except IbidError as error:
                self._failure = time.monotonic() + SECONDS_BETWEEN_TRIES, error
                raise
            return self._loaded

    @property
    def _file(self) -> Path:
        return cache_folder() / "models" / self._converted_name

    def _read(self) -> Bert:
        if not self._file.exists():
            from ibid_server.cross_encoders.conversion import convert

            convert(self._repository, self._file)
        return Bert(self._file, model_file(self._repository, "tokenizer.json", True), self._max_tokens)
