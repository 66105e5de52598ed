"""Checks the true and the false sentences of tuning/, on which the verdicts' rules and thresholds are set.

Usage: claims.py [--ablate] [CORPUS]... With --ablate, it also leaves out each kind of doubt in turn.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from question_sets import corpus

from ibid_server.checking import doubts, program
from ibid_server.checking.checker import check_text
from ibid_server.cross_encoders.judge import entailment
from ibid_server.engine import Engine
from ibid_server.ranking.search import View

TUNING = sorted(Path(__file__).with_name("tuning").glob("*.jsonl"))


def sentences(only: list[str]) -> list[tuple[View, str, str]]:
    found = []
    for file in (file for file in TUNING if not only or file.stem in only):
        with Engine([corpus(file.stem)], flags={"embedder": "none"}) as engine:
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
    labelled = sentences([name for name in sys.argv[1:] if name != "--ablate"])
    print(figures(labelled), flush=True)
    for module, name in ((doubts, "OF_A_FACT"), (program, "OF_A_SENTENCE")) if "--ablate" in sys.argv else ():
        for rule in (rules := getattr(module, name)):
            with patch.object(module, name, [other for other in rules if other is not rule]):
                print(f"without {rule.__name__}: {figures(labelled)}", flush=True)


if __name__ == "__main__":
    main()
