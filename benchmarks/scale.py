"""Times ibid on ten copies of Django, and compares its scan of the vectors with LanceDB's ANN index.

python benchmarks/scale.py VECTOR_CACHE_FILE

The copies differ in the white space at their lines' ends, so every chunk has a vector of its own. Each vector
is a real one from the cache, with noise added.
"""

import itertools
import os
import re
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import question_sets
from timing import questions, report, seconds, serving, spread

from ibid_indexer.config import IndexConfig
from ibid_indexer.embedding import Matrix
from ibid_indexer.embedding.minilm import MiniLM
from ibid_indexer.store.lance import lancedb
from ibid_indexer.store.schema import vectors_table
from ibid_indexer.store.vectors import Vectors, encoded
from ibid_indexer.sync.index import Index

ENDINGS = [b"", b" ", b"\t", b"\f", *map(bytes, itertools.product(b" \t\f", repeat=2))][:10]
NOISE = 0.03
BATCH = 50_000


def copy_django(folder: Path, ending: bytes) -> None:
    django = question_sets.corpus("django")
    for file in filter(Path.is_file, django.rglob("*")):
        copy = folder / file.relative_to(django)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(re.sub(rb"(?<=[^\\\s])\n", ending + b"\n", file.read_bytes()))


def cold_start(root: Path) -> float:
    os.environ["IBID_EMBEDDER"] = "none"
    with serving(root) as server:
        server.search(questions()[0])
        age, status = server.age(), server.status()
        size = f"{status['files']:,} files, {status['chunks']:,} chunks"
        report(f"Cold start, {size}", f"{age:.1f} s, {server.peak_memory()}")
    del os.environ["IBID_EMBEDDER"]
    return age


def add_vectors(root: Path, home: Path, cache_file: str) -> tuple[list[bytes], Matrix]:
    with closing(sqlite3.connect(cache_file)) as cache:
        real = np.array(
            [np.frombuffer(row, np.float16) for (row,) in cache.execute("SELECT vector FROM vectors")]
        )
    with closing(Index(root, IndexConfig(), home, MiniLM())) as index:
        index.sync()
        while index.backlog.pending:
            index.reduce_backlog()
        keys, random = index.missing_keys(), np.random.default_rng(0)
        matrix = real[random.integers(len(real), size=len(keys))].astype(np.float32)
        matrix += NOISE * random.standard_normal(matrix.shape, np.float32)
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
        for start in range(0, len(keys), BATCH):
            index.adopt_vectors(keys[start : start + BATCH], matrix[start : start + BATCH])
        index.tidy()  # As a server does in its first idle moment.
    return keys, matrix


def compare_searches(keys: list[bytes], matrix: Matrix, folder: Path) -> None:
    queries, rows, held = MiniLM().embed(questions()), vectors_table(keys, matrix), Vectors()
    held.extend(encoded(rows))
    table = (
        lancedb().connect(folder).create_table("vectors", rows.append_column("row", [np.arange(len(keys))]))
    )
    index = lancedb().index.IvfSq(distance_type="cosine", num_partitions=512)
    build = seconds(lambda: table.create_index("vector", config=index))
    report("Building LanceDB's IVF_SQ index", f"{build:.0f} s")
    searches = {"The scan": lambda query: np.argpartition(-held.cosines(query), 10)[:10]}
    for probes in (32, 128):
        searches[f"ANN, {probes} probes"] = lambda query, probes=probes: (
            table.search(query)
            .nprobes(probes)
            .select(["row", "_distance"])
            .limit(10)
            .to_arrow()["row"]
            .to_numpy()
        )
    exact = [np.argpartition(-(matrix @ query), 10)[:10] for query in queries]
    for name, search in searches.items():
        recall = np.mean(
            [np.isin(search(query), best).mean() for query, best in zip(queries, exact, strict=True)]
        )
        report(name, f"recall@10 {recall:.3f}, {spread([seconds(search, query) for query in queries])}")


def main(cache_file: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root, home = Path(scratch, "copies"), Path(scratch, "home")
        os.environ["IBID_HOME"] = str(home)
        for number, ending in enumerate(ENDINGS):
            copy_django(root / f"copy{number}", ending)
        once = cold_start(root / "copy0")
        report("Ten copies against one", f"{cold_start(root) / once:.1f} times")
        keys, matrix = add_vectors(root, home, cache_file)
        with serving(root) as server:
            server.search(questions()[0])
            report("Restart to first result", f"{server.age():.1f} s")
            assert server.status()["state"] == "ready"
            report("Fast query", spread([seconds(server.search, question) for question in questions()]))
            report(f"Peak memory, {len(keys):,} vectors", server.peak_memory())
        compare_searches(keys, matrix, Path(scratch, "ann"))


if __name__ == "__main__":
    main(*sys.argv[1:])
