"""How often anchors follow changes to real Python files, and how fast. Usage: anchors.py FOLDER"""

import ast
import random
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.anchored import ROOT, snapshot_of

from ibid_indexer.store.snapshot import Part, Snapshot
from ibid_server.anchors import Locator, make_anchor, parse_anchor
from ibid_server.anchors.cited_file import CitedFile

CITATIONS = 150
NEW = "new/name.py"


class MemoryLocator(Locator):
    def __init__(self, files, snapshot):
        super().__init__([ROOT], lambda: snapshot, {})
        self.source = cache(
            lambda root, path, _derived=False: (
                files.get(path) and CitedFile(root, path, files[path].split("\n"))
            )
        )


def functions(text):
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]


@cache
def reformatted(text):
    options = ["--isolated", "--line-length", "60", "--config", 'format.quote-style="single"']
    command = [sys.executable, "-m", "ruff", "format", *options, "-"]
    return subprocess.run(command, input=text, encoding="utf-8", capture_output=True, check=True).stdout


def changes(path, text, find, chance):
    """Each kind of change, the files that it rewrites, and where the cited lines end up."""
    (function, cited), lines, join = find(text), text.split("\n"), "\n".join
    start, end = cited.lineno, cited.end_lineno
    first, last = min(node.lineno for node in [function, *function.decorator_list]), function.end_lineno
    above, own, below = lines[: first - 1], lines[first - 1 : last], lines[last:]
    yield "insert", {path: join([*above, "# new", "# lines", *own, *below])}, (path, start + 2, end + 2)
    yield "rename", {path: "", NEW: text}, (NEW, start, end)
    moved = {path: join(above + below), NEW: join(["import os", "", *own])}
    yield "move", moved, (NEW, start - first + 3, end - first + 3)
    yield "delete", {path: join(above + below)}, None
    row = chance.choice([row for row in range(start - 1, end) if lines[row].strip()])
    middle = (2 * len(lines[row]) - len(lines[row].lstrip())) // 2
    lines[row] = f"{lines[row][:middle]}_edited{lines[row][middle:]}"
    yield "edit", {path: join(lines)}, (path, start, end)
    _, cited = find(reformatted(text))
    yield "format", {path: reformatted(text)}, (path, cited.lineno, cited.end_lineno)


def outcome(kind, found, truth):
    place = found.source and (found.source.path, found.start_line, found.end_line)
    if found.state in ("current", "moved"):
        return "right" if place == truth and kind != "edit" else "WRONG"
    if kind == "edit" and place and place[0] == truth[0] and place[1] <= truth[2] and truth[1] <= place[2]:
        return "right"
    return "right" if place is truth is None else "reported"


def after(snapshot, changed):
    [part] = snapshot.parts
    live = np.array([file.path not in changed for file in part.segment.files])
    return Snapshot([Part(part.segment, live, None), *snapshot_of(changed).parts])


def timed(times, work, *arguments):
    began = time.thread_time()
    result = work(*arguments)
    times.append(1000 * (time.thread_time() - began))
    return result


def main(folder):
    files = {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in sorted(folder.rglob("*.py"))}
    snapshot, chance = snapshot_of(files), random.Random(1)
    outcomes, figures = defaultdict(Counter), defaultdict(list)
    every = [(path, *pair) for path, text in files.items() for pair in enumerate(functions(text))]
    for path, number, function in chance.sample(every, min(CITATIONS, len(every))):
        statement, whole = chance.randrange(len(function.body)), chance.random() < 0.5

        def find(text, number=number, statement=statement, whole=whole):
            function = functions(text)[number]
            return function, function if whole else function.body[statement]

        _, cited = find(files[path])
        lines = files[path].split("\n")[cited.lineno - 1 : cited.end_lineno]
        anchor = timed(figures["ms to make"], make_anchor, snapshot, ROOT, path, cited.lineno, lines)
        figures["characters"].append(len(anchor))
        for kind, changed, truth in changes(path, files[path], find, chance):
            locator = MemoryLocator(files | changed, after(snapshot, changed))
            found = timed(figures["ms to locate"], locator.locate, parse_anchor(anchor))
            outcomes[kind][outcome(kind, found, truth)] += 1
    for kind, counts in outcomes.items():
        print(kind, dict(counts))
    for name, values in figures.items():
        print(
            f"{name}: median {statistics.median(values):.1f}, 95th percentile {np.percentile(values, 95):.1f}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
