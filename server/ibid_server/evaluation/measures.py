"""One question's result, its faults and its measures. A measure that does not apply is None, and never 0."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ibid_server.evaluation.case import Case, Place
from ibid_server.types import Answer, Claim, Hit, Span


@dataclass(frozen=True)
class Trial:
    case: Case
    k: int
    hits: list[Hit]
    answer: Answer
    search_ms: float
    answer_ms: float


def unfound(trial: Trial) -> list[Place]:
    return [place for place in trial.case.gold if not any(map(place.overlaps, trial.hits))]


def unsupported(trial: Trial) -> list[Claim]:
    claims = trial.answer.claims if trial.answer.kind == "generated" else []
    return [claim for claim in claims if claim.verdict in ("unverified", "contradicted")]


def dropped(trial: Trial) -> bool:
    """Whether search found an expected place, and the answer was made without any."""
    sourced = any(place.overlaps(source) for place in trial.case.gold for source in trial.answer.sources)
    return len(unfound(trial)) < len(trial.case.gold) and trial.answer.kind != "abstained" and not sourced


def faults(trial: Trial) -> list[str]:
    """Empty unless the question is a miss."""
    gold, abstained = trial.case.gold, trial.answer.kind == "abstained"
    lost = len(unfound(trial))
    some = f"{lost} of {len(gold)} places not" if lost < len(gold) else "not"
    found = {
        f"{some} in the top {trial.k}": lost,
        "abstained": gold and abstained,
        "found, but not among the sources": dropped(trial),
        "should have abstained": not gold and not abstained,
        "unsupported claims": unsupported(trial),
    }
    return [fault for fault, present in found.items() if present]


def ranks(places: Sequence[Place], hits: Sequence[Span]) -> list[int]:
    """For each place that was found, the rank of the first hit on it; best first."""
    firsts = (next((n for n, hit in enumerate(hits, 1) if place.overlaps(hit)), 0) for place in places)
    return sorted(filter(None, firsts))


def recall(trial: Trial) -> float | None:
    return len(ranks(trial.case.gold, trial.hits)) / len(trial.case.gold) if trial.case.gold else None


def reciprocal_rank(trial: Trial) -> float | None:
    return 1 / min(ranks(trial.case.relevant, trial.hits), default=math.inf) if trial.case.gold else None


def ndcg(trial: Trial) -> float | None:
    if not trial.case.gold:
        return None
    taken = [0]
    # Places that share a hit take the following ranks, so no ranking beats the ideal one.
    for rank in ranks(trial.case.relevant, trial.hits):
        taken.append(max(rank, taken[-1] + 1))
    ideal = range(1, len(trial.case.relevant) + 1)
    return _gain(taken[1:], trial.k) / _gain(ideal, trial.k)


def context_precision(trial: Trial) -> float | None:
    return None if trial.answer.kind == "abstained" else _precision(trial, trial.answer.sources)


def faithfulness(trial: Trial) -> float | None:
    verdicts = [claim.verdict for claim in _written(trial) if claim.verdict != "none"]
    judged = trial.answer.kind == "generated" and verdicts
    return verdicts.count("supported") / len(verdicts) if judged else None


def citation_precision(trial: Trial) -> float | None:
    cited = {number for claim in _written(trial) for number in claim.citations}
    citations = [citation for citation in trial.answer.citations if citation.id in cited]
    return _precision(trial, citations) if trial.answer.kind == "generated" else None


def _written(trial: Trial) -> list[Claim]:
    """Passages that ibid puts before a poor answer are no credit to the model."""
    return trial.answer.claims[trial.answer.leading_claims :]


def right_abstention(trial: Trial) -> float | None:
    return None if trial.case.gold else float(trial.answer.kind == "abstained")


def wrong_abstention(trial: Trial) -> float | None:
    return float(trial.answer.kind == "abstained") if trial.case.gold else None


def _gain(taken: Sequence[int], k: int) -> float:
    return sum(1 / math.log2(rank + 1) for rank in taken if rank <= k)


def _precision(trial: Trial, spans: Sequence[Span]) -> float | None:
    if not (trial.case.gold and spans):
        return None
    return sum(map(trial.case.is_relevant, spans)) / len(spans)


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    meaning: str
    of: Callable[[Trial], float | None]
    needs: str = "No question has an expected place."
    """Why it is absent when no question has a value."""
    needs_model: bool = False
    lower_is_better: bool = False
    is_time: bool = False

    def name(self, k: int) -> str:
        return self.title.format(k=k)

    def gain(self, first: Trial, second: Trial) -> float | None:
        """By how much the second is better. None unless both have a value."""
        a, b = self.of(first), self.of(second)
        return None if a is None or b is None else round(a - b if self.lower_is_better else b - a, 12)

    def shown(self, value: float | None) -> str:
        if value is None:
            return "absent"
        return duration(value) if self.is_time else f"{value:.3f}"


def duration(ms: float) -> str:
    return f"{ms / 1000:,.1f} s" if ms >= 1000 else f"{ms:.0f} ms" if ms >= 10 else f"{ms:.1f} ms"


MEASURES = (
    Measure("recall", "Recall@{k}", "Expected places among the hits", recall),
    Measure("mrr", "MRR@{k}", "1 / rank of the first relevant hit", reciprocal_rank),
    Measure("ndcg", "nDCG@{k}", "Relevant places, weighted by rank", ndcg),
    Measure(
        "contextPrecision",
        "Context precision",
        "Sources of an answer that are relevant",
        context_precision,
        needs="No question with an expected place was answered.",
    ),
    Measure(
        "faithfulness",
        "Faithfulness",
        "Claims supported, in the view of ibid's own checker",
        faithfulness,
        needs="No generated answer makes a claim.",
        needs_model=True,
    ),
    Measure(
        "citationPrecision",
        "Citation precision",
        "Citations of a generated answer that are relevant",
        citation_precision,
        needs="No generated answer to an answerable question has a citation.",
        needs_model=True,
    ),
    Measure(
        "rightAbstention",
        "Right abstention",
        "Unanswerable questions declined",
        right_abstention,
        needs="No question is unanswerable.",
    ),
    Measure(
        "wrongAbstention",
        "Wrong abstention",
        "Answerable questions declined; lower is better",
        wrong_abstention,
        lower_is_better=True,
    ),
    Measure("searchMs", "Search time", "Median for one search", lambda t: t.search_ms, is_time=True),
    Measure("answerMs", "Answer time", "Median for one whole answer", lambda t: t.answer_ms, is_time=True),
)
