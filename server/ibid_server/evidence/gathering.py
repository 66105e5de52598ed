"""Gathers what a question is to be answered from: first a shortlist, then the passages that fit a budget."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ibid_indexer.terms import terms
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.statements import Statement, statements_in
from ibid_server.errors import Notice
from ibid_server.evidence.abstention import is_vague, reason_to_abstain
from ibid_server.evidence.context import Context
from ibid_server.evidence.embedded import with_embedded
from ibid_server.evidence.exact.facts import MOST_ITEMS, Fact
from ibid_server.evidence.exact.questions import exact_answer
from ibid_server.evidence.packing import fitted, pack, size, trimmed
from ibid_server.evidence.places import Place, is_only_of_places, passages_of, places_of, with_places
from ibid_server.evidence.pool import LONGEST_STATEMENT_CHARS, Pool
from ibid_server.evidence.reasons import reasons_for
from ibid_server.evidence.sections import with_named_sections
from ibid_server.evidence.weighing import (
    CERTAIN,
    weigh_code,
    with_calls,
    with_prose,
    with_subject,
    with_values,
)
from ibid_server.markdown import escaped
from ibid_server.navigation.guides.guide import Guide
from ibid_server.query.followup import joined
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query, parse_query
from ibid_server.query.words import content_terms
from ibid_server.ranking.rank import Ranking, rank
from ibid_server.ranking.scoring import Ranked
from ibid_server.ranking.search import View

CANDIDATES = 20
SELECTION_WEIGHT = 0.4
SELECTION_QUERY_CHARS = 1500
MOST_SELECTION_CHARS = 6000
# In a question about why, the selection leaves most of the room to the reasons.
SELECTION_SHARE_BESIDE_REASONS = 0.35
ACTIVE_FILE_FACTOR = 2
DEEP_HOPS = 2
NEAREST_PASSAGES = 3
NO_REASON = Notice("No commit or note explains these lines, so the answer is from a search.")


@dataclass(frozen=True, kw_only=True)
class Shortlist:
    view: View
    query: Query
    """As it was searched for, with the words of the selection."""
    hits: Sequence[Ranked]
    likelihoods: Mapping[Statement, float]
    """How likely each statement is to decide the question."""
    facts: Sequence[Fact] = ()
    """The whole answer, if the index can give it."""
    guide: Guide | None = None
    """The whole answer, if an overview or a tour was asked for."""
    selection: Passage | None = None
    named: Sequence[Passage] = ()
    """The lines that the question points at, each with a few around it."""
    lines_meant: Sequence[Passage] = ()
    """The first of those alone, if it is short, since a model sees no line numbers."""
    reasons: Sequence[Passage] = ()
    """The commits and notes behind the selection or the subject, the weightiest first."""
    abstention: str | None = None
    is_vague: bool = False
    """The question names nothing in the code, and the code that matches best has few of its words."""
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Evidence:
    found: Shortlist
    passages: Sequence[Passage]
    """The best first, after the selection if there is one. In an abstention, the nearest."""
    budget: int = 0
    """The characters that they were fitted to."""
    given: int = 0
    """How many of the first are there whole, and were not chosen by statement."""

    @property
    def rows(self) -> list[int]:
        return [row for passage in self.passages for row in passage.rows_in(self.found.view.corpus)]


def shortlist(view: View, query: Query, context: Context) -> Shortlist:
    query = _without(query, view.implied)
    if context.facts:
        notices = (*view.notices, *context.notices)
        return Shortlist(
            view=view, query=query, hits=(), likelihoods={}, facts=context.facts, notices=notices
        )
    places, notices_of_places = places_of(view, query)
    context = replace(context, notices=(*context.notices, *notices_of_places))
    if context.selection:
        found = _around_selection(view, query, context, context.selection)
        pieces = (piece for one in passages_of(places) for piece in _outside(one, [found.selection or one]))
        return replace(found, named=list(pieces))
    found = _around_places(view, query, context, places) if places else _searched(view, query, context)
    if (
        notices_of_places
        and not places
        and "\n" not in query.text
        and is_only_of_places(query)
        and not query.material
    ):
        said = " ".join(notice.text for notice in notices_of_places)
        return replace(found, abstention=escaped(said), facts=(), notices=view.notices)
    if context.subject and context.blame:
        reasons = reasons_for(view, query, context.subject, context.blame)
        return replace(found, reasons=reasons, abstention=None, facts=()) if reasons else found
    return found


def _searched(view: View, query: Query, context: Context) -> Shortlist:
    if found := _in_active_file(view, query, context):
        return found
    found = _weighed(view, query, context, _rank(view, query), may_abstain=True)
    if found.abstention and query.background and content_terms(query.text) and not query.material:
        # What looked like a follow-up may be a new question, after one that had no answer.
        alone = _searched(view, parse_query(query.text, query.filters), context)
        return found if alone.abstention else alone
    return found


def reworded(found: Shortlist, words: str, context: Context) -> Shortlist:
    """Searches again, with the words that the code may have for what a question says in its own."""
    query = joined(found.query, parse_query(words), 1.0)
    again = _weighed(found.view, query, context, _rank(found.view, query))
    # The guess may be wrong, so what the question's own words found still counts.
    both: defaultdict[Statement, float] = defaultdict(float)
    for likelihoods in (found.likelihoods, again.likelihoods):
        best = max(likelihoods.values(), default=1)
        for one, own in likelihoods.items():
            both[one] += own / best
    return replace(again, likelihoods=dict(both))


def gather(found: Shortlist, budget: int) -> Evidence:
    """The selection, which is what the user asks about, comes first and is cut only when it is huge."""
    corpus, query = found.view.corpus, found.query
    given = [*filter(None, [found.selection]), *found.named] or _overlong(found)
    if found.reasons and not found.selection:
        given += fitted(found.reasons, corpus.weights(query.terms), budget // 2)
    if found.abstention:
        passages = [Passage.of_row(corpus, hit.row) for hit in found.hits[:NEAREST_PASSAGES]]
    elif found.selection and found.reasons:
        selection = _within(found.selection, query, int(budget * SELECTION_SHARE_BESIDE_REASONS))
        reasons = (reason for reason in found.reasons if not reason.overlaps(selection))
        passages = [selection, *fitted(reasons, corpus.weights(query.terms), budget - len(selection.text))]
        passages[1:1] = found.named
    else:
        room = budget - size(given)
        chosen = pack(corpus, found.likelihoods, room) if room > budget / 4 else []
        passages = [*given, *(piece for passage in chosen for piece in _outside(passage, given))]
    listed = [item.passage for fact in found.facts for item in fact.items[:MOST_ITEMS]]
    listed += found.guide.passages if found.guide else []
    passages += [one for one in dict.fromkeys(listed) if not any(other.holds(one) for other in passages)]
    return Evidence(found=found, passages=passages, budget=budget, given=len(given))


def _without(query: Query, implied: str) -> Query:
    spared, spelled = set(content_terms(implied)), implied.split()
    if not implied or not (
        kept := {term: weight for term, weight in query.terms.items() if term not in spared}
    ):
        return query
    return replace(query, terms=kept, names=tuple(one for one in query.names if one.text not in spelled))


def _around_selection(view: View, query: Query, context: Context, whole: Passage) -> Shortlist:
    is_long = len(whole.text) > MOST_SELECTION_CHARS
    selection = _within(whole, query, MOST_SELECTION_CHARS) if is_long else whole
    query = joined(query, parse_query(selection.text[:SELECTION_QUERY_CHARS]), SELECTION_WEIGHT)
    found = _in_active_file(view, query, context) or _weighed(view, query, context, _rank(view, query))
    reasons = [] if context.blame is None else reasons_for(view, query, whole, context.blame)
    cut = Notice(f"The selection is long, so only some of it was read, from line {selection.start_line}.")
    notices = [cut] * (is_long and not reasons) + [NO_REASON] * (context.blame is not None and not reasons)
    return replace(found, selection=selection, reasons=reasons, notices=(*found.notices, *notices))


def _around_places(view: View, query: Query, context: Context, places: Sequence[Place]) -> Shortlist:
    """The paths have done their work, and their words would only draw other files of those folders."""
    first, spent = places[0].passage(), {term for frame in query.frames for term in terms(frame.path)}
    rest = {term: weight for term, weight in query.terms.items() if term not in spent}
    query = joined(
        replace(query, terms=rest), parse_query(first.text[:SELECTION_QUERY_CHARS]), SELECTION_WEIGHT
    )
    found = _weighed(view, query, context, _rank(view, query), places=places)
    return replace(found, named=passages_of(places), lines_meant=[first] * (len(first.lines) == 1))


def _in_active_file(view: View, query: Query, context: Context) -> Shortlist | None:
    if context.active_file is None or Intent.THIS_FILE not in query.intent or query.paths:
        return None
    snapshot = view.corpus.snapshot
    named = replace(query, paths=(snapshot.files[context.active_file].path,))
    view = view.within(snapshot.file_numbers == context.active_file)
    ranking = _rank(view, named)
    return _weighed(view, named, context, ranking) if ranking.hits else None


def _rank(view: View, query: Query) -> Ranking:
    ranking = rank(view, query, 3 * CANDIDATES).without_saved_answers(view.corpus)
    hits = ranking.hits[:CANDIDATES]
    # The README says what the project is; other pages only happen to use the word.
    readme = [hit for hit in hits if hit.is_pointed_at and Intent.OVERVIEW in query.intent]
    return replace(ranking, hits=readme or hits)


def _weighed(
    view: View,
    query: Query,
    context: Context,
    ranking: Ranking,
    may_abstain: bool = False,
    places: Sequence[Place] = (),
) -> Shortlist:
    exact = exact_answer(view, query) if may_abstain else None
    items = {item.statement: CERTAIN for fact in (exact.facts if exact else ()) for item in fact.items}
    notices = (*view.notices, *query.notices, *context.notices, *ranking.notices)
    if exact and exact.is_whole_answer:
        # Weighing other lines would take longer than the answer did.
        shown = {
            near: CERTAIN / 2 for one in islice(items, MOST_ITEMS) for near in one.neighbours(2, 3)
        } | items
        return Shortlist(
            view=view, query=query, hits=ranking.hits, likelihoods=shown, facts=exact.facts, notices=notices
        )
    pool = Pool(view, query, ranking.hits)
    code, hops = weigh_code(pool), DEEP_HOPS if context.is_deep else int(Intent.FLOW in query.intent)
    likelihoods = with_prose(
        pool, with_values(pool, with_calls(pool, with_subject(pool, code), hops)), ranking.hits
    )
    likelihoods = with_embedded(pool, with_named_sections(pool, likelihoods))
    likelihoods = with_places(pool, likelihoods, places) if places else likelihoods
    # Of lines that match about as well, those in front of the user are the likelier.
    favoured = (one for one in likelihoods if one.file.number == context.active_file)
    likelihoods |= {one: likelihoods[one] * ACTIVE_FILE_FACTOR for one in favoured}
    return Shortlist(
        view=view,
        query=query,
        hits=ranking.hits,
        likelihoods=likelihoods | items,
        is_vague=may_abstain and is_vague(pool, code, likelihoods),
        abstention=reason_to_abstain(pool, code, ranking.hits) if may_abstain else None,
        notices=notices,
    )


def _overlong(found: Shortlist) -> list[Passage]:
    """A line too long to be a statement is read by the piece that search found, if that is the best hit."""
    corpus = found.view.corpus
    rows = (hit.row for hit in found.hits[:1])
    is_overlong = (
        row
        for row in rows
        if any(len(one.text) > LONGEST_STATEMENT_CHARS for one in statements_in(corpus, row))
    )
    return [Passage.of_row(corpus, row) for row in is_overlong]


def _outside(passage: Passage, given: Sequence[Passage]) -> list[Passage]:
    """What is left of a passage without some lines."""
    if not (given := [one for one in given if passage.overlaps(one)]):
        return [passage]
    cuts = (
        (0, given[0].start_line - passage.start_line),
        (given[0].end_line - passage.start_line + 1, len(passage.lines)),
    )
    return [
        piece
        for start, stop in cuts
        if start < stop and "".join(passage.lines[start:stop]).strip()
        for piece in _outside(passage.part(start, stop), given[1:])
    ]


def _within(selection: Passage, query: Query, most_chars: int) -> Passage:
    kept = trimmed(selection, query.terms, most_chars)
    return replace(kept, lines=tuple(line[:most_chars] for line in kept.lines))
