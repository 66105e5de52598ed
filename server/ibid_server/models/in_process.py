"""The embedders that need no model server, by their names in the settings."""

from collections.abc import Callable
from typing import NamedTuple

from ibid_indexer.embedding.granite import Granite
from ibid_indexer.embedding.minilm import MiniLM
from ibid_indexer.embedding.onnx import InProcess
from ibid_server.folders import cache_folder


class Choice(NamedTuple):
    title: str
    bytes: int
    """To download."""
    make: Callable[[bool], InProcess]
    """Takes whether it may download its model."""


IN_PROCESS = {
    "minilm": Choice("MiniLM", 24_000_000, MiniLM),
    "granite": Choice("Granite", 221_000_000, lambda download: Granite(cache_folder() / "models", download)),
}
