"""Finds the few lines that hold most of a statement."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ibid_server.checking.regions import Region
from ibid_server.checking.statement import Kind, Statement, Token
from ibid_server.checking.units import Unit, units_of
from ibid_server.corpus.corpus import Corpus

MOST_LINES = 8
MOST_WINDOWS = 3
FINALISTS = 6
COST_OF_A_LINE = 0.004
COST_OF_A_WINDOW = 0.04
EXACT_WEIGHT = 2.0

Weights = dict[frozenset[str], float]


@dataclass(frozen=True)
class Alignment:
    region: Region
    windows: tuple[Region, ...]
    """Where its words are, the best first."""
    score: float

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.region.heading.union(*(window.terms for window in self.windows))

    @cached_property
    def units(self) -> list[Unit]:
        return units_of(self.region)

    @cached_property
    def cited_units(self) -> list[Unit]:
        return [unit for unit in self.units if any(map(unit.place.overlaps, self.windows))]

    @cached_property
    def lines(self) -> tuple[Region, ...]:
        """The windows, widened to whole sentences and statements and joined where they are near."""
        cited: list[Region] = []
        for window in self.windows:
            for unit in self.cited_units:
                window = (unit.place.overlaps(window) and _joined(window, unit.place)) or window
            near = next((place for place, other in enumerate(cited) if _joined(other, window)), None)
            if near is None:
                cited.append(window)
            else:
                cited[near] = _joined(cited[near], window) or window
        return tuple(cited)

    @property
    def label(self) -> str:
        return self.lines[0].label


def align(corpus: Corpus, statement: Statement, candidates: dict[Region, float]) -> list[Alignment]:
    """The best first. Each candidate comes with a bonus for how likely the text is to be about it."""
    weights = _weights(corpus, statement.content)
    finalists = sorted(candidates, key=lambda r: -_held(weights, r.terms) - candidates[r] + _bulk(r))
    found = (_aligned(region, weights, candidates[region]) for region in finalists[:FINALISTS])
    return sorted((alignment for alignment in found if alignment.windows), key=lambda a: -a.score)


def weight_of(corpus: Corpus, token: Token) -> float:
    """A rare word says more than a common one, but not so much that one word decides."""
    if token.is_exact:
        return EXACT_WEIGHT
    return min(max(min(map(corpus.rarity, token.stems), default=0) / 3, 0.5), 1.0)


def _joined(one: Region, other: Region) -> Region | None:
    start, end = min(one.start, other.start), max(one.end, other.end)
    return one.source.region(start, end) if end - start < MOST_LINES else None


def _weights(corpus: Corpus, tokens: Iterable[Token]) -> Weights:
    weights: Weights = {}
    for token in tokens:
        for need in token.needs if token.kind is not Kind.PATH else token.needs[-2:-1]:
            weights[need] = weight_of(corpus, token) / len(token.needs)
    total = sum(weights.values())
    return {need: weight / total for need, weight in weights.items()}


def _held(weights: Weights, terms: frozenset[str]) -> float:
    return sum(weight for need, weight in weights.items() if not need.isdisjoint(terms))


def _bulk(region: Region) -> float:
    """A long region holds many words by chance."""
    return min((region.end - region.start) / 1000, 0.15)


def _aligned(region: Region, weights: Weights, bonus: float) -> Alignment:
    held = [{need for need in weights if not need.isdisjoint(terms)} for terms in region.line_terms]
    # A word of the heading is held anyway, but the line that has it is still worth citing.
    left = {need: w if need.isdisjoint(region.heading) else w / 4 for need, w in weights.items()}
    windows: list[Region] = []
    while len(windows) < MOST_WINDOWS:
        gain, start, end = max(_windows(held, left), key=lambda window: window[0], default=(0, 0, 0))
        if gain <= (COST_OF_A_WINDOW / 2 if windows else 0):
            break
        windows.append(region.source.region(region.start + start, region.start + end))
        left |= dict.fromkeys(set().union(*held[start : end + 1]), 0.0)
    covered = _held(weights, region.heading.union(*(terms for w in windows for terms in w.line_terms)))
    cost = sum(COST_OF_A_WINDOW + COST_OF_A_LINE * (w.end - w.start) for w in windows)
    return Alignment(region, tuple(windows), covered + bonus - cost - _bulk(region) / 2)


def _windows(held: list[set[frozenset[str]]], weights: Weights) -> Iterator[tuple[float, int, int]]:
    for start in (place for place, needs in enumerate(held) if any(map(weights.get, needs))):
        seen: set[frozenset[str]] = set()
        for end in range(start, min(start + MOST_LINES, len(held))):
            if not held[end] <= seen:
                seen |= held[end]
                yield sum(weights[need] for need in seen) - COST_OF_A_LINE * (end - start), start, end
