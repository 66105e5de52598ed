"""What the model wrote before. Only its text is kept: the claims are checked and cited afresh each time."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ibid_indexer.rows import digest
from ibid_indexer.store.snapshot import Snapshot
from ibid_server.answering import prompt
from ibid_server.answering.rewording import gist
from ibid_server.corpus.passage import Passage
from ibid_server.evidence.context import Context
from ibid_server.evidence.gathering import Shortlist
from ibid_server.query.filters import as_written
from ibid_server.query.intent import Intent
from ibid_server.record_folder import RecordFolder
from ibid_server.types import Question

ANSWERS, MOST_ANSWERS = "answers-v1", 500
EXPLANATIONS, MOST_EXPLANATIONS = "explanations-v1", 1000
_READ = "read"


@dataclass(frozen=True)
class Remembered:
    text: str
    model: str
    """The model's digest."""
    budget: int
    """The budget follows the model's speed, so evidence is compared at the one that it was packed to."""
    evidence: str
    search_words: str = ""
    """Those that the model gave for a vague question."""


class CachedAnswer:
    """The place of one question's answer, which is given again on the same evidence under the same model."""

    def __init__(self, index_folder: Path, question: Question, context: Context, found: Shortlist) -> None:
        self._records = RecordFolder(index_folder / ANSWERS, MOST_ANSWERS)
        self._name = _answer_name(question, context, found)

    def get(self) -> Remembered | None:
        record = self._records.get(self._name) or {}
        record.pop(_READ, None)
        try:
            return Remembered(**record)
        except TypeError:
            return None

    def put(self, answer: Remembered, read: Sequence[Passage]) -> None:
        self._records.put(self._name, asdict(answer) | _origins(read))


class Explanations:
    """The model's explanations of symbols, kept by the hash of their code so that none outlives it."""

    def __init__(self, index_folder: Path) -> None:
        self._records = RecordFolder(index_folder / EXPLANATIONS, MOST_EXPLANATIONS)

    def get(self, code: Sequence[str]) -> str | None:
        return (self._records.get(_code_name(code)) or {}).get("text")

    def put(self, code: Sequence[str], explanation: str, read: Sequence[Passage]) -> None:
        self._records.put(_code_name(code), {"text": explanation} | _origins(read))


def forget_answers(index_folder: Path, root: Path, snapshot: Snapshot) -> None:
    """Removes the answers and explanations that were made from lines which the folder `root` has lost."""
    folder = str(root.resolve())

    @cache
    def hashes_of(number: int) -> set[str]:
        return set(_line_hashes(snapshot.lines(number)))

    def is_there(path: str, revision: int, hashes: list[str]) -> bool:
        number = snapshot.find_file(root, path)
        if number is None:
            return False
        return snapshot.files[number].revision == revision or hashes_of(number).issuperset(hashes)

    def is_outdated(record: dict[str, Any]) -> bool:
        """An older ibid did not note what was read."""
        return _READ not in record or not all(is_there(*one) for at, *one in record[_READ] if at == folder)

    RecordFolder(index_folder / ANSWERS, MOST_ANSWERS).remove(is_outdated)
    RecordFolder(index_folder / EXPLANATIONS, MOST_EXPLANATIONS).remove(is_outdated)


def fingerprint(passages: Sequence[Passage]) -> str:
    """Covers what the model reads of the passages, which has no line numbers, in any order."""
    return _hash(sorted([prompt.origin(passage), passage.text] for passage in passages))


def _answer_name(question: Question, context: Context, found: Shortlist) -> str:
    # Asking the same thing again does not make it a follow-up of itself.
    asked = gist(found.query.text)
    repeats = all(gist(turn.content) == asked for turn in context.history if turn.role == "user")
    selected = question.selection
    place = selected and [selected.text_uri or str(selected.file), selected.start_line, selected.end_line]
    unworded = replace(found, query=replace(found.query, text="", intent=Intent.NONE))
    conversation = prompt.messages(unworded, () if repeats else context.history, [])
    return _hash(
        [asked, place, sorted(as_written(found.query.filters)), question.model, conversation, question.mode]
    )


def _origins(read: Sequence[Passage]) -> dict[str, object]:
    files = ((one.file, _line_hashes(one.lines)) for one in read)
    return {_READ: [[str(file.root.resolve()), file.path, file.revision, hashes] for file, hashes in files]}


def _line_hashes(lines: Sequence[str]) -> list[str]:
    """Only long enough to tell a change."""
    return [digest(line.strip())[:3].hex() for line in lines if line.strip()]


def _code_name(code: Sequence[str]) -> str:
    return digest("\n".join(code).strip()).hex()


def _hash(value: object) -> str:
    return digest(json.dumps(value)).hex()
