"""The rules in force in one folder, and how a folder inherits them."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from ibid_indexer.discovery.disk import read_rules
from ibid_indexer.discovery.ignore import RuleStack
from ibid_indexer.discovery.repository import Repository

IGNORE_FILES = (".gitignore", ".ibidignore")
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
MARKERS = (".git", *IGNORE_FILES, *ENVIRONMENT_MARKERS)
"""Entries that change what is included in the folder that holds them."""


@dataclass(frozen=True, slots=True)
class Folder:
    location: str
    """Absolute, with a slash at the end."""
    repository: Repository
    git_rules: RuleStack
    ibid_rules: RuleStack
    settings_rules: RuleStack
    tracked_only: bool = False
    """In an ignored or skipped folder, only what git tracks is included."""

    def hides(self, name: str, is_folder: bool) -> bool:
        """Whether ignore rules leave out this entry."""
        location = self.location + name
        if name == ".git" or self.settings_rules.ignores(location, is_folder):
            return True
        if self.ibid_rules.ignores(location, is_folder):
            return True
        return self.needs_tracking(name, is_folder) and not self.repository.tracks(location, is_folder)

    def needs_tracking(self, name: str, is_folder: bool) -> bool:
        return self.tracked_only or self.git_rules.ignores(self.location + name, is_folder)

    def child(self, name: str) -> "Folder":
        """A subfolder, before its own ignore files are read."""
        tracked_only = self.needs_tracking(name, is_folder=True)
        rules = self.git_rules, self.ibid_rules, self.settings_rules
        return Folder(f"{self.location}{name}/", self.repository, *rules, tracked_only)

    def as_top_of(self, repository: Repository) -> "Folder":
        rules = repository.rules(Path(self.location))
        return replace(self, repository=repository, git_rules=rules, tracked_only=False)

    def with_ignore_files(self, names: Collection[str] = IGNORE_FILES) -> "Folder":
        if not any(name in names for name in IGNORE_FILES):
            return self

        def pushed(stack: RuleStack, name: str) -> RuleStack:
            if name not in names:
                return stack
            return stack.push(
                self.location, read_rules(Path(self.location, name)), self.repository.ignore_case
            )

        git_rules, ibid_rules = map(pushed, (self.git_rules, self.ibid_rules), IGNORE_FILES)
        return replace(self, git_rules=git_rules, ibid_rules=ibid_rules)

    def markers(self) -> list[str]:
        return [name for name in MARKERS if os.path.lexists(self.location + name)]
