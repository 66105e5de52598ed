"""Walking a workspace's folders under the ignore rules."""

import os
import stat
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery.disk import Version, version
from ibid_indexer.discovery.folder import ENVIRONMENT_MARKERS, IGNORE_FILES, Folder
from ibid_indexer.discovery.ignore import RuleStack
from ibid_indexer.discovery.reading import unreadable
from ibid_indexer.discovery.repository import Repositories, as_prefix
from ibid_indexer.discovery.roots import common_folder, enclosing_repository, find_git_folder
from ibid_indexer.system import is_link, is_real_folder

UNDECODABLE = "the name is not valid Unicode; rename it"
_GENERATED_FOLDERS = {"node_modules": "installed dependencies", "__pycache__": "Python's bytecode cache"}
# Left out even where git tracks them: notes are often committed with all that their application keeps.
_APPLICATION_FOLDERS = {
    "/.obsidian": "Obsidian's settings and plugins",
    "/.trash": "deleted notes",
    "/.stversions": "Syncthing's old versions",
    "/logseq/bak": "Logseq's backups",
    "/logseq/.recycle": "deleted notes",
    "/logseq/version-files": "Logseq's old versions",
}
_APPLICATION_ENDINGS = tuple(_APPLICATION_FOLDERS)


class Skipped(NamedTuple):
    path: str
    reason: str | None
    """None for a folder that is ignored, and so not worth a mention."""


class Listing(NamedTuple):
    path: str
    folder: Folder
    files: list[str]
    """The names of the entries that are neither ignored nor folders."""


Walk = list[Listing | Skipped]


