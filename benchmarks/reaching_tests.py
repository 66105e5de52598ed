"""How often a test that covers a function is among the first five that `impact` names.

Usage: reaching_tests.py FOLDER COVERAGE SEED. COVERAGE comes from `pytest --cov=PACKAGE --cov-context=test`
and `coverage json --show-contexts` in the folder.
"""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path
from typing import Any

from callers import FUNCTIONS, functions

from ibid_server.corpus.symbols import Symbol
from ibid_server.engine import Engine
from ibid_server.evidence.impact import BY_WORDS, tests_of, users_by_distance

Test = tuple[str, str]


def covering(files: Any, symbol: Symbol) -> set[Test]:
    """By file and name, those that run a line of its body."""
    contexts = files.get(symbol.file.path, {}).get("contexts", {})
    lines = range(symbol.definition.line + 1, symbol.definition.end_line + 1)
    names = (re.split(r"[\[|]", name)[0] for line in lines for name in contexts.get(str(line), ()))
    return {(name.split("::")[0], name.split("::")[-1]) for name in names if name}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="print each function that is missed")
    parser.add_argument("--functions", type=int, default=FUNCTIONS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("coverage", type=Path)
    parser.add_argument("seed")
    args = parser.parse_args()
    files, counts = json.loads(args.coverage.read_bytes())["files"], Counter[str]()
    with Engine([args.folder.resolve()]) as engine:
        engine.update()
        view = engine.workspace.view()
        covered = [symbol for symbol in functions(view.corpus, "py") if covering(files, symbol)]
        for symbol in random.Random(args.seed).sample(covered, len(covered))[: args.functions]:
            named = tests_of(view, [symbol], users_by_distance(view, [symbol]))[:5]
            true = covering(files, symbol)
            right = [one for one in named if (one.statement.file.file.path, one.name) in true]
            counts.update(functions=1, found=bool(right), named=len(named), right=len(right))
            counts.update(by_calls=any(one.remark != BY_WORDS for one in right))
            if args.errors and not right:
                print(
                    symbol.qualified_name,
                    [(one.name, one.remark) for one in named],
                    sorted(true)[:4],
                    len(true),
                )
    print(f"{counts['found']} of {counts['functions']} have a covering test in the first five,", end=" ")
    print(f"{counts['by_calls']} through calls. Of {counts['named']} tests named, {counts['right']} cover.")


if __name__ == "__main__":
    main()
