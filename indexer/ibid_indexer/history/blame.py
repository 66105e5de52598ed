"""The commits behind some lines: those that last changed them, and those before.

Git's blame follows renames and moved code. From each commit that it finds, the lines are followed into
the parent, which passes over a commit that changed only their layout.
"""

import os
import re
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ibid_indexer.config import patient
from ibid_indexer.discovery.disk import read_rules
from ibid_indexer.errors import SlowGitError
from ibid_indexer.history import commit_path
from ibid_indexer.history.lineage import earlier_lines, squeezed
from ibid_indexer.history.objects import Objects, open_objects

IGNORED_REVISIONS = ".git-blame-ignore-revs"
MOST_BLAMES = 16
SECONDS = patient(8)
EARLIER_WEIGHT = 0.5
LEAST_WEIGHT = 0.2
MOST_OTHER_FILES = 3
LEAST_CHARACTERS_TO_SEEK = 20
# Git recognises moved code by at least 40 letters, which one short line does not have.
MARGIN = 12
_BLAME = ("blame", "--line-porcelain", "-w", "-M", "-C", "--no-textconv", "--no-ignore-revs-file")
_ENTRY = re.compile(
    rb"^([0-9a-f]{40,64}) (\d+) (\d+).*\n(?:(?!previous |filename ).*\n)*"
    rb"(?:previous ([0-9a-f]+) (.*)\n)?filename (.*)\n",
    re.MULTILINE,
)
_WORD = re.compile(r"\w")


class Version(NamedTuple):
    commit: str
    path: str


class Line(NamedTuple):
    """One of the lines asked about, as some version has it."""

    asked: int
    row: int
    weight: float


@dataclass
class Blame:
    shares: dict[str, float] = field(default_factory=dict)
    """By the commit's path: how much of the lines it wrote. What was edited since counts for less."""
    uncommitted: bool = False
    """Whether some of the lines differ from HEAD's."""
    incomplete: bool = False
    """Whether the trail ends early, because the clone lacks older commits or files."""


def blame(root: Path, path: str, lines: Sequence[str], wanted: range) -> Blame | None:
    """`lines` are the file's as the user has them, and `wanted` counts from 0. None without a history."""
    real, file = Path(os.path.realpath(root)), Path(os.path.realpath(root / path))
    with open_objects(file.parent) as objects:
        if objects is None:
            return None
        top = objects.layout.top
        inner = top.relative_to(real).parts if top.is_relative_to(real) else ()
        walk = _Walk(objects, "".join(part + "/" for part in inner))
        rows = [row for row in wanted if row < len(lines) and _WORD.search(lines[row])]
        return walk.run(file.relative_to(top).as_posix(), lines, rows)


class _Walk:
    def __init__(self, objects: Objects, folder: str) -> None:
        self._objects, self._folder, self._blame = objects, folder, Blame()
        listed = read_rules(objects.layout.top / IGNORED_REVISIONS).decode("latin-1").lower()
        self._ignored = set(re.findall(r"^\s*([0-9a-f]{40,64})", listed, re.MULTILINE))
        self._queue: deque[tuple[Version, list[Line]]] = deque()
        self._written: dict[str, dict[int, float]] = {}
        self._texts: dict[Version, list[str]] = {}

    def run(self, path: str, lines: Sequence[str], rows: list[int]) -> Blame:
        self._begin(path, lines, rows)
        deadline = time.monotonic() + SECONDS
        try:
            for _ in range(MOST_BLAMES):
                if self._queue and time.monotonic() < deadline:
                    self._step(*self._queue.popleft())
        except SlowGitError:
            if not self._written:
                raise
        self._blame.shares = {name: sum(held.values()) / len(rows) for name, held in self._written.items()}
        return self._blame

    def _begin(self, path: str, lines: Sequence[str], rows: list[int]) -> None:
        self._blame.uncommitted = bool(rows)
        for candidate in self._homes(path, [lines[row] for row in rows]):
            version = Version(self._objects.head, candidate)
            earlier = earlier_lines(self._lines(version), lines, rows)
            if held := [Line(row, old, 1.0) for row in rows for old in earlier[row].rows]:
                self._blame.uncommitted = not all(found.is_same for found in earlier.values())
                self._queue.append((version, held))
                return

    def _homes(self, path: str, wanted: list[str]) -> Iterator[str]:
        """The file itself, then those that its lines may have been moved from since the last commit."""
        yield path
        longest, head = max(wanted, key=len, default="").strip(), self._objects.head
        if len(squeezed(longest)) >= LEAST_CHARACTERS_TO_SEEK and "\0" not in longest:
            found = self._objects.git("grep", "-lzFI", "--no-textconv", "-e", longest[:500], head) or b""
            names = os.fsdecode(found).split("\0")[:-1][:MOST_OTHER_FILES]
            yield from (name.removeprefix(f"{head}:") for name in names)

    def _step(self, version: Version, lines: list[Line]) -> None:
        rows = [line.row for line in lines]
        extent = f"-L{max(min(rows) - MARGIN, 0) + 1},{max(rows) + MARGIN + 1}"
        output = self._objects.git(*_BLAME, extent, version.commit, "--", version.path)
        self._blame.incomplete |= output is None
        groups: dict[tuple[Version, Version | None], list[Line]] = {}
        by_row: dict[int, list[Line]] = {}
        for line in lines:
            by_row.setdefault(line.row, []).append(line)
        for name, origin, final, parent, old_path, path in _ENTRY.findall(output or b""):
            key = _version(name, path), _version(parent, old_path) if parent else None
            for line in by_row.get(int(final) - 1, ()):
                groups.setdefault(key, []).append(line._replace(row=int(origin) - 1))
        for (found, previous), group in groups.items():
            self._pass(found, previous, group)

    def _pass(self, version: Version, previous: Version | None, lines: list[Line]) -> None:
        """Credit a commit with the lines that it wrote, and queue what they were before."""
        new = self._lines(version)
        lines = [line for line in lines if line.row < len(new)]
        earlier = earlier_lines(self._lines(previous) if previous else [], new, {line.row for line in lines})
        older: list[Line] = []
        for line in lines:
            rows, is_same = earlier[line.row]
            if not is_same and not (rows and version.commit in self._ignored):
                self._credit(version.commit, line)
                line = line._replace(weight=line.weight * EARLIER_WEIGHT)
            older += (line._replace(row=row) for row in rows if line.weight >= LEAST_WEIGHT)
        if previous and older:
            self._queue.append((previous, older))

    def _credit(self, commit: str, line: Line) -> None:
        if commit in self._objects.shallow:
            self._blame.incomplete = True
            return
        path = commit_path(commit, self._folder)
        self._written.setdefault(path, {}).setdefault(line.asked, line.weight)

    def _lines(self, version: Version) -> list[str]:
        if version not in self._texts:
            self._texts[version] = self._objects.lines(*version)
        return self._texts[version]


def _version(commit: bytes, path: bytes) -> Version:
    """Git quotes an unusual path as C does."""
    if path.startswith(b'"'):
        path = path[1:-1].decode("unicode_escape").encode("latin-1")
    return Version(commit.decode(), os.fsdecode(path))
