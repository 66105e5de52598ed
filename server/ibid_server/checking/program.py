"""Holds each fact of a sentence against the statements of the code."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from ibid_server.checking.doubts import doubts_of
from ibid_server.checking.facts import MOST_ITEMS, Clause, Fact, steps_of
from ibid_server.checking.guards import text_of
from ibid_server.checking.matching import Doubt, Match, ranked_matches
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.sentence import Kind, Token, terms_of
from ibid_server.checking.sites import Site
from ibid_server.corpus.statements import Statement

HOME_BONUS, MOST_HOMES, MOST_STATEMENTS = 0.15, 4, 200
CLOSE_SECOND = 0.12
TIE = 0.03
# A long sentence that no block has half of is about something else, unless it names one.
FEW_WORDS, LEAST_FIT = 5, 0.5
_DISPUTING = ("value", "polarity", "order", "always")


@dataclass(frozen=True)
class Reading:
    """A sentence with the statement for each of its facts."""

    clauses: Sequence[Clause]
    candidates: Mapping[Fact, list[Match]]
    """The best first."""

    @cached_property
    def matches(self) -> dict[Fact, Match]:
        """Of those that fit about equally well, one that shows the fact."""

        def chosen(own: list[Match]) -> Match:
            return next((one for one in _within(own, CLOSE_SECOND) if not any(doubts_of(one))), own[0])

        return {fact: chosen(own) for fact, own in self.candidates.items()}

    @cached_property
    def unexplained(self) -> list[Token]:
        return list(dict.fromkeys(token for match in self.matches.values() for token in match.unexplained))

    @cached_property
    def doubts(self) -> list[tuple[Doubt, Match]]:
        own = [(doubt, match) for match in self.matches.values() for doubt in doubts_of(match)]
        return [*own, *(found for rule in OF_A_SENTENCE for found in rule(self))]

    @property
    def share(self) -> float:
        """Of the sentence's words, those that its statements have."""
        told = {token for fact in self.matches for token in fact.content}
        return 1 - len(self.unexplained) / len(told) if told else 0

    def disputes(self, share_in_prose: float) -> bool:
        """It is about these lines as much as about some prose, or has their words in other roles."""
        names = (token for fact in self.matches for token in fact.content if token.kind is Kind.NAME)
        is_rearranged = any(doubt.kind in _DISPUTING and not one.unexplained for doubt, one in self.doubts)
        return is_rearranged or (any(names) and self.share >= share_in_prose - CLOSE_SECOND)

    @cached_property
    def statements(self) -> list[Statement]:
        """Those of its facts, and then the guards and the values that have any of its words."""
        around = (
            one
            for match in self.matches.values()
            for one in (*(guard.statement for guard in match.site.guards), *match.site.origins)
            if any(t.is_in(terms_of(one.text)) and not t.is_in(match.site.own) for t in match.fact.content)
        )
        return list(dict.fromkeys([*(match.site.statement for match in self.matches.values()), *around]))

    @property
    def text(self) -> str:
        """Its statements in order, under the names of their functions."""
        shown = {*self.statements, *(one.function for one in self.statements if one.function)}
        ordered = sorted(shown, key=lambda one: (one.file.number, one.place))
        return " ".join(
            f"{one.symbol}:" if one.is_function and one not in self.statements else text_of(one)
            for one in ordered
        )


def reading_of(
    finder: RegionFinder,
    sites_in: Callable[[Statement], list[Site]],
    clauses: Sequence[Clause],
    heads: Mapping[Statement, float],
) -> Reading | None:
    """`heads` open the functions, classes and tables that it may be about, and each has a bonus."""
    weights = {
        token: finder.weight(token) for clause in clauses for fact in clause.facts for token in fact.content
    }
    sites = {site: bonus for one, bonus in _statements(weights, heads).items() for site in sites_in(one)}
    candidates = {
        fact: ranked_matches(fact, [other.item[0] for other in clause.facts if other.item], sites, weights)
        for clause in clauses
        for fact in clause.facts
    }
    is_whole = all(len(clause.facts) < MOST_ITEMS for clause in clauses)
    return Reading(clauses, candidates) if sites and is_whole else None


