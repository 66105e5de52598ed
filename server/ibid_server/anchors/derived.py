"""Texts that differ from what a file holds, or that no file holds: a document's and a commit's."""

from pathlib import Path

from ibid_indexer.config import IndexConfig
from ibid_indexer.documents import text_of
from ibid_indexer.errors import SkippedError
from ibid_indexer.history import is_commit, is_in_history
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.text import split_lines
from ibid_indexer.types import File, Metadata
from ibid_server.anchors.candidates import indexed_source
from ibid_server.anchors.cited_file import CitedFile
from ibid_server.anchors.commits import find_commit, with_commits


def is_derived(file: File) -> bool:
    """A web page keeps its lines, but its markup is blanked."""
    return file.metadata.extracted or file.language == "webpage"


def derived_source(snapshot: Snapshot, root: Path, path: str) -> CitedFile | None:
    if is_commit(path):
        return _commit(snapshot, root, path)
    number = snapshot.find_file(root, path)
    return _not_yet_indexed(root, path) if number is None else indexed_source(snapshot, number)


def _commit(snapshot: Snapshot, root: Path, path: str) -> CitedFile | None:
    """Git keeps a rewritten commit for a while, but it is no longer part of the history."""
    if find_commit(snapshot, root, path) is None and is_in_history(root, path) is not False:
        snapshot = with_commits(Snapshot(), root, "", [path])
    number = find_commit(snapshot, root, path)
    return None if number is None else indexed_source(snapshot, number)


def _not_yet_indexed(root: Path, path: str) -> CitedFile | None:
    try:
        lines = split_lines(text_of(root, path, IndexConfig()))
    except (FileNotFoundError, SkippedError):
        return None
    return CitedFile(root, path, lines, File(root, path, "", 0, Metadata(extracted=True)))
