"""Gathers what a question is to be answered from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ibid_server.checking.passage import Passage
from ibid_server.corpus.corpus import Corpus
from ibid_server.evidence.abstention import POINTED_AT, reason_to_abstain
from ibid_server.evidence.packing import focused, pack, trimmed
from ibid_server.query.followup import joined, standalone
from ibid_server.query.query import Query, asks_for_overview, content_terms, parse_query
from ibid_server.ranking.ranking import Ranked
from ibid_server.ranking.retriever import Retriever
from ibid_server.types import Question

CANDIDATES = 20
# A list of hits should be varied, but an answer often needs several parts of one file.
DIVERSITY_UNDONE = 0.25
# A small model is led astray by a passage that scores this far below the best.
LARGEST_SHORTFALL = 1.0
SELECTION_WEIGHT = 0.4
SELECTION_QUERY_CHARS = 1500
MOST_SELECTION_CHARS = 6000
# In a question about why, the selection leaves most of the room to the reasons.
SELECTION_SHARE_BESIDE_REASONS = 0.35
ACTIVE_FILE_BONUS = 0.15
_THIS_FILE = re.compile(
    r"\b(this|the (current|open|active)) (file|module|script|page|note|document)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Evidence:
    retriever: Retriever
    query: Query
    ranked: list[Ranked]
    selection: Passage | None
    abstention: str | None
    reasons: Sequence[Passage] = ()
    """The commits and notes behind the selection, the weightiest first."""

    @property
    def corpus(self) -> Corpus:
        return self.retriever.corpus

    def allows(self, row: int) -> bool:
        allowed = self.retriever.allowed
        return bool(self.corpus.snapshot.live[row] and (allowed is None or allowed[row]))

    def rows_of(self, passages: Iterable[Passage]) -> list[int]:
        return [row for passage in passages for row in _rows(self.corpus, passage)]

    def within(self, budget: int) -> list[Passage]:
        """The selection, which is what the user asks about, comes first and is cut only when it is huge."""
        found = [focused(self.corpus, self.query, hit.row) for hit in _worth_reading(self.ranked)]
        if (selection := self.selection) is None:
            return pack(self.corpus, self.query, found, budget)
        if self.reasons:
            selection = _within(selection, self.query, int(budget * SELECTION_SHARE_BESIDE_REASONS))
        others = [passage for passage in self.reasons or found if not _overlap(passage, selection)]
        room = budget - len(selection.text)
        return [selection, *(pack(self.corpus, self.query, others, room) if room > budget / 4 else [])]


def query_of(question: Question) -> Query:
    return standalone(question.text, [turn.content for turn in question.history if turn.role == "user"])


def gather(
    retriever: Retriever, question: Question, selection: Passage | None, active: int | None = None
) -> Evidence:
    """`active` is the number of the file that the user is looking at."""
    query = query_of(question)
    if selection:
        selection = _bounded(selection, query, retriever.notices)
        query = joined(query, parse_query(selection.text[:SELECTION_QUERY_CHARS]), SELECTION_WEIGHT)
    is_about_active = _THIS_FILE.search(question.text) and not query.paths
    if active is not None and is_about_active and (ranked := _search_in(retriever, query, active)):
        return Evidence(retriever, query, ranked, selection, None)
    ranked = _search(retriever, query)
    abstention = (
        None
        if selection
        else reason_to_abstain(retriever, replace(query, text=query.whole), ranked, question.filters)
    )
    if abstention and query.background and content_terms(question.text):
        # What looked like a follow-up may be a new question, after one that had no answer.
        alone = gather(retriever, replace(question, history=()), None, active)
        if not alone.abstention:
            return alone
    return Evidence(retriever, query, _favouring(retriever.corpus, ranked, active), selection, abstention)


def original(corpus: Corpus, ranked: list[Ranked]) -> list[Ranked]:
    """Without saved answers: they match their questions best of all, and may no longer be true."""
    return [hit for hit in ranked if corpus.snapshot.file_numbers[hit.row] not in corpus.saved_answers]


def _search(retriever: Retriever, query: Query) -> list[Ranked]:
    ranked = original(retriever.corpus, retriever.search(query, 3 * CANDIDATES))[:CANDIDATES]
    # The README says what the project is; other pages only happen to use the word.
    overview = [hit for hit in ranked if hit.signals["place"] > 0.5] if asks_for_overview(query) else []
    return overview or ranked


def _search_in(retriever: Retriever, query: Query, number: int) -> list[Ranked]:
    snapshot = retriever.corpus.snapshot
    rows = snapshot.file_numbers == number
    narrowed = replace(retriever, allowed=rows if retriever.allowed is None else rows & retriever.allowed)
    return _search(narrowed, replace(query, paths=(snapshot.files[number].path,)))


def _favouring(corpus: Corpus, ranked: list[Ranked], active: int | None) -> list[Ranked]:
    """Of passages that match about as well, the one in front of the user is the likelier."""

    def favoured(hit: Ranked) -> Ranked:
        if corpus.snapshot.file_numbers[hit.row] != active:
            return hit
        return Ranked(hit.row, hit.score + ACTIVE_FILE_BONUS, hit.signals | {"active_file": 1.0})

    return ranked if active is None else sorted(map(favoured, ranked), key=lambda hit: -hit.score)


def _bounded(selection: Passage, query: Query, notices: list[str]) -> Passage:
    if len(selection.text) <= MOST_SELECTION_CHARS:
        return selection
    kept = _within(selection, query, MOST_SELECTION_CHARS)
    notices.append(f"The selection is long, so only some of it was read, from line {kept.start_line}.")
    return kept


def _within(selection: Passage, query: Query, most_chars: int) -> Passage:
    kept = trimmed(selection, query.terms, most_chars)
    return replace(kept, lines=tuple(line[:most_chars] for line in kept.lines))


def _worth_reading(ranked: list[Ranked]) -> list[Ranked]:
    def worth(hit: Ranked) -> float:
        return hit.score - DIVERSITY_UNDONE * min(hit.signals.get("diversity", 0), 0)

    def is_wanted(hit: Ranked) -> bool:
        is_named = hit.signals["definition"] > 0.5 or hit.signals["place"] >= POINTED_AT
        return bool(hit.signals["connection"] or is_named or "part" in hit.signals)

    least = max(map(worth, ranked), default=0) - LARGEST_SHORTFALL
    return sorted((hit for hit in ranked if worth(hit) >= least or is_wanted(hit)), key=worth, reverse=True)


def _overlap(one: Passage, other: Passage) -> bool:
    same_file = (one.file.root, one.file.path) == (other.file.root, other.file.path)
    return same_file and one.start_line <= other.end_line and other.start_line <= one.end_line


def _rows(corpus: Corpus, passage: Passage) -> range:
    number = corpus.snapshot.find_file(passage.file.root, passage.file.path)
    if number is None:
        return range(0)
    return range(corpus.row_at(number, passage.start_line), corpus.row_at(number, passage.end_line) + 1)
