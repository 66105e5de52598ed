"""One question put to the engine, and what went wrong with it."""

import asyncio
import time
from dataclasses import dataclass

from ibid_server.engine import Engine
from ibid_server.evaluation.case import Case
from ibid_server.evaluation.configuration import Configuration
from ibid_server.evaluation.places import Place
from ibid_server.types import Answer, Claim, Hit, Question


@dataclass(frozen=True)
class Trial:
    case: Case
    k: int
    hits: list[Hit]
    answer: Answer
    search_ms: float
    answer_ms: float


def try_case(engine: Engine, case: Case, configuration: Configuration, k: int, generate: bool) -> Trial:
    started = time.perf_counter()
    hits = engine.search(case.question, k, configuration.search).hits
    searched = time.perf_counter()
    answer = asyncio.run(engine.ask(Question(case.question, mode=configuration.ask, generate=generate)))
    answered = time.perf_counter()
    return Trial(case, k, hits, answer, (searched - started) * 1000, (answered - searched) * 1000)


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
