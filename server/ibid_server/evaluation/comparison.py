"""Whether two runs differ by more than the choice of questions explains."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ibid_server.evaluation.measures import MEASURES, Measure, Trial

SIGNIFICANCE = 0.05
EXACT_UP_TO = 14
SAMPLES = 2**EXACT_UP_TO
_ROUNDING = 1e-9


@dataclass(frozen=True, kw_only=True)
class Difference:
    """B against A, on the questions for which both have a value."""

    change: float
    better: int
    worse: int
    same: int
    p: float
    finding: Literal["better", "worse", "noise", "same"]

    @property
    def verdict(self) -> str:
        if self.finding == "same":
            return "no difference"
        words = "could be noise" if self.finding == "noise" else f"B is {self.finding}"
        digits = 3 if self.p < 0.1 else 2
        return f"{words} (p < 0.001)" if self.p < 0.001 else f"{words} (p = {self.p:.{digits}f})"

    @property
    def tally(self) -> str:
        return f"{self.better} better, {self.worse} worse, {self.same} same"


def compare(first: list[Trial], second: list[Trial]) -> dict[str, Difference]:
    """Times are not tested: the runs follow each other, so the machine's load differs with them."""
    gains = {
        measure: found
        for measure in MEASURES
        if not measure.is_time and (found := [g for g in map(measure.gain, first, second) if g is not None])
    }
    chances = holm({m.key: sign_flip_p(found) for m, found in gains.items() if any(found)})
    return {m.key: _difference(m, found, chances.get(m.key, 1.0)) for m, found in gains.items()}


def sign_flip_p(changes: list[float]) -> float:
    """How often a total as far from zero arises if each change is as likely to go the other way."""
    moved = np.array([change for change in changes if change])
    if len(moved) <= EXACT_UP_TO:
        flips = np.arange(2 ** len(moved))[:, None] >> np.arange(len(moved)) & 1
    else:
        flips = np.random.default_rng(0).integers(0, 2, (SAMPLES, len(moved)), np.int8)
        flips[0] = 0  # The observed signs count as a sample, so p is never 0.
    totals = np.array([(1 - 2 * row) @ moved for row in flips])
    return float(np.mean(np.abs(totals) >= abs(moved.sum()) - _ROUNDING))


def holm(chances: dict[str, float]) -> dict[str, float]:
    """Allows for testing several measures, one of which would often stand out by luck."""
    adjusted, highest = {}, 0.0
    for place, key in enumerate(sorted(chances, key=chances.__getitem__)):
        adjusted[key] = highest = min(1.0, max(highest, chances[key] * (len(chances) - place)))
    return adjusted


def _difference(measure: Measure, gains: list[float], p: float) -> Difference:
    better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    direction: Literal["better", "worse"] = "better" if sum(gains) > 0 else "worse"
    return Difference(
        change=sum(-gain if measure.lower_is_better else gain for gain in gains) / len(gains),
        better=better,
        worse=worse,
        same=len(gains) - better - worse,
        p=p,
        finding="same" if not any(gains) else direction if p < SIGNIFICANCE else "noise",
    )
