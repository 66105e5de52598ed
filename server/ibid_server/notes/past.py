"""What git knows of the code as it was when a note was written."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ibid_indexer.history.objects import Objects, open_objects
from ibid_indexer.text import split_lines
from ibid_server.anchors import Anchor
from ibid_server.anchors.cited_file import CitedFile
from ibid_server.anchors.copies import copies_in
from ibid_server.anchors.wording import wording

MOST_COMMITS = 30
_BLAMED = re.compile(rb"^([0-9a-f]{40,64}) \d.*\n(?:[^\t].*\n)*\t(.*)", re.MULTILINE)
_MATCH = re.compile(r"[0-9a-f]+:([^\0]*)\0(?:\d+\0)*(.*)\n")


class Written(NamedTuple):
    name: str
    line: str


def holders_when_written(note_file: Path, wanted: Iterable[Written]) -> Iterator[tuple[Written, Path]]:
    """The files that held each name, or had each path, in the commit that wrote its line of the note."""
    with open_objects(note_file.parent) as objects:
        if objects is None:
            return
        blame = ("blame", "--porcelain", "-w", "--no-textconv", "--no-ignore-revs-file", objects.head, "--")
        blamed = _BLAMED.findall(objects.git(*blame, objects.layout.prefix + note_file.name) or b"")
        commits = {line.decode("utf-8-sig", "replace").strip(): commit.decode() for commit, line in blamed}
        groups = defaultdict(list)
        for one in wanted:
            groups[commits.get(one.line.strip())].append(one)
        for commit in list(filter(None, groups))[:MOST_COMMITS]:
            for name, path in _holders(objects, commit, {one.name for one in groups[commit]}):
                yield from ((one, objects.layout.top / path) for one in groups[commit] if one.name == name)


def _holders(objects: Objects, commit: str, names: Collection[str]) -> Iterator[tuple[str, str]]:
    if paths := [name for name in names if "." in name]:
        listed = os.fsdecode(objects.git("ls-tree", "-rz", "--name-only", commit) or b"").split("\0")
        yield from ((path, one) for path in paths for one in listed if f"/{one}".endswith(f"/{path}"))
    if patterns := [f"-e{name}" for name in names if "." not in name]:
        found = os.fsdecode(objects.git("grep", "-zowFI", "--no-textconv", *patterns, commit) or b"")
        yield from ((name, path) for path, name in _MATCH.findall(found))


def cited_lines(root: Path, anchor: Anchor, note: str) -> Sequence[str] | None:
    """An anchor holds only hashes, so its text is looked for in the file's last versions, and in the note."""
    for lines in chain(_versions(root, anchor.path), [split_lines(note)]):
        version = CitedFile(root, anchor.path, lines)
        for copy in copies_in(version, anchor):
            if wording(anchor.path, version.cut(copy.start, copy.stop)) == anchor.wording:
                return version.lines[copy.start_line - 1 : copy.end_line]
    return None


def _versions(root: Path, path: str) -> Iterator[list[str]]:
    with open_objects(root) as objects:
        if objects is not None:
            path = objects.layout.prefix + path
            listed = objects.git("rev-list", f"--max-count={MOST_COMMITS}", objects.head, "--", path) or b""
            yield from (objects.lines(commit, path) for commit in listed.decode().split())
