"""Times a real `ibid lsp` from outside, and follows the memory of it and its workers."""

import contextlib
import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import question_sets

IBID = str(Path(sys.executable).with_name("ibid"))
HITS = 50


def questions(project: str = "django") -> list[str]:
    lines = (question_sets.FOLDER / f"sets/repo-questions/{project}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["question"] for line in lines]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def report(measure: str, figure: str) -> None:
    print(f"{measure:48}{figure}", flush=True)


def spread(times: list[float]) -> str:
    median, slow = np.percentile(times, [50, 95]) * 1000
    return f"median {median:.1f} ms, p95 {slow:.1f} ms, of {len(times)}"


class Server:
    def __init__(self, root: Path) -> None:
        os.environ["IBID"] = IBID
        self._began = time.perf_counter()
        self.client = question_sets.module("lsp_client").Client(root)
        self.initialized = self.age()
        self._peak_bytes = self._peak_own_bytes = 0
        self._process = psutil.Process(self.client.process.pid)
        threading.Thread(target=self._follow_memory, daemon=True).start()

    def age(self) -> float:
        return time.perf_counter() - self._began

    def search(self, query: str) -> list[dict[str, Any]]:
        return list(self.client.request("ibid/search", {"query": query, "limit": HITS})["hits"])

    def status(self) -> dict[str, Any]:
        return dict(self.client.request("ibid/status", {}))

    def wait_until_ready(self) -> None:
        while self.status()["state"] != "ready":
            time.sleep(1)

    def peak_memory(self) -> str:
        """Mapped files count as resident, though the system takes their pages back when it needs them."""
        return f"{self._peak_bytes / 1e6:.0f} MB, {self._peak_own_bytes / 1e6:.0f} without mapped files"

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._processes())

    def _processes(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]

    def _follow_memory(self) -> None:
        while self.client.process.poll() is None:
            with contextlib.suppress(psutil.Error):
                used = [process.memory_info() for process in self._processes()]
                self._peak_bytes = max(self._peak_bytes, sum(one.rss for one in used))
                self._peak_own_bytes = max(self._peak_own_bytes, sum(one.rss - one.shared for one in used))
            time.sleep(0.2)


@contextlib.contextmanager
def serving(root: Path) -> Iterator[Server]:
    server = Server(root)
    try:
        yield server
    finally:
        server.client.close()
