"""The ways in which text that may not be stored can reach an answer without being one of its passages."""

from collections.abc import Sequence

from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.types import File
from ibid_server.markdown import code_span
from ibid_server.sources import Source
from ibid_server.types import Answer, Question


def may_be_stored(file: File) -> bool:
    """Unsaved text has no revision, and access to a remote source can be revoked."""
    return bool(file.revision) and not file.remote


def may_repeat_withheld(question: Question, snapshot: Snapshot, sources: Sequence[Source]) -> bool:
    """Whether an earlier answer in the conversation may hold such text."""
    return bool(question.history) and (any(one.remote for one in sources) or bool(_withheld(snapshot)))


def names_withheld(answer: Answer, snapshot: Snapshot) -> bool:
    """Whether ibid's own remarks, such as "Did you mean", name a symbol of such text."""
    remarks = "".join(claim.reason or claim.text for claim in answer.claims if not claim.citations)
    rows = (row for number in _withheld(snapshot) for row in snapshot.rows_of_file(number))
    return any(code_span(found.name) in remarks for row in rows for found in snapshot.definitions(row))


def _withheld(snapshot: Snapshot) -> list[int]:
    return [number for number, file in enumerate(snapshot.files) if not may_be_stored(file)]
