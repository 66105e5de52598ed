"""Which files record decisions and their reasons, and which of those no longer hold."""

import re

import numpy as np

from ibid_indexer.types import File
from ibid_server.corpus.catalog import column, remembered
from ibid_server.corpus.corpus import Corpus, Scores
from ibid_server.corpus.links import linked_file
from ibid_server.corpus.roles import Role, role_of_file

_RETIRED = ("superseded", "superceded", "replaced", "deprecated", "obsolete", "rejected", "withdrawn")
NOT_IN_FORCE = ("proposed", "draft", "rejected", "withdrawn")
_DECIDED = ("accepted", "approved", "adopted", "decided", "proposed", "rejected", "superseded")
_TAGS = frozenset({"adr", "decision", "decisions", "rfc"})
_RECORD = re.compile(
    r"(^|/)(adrs?|rfcs?|([\w-]*[-_ ])?decisions?([-_ ](records?|log))?)(/|\.\w+$)|(^|/)adr[-_ ]?\d",
    re.IGNORECASE,
)
_DECISION = re.compile(r"[\d. ]*decision( outcome)?", re.IGNORECASE)
_NO_RECORD = re.compile(r"(^|/)(readme|index|[^/]*template)\.\w+$", re.IGNORECASE)
_DESIGN = re.compile(
    r"(^|[/_ -])(design|architecture|rationale|philosophy|proposals?|post-?mortems?|meetings?|minutes|notes"
    r"|why)([/_ .-]|$)",
    re.IGNORECASE,
)
RECORD, DESIGN_NOTE = 1.0, 0.7


def is_decision(file: File) -> bool:
    metadata = file.metadata
    says_so = (
        metadata.status in _DECIDED
        or metadata.supersedes
        or metadata.superseded_by
        or _TAGS & set(metadata.tags)
    )
    is_filed_so = _RECORD.search(file.path) and not _NO_RECORD.search(file.path)
    return role_of_file(file) is Role.NOTE and bool(says_so or is_filed_so)


decision_files = column(is_decision, np.bool_)
_succession_files = column(
    lambda file: bool(
        file.metadata.status in _RETIRED or file.metadata.supersedes or file.metadata.superseded_by
    ),
    np.bool_,
)


@remembered
def retired(corpus: Corpus) -> dict[int, int | None]:
    """The notes that no longer hold, each with its successor where that is known."""
    snapshot, successors = corpus.snapshot, dict[int, int | None]()
    numbers = np.flatnonzero(_succession_files(snapshot) & snapshot.live_files).tolist()
    for number in sorted(numbers, key=lambda number: snapshot.files[number].path):
        file = snapshot.files[number]
        if file.metadata.status in _RETIRED or file.metadata.superseded_by:
            named = _linked(corpus, number, file.metadata.superseded_by)
            successors[number] = named[0] if named else successors.get(number)
        if file.metadata.status not in NOT_IN_FORCE:
            successors |= dict.fromkeys(_linked(corpus, number, file.metadata.supersedes), number)
    return successors


def successors_of(corpus: Corpus, number: int) -> list[int]:
    """The note that replaced one, the note that replaced that, and so on."""
    chain, successors = [number], retired(corpus)
    while (successor := successors.get(chain[-1])) is not None and successor not in chain:
        chain.append(successor)
    return chain[1:]


def deciding_row(corpus: Corpus, number: int) -> int | None:
    """Where a record says what was decided, if it has a section for that."""
    rows = corpus.snapshot.rows_of_file(number)
    return next(
        (row for row in rows if any(map(_DECISION.fullmatch, corpus.snapshot.chunk(row).scope))), None
    )


def retirement(corpus: Corpus, file: File) -> str | None:
    """Why a note no longer holds, as plain text: `superseded by docs/b.md`, `deprecated` and the like."""
    number = corpus.snapshot.find_file(file.root, file.path) if retired(corpus) else None
    if number is None or number not in retired(corpus):
        return None
    if successors := successors_of(corpus, number):
        return f"superseded by {corpus.snapshot.files[successors[0]].path}"
    return file.metadata.status if file.metadata.status in _RETIRED else "superseded"


def _linked(corpus: Corpus, number: int, links: tuple[str, ...]) -> list[int]:
    found = (linked_file(corpus, corpus.snapshot.files[number], link) for link in links)
    return [other for other in found if other is not None and other != number]


@remembered
def reason_likelihoods(corpus: Corpus) -> Scores:
    """For each row, how likely its file is to say why something is so."""
    scores: Scores = file_likelihoods(corpus.snapshot)[corpus.snapshot.file_numbers]
    return scores


def _likelihood(file: File) -> float:
    role = role_of_file(file)
    if role is Role.COMMIT or is_decision(file):
        return RECORD
    is_kept_on_purpose = (
        (file.source and not file.commit) or file.metadata.extracted or _DESIGN.search(file.path)
    )
    return DESIGN_NOTE if role is Role.NOTE and is_kept_on_purpose else 0


file_likelihoods = column(_likelihood, np.float32)
