"""Decides what may be stored. Unsaved text may not, nor a remote source's, where access can be revoked."""

from collections.abc import Iterable

from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.types import File
from ibid_server.corpus.passage import Passage
from ibid_server.evidence.context import Context
from ibid_server.markdown import code_span
from ibid_server.types import Answer


def is_private(file: File) -> bool:
    """Unsaved text has no revision."""
    return not file.revision or file.remote


def private_files(snapshot: Snapshot) -> list[int]:
    return [number for number, file in enumerate(snapshot.files) if is_private(file)]


def may_store(context: Context, passages: Iterable[Passage]) -> bool:
    """Whether text may be stored that was made from some passages."""
    read = filter(None, [context.selection, *passages])
    return not context.history_is_private and not any(is_private(passage.file) for passage in read)


def names_private_symbol(answer: Answer, snapshot: Snapshot) -> bool:
    """ibid's own remarks, such as "Did you mean", can name a symbol of a file that was not read."""
    remarks = "".join(claim.reason or claim.text for claim in answer.claims if not claim.citations)
    rows = (row for number in private_files(snapshot) for row in snapshot.rows_of_file(number))
    return any(code_span(found.name) in remarks for row in rows for found in snapshot.definitions(row))
