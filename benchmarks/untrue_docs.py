"""Replays changes to code without their docs' part, and holds the alarms of `ibid changes` against labels.

Usage: untrue_docs.py [--to-label] [PROJECT...]. The rules were first fitted to FITTED. `ibid` is this
repository, and its steps are commits. In the others a step goes from one release to a later one.

A label in untrue_docs.tsv names what a step changed, and the lines of the docs before it that this made
untrue. It is found if any of those lines has an alarm. Alarms on other lines are printed, to be read.
`--to-label` prints the lines that labels are chosen from, and does not run ibid.
"""

import asyncio
import csv
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from releases import CATALOGUE, git, repository

from ibid_server.corpus.roles import Role, role_of
from ibid_server.engine import Engine

FITTED = ("flask", "scrapy", "pino", "fastify", "werkzeug")
OTHERS = ("ibid", *(package for package in CATALOGUE if package not in FITTED))
LAST_COMMIT = "dca2fa4"
HERE = Path(__file__).parent
WORD = re.compile(r"--[a-z][\w-]+|\w+")
AS_CODE = re.compile(r"`[\w-]+(?:\(\))?`|--[a-z][\w-]+|\w*(?:\w_\w|[a-z][A-Z])\w*|\.\w+(?=[`(])")
TITLE = re.compile(r"#+ `|\s*\.\. (?:py:)?(?:auto\w+|attribute|data|function|method|class|setting)::")
PROGRAM = re.compile(r"\.(?:py|[cm]?[jt]s)$")
DOCSTRING = re.compile(r'''""".*?"""|/\*\*.*?\*/''', re.DOTALL)
DECLARED = re.compile(r"""(?:--)?[A-Za-z][\w-]{2,}(?=["']|\?? ?[=:(,]|$)""", re.MULTILINE)
LITERAL = re.compile(r"`[^` ]+`|\b(?:\d+|[Tt]rue|[Ff]alse|None|null)\b")


def steps(root: Path, project: str) -> list[tuple[str, str]]:
    if project != "ibid":
        return list(pairwise(CATALOGUE[project]["versions"].split()))
    commits = git(root, "rev-list", "--abbrev-commit", "--no-merges", "--min-parents=1", LAST_COMMIT).split()
    both = (
        one
        for one in reversed(commits)
        if all(changed(root, f"{one}^", one, role, "M") for role in (Role.CODE, Role.NOTE))
    )
    return [(f"{one}^", one) for one in both]


def changed(root: Path, old: str, new: str, role: Role, how: str) -> list[str]:
    paths = git(root, "diff", "--name-only", "--no-renames", f"--diff-filter={how}", old, new).splitlines()
    return [path for path in paths if role_of(path) is role]


def removed_lines(root: Path, old: str, new: str, path: str) -> Iterator[tuple[int, str, str]]:
    """Each with its number, and the text that took its place."""
    for hunk in git(root, "diff", "-U0", "--no-renames", old, new, "--", path).split("\n@@ -")[1:]:
        head, *lines = hunk.split("\n")
        added = " ".join(line[1:] for line in lines if line.startswith("+"))
        removed = (line[1:] for line in lines if line.startswith("-"))
        for number, line in enumerate(removed, int(re.split("[, ]", head)[0])):
            yield number, line, added


def to_label(root: Path, old: str, new: str) -> None:
    """The lines whose page lost a name that a file of code lost too, and those whose default changed."""
    gone = set[str]()
    for path in filter(PROGRAM.search, changed(root, old, new, Role.CODE, "MD")):
        code = DOCSTRING.sub("", _text(root, old, path))
        gone |= set(DECLARED.findall(code)) - set(WORD.findall(DOCSTRING.sub("", _text(root, new, path))))
    for path in changed(root, old, new, Role.NOTE, "MD"):
        before, after = (Counter(WORD.findall(_text(root, one, path))) for one in (old, new))
        rarer = gone.intersection(before - after)
        for number, line, added in removed_lines(root, old, new, path):
            named = WORD.findall(line if TITLE.match(line) else " ".join(AS_CODE.findall(line)))
            lost = rarer.intersection(named)
            if "default" in line.lower() and "default" in added.lower():
                lost |= set(LITERAL.findall(line)) - set(LITERAL.findall(added))
            if lost:
                print(new, f"{path}:{number}", ",".join(sorted(lost)), line.strip(), added[:100], sep="\t")


def _text(root: Path, commit: str, path: str) -> str:
    return git(root, "show", f"{commit}:{path}") if git(root, "ls-tree", commit, "--", path) else ""


def alarms(engine: Engine, root: Path, old: str, new: str) -> dict[str, str]:
    git(root, "checkout", "-qf", new)
    if docs := changed(root, old, new, Role.NOTE, "AMD"):
        git(root, "restore", "-SW", f"--source={old}", "--", *docs)
    engine.update()
    answer = asyncio.run(engine.ask(engine.changes_question(old)))
    cited = {one.id: one for one in answer.citations}
    denied = ((cited[one.citations[0]], one.reason) for one in answer.claims if one.verdict == "contradicted")
    return {place.label: f"{reason}\t{place.quote.strip()[:150]}" for place, reason in denied}


def replay(root: Path, project: str) -> Counter[str]:
    with (HERE / "untrue_docs.tsv").open() as file:
        labels = [one for one in csv.DictReader(file, delimiter="\t") if one["project"] == project]
    tally = Counter[str]()
    with Engine([root], flags={"max_commits": 1, "traces": False, "embedder": "none"}) as engine:
        for old, new in steps(root, project):
            raised = alarms(engine, root, old, new)
            own = {one["change"]: set(one["lines"].split()) for one in labels if one["step"] == new}
            missed = [change for change, lines in own.items() if lines.isdisjoint(raised)]
            others = [place for place in raised if not any(place in lines for lines in own.values())]
            tally.update(steps=1, labels=len(own), found=len(own) - len(missed), alarms=len(raised))
            tally.update(labelled_steps=bool(own), found_steps=len(missed) < len(own), to_read=len(others))
            for change in missed:
                print(project, new, "missed", change, sep="\t")
            for place in others:
                path, _, line = place.rpartition(":")
                is_kept = all(int(line) != one[0] for one in removed_lines(root, old, new, path))
                print(project, new, "stayed" if is_kept else "rewritten", place, raised[place], sep="\t")
    return tally


def main(arguments: list[str]) -> None:
    for project in [one for one in arguments if one != "--to-label"] or FITTED + OTHERS:
        with TemporaryDirectory() as folder:
            origin = HERE.parent if project == "ibid" else repository(project)
            git(root := Path(folder).resolve(), "clone", "-q", str(origin.resolve()), ".")
            if "--to-label" in arguments:
                for old, new in steps(root, project):
                    to_label(root, old, new)
            else:
                print(project, dict(replay(root, project)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
