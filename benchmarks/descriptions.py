"""Retrieval on one corpus with and without `model_context`. Usage: descriptions.py CORPUS"""

import json
import sys
import time

import numpy as np
from ablation import measures
from question_sets import FOLDER, corpus

from ibid_server.engine import Engine


def main(name: str) -> None:
    root, [file] = corpus(name), FOLDER.glob(f"sets/*/{name}.jsonl")
    cases = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    for setting in (False, True):
        began = time.monotonic()
        with Engine([root], flags={"model_context": setting}) as engine:
            engine.update(all_vectors=True)
            seconds, view = time.monotonic() - began, engine.workspace.view()
        scores = np.mean([measures(view, root, case) for case in cases], axis=0).round(3)
        print(f"model_context={setting}: {scores} on {len(cases)} questions, ready in {seconds:.0f} s")


if __name__ == "__main__":
    main(sys.argv[1])
