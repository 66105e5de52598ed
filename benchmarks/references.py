"""Compares `ibid refs` with `git grep -nw` for its lines and bytes, and with `rg` for its time.

Usage: references.py lines CORPUS... | references.py time CORPUS
"""

import random
import re
import resource
import subprocess
import sys
from pathlib import Path

import click
from question_sets import corpus
from timing import IBID, report, seconds, serving, spread

from ibid_server.cli.commands.refs import grouped
from ibid_server.engine import Engine

NAMES, TIMED_NAMES, TIMED_COMMANDS = 200, 100, 5
AIM = 1.3
_NAME = re.compile(r"\b[A-Za-z_]\w{2,}\b", re.ASCII)


def indexed_paths(engine: Engine) -> list[str]:
    """Without documents such as PDFs, whose lines count in their extracted text."""
    engine.update()
    files = engine.indexed_files()
    return sorted(file.path for file in files if not file.metadata.extracted or file.language == "webpage")


def random_names(root: Path, paths: list[str], count: int) -> list[str]:
    """Each is a random one of a random file's, so that there are both common and rare ones."""
    chance, names = random.Random(0), dict[str, None]()
    while len(names) < count:
        if held := sorted(set(_NAME.findall((root / chance.choice(paths)).read_text("utf-8", "replace")))):
            names[chance.choice(held)] = None
    return list(names)


def grepped(root: Path, name: str, paths: set[str]) -> dict[tuple[str, int], int]:
    """The bytes that git prints for each line."""
    command = ["git", "grep", "--no-index", "-nwFIz", "-e", name]
    printed = subprocess.run(command, cwd=root, capture_output=True).stdout.split(b"\n")[:-1]
    lines = ((*line.split(b"\0", 2)[:2], len(line) + 1) for line in printed)
    return {(path.decode(), int(number)): size for path, number, size in lines if path.decode() in paths}


def compare_lines(name_of_corpus: str) -> None:
    root, same, sizes = corpus(name_of_corpus), 0, list[tuple[int, int, int]]()
    with Engine([root], flags={"embedder": "none"}) as engine:
        paths = set(indexed_paths(engine))
        for name in random_names(root, sorted(paths), NAMES):
            expected, found = grepped(root, name, paths), engine.references(name)
            listed = {(one.path, one.start_line) for one in found.references if one.path in paths}
            same += listed == expected.keys()
            if differing := sorted(listed ^ expected.keys()):
                report(f"  {name} differs at", str(differing[:3]))
            printed = click.unstyle("\n".join([*grouped(found), ""]))
            notices = "".join(f"{notice}\n" for notice in found.notices)
            sizes.append((sum(expected.values()), len(printed.encode()), len(notices.encode())))
    git, ours, said = map(sum, zip(*sizes, strict=True))
    within = sum(own <= AIM * theirs for theirs, own, _ in sizes)
    report(f"{name_of_corpus}: names with the same lines", f"{same} of {NAMES}")
    report("  bytes against git's: output, with notices", f"{ours / git:.2f}, {(ours + said) / git:.2f}")
    report(f"  names whose output is within {AIM}", f"{within} of {NAMES}")


def compare_time(name_of_corpus: str) -> None:
    root = corpus(name_of_corpus)
    with Engine([root], flags={"embedder": "none"}) as engine:
        names = random_names(root, indexed_paths(engine), TIMED_NAMES)

    def run(*command: str) -> None:
        subprocess.run(command, cwd=root, capture_output=True, check=False)

    with serving(root) as server:
        server.wait_until_ready()
        report("first request", f"{seconds(server.client.request, 'ibid/references', {'name': 'x'}):.2f} s")
        run("rg", "-nw", "x", ".")  # So that rg, too, reads from memory.
        ours, theirs, cpu_before = [], [], (server.cpu_seconds(), _cpu_of_children())
        for name in names:
            ours.append(seconds(server.client.request, "ibid/references", {"name": name}))
            theirs.append(seconds(run, "rg", "-nwF", name, "."))
        own_cpu, their_cpu = server.cpu_seconds() - cpu_before[0], _cpu_of_children() - cpu_before[1]
        report("ibid/references", f"{spread(ours)}; {sum(ours):.1f} s in all, {own_cpu:.1f} s of CPU")
        report("rg -nw", f"{spread(theirs)}; {sum(theirs):.1f} s in all, {their_cpu:.1f} s of CPU")
        report("names no slower than rg", str(sum(a <= b for a, b in zip(ours, theirs, strict=True))))
        commands = [seconds(run, IBID, "refs", name, "--root", ".") for name in names[:TIMED_COMMANDS]]
        report("ibid refs, from a shell", spread(commands))


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    for given in sys.argv[2:]:
        {"lines": compare_lines, "time": compare_time}[sys.argv[1]](given)
