"""A made-up repository of any size, in the published format, with questions about it.

A topic is a bag of English words, and its centre is MiniLM's vector of them. A file mixes two topics, and a
chunk adds noise that varies as the centres do. So questions can be real text, embedded by the real model.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ibid_indexer.embedding.minilm import REPOSITORY, MiniLM
from ibid_indexer.embedding.onnx import model_file
from ibid_indexer.share import published_rows, tables
from ibid_indexer.terms import terms

TOPICS, TOPIC_WORDS, VOCABULARY = 2000, 10, 12_000
CHUNKS_A_FILE, LINES_A_CHUNK, WORDS_A_LINE = 20, 10, 6
CHUNKS_A_BATCH = 50_000
TOPICAL_SHARE = 0.2
FIRST_TOPIC, SECOND_TOPIC, FILE_NOISE, CHUNK_NOISE = 0.75, 0.4, 0.35, 0.5


class Subject:
    def __init__(self) -> None:
        tokenizer = json.loads(Path(model_file(REPOSITORY, "tokenizer.json", True)).read_bytes())
        known = sorted(tokenizer["model"]["vocab"].items(), key=lambda pair: pair[1])
        self.words = [word for word, _ in known if word.isascii() and word.isalpha() and word[2:]][
            :VOCABULARY
        ]
        self.topics = np.random.default_rng(1).integers(500, VOCABULARY, (TOPICS, TOPIC_WORDS))

    def questions(self, count: int, seed: int) -> list[str]:
        """Four words of one topic and two of another, with two that are common everywhere."""
        random = np.random.default_rng(seed)
        pairs = self.topics[random.integers(0, TOPICS, (count, 2))]
        picked = ([*random.permutation(a)[:4], *b[:2], *random.integers(0, 200, 2)] for a, b in pairs)
        return [" ".join(self.words[word] for word in question) for question in picked]

    def batches(self, name: str, chunks: int) -> Iterator[pa.Table]:
        centres = MiniLM().embed([" ".join(self.words[word] for word in topic) for topic in self.topics])
        random = np.random.default_rng(2)
        for start in range(0, chunks, CHUNKS_A_BATCH):
            rows = np.arange(start, min(start + CHUNKS_A_BATCH, chunks))
            topics = random.integers(0, TOPICS, (len(rows) // CHUNKS_A_FILE, 2)).repeat(CHUNKS_A_FILE, axis=0)
            columns = _places(name, rows) | self._texts(topics, random)
            columns["vector"] = tables.vector_column(_vectors(centres, topics, random))
            yield pa.table(columns, published_rows.schema(centres.shape[1]))

    def _texts(self, topics: np.ndarray, random: np.random.Generator) -> dict[str, pa.Array]:
        shape = (len(topics), LINES_A_CHUNK * WORDS_A_LINE)
        zipf = (VOCABULARY ** random.random(shape)).astype(int) - 1
        whose = np.take_along_axis(topics, (random.random(shape) < 0.3).astype(int), axis=1)
        topical = self.topics[whose, random.integers(0, TOPIC_WORDS, shape)]
        chosen = np.where(random.random(shape) < TOPICAL_SHARE, topical, zipf).ravel()
        lines = _joined(pa.array(self.words).take(chosen), WORDS_A_LINE, " ")
        stems = pa.array(terms(word)[0] for word in self.words).take(chosen)
        return {"text": _joined(lines, LINES_A_CHUNK, "\n"), "terms": _joined(stems, shape[1], " ")}


def _places(name: str, rows: np.ndarray) -> dict[str, object]:
    files, places = np.divmod(rows, CHUNKS_A_FILE)
    same = {
        "file_rows": CHUNKS_A_FILE,
        "language": "text",
        "about": "",
        "gap": "",
        "scope": [],
        "context": "",
    }
    same["symbols"] = '{"definitions":[],"references":[]}'
    return {column: [value] * len(rows) for column, value in same.items()} | {
        "row": rows,
        "first_row": rows - places,
        "path": [f"{name}/part{file // 100}/file{file}.txt" for file in files.tolist()],
        "start_line": places * LINES_A_CHUNK + 1,
        "end_line": (places + 1) * LINES_A_CHUNK,
    }


def _vectors(centres: np.ndarray, topics: np.ndarray, random: np.random.Generator) -> np.ndarray:
    _, sizes, directions = np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False)
    spread = (sizes / np.linalg.norm(sizes))[:, None] * directions

    def noise(count: int) -> np.ndarray:
        return random.standard_normal((count, len(spread)), np.float32) @ spread

    matrix = FIRST_TOPIC * centres[topics[:, 0]] + SECOND_TOPIC * centres[topics[:, 1]]
    matrix += FILE_NOISE * noise(len(topics) // CHUNKS_A_FILE).repeat(CHUNKS_A_FILE, axis=0)
    matrix += CHUNK_NOISE * noise(len(topics))
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


def _joined(strings: pa.Array, count: int, separator: str) -> pa.Array:
    offsets = pa.array(np.arange(0, len(strings) + 1, count), pa.int32())
    return pc.binary_join(pa.ListArray.from_arrays(offsets, strings), separator)
