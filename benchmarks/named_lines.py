"""How often a line that a question names is in the answer's sources. No model runs."""

import asyncio
import random
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import question_sets

from ibid_server.engine import Engine
from ibid_server.types import Question

REPOSITORIES, LINES_OF_EACH = ("gin", "flask", "axios", "rack"), 50
WORDINGS = (
    "Explain {path}:{line}",
    "What does line {line} of {path} do?",
    "Is there a bug at {root}/{path}:{line}, or in the code that calls it?",
    "Explain {name}:{line}",
    "panic: index out of range\n\ngoroutine 1 [running]:\nmain.f0()\n\t/build/{path}:{line} +0x1d",
)


def misses(root: Path) -> Iterator[str]:
    """The lines are drawn evenly from all the indexed text files, blank lines too."""
    with Engine([root], flags={"traces": False}) as engine:
        engine.update()
        ends = {file.path: end for file, end in engine.indexed_files().items() if not file.metadata.extracted}
        places = [(path, line) for path in sorted(ends) for line in range(1, ends[path] + 1)]
        for (path, line), wording in zip(random.Random(0).sample(places, LINES_OF_EACH), cycle(WORDINGS)):
            # A bare name that is another file's whole path names that file.
            name = path if Path(path).name in ends else Path(path).name
            question = wording.format(root=root, path=path, name=name, line=line)
            sources = asyncio.run(engine.ask(Question(question, generate=False))).sources
            if not any(one.path == path and one.start_line <= line <= one.end_line for one in sources):
                yield question


if __name__ == "__main__":
    missed = [question for name in REPOSITORIES for question in misses(question_sets.corpus(name))]
    total = len(REPOSITORIES) * LINES_OF_EACH
    print(*map(repr, missed), f"{total - len(missed)} of {total} lines are in the sources.", sep="\n")
