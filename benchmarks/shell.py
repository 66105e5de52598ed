"""Times commands from a shell on Django, with an `ibid lsp` running and without.

Usage: shell.py [--runs N]. Set IBID_HOME to a folder with Django's index, or wait for its vectors.
Each figure is a median of whole processes: by the clock, then the CPU time of the command and of the server.
"""

import argparse
import os
import statistics
import subprocess
from pathlib import Path

from question_sets import corpus
from timing import IBID, Server, questions, report, seconds, serving

RUNS_ALONE = 3
OTHERS = (("refs", "get_object_or_404"), ("ask", "Who calls `get_object_or_404`?"), ("map",))


def times(root: Path, server: Server, arguments: tuple[str, ...], relay: bool) -> tuple[float, float, float]:
    def run() -> None:
        variables = os.environ | {"IBID_RELAY": str(relay)}
        command = [IBID, *arguments]
        subprocess.run(command, cwd=root, env=variables, input=b"", capture_output=True, check=True)

    own, servers = sum(os.times()[2:4]), server.cpu_seconds()
    return seconds(run), sum(os.times()[2:4]) - own, server.cpu_seconds() - servers


def medians(runs: list[tuple[float, float, float]]) -> str:
    clock, own, servers = map(statistics.median, zip(*runs, strict=True))
    return f"{clock:.2f} s; CPU {own:.2f} + {servers:.2f} s, of {len(runs)}"


def main(runs: int) -> None:
    root = corpus("django")
    searches = [("search", question) for question in questions()[:runs]]
    with serving(root) as server:
        server.wait_until_ready()
        server.search("start")
        for commands in (searches, *([other] * runs for other in OTHERS)):
            name = f"ibid {commands[0][0]}"
            report(f"{name}, with a server", medians([times(root, server, one, True) for one in commands]))
            report(
                f"{name}, alone", medians([times(root, server, one, False) for one in commands[:RUNS_ALONE]])
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11)
    main(parser.parse_args().runs)
