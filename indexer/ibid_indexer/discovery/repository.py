"""What git knows about a folder beyond its `.gitignore` files: its settings, and what it tracks."""

import os
import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ibid_indexer.discovery.disk import Version, read_rules, version
from ibid_indexer.discovery.git import run_git
from ibid_indexer.discovery.ignore import RuleStack
from ibid_indexer.discovery.roots import common_folder, find_git_folder
from ibid_indexer.errors import GitError

_CORE_SECTION = re.compile(r"^\s*\[core\](.*?)(?=^\s*\[|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_ASSIGNMENT = re.compile(r'^[ \t]*(\w+)[ \t]*=[ \t]*(?:"(.*)"|([^#;\n]*))', re.MULTILINE)
_SUBMODULE_MODE = "160000"


def as_prefix(folder: Path) -> str:
    return folder.as_posix().rstrip("/") + "/"


@dataclass(frozen=True, eq=False)
class Repository:
    """A repository at one moment. Without a `top`, it stands for the user's settings alone."""

    top: Path | None
    git_folder: Path | None
    exclude_files: tuple[Path, ...]
    """Weakest first."""
    ignore_case: bool
    tracked: frozenset[str]
    """Relative to `top`."""
    submodules: frozenset[str]
    """Those of the tracked paths that are."""
    versions: dict[Path, Version]
    """The index, config and exclude files, as they were when read."""
    fault: str
    """Why git did not say what it tracks."""

    @property
    def index(self) -> Path | None:
        return self.git_folder / "index" if self.git_folder else None

    def rules(self, folder: Path) -> RuleStack:
        stack = RuleStack()
        for file in self.exclude_files:
            stack = stack.push(as_prefix(folder), read_rules(file, follow_link=True), self.ignore_case)
        return stack

    def tracks(self, location: str, is_folder: bool) -> bool:
        """Whether the file at this absolute path, or any file in this folder, is tracked."""
        if self.top is None:
            return False
        path = self._fold(location[len(as_prefix(self.top)) :])
        return path in self._folders or self.has_submodule(location) if is_folder else path in self._files

    def has_submodule(self, location: str) -> bool:
        return bool(self.top and self.submodules and location[len(as_prefix(self.top)) :] in self.submodules)

    @cached_property
    def _files(self) -> frozenset[str]:
        return frozenset(map(self._fold, self.tracked)) if self.ignore_case else self.tracked

    @cached_property
    def _folders(self) -> set[str]:
        folders: set[str] = set()
        for path in self._files:
            while (path := path.rpartition("/")[0]) and path not in folders:
                folders.add(path)
        return folders

    def _fold(self, path: str) -> str:
        return unicodedata.normalize("NFC", path).lower() if self.ignore_case else path


class Repositories:
    """Asks git again only when a repository's index or settings have changed."""

    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace
        self._known: dict[tuple[Path | None, Path | None], Repository] = {}
        self._lock = threading.Lock()

    def get(self, top: Path | None) -> Repository:
        key = top, find_git_folder(top) if top else None
        with self._lock:
            known = self._known.get(key)
            if known is None or any(version(file) != seen for file, seen in known.versions.items()):
                known = self._known[key] = self._load(*key)
            return known

    @property
    def fault(self) -> str:
        return next((one.fault for one in list(self._known.values()) if one.fault), "")

    def forget(self) -> None:
        with self._lock:
            self._known.clear()

    def _load(self, top: Path | None, git_folder: Path | None) -> Repository:
        configs, indexes, excludes = user_config_files(), [], []
        if git_folder:
            common = common_folder(git_folder)
            configs += [common / "config", git_folder / "config.worktree"]
            indexes, excludes = [git_folder / "index"], [common / "info" / "exclude"]
        versions = {file: version(file) for file in (*configs, *indexes, *excludes)}
        values, origins, modes, fault = _read_core(configs), list[str](), dict[str, str](), ""
        try:
            values, origins = self._settings(top) or (values, origins)
            modes = self._modes(top) if top else {}
        except GitError as error:
            fault = str(error)
        base, chosen = top or self._workspace, values.get("core.excludesfile")
        excludes_file = base / _expand(chosen) if chosen else _user_folder() / "ignore"
        ignore_case = values.get("core.ignorecase", "").lower() in ("true", "yes", "on", "1")
        sources = (*(base / origin for origin in origins), excludes_file)
        versions = {file: version(file) for file in sources} | versions
        submodules = frozenset(path for path, mode in modes.items() if mode == _SUBMODULE_MODE)
        rule_files = (excludes_file, *excludes)
        return Repository(
            top, git_folder, rule_files, ignore_case, frozenset(modes), submodules, versions, fault
        )

    def _settings(self, top: Path | None) -> tuple[dict[str, str], list[str]] | None:
        """With the files that git took them from, included ones too."""
        if (listing := run_git(["config", "--list", "--show-origin", "-z"], top, self._workspace)) is None:
            return None
        fields = os.fsdecode(listing).split("\0")[:-1]
        values = {key: value for key, _, value in (field.partition("\n") for field in fields[1::2])}
        return values, [origin.removeprefix("file:") for origin in fields[::2] if origin.startswith("file:")]

    def _modes(self, top: Path) -> dict[str, str]:
        """Of each tracked path."""
        listing = os.fsdecode(run_git(["ls-files", "--stage", "-z"], top, self._workspace) or b"")
        return {entry.partition("\t")[2]: entry[:6] for entry in listing.split("\0")[:-1]}


def user_config_files() -> list[Path]:
    if chosen := os.environ.get("GIT_CONFIG_GLOBAL"):
        return [Path(chosen).absolute()]
    return [_user_folder() / "config", _expand("~/.gitconfig")]


def _read_core(files: list[Path]) -> dict[str, str]:
    """For when git does not answer."""
    return {
        f"core.{key.lower()}": (quoted or bare).strip().replace("\\\\", "\\")
        for file in files
        for section in _CORE_SECTION.findall(read_rules(file, follow_link=True).decode("utf-8", "replace"))
        for key, quoted, bare in _ASSIGNMENT.findall(section)
    }


def _user_folder() -> Path:
    return _expand(os.environ.get("XDG_CONFIG_HOME") or "~/.config").absolute() / "git"


def _expand(path: str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
