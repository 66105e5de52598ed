"""Runs a small BERT model from Hugging Face in this process, with nothing sent to anyone."""

import logging
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from ibid_indexer.embedding import Matrix
from ibid_indexer.errors import IbidError
from ibid_indexer.system import lower_thread_priority, usable_cores

log = logging.getLogger(__name__)

MOST_THREADS = 4


def model_file(repository: str, name: str, download: bool) -> Path:
    """The file in the Hugging Face cache. The network is used only when it is not there."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, name), str):
        return Path(cached)
    if not download:
        raise IbidError(f"{repository} is not downloaded yet. Run `ibid setup`.", "not-set-up")
    log.warning("Downloading %s from huggingface.co/%s. This happens once.", name, repository)
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        raise IbidError(
            f"{repository} cannot be downloaded from huggingface.co ({type(error).__name__}). "
            "Check the connection, then run `ibid setup`.",
            "not-set-up",
        ) from error


def runtime() -> Any:
    """ONNX Runtime, which reports to its maker unless it is told not to before it is imported."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


class Bert:
    """One input a run, on the caller's thread. Int8 results vary with a batch's other members."""

    def __init__(self, model: Path, tokenizer: Path, max_tokens: int) -> None:
        from tokenizers import Tokenizer, Truncation

        onnxruntime = runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        except Exception as error:  # neither library has a base class for its errors
            raise IbidError(
                f"{model} or its tokenizer is damaged. Delete it, and run `ibid setup`.", "not-set-up"
            ) from error
        self._truncation = Truncation(max_tokens)

    def run(self, text: str | tuple[str, str]) -> Matrix:
        tokens = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        feed: dict[str, Any] = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        outputs = self._session.run(None, {name: np.array([ids], np.int64) for name, ids in feed.items()})
        return np.asarray(outputs[0][0], np.float32)


class InProcess(ABC):
    """An embedder whose model loads on first use."""

    floor = 0.0
    """The cosine that stands for no likeness at all. Some models put every text near every other."""

    def __init__(self, download: bool = True) -> None:
        self._download = download
        self._loading = threading.Lock()
        self._bert: Bert | None = None

    @abstractmethod
    def identity(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> Matrix:
        self._model()
        with ThreadPoolExecutor(
            min(usable_cores(), MOST_THREADS), "ibid-embed", lower_thread_priority
        ) as pool:
            return np.array(list(pool.map(self.embed_query, texts)), np.float32)

    def embed_query(self, query: str) -> Matrix:
        vector = self._vector(self._model(), query)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)

    @abstractmethod
    def _vector(self, bert: Bert, text: str) -> Matrix: ...

    @abstractmethod
    def _load(self) -> Bert: ...

    def _model(self) -> Bert:
        with self._loading:
            if self._bert is None:
                self._bert = self._load()
            return self._bert
