"""Fits the weights that choose an answer's lines, and writes them to evidence/weights.json.

The questions are those of tuning/: model-written and model-labelled, on nine public repositories. The
figures that it prints are on repositories that each fit left out. --ablate also leaves out each cue in turn.
"""

import json
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from question_sets import corpus

from ibid_server.corpus.statements import Statement
from ibid_server.engine import Engine
from ibid_server.evidence import abstention, weighing
from ibid_server.evidence.cues import own_cues
from ibid_server.evidence.exact.questions import exact_answer
from ibid_server.evidence.packing import pack
from ibid_server.evidence.pool import Pool
from ibid_server.evidence.topics import topics_of
from ibid_server.query.parsing import parse_query
from ibid_server.ranking.rank import rank

TUNING = sorted(Path(__file__).with_name("tuning").glob("*.jsonl"))
FOLDS, BUDGET, RIDGE = 3, 4900, 10.0


@dataclass
class Asked:
    fold: int
    case: dict
    pool: Pool
    statements: list[Statement] = field(default_factory=list)
    cues: np.ndarray = field(default_factory=lambda: np.zeros(0))
    worth: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def read(self, cues: dict[Statement, dict[str, float]]) -> list[str]:
        self.statements = list(cues)
        self.cues = np.array([list(own.values()) for own in cues.values()], float)
        self.worth = np.array([self._worth(one) for one in cues])
        return list(next(iter(cues.values())))

    def _worth(self, one: Statement) -> float:
        """0 outside the labelled lines. A short span counts as much as a long one, and a fact counts most."""
        spans = (span for span in self.case["gold"] if span["path"] == one.file.file.path)
        held = (span for span in spans if span["start"] <= one.end and one.start <= span["end"])
        has_fact = any(re.search(fact, one.text, re.IGNORECASE | re.DOTALL) for fact in self.case["facts"])
        return max(
            ((5 if has_fact else 1.6) / (span["end"] - span["start"] + 1) ** 0.5 for span in held), default=0
        )


def questions() -> list[Asked]:
    found = []
    for number, file in enumerate(TUNING):
        with Engine([corpus(file.stem)]) as engine:
            engine.update(all_vectors=True)
            view = engine.workspace.view()
        for case in map(json.loads, file.read_text("utf-8").splitlines()):
            query = parse_query(case["question"])
            found.append(Asked(number % FOLDS, case, Pool(view, query, rank(view, query, 20).hits)))
    return found


def logistic(cues: np.ndarray, truths: np.ndarray, counts: np.ndarray, ridge: float = RIDGE) -> np.ndarray:
    """The weights, and last the bias, by Newton's method with its steps halved while they do harm."""
    mean, spread = cues.mean(0), cues.std(0) + 1e-6
    scaled = np.c_[(cues - mean) / spread, np.ones(len(cues))]
    penalty = np.r_[np.full(len(mean), ridge), 0]

    def loss(weights: np.ndarray) -> float:
        logits = scaled @ weights
        return counts @ (np.logaddexp(0, logits) - truths * logits) + penalty @ weights**2 / 2

    weights, step = np.zeros(len(penalty)), np.ones(1)
    while abs(step).max() > 1e-3:
        chances = 1 / (1 + np.exp(-scaled @ weights))
        curvature = (scaled.T * (counts * chances * (1 - chances))) @ scaled + np.diag(penalty)
        step = np.linalg.solve(curvature, scaled.T @ (counts * (truths - chances)) - penalty * weights)
        while loss(weights + step) > loss(weights) + 1e-9:
            step /= 2
        weights += step
    return np.r_[weights[:-1] / spread, weights[-1] - weights[:-1] @ (mean / spread)]


def chances(weights: np.ndarray, cues: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-cues @ weights[:-1] - weights[-1]))


def fit_statements(asked: list[Asked], columns: list[int]) -> np.ndarray:
    """On every labelled statement, and a quarter of the others."""
    cues, worth = np.concatenate([one.cues for one in asked]), np.concatenate([one.worth for one in asked])
    kept = (worth > 0) | (np.random.default_rng(0).random(len(worth)) < 0.25)
    return logistic(cues[kept][:, columns], worth[kept] > 0, np.where(worth > 0, worth, 4)[kept])


