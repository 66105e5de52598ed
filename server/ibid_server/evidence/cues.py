"""What makes a statement likely to decide a question. benchmarks/fit.py weighs each cue, and tries it off.

A first pass reads each statement by itself. The second also knows how likely its neighbours are, and what it
is to the likeliest.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from ibid_indexer.terms import words
from ibid_server.corpus.statements import Kind, Statement
from ibid_server.evidence.pool import HITS_RANKED, Link, Pool, terms_of
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query

Cues = dict[str, float]
_NUMBER = re.compile(r"\b\d")


def own_cues(pool: Pool, one: Statement) -> Cues:
    row, function, intent = pool.rows[one], one.subject.function, pool.query.intent
    plain, rank = pool.search.plainness, math.log1p(pool.ranks.get(row, HITS_RANKED))
    covers, asked = pool.coverage, pool.shares.keys()

    def held(statements: Iterable[Statement]) -> set[str]:
        return {term for other in statements for term in asked & other.terms}

    titles = terms_of(f"{one.file.file.path} {one.symbol or ''}")
    guards = held(other for other in one.ancestors() if not other.definition)
    near, comments = held([one, *one.neighbours(2, 2)]), held(one.comments)
    shortfall, in_all = float(pool.shortfalls[row]), covers(near | guards | comments | titles)
    is_entry = bool(one.parent and one.parent.sets and not one.parent.is_function)
    return {
        # How search sees its chunk.
        "rank": rank,
        "shortfall": shortfall,
        "chunk_terms": float(pool.search.term_scores[row]),
        "meaning": float(pool.search.cosines[row]),
        "plain": plain,
        "plain_rank": plain * rank,
        "plain_shortfall": plain * shortfall,
        "pointed_at": row in pool.pointed_at,
        "main_code": int(pool.corpus.roles[row]) in pool.wanted_roles,
        # How much of the question stands in it, and around it.
        "own_terms": covers(one.terms),
        "terms_beyond_titles": covers((asked & one.terms) - titles),
        "terms_in_strings": covers(terms_of(" ".join(one.strings))),
        "terms_in_comments": covers(comments),
        "terms_in_guards": covers(guards),
        "terms_in_block": 0 if one.definition else covers(one.block_terms),
        "terms_in_outer_block": covers(one.parent.block_terms)
        if one.parent and not one.parent.definition
        else 0,
        "terms_nearby": covers(held(one.neighbours(5, 5))),
        "terms_in_function": covers(function.block_terms) if function else 0,
        "terms_in_all": in_all,
        "plain_terms": plain * in_all,
        # The question names it, spells out a name in it, or quotes a message that it makes.
        "holds_a_name": len(pool.names & one.names) / max(len(pool.names), 1),
        "in_named_function": (function or one.subject).sets in pool.names,
        "name_spelled_out": max(map(pool.name_match, one.names), default=0),
        "sets_name_spelled_out": 0 if one.is_function else pool.name_match(one.sets),
        "function_spelled_out": pool.name_match(function.sets) if function else 0,
        "quoted": math.log1p(words_quoted(one, pool.query)),
        "named_in_notes": math.log1p(max((pool.names_in_notes[name] for name in one.names), default=0)),
        # What it is.
        "comment": one.kind is Kind.COMMENT,
        "import": one.kind is Kind.IMPORT,
        "signature": one.is_function,
        "opens_a_type": bool(one.definition and one.children and not one.is_function),
        "in_function": one.function is not None,
        "function_size": math.log(len((one.function or one).block)),
        "entry": is_entry,
        "value_asked_for": Intent.VALUE in intent and one.has_literal and bool(one.sets),
        "number_asked_for": Intent.VALUE in intent and bool(_NUMBER.search(one.code)),
        "setting_asked_for": pool.name_match(one.sets) if Intent.VALUE in intent and one.has_literal else 0,
        "entry_asked_for": Intent.LIST in intent and one.has_literal,
        "step_asked_for": Intent.FLOW in intent and one.function is not None,
    }


def context_cues(pool: Pool, first: Mapping[Statement, float]) -> list[Cues]:
    """For each statement, given how likely the first pass finds each."""
    total, best = sum(first.values()), max(first.values())
    in_function: defaultdict[Statement, float] = defaultdict(float)
    for one, likelihood in first.items():
        in_function[one.function or one.parent or one] += likelihood

    def likeliest(statements: Iterable[Statement | None]) -> float:
        return _log(max((first.get(other, 0) for other in statements if other), default=0))

    def cues(one: Statement) -> Cues:
        links = {link: pool.links[one].get(link, 0) ** 0.5 for link in Link}
        near_links = (strength for other in one.neighbours(3, 2) for strength in pool.links[other].values())
        return {
            "first_pass": _log(first[one] / best),
            "likely_before": likeliest(one.neighbours(2, 0)),
            "likely_after": likeliest(one.neighbours(0, 2)),
            "likely_around": _log(sum(first.get(other, 0) for other in one.neighbours(5, 5))),
            "likely_guard": likeliest([one.parent]),
            "likely_inside": likeliest(one.children),
            "likely_function": _log(in_function[one.function or one.parent or one] / total),
            **{link.name.lower(): strength for link, strength in links.items()},
            "literal_value": links[Link.VALUE] * one.has_literal,
            "constant_value": links[Link.VALUE] * one.has_literal * (one.function is None),
            "step_called": links[Link.CALLEE] * (Intent.FLOW in pool.query.intent),
            "link_nearby": max(near_links, default=0) ** 0.5,
        }

    return list(map(cues, first))


def words_quoted(one: Statement, query: Query) -> int:
    """How many runs of three words in its strings the question has too, as a pasted message does."""
    return sum(len(_triples(text) & _triples(query.text)) for text in one.strings)


def _log(likelihood: float) -> float:
    return math.log(likelihood + 0.003)


@lru_cache(maxsize=1 << 12)
def _triples(text: str) -> set[tuple[str, ...]]:
    found = words(text.lower())
    return set(zip(found, found[1:], found[2:], strict=False))
