"""The default embedder: all-MiniLM-L6-v2, int8, in this process."""

from ibid_indexer.embedding import Matrix
from ibid_indexer.embedding.onnx import Bert, InProcess, model_file
from ibid_indexer.terms import word_parts, words

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 76


class MiniLM(InProcess):
    def identity(self) -> str:
        return f"{REPOSITORY} int8, distinct words, {MAX_TOKENS}"

    def _vector(self, bert: Bert, text: str) -> Matrix:
        vector: Matrix = bert.run(as_words(text)).mean(axis=0)
        return vector

    def _load(self) -> Bert:
        model = model_file(REPOSITORY, "onnx/model_quantized.onnx", self._download)
        return Bert(model, model_file(REPOSITORY, "tokenizer.json", self._download), MAX_TOKENS)


def as_words(text: str) -> str:
    """The model knows English, not code. Time goes by the token, so none goes on punctuation or repeats."""
    return " ".join(
        part for word in list(dict.fromkeys(words(text)))[:MAX_TOKENS] for part in word_parts(word)
    )