class Tree:
    """Reads ignore files afresh on every walk, so a walk of a part agrees with a walk of the whole."""

    def __init__(self, root: Path, config: IndexConfig, own_folders: Sequence[Path]) -> None:
        self._max_depth = config.max_depth
        self.root = Path(os.path.realpath(root))
        self.repositories = Repositories(self.root)
        self._prefix = as_prefix(self.root)
        exclude = "\n".join(config.exclude).encode("utf-8", "replace")
        self._exclude = RuleStack().push(self._prefix, exclude, False)
        self._own = {as_prefix(Path(os.path.realpath(folder))) for folder in own_folders}

    def walk(
        self, under: str, on_enter: Callable[[str], None] = lambda _: None
    ) -> Iterator[Listing | Skipped]:
        """Everything at or below `under`. `on_enter` hears of each folder just before it is listed."""
        if not under:
            return self._descend(self._above_root(), on_enter)
        parent_path, _, name = under.rpartition("/")
        parent = self.folder(parent_path)
        info = _lstat_exactly(parent.location, name) if parent else None
        if parent is None or info is None or parent.hides(name, _is_folder(info)):
            return iter(())
        if _is_folder(info):
            return self._descend(parent.child(name), on_enter)
        return iter([Listing(parent_path, parent, [name])])

    def folder(self, path: str) -> Folder | None:
        """The rules in a folder that need not exist yet; None if a walk would not get there."""
        folder = self._open_unlisted(self._above_root())
        for name in path.split("/") if path else ():
            if folder is None or folder.hides(name, is_folder=True) or _is_obstacle(folder.location, name):
                return None
            folder = self._open_unlisted(folder.child(name))
        return folder

    def outer_rule_files(self) -> dict[Path, Version]:
        """The files above the root that apply to it, or decide whether its repository ignores it."""
        top = self._enclosing_repository()
        if top is None:
            return {}
        repository = self.repositories.get(top)
        above = [folder for folder in self.root.parents if folder.is_relative_to(top)]
        versions = {folder / name: version(folder / name) for folder in above for name in IGNORE_FILES}
        return versions | {
            file: seen for file, seen in repository.versions.items() if file != repository.index
        }

    def _enclosing_repository(self) -> Path | None:
        return None if find_git_folder(self.root) else enclosing_repository(self.root)

    def _above_root(self) -> Folder:
        """The root, with the rules that it inherits."""
        if top := self._enclosing_repository():
            folder = self._start(top, top)
            for name in self.root.relative_to(top).parts:
                folder = folder.with_ignore_files().child(name)
            # An installed package has files, such as `dist/`, that the project around it would ignore.
            if not folder.tracked_only and "node_modules" not in self.root.relative_to(top).parts:
                return folder
        return self._start(self.root, None)

    def _start(self, location: Path, top: Path | None) -> Folder:
        repository = self.repositories.get(top)
        return Folder(as_prefix(location), repository, repository.rules(location), RuleStack(), self._exclude)

    def _descend(self, start: Folder, on_enter: Callable[[str], None]) -> Iterator[Listing | Skipped]:
        pending = [start]
        while pending:
            folder = pending.pop()
            if skipped := self._skip_by_name(folder):
                yield skipped
                continue
            on_enter(self._path(folder))
            try:
                entries = _list(folder.location)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                yield Skipped(self._path(folder), unreadable(error))
                continue
            opened = self._open(folder, entries)
            if isinstance(opened, Skipped):
                yield opened
                continue
            shown = [name for name, is_folder in entries.items() if not opened.hides(name, is_folder)]
            pending += [opened.child(name) for name in shown if entries[name]]
            yield Listing(self._path(opened), opened, [name for name in shown if not entries[name]])

    def _open_unlisted(self, folder: Folder) -> Folder | None:
        opened = self._skip_by_name(folder) or self._open(folder, folder.markers())
        return opened if isinstance(opened, Folder) else None

    def _skip_by_name(self, folder: Folder) -> Skipped | None:
        path = self._path(folder)
        if path and folder.location in self._own:
            return Skipped(path, "ibid's own folder")
        if not is_unicode(path):
            return Skipped(path, UNDECODABLE)
        if path and path.count("/") >= self._max_depth:
            return Skipped(path, f"more than {self._max_depth} folders deep; raise `max_depth` to index it")
        if (rooted := f"/{path}").endswith(_APPLICATION_ENDINGS):
            return Skipped(path, _APPLICATION_FOLDERS[next(filter(rooted.endswith, _APPLICATION_ENDINGS))])
        reason = _GENERATED_FOLDERS.get(path.rpartition("/")[2])
        return Skipped(path, reason) if reason and not _holds_tracked(folder) else None

    def _open(self, folder: Folder, names: Collection[str]) -> Folder | Skipped:
        """Apply what the folder's own entries say about it."""
        path = self._path(folder)
        if isinstance(entered := self._enter_repository(folder, names), Skipped):
            return entered
        folder = entered.with_ignore_files(names)
        marker = next((name for name in ENVIRONMENT_MARKERS if name in names), None)
        if not path or not (marker or path.rpartition("/")[2] in _GENERATED_FOLDERS):
            return folder
        if not marker or _holds_tracked(folder):
            return replace(folder, tracked_only=True)
        return Skipped(path, None if folder.hides(marker, is_folder=False) else "virtual environment")

    def _enter_repository(self, folder: Folder, names: Collection[str]) -> Folder | Skipped:
        """A submodule or a nested repository goes by git's rules for itself alone."""
        outer, path = folder.repository, self._path(folder)
        is_submodule = bool(path) and outer.has_submodule(folder.location[:-1])
        if is_submodule and ".git" not in names:
            return Skipped(path, "a submodule that is not checked out; run `git submodule update --init`")
        git_folder = find_git_folder(Path(folder.location)) if ".git" in names else None
        if git_folder is None or (folder.tracked_only and not is_submodule):
            return folder
        if path and outer.git_folder and common_folder(git_folder) == common_folder(outer.git_folder):
            return Skipped(path, "another worktree of this repository; open it as a workspace folder")
        return folder.as_top_of(self.repositories.get(Path(folder.location)))

    def _path(self, folder: Folder) -> str:
        return folder.location[len(self._prefix) : -1]


def is_unicode(path: str) -> bool:
    return path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)


def _holds_tracked(folder: Folder) -> bool:
    return folder.repository.tracks(folder.location[:-1], is_folder=True)


def _list(location: str) -> dict[str, bool]:
    """Each entry's name, and whether it is a real folder."""
    with os.scandir(location) as entries:
        return {entry.name: is_real_folder(entry) for entry in entries}


def _is_folder(info: os.stat_result) -> bool:
    return stat.S_ISDIR(info.st_mode) and not is_link(info)


def _is_obstacle(location: str, name: str) -> bool:
    """Whether something other than a folder of just this name is there."""
    info = _lstat_exactly(location, name)
    return not _is_folder(info) if info else os.path.lexists(location + name)


def _lstat_exactly(location: str, name: str) -> os.stat_result | None:
    """On a file system that ignores case, a file renamed to `a.py` still answers to `A.py`."""
    try:
        info = os.lstat(location + name)
        ambiguous = name != name.swapcase() and os.path.lexists(location + name.swapcase())
        return None if ambiguous and name not in _list(location) else info
    except (OSError, ValueError):
        return None
