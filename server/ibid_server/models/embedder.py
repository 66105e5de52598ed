"""Vectors from an embedding model of a model server."""

import threading
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ibid_indexer.embedding import Matrix
from ibid_server.config import Settings
from ibid_server.errors import ModelError
from ibid_server.models.api import Model, RefusedError, Server
from ibid_server.models.model_choice import embedding_model
from ibid_server.models.server_choice import embedding_server

BATCH = 16


_SEARCH = "Represent this sentence for searching relevant passages: "
# Each model's prefixes for a query and a document, which no server adds. The first match counts.
_PREFIXES = {
    "nomic-embed-text": ("search_query: ", "search_document: "),
    "embeddinggemma": ("task: search result | query: ", "title: none | text: "),
    "qwen3-embedding": ("Instruct: Given a question, retrieve passages that answer it\nQuery: ", ""),
    "snowflake-arctic-embed2": ("query: ", ""),
    "snowflake-arctic-embed": (_SEARCH, ""),
    "mxbai-embed-large": (_SEARCH, ""),
    "bge-large": (_SEARCH, ""),
    **dict.fromkeys(["e5-small", "e5-base", "e5-large"], ("query: ", "passage: ")),
}


class ServerEmbedder:
    """For an `embedder` setting of `ollama:MODEL` or `openai:MODEL`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._protocol, _, self._name = settings.embedder.partition(":")
        known = (prefixes for family, prefixes in _PREFIXES.items() if family in self._name.lower())
        self._query_prefix, self._document_prefix = next(known, ("", ""))
        self._connecting = threading.Lock()
        self._connection: tuple[Server, Model] | None = None

    def identity(self) -> str:
        _, model = self._connection or self._connect()
        return f"{self._protocol} {model.digest} {self._document_prefix}".rstrip()

    def embed(self, texts: Sequence[str]) -> Matrix:
        server, model = self._connect()
        prefixed = [self._document_prefix + text for text in texts]
        batches = (prefixed[start : start + BATCH] for start in range(0, len(texts), BATCH))
        rows = [row for batch in batches for row in _each_vector(server, model, batch)]
        return np.array(rows, np.float32) if rows else np.zeros((0, model.dimensions or 0), np.float32)

    def embed_query(self, query: str) -> Matrix:
        server, model = self._connect()
        vector = _one_vector(server, model, self._query_prefix + query)
        if not vector.any():
            raise ModelError(f"{model.name} cannot embed this query. Word it differently.")
        return vector

    def _connect(self) -> tuple[Server, Model]:
        """Checks on every use, because a pull can put another model under the same name."""
        with self._connecting:
            known = self._connection
            with suppress(ModelError):
                if known and known[0].still_has(known[1]):
                    return known
            server = embedding_server(self._settings)
            model = embedding_model(server, self._settings, self._name)
            if known and known[1].digest != model.digest:
                raise ModelError(
                    f"{model.name} has changed on the server. Restart ibid to renew the vectors."
                )
            self._connection = server, model
            return self._connection


def _each_vector(server: Server, model: Model, texts: list[str]) -> list[Matrix]:
    """A server fails a whole batch for one bad text."""
    try:
        return _vectors(server, model, texts)
    except RefusedError:
        return [_one_vector(server, model, text) for text in texts]


def _one_vector(server: Server, model: Model, text: str) -> Matrix:
    try:
        return _vectors(server, model, [text])[0]
    except RefusedError as error:
        # llama.cpp truncates nothing, and Ollama misjudges some texts.
        if error.too_long and len(text) > 1:
            return _one_vector(server, model, text[: len(text) // 2])
    # Zeros are stored for good, so a model that fails on any text must raise here instead.
    return np.zeros_like(_vectors(server, model, ["a plain text"])[0])


def _vectors(server: Server, model: Model, texts: list[str]) -> list[Matrix]:
    rows = server.embed(model.name, texts)
    if len(rows) != len(texts) or not all(rows):
        raise RefusedError(f"{model.name} returned no vector for a text", server="The server")
    return [_unit(np.array(row, np.float32)) for row in rows]


def _unit(vector: Matrix) -> Matrix:
    length = float(np.linalg.norm(vector))
    return vector / np.float32(length) if 0 < length < np.inf else np.zeros_like(vector)
