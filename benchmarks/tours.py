"""Holds tours against the functions that tours.tsv names as the stages of each flow.

Usage: tours.py [--show] [PROJECT...]. The rules were fitted to those in FITTED.
"""

import asyncio
import csv
import sys
from collections import Counter
from pathlib import Path

from question_sets import corpus

from ibid_server.engine import Engine
from ibid_server.types import Question

FITTED = ("flask", "gin", "tokio", "httpx")
OTHERS = ("cobra", "requests", "express", "axios", "starlette", "django", "pytest", "rack", "sphinx")


def stops(engine: Engine, subject: str) -> list[str]:
    answer = asyncio.run(engine.ask(Question(f"Walk me through {subject}", generate=False, fresh=True)))
    return [node.name for node in answer.diagram.nodes] if answer.guide and answer.diagram else []


def score(project: str, is_shown: bool) -> Counter[str]:
    with Path(__file__).with_suffix(".tsv").open() as file:
        flows = [one for one in csv.DictReader(file, delimiter="\t") if one["project"] == project]
    tally = Counter[str]()
    with Engine([corpus(project)], flags={"traces": False, "embedder": "none"}) as engine:
        engine.update()
        for flow in flows:
            visited, stages = stops(engine, flow["subject"]), set(flow["stages"].split())
            found = stages.intersection(name.rpartition(".")[2] for name in visited)
            tally.update(flows=1, tours=bool(visited), stages=len(stages), visited=len(found))
            tally.update(stops=len(visited))
            if is_shown:
                print(f"{flow['subject']} ({len(found)} of {len(stages)}):", *visited)
    return tally


def main(arguments: list[str]) -> None:
    chosen = [one for one in arguments if one != "--show"]
    for projects in [chosen] if chosen else [FITTED, OTHERS]:
        tallies = (score(project, "--show" in arguments) for project in projects)
        print(*projects, dict(sum(tallies, Counter[str]())))


if __name__ == "__main__":
    main(sys.argv[1:])
