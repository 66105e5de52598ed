"""Finds the statement that a fact speaks of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ibid_server.checking.facts import Fact
from ibid_server.checking.sentence import Token, terms_of
from ibid_server.checking.sites import Site

FINALISTS = 24
# What a token is worth where it stands, beside 1 in the statement itself.
AROUND, BEHIND, IN_A_COMMENT = 0.85, 0.7, 0.4
SUBJECT_BONUS, FELLOWS_BONUS, BINDING_BONUS, HEADER_COST = 0.1, 0.3, 0.1, 0.08


@dataclass(frozen=True)
class Doubt:
    kind: Literal["value", "absence", "role", "verb", "condition", "polarity", "always", "words", "order"]
    reason: str
    """It follows the label of the statement's lines."""
    token: Token | None = None
    rules_out: bool = False
    """The statement says the contrary, if it is the one that is meant."""
    correction: str = ""


@dataclass(frozen=True, eq=False)
class Match:
    fact: Fact
    site: Site
    score: float

    @cached_property
    def unexplained(self) -> list[Token]:
        site, said = self.site, self.fact.said
        tested = [
            t for t in self.fact.content if t not in said and not t.is_in(site.tested | site.title | site.own)
        ]
        return [t for t in said if not t.is_in(site.shown if t.is_exact else site.shown | site.told)] + tested

    @cached_property
    def doing(self) -> list[Token]:
        """What is said of the subject."""
        site, subject = self.site, self.fact.subject
        is_holder = (
            subject
            and subject.is_in(site.title)
            and not (site.statement.assignment and subject.is_in(site.own))
        )
        return [token for token in self.fact.said if token != subject or not is_holder]


def ranked_matches(
    fact: Fact, fellows: Sequence[Token], sites: Mapping[Site, float], weights: Mapping[Token, float]
) -> list[Match]:
    """Each site has a bonus for how likely it is meant. `fellows` are the items of the fact's list."""
    total = sum(weights[token] for token in fact.content) or 1
    is_a_setting = any(token.is_value for token in fact.tokens[-2:])
    valued = [token.symbol for token in fact.said if token.symbol and is_a_setting]

    def score(site: Site, around: frozenset[str], behind: frozenset[str], told: frozenset[str]) -> float:
        held = ((1, site.own), (AROUND, site.title | around), (BEHIND, behind), (IN_A_COMMENT, told))
        shares = (
            weights[t] * next((share for share, terms in held if t.is_in(terms)), 0) for t in fact.content
        )
        is_header = site.statement.is_function or (
            site.statement.is_guard and not site.text.startswith("for")
        )
        return (
            sum(shares) / total
            + sites[site]
            + SUBJECT_BONUS * bool(fact.subject and fact.subject.is_in(site.title))
            + FELLOWS_BONUS * sum(one.is_in(site.own) for one in fellows) / max(len(fellows), 1)
            - HEADER_COST * (is_header and bool(site.statement.children))
            + BINDING_BONUS * any(f"={name}" in site.own and site.values_of(name) for name in valued)
            - len(site.own) / 4000
        )

    def roughly(site: Site) -> float:
        return score(site, terms_of(" ".join(guard.text for guard in site.guards)), frozenset(), frozenset())

    finalists = sorted(sites, key=roughly, reverse=True)[:FINALISTS]
    found = (
        Match(fact, site, score(site, site.guarded, site.values | site.tested, site.told))
        for site in finalists
    )
    return sorted(found, key=lambda match: -match.score)
