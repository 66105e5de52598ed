"""The in-process embedders by their vectors alone, on small samples and one thread. Usage: embedders.py"""

import json
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from question_sets import FOLDER, corpus

from ibid_indexer.chunking import chunk_file
from ibid_indexer.embedding import Matrix
from ibid_indexer.rows import embedded_text
from ibid_server.models.in_process import IN_PROCESS

HERE = Path(__file__).parent
CODE = {
    "flask": (FOLDER / "sets/answers/flask.jsonl", "src/**/*.py"),
    "requests": (HERE / "tuning/requests.jsonl", "**/requests/*.py"),
    "express": (HERE / "tuning/express.jsonl", "**/*.js"),
    "starlette": (HERE / "tuning/starlette.jsonl", "**/*.py"),
}
CHUNKS_OF_CODE, CHUNKS_OF_NOTES = 170, 280


class Sample(NamedTuple):
    texts: list[str]
    questions: list[tuple[str, str, list[int]]]
    """Each with its group and the places of the texts that answer it."""


def cases_in(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def sample_of(name: str, file: Path, pattern: str, size: int) -> Sample:
    """Every chunk that answers a question, and others at random."""
    root, cases = corpus(name), [case for case in cases_in(file) if case.get("gold")]
    paths = {path.relative_to(root).as_posix() for path in root.glob(pattern)}
    paths |= {gold["path"] for case in cases for gold in case["gold"]}
    chunks = [(p, one) for p in sorted(paths) for one in chunk_file(p, (root / p).read_text("utf-8")).chunks]

    def answering(case: dict) -> Iterator[int]:
        for place, (path, chunk) in enumerate(chunks):
            spans = (gold for gold in case["gold"] if gold["path"] == path)
            if any(chunk.start_line <= gold["end"] and gold["start"] <= chunk.end_line for gold in spans):
                yield place

    others = random.Random(0).sample(range(len(chunks)), len(chunks))
    answers = dict.fromkeys(place for case in cases for place in answering(case))
    kept = list(answers | dict.fromkeys(others))[: max(size, len(answers))]
    groups = ("notes" if name == "docs" else "plain" if c["kind"] == "plain" else "code" for c in cases)
    return Sample(
        [embedded_text(chunks[place][1]) for place in kept],
        [(g, c["question"], list(map(kept.index, answering(c)))) for g, c in zip(groups, cases, strict=True)],
    )


def samples() -> list[Sample]:
    across = cases_in(HERE / "across_languages.jsonl")
    return [
        sample_of("docs", FOLDER / "sets/notes/docs.jsonl", "**/*.md", CHUNKS_OF_NOTES),
        *(sample_of(name, *where, CHUNKS_OF_CODE) for name, where in CODE.items()),
        Sample([c["note"] for c in across], [("across", c["question"], [n]) for n, c in enumerate(across)]),
    ]


def reciprocal_ranks(every: list[Sample], embed: Callable[[str], Matrix]) -> dict[str, list[float]]:
    ranks: dict[str, list[float]] = {}
    for sample in every:
        matrix = np.array([embed(text) for text in sample.texts])
        for group, question, answers in sample.questions:
            cosines = matrix @ embed(question)
            ranks.setdefault(group, []).append(1 / int((cosines >= cosines[answers].max()).sum()))
    return ranks


def main() -> None:
    every = samples()
    for name, choice in IN_PROCESS.items():
        embed = choice.make(True).embed_query
        ranks = reciprocal_ranks(every, embed)
        timed, began = [text for sample in every[:-1] for text in sample.texts[::20]], time.process_time()
        for text in timed:
            embed(text)
        speed = len(timed) / (time.process_time() - began)
        print(
            name,
            {group: f"{np.mean(own):.2f} of {len(own)}" for group, own in ranks.items()},
            f"{speed:.0f}/s",
        )


if __name__ == "__main__":
    main()
