"""Runs files through parser processes, and survives the files that kill or hang one."""

import contextlib
import logging
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

from ibid_indexer.config import IndexConfig
from ibid_indexer.documents import is_slow
from ibid_indexer.documents.parser_process import ParserProcess
from ibid_indexer.errors import IbidError
from ibid_indexer.sync.worker import Job, extract, extract_all
from ibid_indexer.system import usable_cores
from ibid_indexer.types import Extracted

log = logging.getLogger(__name__)

BATCH_FILES = 32
BATCHES_AHEAD = 48
MOST_WORKERS = 4
TIMEOUT_SECONDS = 30.0
DOCUMENT_PATIENCE = 6


class Pool:
    def __init__(self, root: Path, config: IndexConfig) -> None:
        self._root, self._config = root, config
        self._workers = [ParserProcess() for _ in range(min(max(usable_cores(), 2), MOST_WORKERS))]
        self._idle = list(self._workers)
        self._waiting: deque[object] = deque()
        self._turns = threading.Condition()
        self._threads = ThreadPoolExecutor(len(self._workers), "ibid-parse")
        self._closed = False

    def extract(self, jobs: Sequence[Job]) -> Iterator[Extracted]:
        """The workers start at once, and run a bounded way ahead. Results come in the jobs' order."""
        starts = range(0, len(jobs), BATCH_FILES)
        batches = (self._threads.submit(self._batch, jobs[start : start + BATCH_FILES]) for start in starts)
        running = deque(islice(batches, BATCHES_AHEAD))

        def results() -> Iterator[Extracted]:
            while running:
                running.extend(islice(batches, 1))
                yield from running.popleft().result()
            if len(jobs) > BATCH_FILES:
                self._release_memory()

        return results()

    def extract_now(self, job: Job) -> Extracted:
        """With the next free worker, ahead of whatever `extract` has queued."""
        return self._batch([job])[0]

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _release_memory(self) -> None:
        """A fresh worker, a quarter the size of a used one, is ready for the next save."""
        with self._turns:
            for worker in self._idle:
                worker.close()
        with contextlib.suppress(RuntimeError):  # The pool has been closed.
            self._threads.submit(self._run, [])

    def _batch(self, jobs: Sequence[Job]) -> list[Extracted]:
        if (results := self._run(jobs)) is not None:
            return results
        if len(jobs) > 1:
            return [result for job in jobs for result in self._batch([job])]
        if self._run([]) is None:
            raise IbidError(
                "ibid's parser process does not start. Reinstall ibid, then run `ibid doctor`.", "unexplained"
            )
        log.warning("%r crashes or hangs its parser, so it is indexed without one.", jobs[0].path)
        return [extract(self._root, self._config, jobs[0], parse=False)]

    def _run(self, jobs: Sequence[Job]) -> list[Extracted] | None:
        seconds = TIMEOUT_SECONDS * (DOCUMENT_PATIENCE if any(is_slow(job.path) for job in jobs) else 1)
        with self._borrowed() as worker:
            if self._closed:
                raise IbidError("The index was closed while it was being updated. Try again.")
            return worker.run(partial(extract_all, self._root, self._config, jobs), seconds)

    @contextlib.contextmanager
    def _borrowed(self) -> Iterator[ParserProcess]:
        """The worker used last, which is warm, goes to the caller that has waited longest."""
        with self._turns:
            self._waiting.append(ticket := object())
            self._turns.wait_for(lambda: self._idle and self._waiting[0] is ticket)
            self._waiting.popleft()
            worker = self._idle.pop()
            self._turns.notify_all()
        try:
            yield worker
        finally:
            with self._turns:
                self._idle.append(worker)
                self._turns.notify_all()
