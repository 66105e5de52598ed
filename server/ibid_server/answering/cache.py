"""Earlier answers, given again only for the same question on the same evidence under the same model.

Only the model's text is kept. Its claims are checked and cited afresh each time.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ibid_indexer.rows import digest
from ibid_server.answering import prompt
from ibid_server.answering.rewording import gist
from ibid_server.checking.passage import Passage
from ibid_server.record_folder import RecordFolder
from ibid_server.types import Question

FOLDER = "answers-v1"
MOST_KEPT = 500


@dataclass(frozen=True)
class Remembered:
    text: str
    model: str
    """The model's digest."""
    budget: int
    """The budget follows the model's speed, so evidence is compared at the one that it was packed to."""
    evidence: str


class AnswerCache:
    def __init__(self, index_folder: Path) -> None:
        self._records = RecordFolder(index_folder / FOLDER, MOST_KEPT)

    def get(self, question: Question) -> Remembered | None:
        try:
            return Remembered(**self._records.get(_name(question)) or {})
        except TypeError:
            return None

    def put(self, question: Question, answer: Remembered) -> None:
        self._records.put(_name(question), asdict(answer))


def fingerprint(passages: Sequence[Passage]) -> str:
    """Covers what the model reads of the passages, which has no line numbers, in any order."""
    return _hash(sorted([prompt.origin(passage), passage.text] for passage in passages))


def _name(question: Question) -> str:
    # Asking the same thing again does not make it a follow-up of itself.
    asked = gist(question.text)
    repeats = all(gist(turn.content) == asked for turn in question.history if turn.role == "user")
    selection = question.selection
    place = selection and [
        selection.text_uri or str(selection.file),
        selection.start_line,
        selection.end_line,
    ]
    conversation = prompt.messages(Question("", why=question.why), () if repeats else question.history, [])
    return _hash([asked, place, sorted(question.filters), question.model, conversation])


def _hash(value: object) -> str:
    return digest(json.dumps(value)).hex()
