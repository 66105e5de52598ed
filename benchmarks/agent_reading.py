"""How many characters a scripted agent reads to reach a question's deciding lines, with ibid and with rg.

Usage: agent_reading.py [CORPUS...]. No model runs. The agent knows when it has seen the lines, which is when
it has half of each labelled span.

With rg, it searches for the question's names, or for its rarest word where it has none, and reads the files
that are hit, those with the most lines first. With ibid, it calls `ask` for the evidence, then `search`, then
reads the files that those name. If that fails, it also does all that it would have done with rg.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import question_sets
from mcp import Client, StdioServerParameters
from timing import IBID, report

from ibid_server.query.parsing import parse_query
from ibid_server.query.words import STOP_WORDS

Json = dict[str, Any]


@dataclass
class Reader:
    root: Path
    gold: list[Json]
    characters: int = 0
    seen: set[tuple[str, int]] = field(default_factory=set)
    opened: set[str] = field(default_factory=set)

    @property
    def arrived(self) -> bool:
        spans = ([(one["path"], n) for n in range(one["start"], one["end"] + 1)] for one in self.gold)
        return all(2 * len(self.seen.intersection(span)) >= len(span) for span in spans)

    def read_files(self, paths: Iterable[str], stops: bool = True) -> None:
        for path in paths:
            if path not in self.opened and not (stops and self.arrived):
                text = (self.root / path).read_text("utf-8", "replace")
                self.opened.add(path)
                self.characters += len(text)
                self.seen.update((path, n) for n in range(1, text.count("\n") + 2))

    def grep(self, question: str, stops: bool = True) -> None:
        lines = _grepped(self.root, question)
        places = [(path, int(number)) for path, number, _ in (line.split(":", 2) for line in lines)]
        self.characters += sum(len(line) + 1 for line in lines)
        self.seen.update(places)
        self.read_files((path for path, _ in Counter(path for path, _ in places).most_common()), stops)

    async def call(self, client: Client, tool: str, **arguments: object) -> list[str]:
        """Gives the files that the result names."""
        result = (await client.call_tool(tool, arguments)).structured_content
        passages = [one for key in ("hits", "citations", "sources") for one in result.get(key, ())]
        self.characters += len(json.dumps(result, ensure_ascii=False, separators=(",", ":")))
        self.seen.update(
            (one["path"], n) for one in passages for n in range(one["startLine"], one["endLine"] + 1)
        )
        return [one["path"] for one in passages if "textUri" not in one]


@cache
def _grepped(root: Path, question: str) -> list[str]:
    def rg(*options: str) -> list[str]:
        command = ["rg", "-nF", "--sort=path", *options]
        done = subprocess.run(command, cwd=root, capture_output=True, stdin=subprocess.DEVNULL)
        return done.stdout.decode(errors="replace").split("\n")[:-1]

    names = [name.text for name in parse_query(question).names if name.certainty == 1]
    if names and (lines := rg("-w", *(f"-e{name}" for name in names))):
        return lines
    words = [word for word in re.findall(r"\w{3,}", question) if word.lower() not in STOP_WORDS]
    return min(filter(None, (rg("-i", f"-e{word}") for word in words)), key=len, default=[])


async def measure(client: Client, root: Path, case: Json) -> Json:
    every, stopping, ours = (Reader(root, case["gold"]) for _ in range(3))
    question = case["question"]
    every.grep(question, stops=False)
    stopping.grep(question)
    named, step = await ours.call(client, "ask", question=question, generate=False), "ask"
    if not ours.arrived:
        named, step = named + await ours.call(client, "search", query=question), "search"
    if not ours.arrived:
        step = "files"
        ours.read_files(named)
    if not ours.arrived:
        ours.grep(question)
        step = "rg" if ours.arrived else "never"
    sizes = {"every": every.characters, "stopping": stopping.characters, "ibid": ours.characters}
    return {**sizes, "step": step, "rg arrives": every.arrived}


async def measure_corpus(file: Path) -> list[Json]:
    root = question_sets.corpus(file.stem)
    subprocess.run([IBID, "index", "--root", root], check=True, capture_output=True)
    cases = [
        case for case in map(json.loads, file.read_text("utf-8").splitlines()) if case["kind"] != "absent"
    ]
    command = StdioServerParameters(command=IBID, args=["mcp", "--root", str(root)], env=dict(os.environ))
    async with Client(command) as client:
        return [await measure(client, root, case) for case in cases]


def summarise(title: str, rows: list[Json]) -> None:
    ours = [row["ibid"] for row in rows]
    report(
        f"{title}, {len(rows)} questions; ibid arrives by", str(dict(Counter(row["step"] for row in rows)))
    )
    report("  ibid's characters", f"{sum(ours):,} in all, median {median(ours):,.0f}")
    for key, words in (("every", "reading each file hit"), ("stopping", "stopping on arrival")):
        theirs = [row[key] for row in rows]
        shares = f"ibid reads {sum(ours) / sum(theirs):.2f} and {median(ours) / median(theirs):.2f}"
        report(f"  against rg, {words}", f"{sum(theirs):,} in all, median {median(theirs):,.0f}; {shares}")
    report("  rg arrives at all", str(sum(row["rg arrives"] for row in rows)))


if __name__ == "__main__":
    files = sorted((question_sets.FOLDER / "sets" / "answers").glob("*.jsonl"))
    chosen = [file for file in files if file.stem in sys.argv[1:]] or files
    everything: list[Json] = []
    for one in chosen:
        summarise(one.stem, measured := asyncio.run(measure_corpus(one)))
        everything += measured
    summarise("all", everything)
