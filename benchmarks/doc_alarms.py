"""Lists every alarm of `ibid check --strict` on the docs of public projects, to be read one by one.

Usage: doc_alarms.py [--whole | --losses] [PROJECT...]. The rules were fitted to those in FITTED.
To be quick, it judges only the sentences that name something which the main code defines, unless `--whole`
is given. `--losses` removes from the code one name that each page mentions, and counts the pages that then
miss it, with and without git's history.
"""

import re
import shutil
import subprocess
import sys
import time
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from question_sets import corpus, module

from ibid_server.checking.claims import split_claims
from ibid_server.engine import CitationTracker, Engine, NoteFile
from ibid_server.engine.note_claims import NoteClaims
from ibid_server.notes.mentions import read_page
from ibid_server.types import Checked

FITTED = ("flask", "httpx-docs", "starlette-docs", "fastify-docs", "pino-docs", "scrapy-docs", "undici-docs")
UNSEEN = ("click-docs", "requests", "werkzeug-docs", "structlog-docs", "npm-docs")
CATALOGUE = Path(__file__).with_name("documented.json")
CHECK = NoteClaims.check
NAMES, COMPOUNDS = re.compile(r"(?<=[`.~])\w+(?=[`.(])"), re.compile(r"\w*(?:[^\W_]_[^\W_]|[a-z][A-Z])\w*")


def alarms(engine: Engine, page: Path) -> list[str]:
    checked = engine.check_note(NoteFile.read(str(page)), page)
    denied = (one for one in checked.doubts if one.verdict == "contradicted")
    found = [f"{one.line}: contradicted: {one.reason}\n    {' '.join(one.words.split())}" for one in denied]
    return found + [f"{one.line}: {one.state}: {one.message}" for one in checked.stale]


def list_alarms(root: Path) -> str:
    with Engine([root]) as engine:
        engine.update()
        began, pages = time.process_time(), engine.notes_in(root)
        found = [f"\n  {page.relative_to(root)}:{alarm}" for page in pages for alarm in alarms(engine, page)]
    return (
        f"{len(pages)} pages, {len(found)} alarms, {time.process_time() - began:.0f} s of CPU{''.join(found)}"
    )


def count_losses(original: Path) -> str:
    with (
        TemporaryDirectory() as scratch,
        Engine([root := shutil.copytree(original, Path(scratch, "copy"))]) as engine,
    ):
        for command in ("init -q", "add -A", "-c user.name=a -c user.email=a@example.org commit -qm All"):
            subprocess.run(["git", *command.split()], cwd=root, check=True)
        engine.update()
        pages = engine.notes_in(root)
        lost = {page: name for page in pages if (name := first_defined_name(engine, page))}
        pattern = re.compile("|".join(lost.values()).encode() or b"$^")
        for file in {file.root / file.path for file in engine.indexed_files()}.difference(pages):
            if file.is_file():
                file.write_bytes(pattern.sub(b"other", file.read_bytes()))
        with_git = noticed(engine, lost)
        shutil.rmtree(root / ".git")
        return f"of {len(lost)} losses, {with_git} noticed with git and {noticed(engine, lost)} without"


def first_defined_name(engine: Engine, page: Path) -> str | None:
    names = (one.name for one in read_page(NoteFile.read(str(page)).text).mentions)
    compound = (name for name in names if COMPOUNDS.fullmatch(name))
    return next(filter(engine.tracker().review(page).holdings().defines, compound), None)


def noticed(engine: Engine, lost: dict[Path, str]) -> int:
    engine.update()
    return sum(any(f"no `{name}`" in alarm for alarm in alarms(engine, page)) for page, name in lost.items())


def check_some(judge: NoteClaims) -> Checked:
    """A contradiction needs code that says otherwise. The other sentences are blanked, so that lines stay."""
    holdings = CitationTracker(judge._workspace).review(Path("-")).holdings()

    def is_judged(claim: str) -> bool:
        is_prose = not claim.lstrip("\n").startswith(("```", "~~~")) and "--losses" not in sys.argv
        return is_prose and any(map(holdings.defines, NAMES.findall(claim) + COMPOUNDS.findall(claim)))

    judge.prose = some = copy(judge.prose)
    some.text = "".join(one if is_judged(one) else "\n" * len(one) for one in split_claims(some.text))
    return CHECK(judge)


if __name__ == "__main__":
    flags = {argument for argument in sys.argv[1:] if argument in ("--whole", "--losses")}
    with patch.object(NoteClaims, "check", CHECK if "--whole" in flags else check_some):
        for name in [one for one in sys.argv[1:] if one not in flags] or FITTED + UNSEEN:
            root = module("corpora").workspace(name, CATALOGUE) if name.endswith("-docs") else corpus(name)
            measure = count_losses if "--losses" in flags else list_alarms
            print(f"{name}: {measure(root.resolve())}", flush=True)
