"""The process that reads and parses files, so that a parser's crash or hang costs only this process."""

import contextlib
import hashlib
import os
import pickle
import signal
import sys
from pathlib import Path
from typing import NamedTuple

from ibid_indexer.config import IndexConfig
from ibid_indexer.cpu import collect_garbage_seldom, lower_process_priority
from ibid_indexer.discovery.reading import VANISHED
from ibid_indexer.documents import formats
from ibid_indexer.errors import SkippedError
from ibid_indexer.rows import KEY_BYTES, digest, rows_of
from ibid_indexer.types import Extracted


class Job(NamedTuple):
    path: str
    known_digest: bytes = b""
    unsaved: str | None = None
    """The editor's text, to be read instead of the file."""


def extract(root: Path, config: IndexConfig, job: Job, parse: bool = True) -> Extracted:
    """Without `parse` no parser runs, so the server's own process may call this."""
    try:
        content = formats.load(root, job.path, config, job.unsaved)
        if (found := _digest(content)) == job.known_digest:
            return Extracted(job.path, found)
        text, chunked = (formats.extract if parse else formats.extract_plain)(job.path, content, config)
    except SkippedError as error:
        return Extracted(job.path, skipped=str(error))
    except FileNotFoundError:
        return Extracted(job.path, skipped=VANISHED)
    return Extracted(
        job.path, found, chunked.language, rows_of(job.path, text, chunked), metadata=chunked.metadata
    )


def _digest(content: str | bytes) -> bytes:
    """Of the file and not of its extracted text, so that an unchanged document is not parsed again."""
    return digest(content) if isinstance(content, str) else hashlib.sha256(content).digest()[:KEY_BYTES]


def serve() -> None:
    """Answer each pickled (root, config, jobs) on standard input until the parent closes it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lower_process_priority()
    collect_garbage_seldom()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            root, config, jobs = pickle.load(sys.stdin.buffer)
            replies.write(pickle.dumps([extract(root, config, job) for job in jobs]))
            replies.flush()
