"""What a parser process does for the index: it turns files into rows."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ibid_indexer import documents
from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery.reading import VANISHED
from ibid_indexer.errors import SkippedError
from ibid_indexer.rows import digest, rows_of
from ibid_indexer.types import Extracted


class Job(NamedTuple):
    path: str
    known_digest: bytes = b""
    unsaved: str | None = None
    """The editor's text, to be read instead of the file."""


def extract_all(root: Path, config: IndexConfig, jobs: Sequence[Job]) -> list[Extracted]:
    return [extract(root, config, job) for job in jobs]


def extract(root: Path, config: IndexConfig, job: Job, parse: bool = True) -> Extracted:
    """Without `parse` no parser runs, so the server's own process may call this."""
    try:
        content = documents.load(root, job.path, config, job.unsaved)
        # Of the file and not of its extracted text, so that an unchanged document is not parsed again.
        if (found := digest(content)) == job.known_digest:
            return Extracted(job.path, found)
        text, chunked = (documents.extract if parse else documents.extract_plain)(job.path, content, config)
    except SkippedError as error:
        return Extracted(job.path, skipped=str(error))
    except FileNotFoundError:
        return Extracted(job.path, skipped=VANISHED)
    return Extracted(
        job.path, found, chunked.language, rows_of(job.path, text, chunked), metadata=chunked.metadata
    )
