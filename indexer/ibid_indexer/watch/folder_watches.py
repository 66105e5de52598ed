"""Keeping watches on the folders and rules that a scan reads, and turning their events into paths to scan."""

import os
from collections.abc import Iterator
from pathlib import Path

from ibid_indexer.discovery import Policy
from ibid_indexer.discovery.disk import version
from ibid_indexer.discovery.folder import MARKERS, Folder
from ibid_indexer.discovery.repository import Repository
from ibid_indexer.discovery.tree import Listing, Tree, Walk, is_unicode
from ibid_indexer.errors import IbidError
from ibid_indexer.watch import Cancel, EventSource

# A scan counts only the files that it includes, so the walk here allows for skipped ones.
_ENTRIES_PER_INCLUDED_FILE = 3


class FolderWatches:
    """A folder is watched before it is listed and reported after, so no change falls between the two."""

    def __init__(self, policy: Policy, source: EventSource) -> None:
        self._tree = policy.tree
        self._max_entries = policy.config.max_files * _ENTRIES_PER_INCLUDED_FILE
        self._source = source
        self._watches: dict[str, Cancel] = {}
        """Has skipped folders too, such as a virtual environment, which may cease to be one."""
        self._folders: dict[str, Folder] = {}
        self._root_is_watched = False
        self._rule_files = _RuleFiles(self._tree, source)

    def start(self) -> Walk | None:
        """What it met, unless the rules changed on the way."""
        walk = self._cover("")
        return None if self._follow_rules(set()) else walk

    @property
    def needs_polling(self) -> bool:
        return not self._source.complete or not self._covers_root

    @property
    def _covers_root(self) -> bool:
        """Any other folder's return is an event in its parent. The root's has to be polled for."""
        return self._root_is_watched and "" in self._folders

    def changes(self, events: set[Path]) -> set[str]:
        """The paths to scan after these events. No events means that it is time to poll."""
        self._source.check()
        paths = _outermost({path for event in events if (path := self._path_to_scan(event)) is not None})
        if not self._covers_root and os.access(self._tree.root, os.R_OK | os.X_OK):
            paths = {""}
        self._renew({path for path in paths if path in self._watches or self._is_folder(path)})
        return {""} if self._follow_rules(events) else paths

    def _path_to_scan(self, event: Path) -> str | None:
        path = self._relative(event)
        if not path:
            return path
        parent, _, name = path.rpartition("/")
        if name in MARKERS:
            return parent if parent in self._watches else None
        folder = self._folders.get(parent)
        # What a deleted entry was is unknown, so it has to be ignored both as a file and as a folder.
        if folder is None or (folder.hides(name, is_folder=False) and folder.hides(name, is_folder=True)):
            return None
        return path if is_unicode(name) else parent

    def _follow_rules(self, events: set[Path]) -> bool:
        """Whether the rules have changed for the whole workspace."""
        changed = False
        while not events or self._rule_files.need_check(events):
            self._rule_files.watch()
            tracking_matters = any(map(self._needs_tracking, list(self._rule_files.tracking_changes())))
            if not tracking_matters and not self._rule_files.rules_changed():
                break
            self._renew({""})
            changed, events = True, set()
        return changed

    def _needs_tracking(self, file: Path) -> bool:
        """Most files are included whether git tracks them or not."""
        path = self._relative(file)
        if not path:
            return False
        parent, _, name = path.rpartition("/")
        folder = self._folders.get(parent)
        return folder is None or folder.needs_tracking(name, is_folder=False)

    def _renew(self, paths: set[str]) -> None:
        if not paths:
            return
        if "" in paths:
            self._rule_files.close()
            self._rule_files = _RuleFiles(self._tree, self._source)
        for stale in [path for path in self._watches if not paths.isdisjoint((path, *_parents(path)))]:
            self._watches.pop(stale)()
            self._folders.pop(stale, None)
        for path in paths:
            self._cover(path)

    def _cover(self, path: str) -> Walk:
        entries, walk = 0, Walk()
        for found in self._tree.walk(path, on_enter=self._watch):
            walk.append(found)
            # A walk of what has just become a file lists that file in its parent.
            if isinstance(found, Listing) and len(found.path) >= len(path):
                self._folders[found.path] = found.folder
                self._rule_files.add(found.folder.repository)
                entries += len(found.files)
            if entries > self._max_entries:
                raise IbidError(
                    "there are too many files to watch. Open a smaller folder, or raise `max_files`",
                    "too-many-files",
                )
        return walk

    def _watch(self, path: str) -> None:
        cancel = self._source.watch(self._tree.root / path)
        self._watches[path] = cancel or (lambda: None)
        if not path:
            self._root_is_watched = cancel is not None

    def _is_folder(self, path: str) -> bool:
        return os.path.isdir(self._tree.root / path)  # noqa: PTH112 (never raises)

    def _relative(self, location: Path) -> str | None:
        depth = len(self._tree.root.parts)
        return "/".join(location.parts[depth:]) if location.parts[:depth] == self._tree.root.parts else None


def _outermost(paths: set[str]) -> set[str]:
    return {path for path in paths if paths.isdisjoint(_parents(path))}


def _parents(path: str) -> Iterator[str]:
    while path:
        path = path.rpartition("/")[0]
        yield path


class _RuleFiles:
    """The files in `.git` and outside the workspace that decide what is included.

    Each is remembered as it was when read. Events only prompt a comparison, so none needs to be exact.
    """

    def __init__(self, tree: Tree, source: EventSource) -> None:
        self._tree = tree
        self._source = source
        self._versions = tree.outer_rule_files()
        self._indexes: dict[Path, Repository] = {}
        self._watched: set[Path] = set()
        self._triggers: set[Path] = set()
        self._cancels: list[Cancel] = []

    def add(self, repository: Repository) -> None:
        for file, seen in repository.versions.items():
            if file == repository.index:
                self._indexes.setdefault(file, repository)
            else:
                self._versions.setdefault(file, seen)

    def need_check(self, events: set[Path]) -> bool:
        return not self._triggers.isdisjoint(events) or self._watched != {*self._versions, *self._indexes}

    def watch(self) -> None:
        """Editors and git replace these files, so the watch is on the nearest folder that exists."""
        self.close()
        self._watched = {*self._versions, *self._indexes}
        # /dev/null is a common way to switch a file off, and its folder is busy.
        files = {place for file in self._watched - {Path(os.devnull)} for place in _link_and_target(file)}
        self._triggers = {place for file in files for place in (file, *file.parents)}
        if self._source.complete:
            for folder in {file.parent for file in files}:
                self._watch_nearest(folder)

    def rules_changed(self) -> bool:
        return any(version(file) != seen for file, seen in self._versions.items())

    def tracking_changes(self) -> Iterator[Path]:
        """The files that git has begun or ceased to track since the last call."""
        for index, before in self._indexes.items():
            if before.top and version(index) != before.versions.get(index):
                now = self._indexes[index] = self._tree.repositories.get(before.top)
                yield from (before.top / path for path in before.tracked ^ now.tracked)

    def close(self) -> None:
        while self._cancels:
            self._cancels.pop()()

    def _watch_nearest(self, folder: Path) -> None:
        missing = []
        while not os.path.isdir(folder) and folder != folder.parent:  # noqa: PTH112 (never raises)
            missing.append(folder)
            folder = folder.parent
        # The missing folders are tried too, from the top down, in case they have just appeared.
        self._cancels += filter(None, map(self._source.watch, (folder, *reversed(missing))))


def _link_and_target(file: Path) -> tuple[Path, Path]:
    return Path(os.path.realpath(file.parent), file.name), Path(os.path.realpath(file))
