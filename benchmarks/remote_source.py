"""Time, recall and memory of searching a large remote source on S3: remote_source.py FOLDER [CHUNKS]

The store is built in FOLDER once, and copied to a SeaweedFS on loopback for each run. The client is a
fresh process with the whole engine and the real embedder.

Scaled on paper to 100 million chunks, with the sizes of Django's publication; none of this is measured:

- The store takes 77 GB of vectors, 92 GB of text and terms, and 27 GB for each of its two indexes. Embedding
  takes 180 core-hours and writing 10, which divide among the repositories' CI jobs.
- A query reads 160 partitions of about 2,048 chunks, 110 MB, and the client caches 400 MB. If the probes grow
  with the square root of the size, the same recall takes 1 GB a query, or 9 s at 1 Gbit/s.
- The full-text index's table of lengths and ids, 12 bytes a chunk, takes 1.2 GB of the client's memory.
- A publication is built in memory and rewritten whole, so there would be about 100, each searched every time.

So an answer within a second would need a query server beside the bucket, with the 54 GB of indexes in memory
or on NVMe. ibid has none: split such a corpus into sources, and attach those that a workspace needs.
"""

import json
import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from synthetic_source import CHUNKS_A_FILE, Subject

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import s3

from ibid_indexer.embedding.minilm import MiniLM
from ibid_indexer.share import catalog, publishing, tables
from ibid_indexer.share.reading import Reader, new_session
from ibid_indexer.share.storage import Storage
from ibid_server.engine.remotes import CANDIDATES

NAME, QUESTIONS, NEAREST = "synthetic", 100, 10


def build(store: Path, subject: Subject, chunks: int) -> None:
    began = time.process_time()
    publication = catalog.Publication(NAME, "0" * 40, MiniLM().identity(), chunks // CHUNKS_A_FILE, chunks)
    publishing.write(Storage(str(store)), publication, subject.batches(NAME, chunks))
    (store.parent / "built.json").write_text(json.dumps({"cpuSeconds": round(time.process_time() - began)}))


def exact_nearest(store: Path, vectors: np.ndarray) -> np.ndarray:
    with Storage(str(store)).opened() as database:
        table = database.open_table(catalog.publications(database)[NAME].table)
        cosines = np.empty((len(vectors), table.count_rows()), np.float32)
        for batch in table.search().select(["row", "vector"]).limit(None).to_batches(50_000):
            column = pa.chunked_array([batch["vector"]])
            cosines[:, batch["row"].to_numpy()] = vectors @ tables.matrix_of(column).T
    return np.array([np.argpartition(-one, NEAREST)[:NEAREST] for one in cosines])


def recall(storage: Storage, vectors: np.ndarray, truth: np.ndarray) -> float:
    with storage.opened(new_session()) as database:
        reader = Reader(database, catalog.publications(database).values())
        found = [reader.by_vector(vector, MiniLM().identity(), CANDIDATES)[:NEAREST] for vector in vectors]
    shared = [len({match.row for match in some} & set(true)) for some, true in zip(found, truth, strict=True)]
    return float(np.mean(shared)) / NEAREST


def client(folder: Path, storage: Storage, questions: list[str]) -> dict[str, object]:
    from ibid_server.cli import main
    from ibid_server.engine import Engine

    (root := folder / "workspace").mkdir()
    (root / "README.md").write_text("# A small workspace\n")
    options = [f"--option={key}={value}" for key, value in storage.options.items()]
    main(["source", "add", "team", storage.url, "--root", str(root), *options], standalone_mode=False)
    seconds = []
    with Engine([root]) as engine:
        engine.update()
        for question in questions:
            began = time.perf_counter()
            found = engine.search(question)
            seconds.append(time.perf_counter() - began)
            assert not found.notices and any(hit.source == "team" for hit in found.hits), found.notices
    # Unlike getrusage, this does not start from the parent's peak.
    peak = next(
        line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM")
    )
    median, slow, worst = np.percentile(seconds[len(seconds) // 2 :], [50, 95, 100]).round(2).tolist()
    timings = {"first": round(seconds[0], 2), "median": median, "p95": slow, "worst": worst}
    return {"seconds": timings, "clientPeakMB": int(peak.split()[1]) // 1024}


def measure(store: Path, subject: Subject, scratch: Path) -> dict[str, object]:
    """The second half of the questions is timed. None is asked twice."""
    os.environ.update(s3.environment(scratch, "admin"), IBID_HOME=str(scratch / "home"))
    questions = subject.questions(2 * QUESTIONS, 3)
    vectors = MiniLM().embed(questions[QUESTIONS:])
    truth = exact_nearest(store, vectors)
    with s3.real_s3(scratch) as server, multiprocessing.get_context("spawn").Pool(1) as pool:
        storage = Storage(server.bucket("team"), [*server.options, ("profile", "admin"), ("timeout", "120")])
        server.upload("team", store)
        figures = pool.apply(client, [scratch, storage, questions])
        size = sum(file.stat().st_size for file in store.rglob("*")) // 10**6
        return figures | {"recallAt10": round(recall(storage, vectors, truth), 3), "storeMB": size}


if __name__ == "__main__":
    work, subject = Path(sys.argv[1]).absolute(), Subject()
    if not (work / "built.json").exists():
        build(work / "store", subject, int(sys.argv[2]) if sys.argv[2:] else 1_000_000)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        figures = measure(work / "store", subject, Path(scratch))
    print(json.dumps(figures | {"build": json.loads((work / "built.json").read_bytes())}))
