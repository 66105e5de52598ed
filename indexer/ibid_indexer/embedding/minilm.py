"""The default embedder: all-MiniLM-L6-v2, int8, in this process."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ibid_indexer.embedding import Matrix
from ibid_indexer.embedding.onnx import Bert, model_file
from ibid_indexer.system import lower_thread_priority, usable_cores
from ibid_indexer.terms import word_parts, words

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 76
MOST_THREADS = 4


class MiniLM:
    def __init__(self, download: bool = True) -> None:
        self._download = download
        self._loading = threading.Lock()
        self._bert: Bert | None = None

    def identity(self) -> str:
        return f"{REPOSITORY} int8, distinct words, {MAX_TOKENS}"

    def embed(self, texts: Sequence[str]) -> Matrix:
        self._model()
        with ThreadPoolExecutor(
            min(usable_cores(), MOST_THREADS), "ibid-embed", lower_thread_priority
        ) as pool:
            return np.array(list(pool.map(self.embed_query, texts)), np.float32)

    def embed_query(self, query: str) -> Matrix:
        vector = self._model().run(as_words(query)).mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)

    def _model(self) -> Bert:
        with self._loading:
            if self._bert is None:
                model = model_file(REPOSITORY, "onnx/model_quantized.onnx", self._download)
                self._bert = Bert(model, model_file(REPOSITORY, "tokenizer.json", self._download), MAX_TOKENS)
            return self._bert


def as_words(text: str) -> str:
    """The model knows English, not code. Time goes by the token, so none goes on punctuation or repeats."""
    return " ".join(
        part for word in list(dict.fromkeys(words(text)))[:MAX_TOKENS] for part in word_parts(word)
    )
