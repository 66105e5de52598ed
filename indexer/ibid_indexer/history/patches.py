"""What a commit changed, file by file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ibid_indexer.history import commit_folder, commit_id
from ibid_indexer.history.objects import Objects, open_objects

MOST_FILES = 100
MOST_CHARACTERS_A_FILE = 200_000
_DIFF = ("diff-tree", "-r", "-M", "--no-commit-id", "--no-ext-diff", "--no-textconv")
_FILE_START = re.compile(r"^(?=diff --git )", re.MULTILINE)
_PRIVATE_KEY = re.compile(r"-----(?:BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY")


@dataclass(frozen=True)
class Patch:
    path: str
    """Relative to the workspace folder."""
    text: str
    """Empty when it is withheld."""

    def lines(self, sign: str) -> list[str]:
        """Those that were added, for `+`, or removed, for `-`."""
        hunks = self.text.partition("\n@@")[2]
        return [line[1:] for line in hunks.split("\n") if line.startswith(sign)]


def patches_of(root: Path, path: str, may_show: Callable[[str], bool]) -> list[Patch] | None:
    """Against the first parent. None where the clone lacks what they are made from."""
    name, folder = commit_id(path), commit_folder(path)
    with open_objects(root / folder) as objects:
        if objects is None or not name or name in objects.shallow:
            return None
        has_parent = objects.git("rev-parse", "--verify", "--quiet", f"{name}^")
        relative = [f"--relative={objects.layout.prefix}"] * bool(objects.layout.prefix)
        command = (*_DIFF, *relative, f"{name}^" if has_parent else "--root", name)
        if (listing := objects.git(*command, "-z", "--name-status")) is None:
            return None
        changes = list(_changes(listing))
        shown = [paths for paths in changes[:MOST_FILES] if all(may_show(folder + one) for one in paths)]
        texts = _texts(objects, command, shown)
        return None if texts is None else [Patch(folder + new[-1], texts.get(new[-1], "")) for new in changes]


def _changes(listing: bytes) -> Iterator[tuple[str, ...]]:
    """Each file's path, after its old one if it was renamed."""
    fields = iter(listing.decode("utf-8", "replace").split("\0")[:-1])
    for status in fields:
        yield (next(fields), next(fields)) if status.startswith("R") else (next(fields),)


def _texts(objects: Objects, command: tuple[str, ...], shown: list[tuple[str, ...]]) -> dict[str, str] | None:
    if not shown:
        return {}
    wanted = ("--", *(objects.layout.prefix + path for paths in shown for path in paths))
    listing, output = (objects.git(*command, *form, *wanted) for form in (("-z", "--name-status"), ("-p",)))
    if listing is None or output is None:
        return None
    # A file that became a link, or the reverse, has two patches under one heading.
    by_heading: dict[str, str] = {}
    for text in _FILE_START.split(output.decode("utf-8", "replace"))[1:]:
        heading = text.partition("\n")[0]
        by_heading[heading] = by_heading.get(heading, "") + text
    pairs = zip(_changes(listing), by_heading.values(), strict=False)
    return {paths[-1]: text for paths, text in pairs if paths in shown and _is_fit_to_show(text)}


def _is_fit_to_show(text: str) -> bool:
    return len(text) <= MOST_CHARACTERS_A_FILE and not _PRIVATE_KEY.search(text)
