"""An embedder for many languages and for code: Granite Embedding 97M Multilingual R2, in this process."""

import tempfile
from pathlib import Path

from ibid_indexer.embedding import Matrix
from ibid_indexer.embedding.onnx import Bert, InProcess, model_file
from ibid_indexer.errors import IbidError

REPOSITORY = "ibm-granite/granite-embedding-97m-multilingual-r2"
CONVERTED = "granite-v2.onnx"
MAX_TOKENS = 256
_SOURCES = ("model.safetensors", "config.json")


class Granite(InProcess):
    floor = 0.71

    def __init__(self, folder: Path, download: bool = True) -> None:
        """`folder` keeps the converted model."""
        super().__init__(download)
        self._converted = folder / CONVERTED

    def identity(self) -> str:
        return f"{REPOSITORY} int8, single spaces, {MAX_TOKENS}"

    def _vector(self, bert: Bert, text: str) -> Matrix:
        return bert.run(" ".join(text.split()))

    def _load(self) -> Bert:
        if not self._converted.exists():
            self._convert(*(model_file(REPOSITORY, name, self._download) for name in _SOURCES))
        return Bert(self._converted, model_file(REPOSITORY, "tokenizer.json", self._download), MAX_TOKENS)

    def _convert(self, weights: Path, config: Path) -> None:
        from ibid_indexer.embedding.modern_bert import converted

        try:
            model = converted(weights, config, MAX_TOKENS)
        except Exception as error:  # safetensors has no base class for its errors
            raise IbidError(
                f"{weights} is damaged. Delete it, and run `ibid setup`.", "not-set-up"
            ) from error
        try:
            self._converted.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._converted.parent) as scratch:
                (draft := Path(scratch, CONVERTED)).write_bytes(model)
                draft.replace(self._converted)
        except OSError as error:
            raise IbidError(
                f"{self._converted} cannot be written: {error.strerror}. Free some space there."
            ) from error
