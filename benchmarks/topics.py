"""Splitting prose where its topic changes, against paragraph windows, on the notes set without headings."""

import json
import math
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
from question_sets import FOLDER, corpus, module

from ibid_indexer.chunking import limits, markdown
from ibid_indexer.chunking.headings import chunk_under_headings
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.chunking.windows import Costs
from ibid_indexer.documents.parser_process import ParserProcess
from ibid_indexer.terms import terms
from ibid_server.engine import Engine

HITS = 50
COST_LEVELS = 10
score = module("score")


def cohesion(lines: Lines, rows: list[int]) -> dict[int, float]:
    """For each row, the cosine of the chunk's worth of text before it and that after it, as in TextTiling."""
    bags = [Counter(terms(line)) for line in lines.rows]
    spread = Counter(term for bag in bags for term in bag)

    def vector(run: range) -> dict[str, float]:
        counts, size = Counter[str](), 0
        for row in run:
            counts += bags[row]
            if (size := size + len(lines[row])) >= limits.MAX_CHUNK:
                break
        weights = {term: math.log1p(n) * math.log1p(len(bags) / spread[term]) for term, n in counts.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def cosine(row: int) -> float:
        before, after = vector(range(row - 1, -1, -1)), vector(range(row, lines.last + 1))
        return sum(weight * after.get(term, 0) for term, weight in before.items())

    return {row: cosine(row) for row in rows}


def paragraph_windows(lines: Lines, costs: Costs) -> tuple[Costs, list[int]]:
    return costs, []


def weakest_place_in_reach(lines: Lines, costs: Costs) -> tuple[Costs, list[int]]:
    """Chunks keep their size, and each cut moves to where the text holds together least."""
    held = cohesion(lines, sorted(costs))
    ranked = sorted(held, key=held.__getitem__)
    return {row: costs[row] + rank * COST_LEVELS // len(ranked) for rank, row in enumerate(ranked)}, []


def every_valley(lines: Lines, costs: Costs) -> tuple[Costs, list[int]]:
    """A cut at each paragraph that holds together less than its neighbours and than the average."""
    held = cohesion(lines, [row for row in sorted(costs) if costs[row] == 0])
    rows, values, breaks = list(held), list(held.values()), [0]
    for place in range(1, len(rows) - 1):
        is_valley = values[place] < min(values[place - 1], values[place + 1], np.mean(values))
        if is_valley and lines.size(breaks[-1], rows[place] - 1) >= limits.MIN_CHUNK:
            breaks.append(rows[place])
    return costs, breaks


def without_headings(folder: Path) -> Path:
    """Their lines are left blank, so that the labels still hold."""
    source = corpus("docs")
    for file in source.rglob("*.md"):
        lines = Lines(file.read_text("utf-8"))
        gone = {row for each in markdown.markdown_headings(lines) for row in range(each.first, each.last + 1)}
        target = folder / file.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(
            "\n".join("" if row in gone else line for row, line in enumerate(lines.rows)), "utf-8"
        )
    return folder


def measures(engine: Engine, root: Path, case: dict) -> list[float]:
    hits = engine.search(case["question"], limit=HITS).hits
    passages = [(hit.path, hit.start_line, hit.end_line) for hit in hits]
    found = [score.found(root, passages, case["gold"], budget) for budget in (score.SMALL, score.LARGE)]
    return [score.ndcg(passages, case["gold"] + case.get("also", [])), *found]


def run(splitter: Callable[[Lines, Costs], tuple[Costs, list[int]]]) -> np.ndarray:
    def chunk(lines, headings, costs, contexts):
        costs, breaks = splitter(lines, costs)
        return chunk_under_headings(lines, headings, costs, contexts, breaks)

    cases = map(json.loads, (FOLDER / "sets/notes/docs.jsonl").read_text("utf-8").splitlines())
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict("os.environ", IBID_HOME=f"{folder}/home"),
        patch.object(markdown, "chunk_under_headings", chunk),
        patch.object(ParserProcess, "run", lambda _process, call, _seconds: call()),
        Engine([root := without_headings(Path(folder, "notes"))]) as engine,
    ):
        engine.update(all_vectors=True)
        return np.array([measures(engine, root, case) for case in cases])


def main() -> None:
    results = {each.__name__: run(each) for each in (paragraph_windows, weakest_place_in_reach, every_valley)}
    print("| Splitter | nDCG@10 | found@3.4k | found@13.5k | Mean gain, with its standard error |")
    for name, rows in results.items():
        gains = (rows - results["paragraph_windows"]).mean(axis=1)
        error = gains.std(ddof=1) / math.sqrt(len(gains))
        cells = " | ".join(f"{mean:.3f}" for mean in rows.mean(axis=0))
        print(f"| {name.replace('_', ' ')} | {cells} | {gains.mean():+.3f} ± {error:.3f} |")


if __name__ == "__main__":
    main()
