"""A finished evaluation: the measures over all of its questions, and its JSON."""

from dataclasses import dataclass

import numpy as np

from ibid_server.evaluation.case import Place, full_path
from ibid_server.evaluation.comparison import Difference
from ibid_server.evaluation.configuration import Configuration
from ibid_server.evaluation.leaks import FORMAT
from ibid_server.evaluation.measures import MEASURES, Measure, Trial, faults, unsupported


@dataclass(frozen=True)
class Score:
    """Has a value, or else the reason that it is absent."""

    questions: int
    value: float | None = None
    p95: float | None = None
    absent: str | None = None


@dataclass(frozen=True)
class Run:
    configuration: Configuration
    trials: list[Trial]
    scores: dict[str, Score]


@dataclass(frozen=True, kw_only=True)
class Result:
    file: str
    k: int
    generate: bool
    runs: list[Run]
    """One or two, on the same questions in the same order."""
    comparison: dict[str, Difference]
    left_out: list[int]
    """The lines of the questions that could not be scored."""
    notices: list[str]

    @property
    def counts(self) -> str:
        trials = self.runs[0].trials
        unanswerable = sum(not trial.case.gold for trial in trials)
        text = f"{len(trials):,} question{'s' * (len(trials) != 1)}, {unanswerable:,} unanswerable"
        text += f", {len(self.left_out):,} more left out" if self.left_out else ""
        return text + ("" if self.generate else "; answers quoted, not generated")

    def as_record(self) -> dict[str, object]:
        return {
            "format": FORMAT,
            "k": self.k,
            "generate": self.generate,
            "runs": [
                {"configuration": r.configuration, "scores": r.scores, "questions": [*map(_row, r.trials)]}
                for r in self.runs
            ],
            **({"comparison": self.comparison} if len(self.runs) > 1 else {}),
            "leftOut": self.left_out,
            "notices": self.notices,
        }


def score(trials: list[Trial], generate: bool) -> dict[str, Score]:
    return {measure.key: _score(measure, trials, generate) for measure in MEASURES}


def _score(measure: Measure, trials: list[Trial], generate: bool) -> Score:
    values = [value for value in map(measure.of, trials) if value is not None]
    if not values:
        return Score(0, absent=(measure.needs_model and _why_no_model(trials, generate)) or measure.needs)
    if measure.is_time:
        return Score(len(values), float(np.median(values)), float(np.percentile(values, 95)))
    return Score(len(values), float(np.mean(values)))


def _why_no_model(trials: list[Trial], generate: bool) -> str | None:
    if not generate:
        return "No model ran. Add --generate."
    answers = [trial.answer for trial in trials if trial.answer.kind != "abstained"]
    if not answers:
        return "No model ran, because ibid abstained on every question."
    if any(answer.kind == "generated" for answer in answers):
        return None
    return " ".join(["No model answered.", *answers[0].notices[:1]])


def _row(trial: Trial) -> dict[str, object]:
    return {
        "line": trial.case.line,
        "question": trial.case.question,
        "gold": trial.case.gold,
        "scores": {m.key: value for m in MEASURES if (value := m.of(trial)) is not None},
        "faults": faults(trial),
        "hits": [Place(full_path(hit.source, hit.path), hit.start_line, hit.end_line) for hit in trial.hits],
        "kind": trial.answer.kind,
        **({"answer": trial.answer.text} if trial.answer.kind == "generated" else {}),
        "unsupported": unsupported(trial),
    }
