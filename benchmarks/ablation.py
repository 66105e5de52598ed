"""Retrieval scores with each ranking signal switched off in turn. Arguments: set or corpus names."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np
from question_sets import FOLDER, corpus, module

from ibid_server.corpus import bm25
from ibid_server.corpus.corpus import Corpus
from ibid_server.engine import Engine
from ibid_server.engine.searching import search
from ibid_server.query.parsing import parse_query
from ibid_server.ranking import diversity, rank, scoring
from ibid_server.ranking.search import View

HITS = 50
score = module("score")


def variants() -> dict[str, Callable[[], AbstractContextManager[Any]]]:
    found: dict[str, Callable[[], AbstractContextManager[Any]]] = {"all signals": nullcontext}
    for weights in (
        scoring.CHUNK_WEIGHTS,
        scoring.FILE_WEIGHTS,
        scoring.MARK_WEIGHTS,
        scoring.CANDIDATE_WEIGHTS,
    ):
        for signal in weights:
            found[f"no {signal.__name__}"] = lambda w=weights, s=signal: patch.dict(w, {s: 0.0})
    found["no title, context or path terms"] = lambda: patch.dict(bm25.FIELD_WEIGHTS, clear=True)
    found["no diversity"] = lambda: patch.multiple(
        diversity, SAME_FILE_COSTS=(0,), REPEAT_COST=0, FIRST_NOTE_REFUND=0
    )
    found["no splitting into parts"] = lambda: patch.object(rank, "parts_of", lambda _: [])
    return found


def measures(view: View, root: Any, case: dict[str, Any]) -> list[float]:
    view = replace(view, corpus=Corpus(view.corpus.snapshot))  # A corpus keeps what terms have scored.
    hits = search(view, parse_query(case["question"]), HITS, "fast", narrow=False).hits
    passages = [(hit.path, hit.start_line, hit.end_line) for hit in hits]
    found = [score.found(root, passages, case["gold"], budget) for budget in (score.SMALL, score.LARGE)]
    return [score.ndcg(passages, case["gold"] + case.get("also", [])), *found]


def main(only: set[str]) -> None:
    results: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for file in sorted(FOLDER.glob("sets/*/*.jsonl")):
        if only and not only & {file.stem, file.parent.name}:
            continue
        root, rows = corpus(file.stem), defaultdict(list)
        with Engine([root]) as engine:
            engine.update(all_vectors=True)
            view = engine.workspace.view()
        for case in map(json.loads, file.read_text("utf-8").splitlines()):
            for name, switched_off in variants().items():
                with switched_off():
                    rows[name].append(measures(view, root, case))
        for name, values in rows.items():
            results[name][file.parent.name].append(np.mean(values, axis=0))
    for name, sets in results.items():
        means = [np.mean(values, axis=0) for values in sets.values()]
        cells = [" / ".join(f"{value:.3f}" for value in mean) for mean in means]
        print(f"| {name} | {' | '.join(cells)} | {np.mean(means):.4f} |")


if __name__ == "__main__":
    main(set(sys.argv[1:]))
