"""Failures that a user can cure, with codes by which a front end knows them whatever their wording."""

import errno
from dataclasses import dataclass, field
from typing import Literal

Code = Literal[
    "no-folder",
    "broad-root",
    "too-many-files",
    "disk-full",
    "index-incomplete",
    "not-indexed",
    "history-off",
    "unknown-source",
    "bad-setting",
    "bad-workspace-file",
    "message-too-long",
    "not-set-up",
    "bad-host",
    "bad-token",
    "bad-certificate",
    "bad-openai-url",
    "bad-openai-key",
    "model-missing",
    "not-a-chat-model",
    "not-an-embedder",
    "english-only",
    "model-failed",
    "unexplained",
]


@dataclass(frozen=True)
class Cure:
    command: str | None = None
    """What to run in a terminal."""
    setting: str | None = None
    """The setting to change."""
    file: str | None = None
    """The file of the workspace to correct."""


CURES: dict[Code, Cure] = {
    "broad-root": Cure(setting="allow_broad_root"),
    "too-many-files": Cure(setting="max_files"),
    "disk-full": Cure(command="ibid disk"),
    "index-incomplete": Cure(command="ibid index"),
    "not-indexed": Cure(command="ibid status"),
    "history-off": Cure(setting="max_commits"),
    "unknown-source": Cure(command="ibid source add"),
    "bad-workspace-file": Cure(file=".ibid.toml"),
    "message-too-long": Cure(setting="max_message_bytes"),
    "not-set-up": Cure(command="ibid setup"),
    "bad-host": Cure(setting="ollama_host"),
    "bad-token": Cure(setting="ollama_token_file"),
    "bad-certificate": Cure(setting="ollama_ca_file"),
    "bad-openai-url": Cure(setting="openai_url"),
    "model-missing": Cure(command="ibid setup", setting="model"),
    "not-a-chat-model": Cure(setting="model"),
    "not-an-embedder": Cure(setting="embedder"),
    "english-only": Cure(setting="embedder"),
    "model-failed": Cure(setting="model"),
    "unexplained": Cure(command="ibid doctor"),
}


@dataclass(frozen=True)
class Notice:
    """A line for the user. It has a code if a front end can help with the cure."""

    text: str
    code: Code | None = None
    cure: Cure | None = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "cure", self.code and CURES.get(self.code))

    def after(self, opening: str) -> "Notice":
        """The same fault as the cause of something else, which `opening` names."""
        return Notice(f"{opening} {self.text}", self.code)

    def as_error(self) -> "IbidError":
        return IbidError(self.text, self.code)


class IbidError(Exception):
    """An expected failure. Its message is one line that names the cause and the cure."""

    def __init__(self, message: str, code: Code | None = None) -> None:
        super().__init__(message)
        self.code = code

    @property
    def notice(self) -> Notice:
        # Any write can meet a full disk, so the cause tells of it and no site has to.
        disk_is_full = isinstance(self.__cause__, OSError) and self.__cause__.errno == errno.ENOSPC
        return Notice(str(self), "disk-full" if disk_is_full else self.code)


class GitError(IbidError):
    """Git refused or ran out of time, which says nothing about what it would have answered."""


class SlowGitError(GitError):
    """A later try may succeed."""


class SkippedError(Exception):
    """A file is left out of the index. The message is the reason that `status` shows."""
