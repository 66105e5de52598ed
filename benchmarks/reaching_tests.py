"""How often a test that covers a function is among the first five that `impact` names.

Usage: reaching_tests.py FOLDER SEED, after `pytest --cov=PACKAGE --cov-context=test` and
`coverage json --show-contexts` there.
"""

import json
import random
import re
import sys
from pathlib import Path

from callers import FUNCTIONS, functions

from ibid_server.engine import Engine
from ibid_server.evidence.impact import tests_of, users_by_distance


def main(folder: str, seed: str) -> None:
    root = Path(folder).resolve()
    files = json.loads((root / "coverage.json").read_bytes())["files"]
    with Engine([root], flags={"exclude": ["coverage.json"]}) as engine:
        engine.update()
        view, covering = engine.workspace.view(), {}
        for symbol in functions(view.corpus, "py"):
            lines = range(symbol.definition.line + 1, symbol.definition.end_line + 1)
            contexts = files.get(symbol.file.path, {}).get("contexts", {})
            names = (
                re.split(r"[\[|]", name)[0].split("::")
                for line in lines
                for name in contexts.get(str(line), ())
            )
            if tests := {(name[0], name[-1]) for name in names if name[0]}:
                covering[symbol] = tests
        missed = []
        for symbol in random.Random(seed).sample(list(covering), FUNCTIONS):
            named = tests_of(view, [symbol], users_by_distance(view, [symbol])[0])[:5]
            if covering[symbol].isdisjoint((one.statement.file.file.path, one.name) for one in named):
                missed.append(symbol.qualified_name)
    print("Missed:", *missed)
    print(f"{FUNCTIONS - len(missed)} of {FUNCTIONS} have a covering test in the first five.")


if __name__ == "__main__":
    main(*sys.argv[1:])
