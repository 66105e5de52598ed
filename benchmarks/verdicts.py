"""Checks a model's recorded answers again, and compares the verdicts with their labels.

Usage: verdicts.py [ANSWERS]. The default, labelled_answers.jsonl, holds the answers to answers.tsv, each
claim model-labelled against the source without sight of its verdict. unseen_answers.jsonl holds those to
unseen_answers.tsv, and is a fair test only while no rule is fitted to it.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from question_sets import corpus

from ibid_server.checking.checker import Checker
from ibid_server.corpus.passage import Passage
from ibid_server.cross_encoders.judge import entailment
from ibid_server.engine import Engine
from ibid_server.ranking.search import View


def verdicts(view: View, root: Path, answer: dict[str, Any]) -> list[str]:
    snapshot, passages = view.corpus.snapshot, []
    for path, start, end in answer["sources"]:
        number = snapshot.find_file(root, path)
        assert number is not None, f"{path} is not in {root}"
        passages.append(
            Passage(snapshot.files[number], start, tuple(snapshot.lines(number)[start - 1 : end]))
        )
    checker = Checker(view, answer["question"], passages, judge=entailment)
    return [checker.claim(claim["text"]).verdict for claim in answer["claims"]]


def main(file: Path) -> None:
    answers = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    for name in dict.fromkeys(answer["corpus"] for answer in answers):
        own = [answer for answer in answers if answer["corpus"] == name]
        with Engine([corpus(name)]) as engine:
            engine.update()
            view = engine.workspace.view()
        tally = Counter(
            (claim["label"], verdict)
            for answer in own
            for claim, verdict in zip(answer["claims"], verdicts(view, corpus(name), answer), strict=True)
        )
        print(f"{name}: {len(own)} answers, of which {Counter(answer['answers'] for answer in own)}")
        for (label, verdict), count in sorted(tally.items()):
            print(f"  {label:8}{verdict:14}{count}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("labelled_answers.jsonl"))
