"""Gathers what a question is to be answered from: first a shortlist, then the passages that fit a budget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ibid_server.corpus.passage import Passage
from ibid_server.errors import Notice
from ibid_server.evidence.abstention import reason_to_abstain
from ibid_server.evidence.context import Context
from ibid_server.evidence.packing import focused, pack, trimmed
from ibid_server.evidence.reasons import reasons_for
from ibid_server.query.followup import joined
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query, parse_query
from ibid_server.query.words import content_terms
from ibid_server.ranking.rank import Ranking, rank
from ibid_server.ranking.scoring import Ranked
from ibid_server.ranking.search import View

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
NEAREST_PASSAGES = 3
NO_REASON = Notice("No commit or note explains these lines, so the answer is from a search.")


@dataclass(frozen=True, kw_only=True)
class Shortlist:
    view: View
    query: Query
    """As it was searched for, with the words of the selection."""
    hits: Sequence[Ranked]
    selection: Passage | None = None
    reasons: Sequence[Passage] = ()
    """The commits and notes behind the selection, the weightiest first."""
    abstention: str | None = None
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Evidence:
    found: Shortlist
    passages: Sequence[Passage]
    """The best first, after the selection if there is one. In an abstention, the nearest."""
    budget: int = 0
    """The characters that they were fitted to."""
    already_read: int = 0
    """How many of them opened the model's last prompt, so that it need not read them again."""

    @property
    def rows(self) -> list[int]:
        return [row for passage in self.passages for row in passage.rows_in(self.found.view.corpus)]


def shortlist(view: View, query: Query, context: Context) -> Shortlist:
    if context.selection:
        return _around_selection(view, query, context, context.selection)
    if found := _in_active_file(view, query, context):
        return found
    found = _listed(view, query, context, _rank(view, query))
    abstention = reason_to_abstain(view, replace(query, text=query.whole), found.hits)
    if abstention and query.background and content_terms(query.text):
        # What looked like a follow-up may be a new question, after one that had no answer.
        alone = shortlist(view, parse_query(query.text, query.filters), context)
        if not alone.abstention:
            return alone
    return replace(found, abstention=abstention)


def gather(found: Shortlist, budget: int) -> Evidence:
    """The selection, which is what the user asks about, comes first and is cut only when it is huge."""
    corpus, query = found.view.corpus, found.query
    if found.abstention:
        nearest = [Passage.of_row(corpus, hit.row) for hit in found.hits[:NEAREST_PASSAGES]]
        return Evidence(found=found, passages=nearest)
    candidates = [focused(corpus, query, hit.row) for hit in _worth_reading(found.hits)]
    if (selection := found.selection) is None:
        return Evidence(found=found, passages=pack(corpus, query, candidates, budget), budget=budget)
    if found.reasons:
        selection = _within(selection, query, int(budget * SELECTION_SHARE_BESIDE_REASONS))
    others = [passage for passage in found.reasons or candidates if not passage.overlaps(selection)]
    room = budget - len(selection.text)
    passages = [selection, *(pack(corpus, query, others, room) if room > budget / 4 else [])]
    return Evidence(found=found, passages=passages, budget=budget)


def _around_selection(view: View, query: Query, context: Context, whole: Passage) -> Shortlist:
    is_long = len(whole.text) > MOST_SELECTION_CHARS
    selection = _within(whole, query, MOST_SELECTION_CHARS) if is_long else whole
    query = joined(query, parse_query(selection.text[:SELECTION_QUERY_CHARS]), SELECTION_WEIGHT)
    found = _in_active_file(view, query, context) or _listed(view, query, context, _rank(view, query))
    reasons = [] if context.blame is None else reasons_for(view, query, whole, context.blame)
    cut = Notice(f"The selection is long, so only some of it was read, from line {selection.start_line}.")
    notices = [cut] * is_long + [NO_REASON] * (context.blame is not None and not reasons)
    return replace(found, selection=selection, reasons=reasons, notices=(*found.notices, *notices))


def _in_active_file(view: View, query: Query, context: Context) -> Shortlist | None:
    if context.active_file is None or Intent.THIS_FILE not in query.intent or query.paths:
        return None
    snapshot = view.corpus.snapshot
    named = replace(query, paths=(snapshot.files[context.active_file].path,))
    ranking = _rank(view.within(snapshot.file_numbers == context.active_file), named)
    return _listed(view, query, context, ranking) if ranking.hits else None


def _rank(view: View, query: Query) -> Ranking:
    ranking = rank(view, query, 3 * CANDIDATES).without_saved_answers(view.corpus)
    hits = ranking.hits[:CANDIDATES]
    # The README says what the project is; other pages only happen to use the word.
    readme = [hit for hit in hits if hit.is_pointed_at and Intent.OVERVIEW in query.intent]
    return replace(ranking, hits=readme or hits)


def _listed(view: View, query: Query, context: Context, ranking: Ranking) -> Shortlist:
    """Of passages that match about as well, the one in front of the user is the likelier."""

    def favoured(hit: Ranked) -> Ranked:
        if view.corpus.snapshot.file_numbers[hit.row] != context.active_file:
            return hit
        return replace(hit, score=hit.score + ACTIVE_FILE_BONUS, signals=hit.signals | {"active_file": 1.0})

    hits = sorted(map(favoured, ranking.hits), key=lambda hit: -hit.score)
    notices = (*view.notices, *context.notices, *ranking.notices)
    return Shortlist(view=view, query=query, hits=hits, notices=notices)


def _within(selection: Passage, query: Query, most_chars: int) -> Passage:
    kept = trimmed(selection, query.terms, most_chars)
    return replace(kept, lines=tuple(line[:most_chars] for line in kept.lines))


def _worth_reading(hits: Sequence[Ranked]) -> list[Ranked]:
    def worth(hit: Ranked) -> float:
        return hit.score - DIVERSITY_UNDONE * min(hit.diversity, 0)

    least = max(map(worth, hits), default=0) - LARGEST_SHORTFALL
    wanted = (hit for hit in hits if worth(hit) >= least or hit.is_pointed_at or hit.is_named)
    return sorted(wanted, key=worth, reverse=True)
