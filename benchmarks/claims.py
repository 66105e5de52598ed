"""Checks model-written true and false sentences: those of tuning/, on which the verdicts' rules are set.

Usage: claims.py [--unseen | --ablate] [CORPUS]... With --unseen, those of unseen_claims/, which are a fair
test only while no rule is fitted to them. With --ablate, it also leaves out each kind of doubt in turn.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from question_sets import corpus, module

from ibid_server.checking import doubts, program
from ibid_server.checking.checker import check_text
from ibid_server.cross_encoders.judge import entailment
from ibid_server.engine import Engine
from ibid_server.ranking.search import View

UNSEEN = "--unseen" in sys.argv
SETS = sorted(Path(__file__).with_name("unseen_claims" if UNSEEN else "tuning").glob("*.jsonl"))
CATALOGUE = Path(__file__).with_name("documented.json")


def sentences(only: list[str]) -> list[tuple[View, str, str]]:
    found = []
    for file in (file for file in SETS if not only or file.stem in only):
        root = module("corpora").workspace(file.stem, CATALOGUE) if UNSEEN else corpus(file.stem)
        with Engine([root], flags={"embedder": "none"}) as engine:
            engine.update()
            view = engine.workspace.view()
        cases = map(json.loads, file.read_text("utf-8").splitlines())
        found += [
            (view, label, text) for case in cases for label in ("true", "false") for text in case[label]
        ]
    return found


def figures(labelled: list[tuple[View, str, str]]) -> str:
    tally: Counter[tuple[str, str]] = Counter()
    for view, label, text in labelled:
        verdicts = {claim.verdict for claim in check_text(view, text, judge=entailment).claims}
        tally[label, next((v for v in ("contradicted", "unverified", "supported") if v in verdicts), "")] += 1
    counts = (
        f"{v} {tally['true', v]} true, {tally['false', v]} false" for v in ("supported", "contradicted")
    )
    return f"{'; '.join(counts)}; of {len(labelled)}"


def main() -> None:
    labelled = sentences([name for name in sys.argv[1:] if not name.startswith("--")])
    print(figures(labelled), flush=True)
    for home, name in ((doubts, "OF_A_FACT"), (program, "OF_A_SENTENCE")) if "--ablate" in sys.argv else ():
        for rule in (rules := getattr(home, name)):
            with patch.object(home, name, [other for other in rules if other is not rule]):
                print(f"without {rule.__name__}: {figures(labelled)}", flush=True)


if __name__ == "__main__":
    main()