def gold_share(asked: Asked, likelihoods: np.ndarray) -> float:
    passages = pack(asked.pool.corpus, dict(zip(asked.statements, likelihoods, strict=True)), BUDGET)
    read = {(one.file.path, line) for one in passages for line in one.numbers}
    spans = (
        [(s["path"], line) in read for line in range(s["start"], s["end"] + 1)] for s in asked.case["gold"]
    )
    return np.mean([np.mean(span) >= 0.5 for span in spans])


def held_out(asked: list[Asked], columns: list[int]) -> str:
    shares = defaultdict(list)
    for fold in range(FOLDS):
        weights = fit_statements([one for one in asked if one.fold != fold], columns)
        for one in (one for one in asked if one.fold == fold):
            share = gold_share(one, chances(weights, one.cues[:, columns]))
            shares["ALL"].append(share)
            shares[one.case["kind"]].append(share)
    return "  ".join(f"{kind} {np.mean(values):.3f}" for kind, values in sorted(shares.items()))


def is_exact(pool: Pool) -> bool:
    exact = exact_answer(pool.view, pool.query)
    return exact is not None and exact.is_whole_answer


def fit_abstention(asked: list[Asked]) -> str:
    weights = np.array(list(weighing.WEIGHTS["second"].values()))
    found = [
        abstention.answer_cues(
            one.pool,
            dict(zip(one.statements, chances(weights, one.cues), strict=True)),
            topics_of(one.pool.corpus, one.pool.query),
        )
        for one in asked
    ]
    cues, folds = (
        np.array([list(own.values()) for own in found], float),
        np.array([one.fold for one in asked]),
    )
    truths, unseen = np.array([bool(one.case["gold"]) for one in asked]), np.zeros(len(asked))
    keep("answered", list(found[0]), logistic(cues, truths, np.ones(len(asked)), RIDGE / 3))
    for fold in range(FOLDS):
        rest = folds != fold
        unseen[~rest] = chances(
            logistic(cues[rest], truths[rest], np.ones(rest.sum()), RIDGE / 3), cues[~rest]
        )
    kinds = np.array([one.case["kind"] for one in asked])
    groups = {"absent": ~truths, "plain": kinds == "plain", "other": truths & (kinds != "plain")}
    return "\n".join(
        f"below {least:.1f}: "
        + "  ".join(f"{name} {(unseen[own] < least).mean():.3f}" for name, own in groups.items())
        for least in (0.3, 0.4, 0.5, 0.6, 0.7)
    )


def keep(model: str, names: list[str], weights: np.ndarray) -> None:
    weighing.WEIGHTS[model] = dict(zip([*names, "bias"], weights.round(3).tolist(), strict=True))
    weighing.WEIGHTS_FILE.write_text(json.dumps(weighing.WEIGHTS, indent=2) + "\n", "utf-8")


def main() -> None:
    # Questions that are answered exactly never depend on the weights.
    everything = [one for one in questions() if not is_exact(one.pool)]
    answerable = [one for one in everything if one.case["gold"]]
    for one in answerable:
        names = one.read({statement: own_cues(one.pool, statement) for statement in one.pool.rows})
    keep("first", names, fit_statements(answerable, list(range(len(names)))))
    print("first pass", held_out(answerable, list(range(len(names)))), flush=True)
    for one in everything:
        names = one.read(weighing.second_pass_cues(one.pool))
    columns = list(range(len(names)))
    keep("second", names, fit_statements(answerable, columns))
    print("second pass", held_out(answerable, columns), flush=True)
    print(fit_abstention(everything), flush=True)
    for place, name in enumerate(names if "--ablate" in sys.argv else []):
        print(f"without {name}", held_out(answerable, columns[:place] + columns[place + 1 :]), flush=True)


if __name__ == "__main__":
    main()
