"""How many of the lines that a multi-hop question needs reach the model, in quick and in deep mode.

Each question names the lines that it needs by a file and a piece of their text. No model runs.
"""

import asyncio
import json
from pathlib import Path
from statistics import mean

from question_sets import corpus

from ibid_server.engine import Engine
from ibid_server.types import AskMode, Question

QUICK_CHARS, DEEP_CHARS = 2600, 6500
CASES = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()]


def measure(label: str, mode: AskMode, budget: int) -> None:
    found, sizes = [], []
    for name in dict.fromkeys(case["corpus"] for case in CASES):
        with Engine([corpus(name)], flags={"evidence_chars": budget, "traces": False}) as engine:
            engine.update(all_vectors=True)
            for case in (case for case in CASES if case["corpus"] == name):
                sources = asyncio.run(
                    engine.ask(Question(case["question"], mode=mode, generate=False))
                ).sources
                sizes.append(sum(len(source.quote) for source in sources))
                found.append(
                    [
                        any(s.path == path and text in s.quote for s in sources)
                        for path, text in case["needed"]
                    ]
                )
    lines = f"{sum(map(sum, found))} of {sum(map(len, found))} lines"
    print(
        f"{label:34}{lines}, {sum(map(all, found))} questions whole, {mean(sizes):,.0f} characters",
        flush=True,
    )


if __name__ == "__main__":
    for case in CASES:
        for path, text in case["needed"]:
            assert text in (corpus(case["corpus"]) / path).read_text("utf-8"), f"{path} lacks {text}"
    measure("quick mode", "quick", QUICK_CHARS)
    measure("quick mode, deep mode's budget", "quick", DEEP_CHARS)
    measure("deep mode", "deep", QUICK_CHARS)
