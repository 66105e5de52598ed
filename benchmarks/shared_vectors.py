"""How much sooner a second user has a whole index by pulling from S3: shared_vectors.py FOLDER [CACHE]

The first user embeds FOLDER and pushes. With CACHE, the `vectors` folder of a home that has embedded it
before, nothing is embedded again, and the time that it would take is worked out from a random sample.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import s3

from ibid_indexer.embedding.minilm import MiniLM
from ibid_indexer.rows import embedded_text
from ibid_indexer.terms import words
from ibid_server.engine import Engine

SAMPLE, QUERIES = 1000, 50
times: dict[str, np.ndarray] = {}


@contextmanager
def timed(name: str) -> Iterator[None]:
    """Seconds on the clock and of CPU, child processes included."""
    began, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    times[name] = np.array([time.perf_counter() - began, sum(os.times()[:4]) - cpu])


def ibid(home: Path, *arguments: object, embedder: str = "minilm") -> dict[str, object]:
    command = [Path(sys.executable).with_name("ibid"), *map(str, arguments), "--json"]
    environment = os.environ | {"IBID_HOME": str(home), "IBID_EMBEDDER": embedder}
    return json.loads(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout)


@contextmanager
def engine_of(home: Path, root: Path) -> Iterator[Engine]:
    os.environ["IBID_HOME"] = str(home)
    with Engine([root]) as engine:
        yield engine


def sampled_texts(engine: Engine) -> tuple[list[str], int]:
    """Some of the distinct texts, and how many there are."""
    snapshot = engine.workspace.view().corpus.snapshot
    rows = list({snapshot.key(row): row for row in np.flatnonzero(snapshot.live).tolist()}.values())
    sample = random.Random(1).sample(rows, min(SAMPLE, len(rows)))
    return [embedded_text(snapshot.chunk(row)) for row in sample], len(rows)


def hits(engine: Engine, queries: list[str]) -> list[object]:
    return [[(hit.path, hit.start_line, hit.score) for hit in engine.search(one).hits] for one in queries]


def embed(home: Path, root: Path, cache: Path | None) -> list[str]:
    """Returns some queries, which are the first words of random chunks."""
    with timed("terms"):
        ibid(home, "index", "--root", root, embedder="none")
    with engine_of(home, root) as engine:
        texts, count = sampled_texts(engine)
    (embedder := MiniLM()).embed(["The model is loaded first."])
    with timed("embedding"):
        embedder.embed(texts) if cache else ibid(home, "index", "--root", root)
    if cache:
        times["embedding"] *= count / len(texts)
        shutil.copytree(cache, home / "vectors", dirs_exist_ok=True)
    return [" ".join(words(text)[:8]) or "the" for text in texts[:QUERIES]]


def measure(scratch: Path, root: Path, cache: Path | None) -> dict[str, object]:
    os.environ.update(s3.environment(scratch, "admin"))
    first, second = scratch / "first", scratch / "second"
    queries = embed(first, root, cache)
    with s3.real_s3(scratch) as server:
        options = [f"-o{key}={value}" for key, value in (*server.options, ("profile", "admin"))]
        store = [server.bucket("team"), "--root", root, *options]
        ibid(first, "share", "push", *store, "--uncommitted")
        with timed("pull"):
            pulled = ibid(second, "share", "pull", *store)
    with engine_of(first, root) as engine:
        expected = hits(engine, queries)
    with engine_of(second, root) as engine:
        same = sum(a == b for a, b in zip(expected, hits(engine, queries), strict=True))
        return pulled | {"state": engine.status().state, "sameHits": f"{same}/{len(queries)}"}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        figures = measure(
            Path(folder), Path(sys.argv[1]).resolve(), Path(sys.argv[2]) if sys.argv[2:] else None
        )
    times["timesSooner"] = (times["terms"] + times["embedding"]) / times["pull"]
    pairs = {
        name: dict(zip(("clock", "cpu"), pair.round(1).tolist(), strict=True)) for name, pair in times.items()
    }
    print(json.dumps(figures | pairs | {"embeddingIsEstimated": bool(sys.argv[2:])}))
