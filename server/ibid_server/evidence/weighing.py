"""How likely each statement of code, and each paragraph of prose, is to decide a question."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from ibid_indexer.terms import terms
from ibid_server.corpus.roles import PROSE_ROLES, Role
from ibid_server.corpus.statements import Kind, Statement, statements_in
from ibid_server.corpus.symbols import symbols_called
from ibid_server.evidence.cues import Cues, context_cues, own_cues
from ibid_server.evidence.pool import LONGEST_CALLEE, LONGEST_STATEMENT_CHARS, Pool
from ibid_server.query.intent import Intent
from ibid_server.ranking.scoring import Ranked

Likelihoods = dict[Statement, float]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, Cues] = json.loads(WEIGHTS_FILE.read_bytes())
"""Those of three logistic models: the two passes over statements, and whether there is an answer at all."""
CERTAIN = 1.0
BEST_PARAGRAPH = 0.6
# Of a paragraph's likelihood, this much comes from its section, and the rest from its own words.
SECTION_SHARE = 0.5
# Prose and code compete by their hits' scores. This far behind, a hit is worth about a third.
SCORE_SCALE = 0.35
MOST_SUBJECTS, MOST_NAMESAKES, SHARE_BESIDE_A_SUBJECT = 3, 3, 0.3
_OF_ANY_SYMBOL = frozenset(terms("work purpose responsible mean return call function method class type code"))
CALLERS_FOLLOWED, SHARE_OF_A_CALLEE = 12, 0.45
# What the question points at, such as the functions that another calls, is at least this near the best.
SHARE_OF_POINTED_AT = 0.3
USERS_OF_VALUES, SHARE_OF_A_VALUE, SHARE_OF_A_VALUE_ASKED = 8, 0.3, 0.9


def likelihood(weights: Mapping[str, float], cues: Cues) -> float:
    return 1 / (1 + math.exp(-weights["bias"] - sum(weights[cue] * value for cue, value in cues.items())))


def second_pass_cues(pool: Pool) -> dict[Statement, Cues]:
    cues = {one: own_cues(pool, one) for one in pool.rows}
    first = {one: likelihood(WEIGHTS["first"], own) for one, own in cues.items()}
    pool.follow(first)
    for one in [one for one in pool.rows if one not in cues]:
        cues[one] = own_cues(pool, one)
        first[one] = likelihood(WEIGHTS["first"], cues[one])
    return (
        {one: cues[one] | more for one, more in zip(first, context_cues(pool, first), strict=True)}
        if first
        else {}
    )


def weigh_code(pool: Pool) -> Likelihoods:
    return {one: likelihood(WEIGHTS["second"], cues) for one, cues in second_pass_cues(pool).items()}


def with_values(pool: Pool, code: Likelihoods) -> Likelihoods:
    """A likely statement brings the constants and defaults that it uses, from whatever file."""
    found, share = (
        dict(code),
        SHARE_OF_A_VALUE_ASKED if Intent.VALUE in pool.query.intent else SHARE_OF_A_VALUE,
    )
    for user in sorted(code, key=code.__getitem__, reverse=True)[:USERS_OF_VALUES]:
        for name in sorted(user.names - {user.sets}):
            setters = [
                one for one in pool.holders(name) if one.sets == name and one.assignment and one.has_literal
            ]
            setters = [one for one in setters if one.function is None or one.function is not user.function]
            for one in setters if len(setters) <= 2 else ():
                found[one] = max(found.get(one, 0), share * code[user] / len(setters))
    return found


def with_subject(pool: Pool, code: Likelihoods) -> Likelihoods:
    """A question that is little more than a name, as "what does refund do?" is, wants its definition."""
    query, corpus, found = pool.query, pool.corpus, Likelihoods()
    names = [name for name in query.names if not _OF_ANY_SYMBOL.issuperset(terms(name.text))]
    called = (symbols_called(corpus, ".".join(filter(None, [name.qualifier, name.text]))) for name in names)
    symbols = [named[:MOST_NAMESAKES] for named in called] if len(names) <= MOST_SUBJECTS else []
    for symbol in (
        one for named in symbols if all(symbols) for one in named if pool.search.view.searched[one.row]
    ):
        for head in (one for one in statements_in(corpus, symbol.row) if one.definition == symbol.definition):
            parts = [*head.comments[:2], *(head.block if head.is_function else [head, *head.children])]
            own = CERTAIN / (1 + (corpus.roles[symbol.row] != Role.CODE))
            found |= {
                one: own * (1 - place / 200)
                for place, one in enumerate(parts[:LONGEST_CALLEE])
                if one not in found
            }
    if not found or query.intent & (Intent.USERS | Intent.HEIRS):
        return code
    return {one: SHARE_BESIDE_A_SUBJECT * own for one, own in code.items()} | found


def with_calls(pool: Pool, code: Likelihoods, hops: int) -> Likelihoods:
    """The functions that the likeliest statements call, even if they share no word with the question."""
    found, callers = dict(code), code
    for _ in range(hops):
        reached = Likelihoods()
        for caller in sorted(callers, key=callers.__getitem__, reverse=True)[:CALLERS_FOLLOWED]:
            for callee in pool.callees(caller):
                worth = SHARE_OF_A_CALLEE * callers[caller] / len(callee) ** 0.25
                reached |= {one: max(worth, reached.get(one, 0)) for one in callee}
        callers = {one: worth for one, worth in reached.items() if worth > found.get(one, 0)}
        found |= callers
    return found


def with_prose(pool: Pool, code: Likelihoods, hits: Sequence[Ranked]) -> Likelihoods:
    prose = [hit for hit in hits if pool.corpus.roles[hit.row] in PROSE_ROLES]
    best = max([hit.score for hit in hits] + [pool.best_score or 0])
    standing = math.exp(((pool.best_score or 0) - best) / SCORE_SCALE)
    least = SHARE_OF_POINTED_AT * max(code.values(), default=0)
    found = {
        one: standing * max(own, least * (pool.rows.get(one) in pool.pointed_at)) for one, own in code.items()
    }
    # Where prose leads, a later hit counts for the part of the question that the earlier ones lack.
    lacking = set(pool.shares) if prose and prose[0] is hits[0] else set()
    for place, hit in enumerate(prose):
        paragraphs = _paragraphs(pool, hit.row)
        new = {term for one in paragraphs for term in lacking & one.terms}
        lacking -= new
        by_score = 0.95**place if hit.is_pointed_at else math.exp((hit.score - best) / SCORE_SCALE)
        found = {one: max(by_score, pool.coverage(new)) * own for one, own in paragraphs.items()} | found
    return found


def _paragraphs(pool: Pool, row: int) -> Likelihoods:
    found = [one for one in statements_in(pool.corpus, row) if len(one.text) <= LONGEST_STATEMENT_CHARS]
    paragraphs = [one for one in found if one.kind is Kind.PROSE] or found
    coverages = [pool.coverage(one.terms) for one in paragraphs]
    # What follows a paragraph with the question's words often is what that announces.
    worth = [max(own, before * 0.7) for own, before in zip(coverages, [0, *coverages], strict=False)]
    return {
        one: BEST_PARAGRAPH * (SECTION_SHARE + (1 - SECTION_SHARE) * (own / max(worth) if max(worth) else 1))
        for one, own in zip(paragraphs, worth, strict=True)
    }
