"""Replays the commits that changed code and rewrote docs, without the docs' part, and runs `changes`.

Usage: untrue_docs.py REPOSITORY. An alarm is right if the commit rewrote that line.
"""

import asyncio
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

from ibid_server.corpus.roles import Role, role_of
from ibid_server.engine import Engine

COMMITS = 30


def git(root: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", root, *arguments], text=True, errors="replace")


def rewritten_docs(root: Path, commit: str) -> list[str]:
    """Empty unless the commit also removed lines of the main code."""
    counts = [
        line.split("\t")
        for line in git(root, "show", "--numstat", "--no-renames", "--format=", commit).splitlines()
    ]
    cut = [path for _, removed, path in counts if removed not in ("0", "-")]
    docs = [path for path in cut if role_of(path) is Role.NOTE]
    return docs if any(role_of(path) is Role.CODE for path in cut) else []


def main(repository: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        git(root := Path(folder).resolve(), "clone", "-q", str(Path(repository).resolve()), ".")
        every = git(root, "rev-list", "--no-merges", "--min-parents=1", "HEAD").split()
        commits = list(islice((one for one in every if rewritten_docs(root, one)), COMMITS))
        found = false = 0
        with Engine([root], flags={"max_commits": 1, "traces": False}) as engine:
            for commit in commits:
                git(root, "checkout", "-qf", commit)
                git(root, "checkout", "-q", f"{commit}^", "--", *(docs := rewritten_docs(root, commit)))
                patch = git(root, "show", "--format=", commit, "--", *docs).split("\n")
                engine.update()
                claims = (answer := asyncio.run(engine.ask(engine.changes_question(f"{commit}^")))).claims
                quotes = {one.id: one.quote for one in answer.citations}
                alarms = {
                    one.text: f"-{quotes[one.citations[0]]}" in patch
                    for one in claims
                    if one.verdict == "contradicted"
                }
                found, false = (
                    found + any(alarms.values()),
                    false + sum(not right for right in alarms.values()),
                )
                print(
                    commit[:7],
                    sum(alarms.values()),
                    "right",
                    *(text for text in alarms if not alarms[text]),
                    flush=True,
                )
    print(f"Found in {found} of {len(commits)} commits, with {false} alarms on lines that stayed.")


if __name__ == "__main__":
    main(sys.argv[1])