def _disorder(reading: Reading) -> Iterator[tuple[Doubt, Match]]:
    """A step that has no name in it may be another statement, which then has to be in order too."""
    for earlier, later in steps_of(reading.clauses):
        for facts in product(earlier.facts, later.facts):
            first, second = (reading.matches[fact] for fact in facts)
            choices = (
                [one, *_within(reading.candidates[one.fact], TIE if _names_it(one) else CLOSE_SECOND)]
                for one in (first, second)
            )
            orders = [_is_before(*pair) for pair in product(*choices)]
            if not orders[0] or (False in orders and not (_names_it(first) and _names_it(second))):
                is_sure = set(orders) == {False} and first.site.statement is not second.site.statement
                is_sure &= all(_names_it(one) and not any(doubts_of(one)) for one in (first, second))
                yield (
                    Doubt(
                        "order",
                        f'does not have "{facts[0].text}" before "{facts[1].text}"',
                        rules_out=is_sure,
                    ),
                    second,
                )


def _strays(reading: Reading) -> Iterator[tuple[Doubt, Match]]:
    """The items of a list stand together, unless each is a subject or a caller of its own."""
    for clause in reading.clauses:
        for one, other in pairwise(reading.matches[fact] for fact in clause.facts):
            is_own = any(token.is_in(other.site.title) for token in other.fact.item)
            if (
                not is_own
                and other.fact.subject not in other.fact.item
                and _home(one.site) is not _home(other.site)
            ):
                yield Doubt("role", f'does not list "{other.fact.text}" with the others'), other


def _afterthoughts(reading: Reading) -> Iterator[tuple[Doubt, Match]]:
    """A clause without a verb, such as "with `reason` set", adds to what the one before it does."""
    for before, clause in pairwise(reading.clauses):
        one, other = (reading.matches[own.facts[0]] for own in (before, clause))
        is_apart = (
            one.site.statement.function and one.site.statement.parent is not other.site.statement.parent
        )
        if clause.tokens[0].word == "with" and is_apart and other.site.statement not in one.site.origins:
            yield Doubt("role", f'has "{other.fact.text}" in another branch'), other


def _statements(weights: Mapping[Token, float], heads: Mapping[Statement, float]) -> dict[Statement, float]:
    """Those of the blocks that hold most of the sentence, and of the blocks that it names."""

    def fit(head: Statement) -> float:
        held = terms_of(f"{head.file.file.path} {head.symbol}").union(
            *(terms_of(one.text) for one in head.block)
        )
        share = sum(weight for token, weight in weights.items() if token.is_in(held)) / sum(weights.values())
        return share + heads[head] - min(len(head.block) / 1500, 0.15)

    fits, named = {head: fit(head) for head in heads if weights}, {token.symbol for token in weights} - {""}
    ranked = sorted(fits, key=fits.__getitem__, reverse=True)
    if len(weights) > FEW_WORDS and all(fits[head] < LEAST_FIT and not heads[head] for head in ranked[:1]):
        return {}
    homes = [head for place, head in enumerate(ranked) if place < MOST_HOMES or head.sets in named]
    return {
        one: max(fits[head] - fits[homes[0]], -HOME_BONUS)
        for head in reversed(homes)
        for one in _likeliest(head.block, weights)
    }


def _likeliest(block: list[Statement], weights: Mapping[Token, float]) -> list[Statement]:
    def held(one: Statement) -> float:
        return sum(weight for token, weight in weights.items() if token.is_in(terms_of(one.text)))

    return block if len(block) <= MOST_STATEMENTS else heapq.nlargest(MOST_STATEMENTS, block, held)


def _within(matches: list[Match], margin: float) -> list[Match]:
    return [match for match in matches if match.score >= matches[0].score - margin]


def _names_it(match: Match) -> bool:
    """The statement has all that the fact names, or else all of its several words."""
    exact = [token for token in match.doing if token.is_exact]
    is_held = all(token.is_in(match.site.own | match.site.guarded) for token in exact or match.doing)
    return is_held and (bool(exact) or len(match.doing) > 1)


def _is_before(first: Match, second: Match) -> bool | None:
    """None where the lines do not tell."""
    one, other = first.site.statement, second.site.statement
    if any(outer.code.startswith("defer ") for own in (one, other) for outer in (own, *own.ancestors())):
        return None
    if (
        one.file is not other.file
        or one.function is not other.function
        or _position(first) == _position(second)
    ):
        return None
    return _position(first) < _position(second)


def _position(match: Match) -> tuple[int, int]:
    text = match.site.statement.text
    return match.site.statement.place, max(
        (text.find(t.symbol or t.text) for t in match.doing if t.is_exact), default=0
    )


def _home(site: Site) -> object:
    return site.statement.function or site.statement.parent or site.statement.file


OF_A_SENTENCE = (_disorder, _strays, _afterthoughts)
