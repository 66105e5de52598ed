"""Indexing stays out of the way, and what it stores is bounded."""

import asyncio
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from support.disk import write
from support.lsp import eventually

from ibid_indexer.embedding.minilm import MiniLM
from ibid_indexer.store import vector_cache
from ibid_indexer.system import BACKGROUND_NICENESS
from ibid_server.engine import Engine
from ibid_server.types import Question

FILES = {"pay.py": "def refund(order):\n    return order.total\n"}


def niceness():
    return os.getpriority(os.PRIO_PROCESS, threading.get_native_id())


def test_parsers_and_embedding_run_at_low_priority_and_queries_do_not(workspace, monkeypatch):
    seen, embed, own = {}, MiniLM.embed_query, niceness()
    monkeypatch.setattr(MiniLM, "embed_query", lambda *it: (seen.update({it[1]: niceness()}), embed(*it))[1])
    others = psutil.Process().children()
    workspace(FILES, embedder="minilm").search("money back")
    parsers = [child.nice() for child in psutil.Process().children() if child not in others]
    assert seen.pop("money back") == own
    assert min(parsers) >= BACKGROUND_NICENESS and min(seen.values()) >= BACKGROUND_NICENESS


def test_embedding_waits_while_a_question_is_answered(tmp_path, scripted_ollama):
    asking, go_on = threading.Event(), threading.Event()
    scripted_ollama.add_model("small", "embedding")
    flags = {"embedder": "ollama:small", "ollama_host": scripted_ollama.host}

    def ask():
        asyncio.run(engine.ask(Question("What does refund return?"), lambda _: (asking.set(), go_on.wait())))

    with Engine([write(tmp_path, FILES)], flags=flags, on_change=lambda: None) as engine:
        eventually(lambda: engine.status().state, "ready")
        with ThreadPoolExecutor(1) as chat:
            answer = chat.submit(ask)
            try:
                asking.wait()
                write(tmp_path, {"new.py": "giraffe = 1\n"})
                eventually(lambda: engine.status().chunks, 2)
                time.sleep(0.5)  # Nothing signals that something does not happen.
                assert (engine.status().state, engine.status().embedded) == ("embedding", 1)
            finally:
                go_on.set()
            answer.result()
        eventually(lambda: engine.status().embedded, 2)


def test_the_oldest_vectors_make_room_in_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(vector_cache, "MOST_BYTES", 10_000)
    cache, keys = vector_cache.VectorCache(tmp_path, "any"), [b"%d" % number for number in range(100)]
    for start in range(0, len(keys), 10):
        cache.put(keys[start : start + 10], np.ones((10, 384), np.float32))
    kept = cache.get(keys)
    assert 0 < len(kept) * 384 * 2 <= 10_000 and kept.keys() == set(keys[-len(kept) :])
