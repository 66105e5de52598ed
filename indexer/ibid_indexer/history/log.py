"""Questions to `git log`: which commits, between which tags, and which one brought a text."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ibid_indexer.discovery.git import run_git
from ibid_indexer.errors import IbidError
from ibid_indexer.history import commit_path
from ibid_indexer.history.lineage import earlier_lines
from ibid_indexer.history.objects import Objects, open_objects

MOST_MOVES = 8
MOST_HOLDERS = 200
_FORMAT = "--format=%x00%H%x00%aN%x00%an%x00%ae%x00%ad%x00"
_LOG = ("log", "--date=short", "--no-patch", "--no-textconv", "--no-ext-diff")
# Nothing that git could take for an option, a range or a path.
_REVISION = re.compile(r"\w(?:[\w/+@~^-]|\.(?!\.))*")
_TOO_SHORT_FOR_A_HASH = re.compile(r"[0-9a-f]{1,5}")
_NO_WORD = "[^[:alnum:]_]"


class Entry(NamedTuple):
    commit: str
    author: str
    """As `.mailmap` has it."""
    signed_as: str
    email: str
    date: str
    message: str
    """Empty unless it was searched."""


class Revision(NamedTuple):
    name: str
    commit: str


class MissingObjectsError(IbidError):
    """A partial clone lacks what the answer is made from."""


@contextmanager
def open_log(root: Path) -> Iterator["Log | None"]:
    """None without git, a repository or a first commit."""
    with open_objects(root) as objects:
        yield Log(objects) if objects else None


class Log:
    """Paths count from the workspace folder. Lists have the newest commit first."""

    def __init__(self, objects: Objects) -> None:
        self._objects, self._prefix = objects, objects.layout.prefix
        self.head, self.shallow = objects.head, objects.shallow
        kinds = ("refs/heads", "refs/remotes", "refs/tags")
        refs = self._of_the_clone("for-each-ref", "--format=%(objectname) %(refname)", *kinds)
        (objects.folder / "packed-refs").write_bytes(refs)
        self._tags = re.findall(r" refs/tags/(.+)", os.fsdecode(refs))

    def path_of(self, commit: str) -> str:
        return commit_path(commit, shallow=commit in self.shallow)

    def user(self) -> list[str]:
        """The name and the address that the user commits under."""
        said = (self._of_the_clone("config", key) for key in ("user.name", "user.email"))
        return [one.decode("utf-8", "replace").strip() for one in said if one.strip()]

    def revision(self, written: str) -> Revision | None:
        """A hash, a branch or a tag. `1.2` also stands for the tag `v1.2.0` or `shop-1.2`."""
        version = re.compile(rf"(?:\D*[-_/@])?v?{re.escape(written.removeprefix('v'))}(?:\.0){{0,2}}", re.I)
        names = [] if _TOO_SHORT_FOR_A_HASH.fullmatch(written) else [written]
        for name in [*names, *sorted(filter(version.fullmatch, self._tags), key=len)[:1]]:
            if _REVISION.fullmatch(name) and (
                commit := self._line("rev-parse", "--verify", f"{name}^{{commit}}")
            ):
                return Revision(name, commit)
        return None

    def last_tag(self, commit: str) -> Revision | None:
        """The nearest at or before a commit."""
        tag = self._line("describe", "--tags", "--abbrev=0", commit)
        return self.revision(tag) if tag else None

    def first_tag(self, commit: str) -> str:
        """The oldest that holds a commit. It is empty if none does."""
        return self._line(
            "for-each-ref",
            f"--contains={commit}",
            "--sort=version:refname",
            "--sort=creatordate",
            "--count=1",
            "--format=%(refname:strip=2)",
            "refs/tags",
        )

    def entries(
        self, span: str, path: str = "", lines: range | None = None, words: Sequence[str] = (), most: int = -1
    ) -> list[Entry]:
        """`span` is a commit or `A..B`. A file is followed through renames, and so are its `lines`."""
        search = ["-i", "-F", "--all-match", *(f"--grep={word}" for word in words)] if words else []
        options, whole = [f"--max-count={most}", *search, span], self._prefix + path
        if lines:
            return self._log(f"-L{lines[0]},{lines[-1]}:{whole}", *options, messages=bool(words))
        follow = ["--follow"] if path and not path.endswith("/") else []
        return self._log(*follow, *options, "--", *filter(None, [whole]), messages=bool(words))

    def committed_lines(self, path: str, now: Sequence[str], lines: range, commit: str) -> range | None:
        """Where a commit has some lines of a file as it is now."""
        then = self._objects.lines(commit, self._prefix + path)
        earlier = earlier_lines(then, now, [line - 1 for line in lines if line <= len(now)])
        rows = [row for found in earlier.values() for row in found.rows]
        return range(min(rows) + 1, max(rows) + 2) if rows else None

    def paths_named(self, name: str) -> list[str]:
        """Those of the files that were deleted, and whose paths end so."""
        deleted = self._git("log", "--format=", "-z", "--name-only", "--no-renames", "--diff-filter=D")
        paths = (path for path in os.fsdecode(deleted).split("\0") if path.startswith(self._prefix))
        inside = dict.fromkeys(path.removeprefix(self._prefix) for path in paths)
        return [path for path in inside if f"/{path}".endswith(f"/{name}")]

    def holders(self, text: str, commit: str) -> list[str]:
        """The files of a commit that hold a text, as whole words."""
        pattern = ("-E", "-e", _as_whole_words(text), commit, "--", *filter(None, [self._prefix]))
        found = os.fsdecode(self._objects.git("grep", "-lzI", "--no-textconv", *pattern) or b"")
        return [name.removeprefix(f"{commit}:{self._prefix}") for name in found.split("\0")[:-1]]

    def changes_to(self, text: str, commit: str, paths: Sequence[str] = ()) -> list[Entry]:
        """Those that changed how often a text occurs."""
        where = [self._prefix + path for path in paths[:MOST_HOLDERS]] or filter(None, [self._prefix])
        # Git compares a plain text with every version of every file much faster than a pattern.
        how = ["--pickaxe-regex", f"-S{_as_whole_words(text)}"] if paths else [f"-S{text}"]
        return self._log(*how, commit, "--", *where)

    def edits_of(self, text: str, span: str, most: int = -1) -> list[Entry]:
        """Those that changed a line with a text."""
        where = filter(None, [self._prefix])
        return self._log(f"--max-count={most}", f"-G{_as_whole_words(text)}", span, "--", *where)

    def fork(self, one: str, other: str) -> str:
        """The last commit that both lead back to."""
        return self._git("merge-base", one, other).decode().strip()

    def before(self, day: date) -> str:
        """The last commit before a day. It is empty if there is none."""
        return self._line("rev-list", "-1", "--first-parent", f"--before={day}T00:00:00", self.head)

    def blobs(self, commit: str) -> dict[str, str]:
        """The id of each ordinary file."""
        listing = os.fsdecode(self._git("ls-tree", "-rz", commit, "--", *filter(None, [self._prefix])))
        found = re.findall(r"100\d+ blob (\w+)\t([^\0]+)\0", listing)
        return {path.removeprefix(self._prefix): blob for blob, path in found}

    def blob(self, blob: str) -> bytes:
        return self._git("cat-file", "blob", blob)

    def holds(self, path: str) -> bool:
        return self._objects.git("cat-file", "-e", f"{self.head}:{self._prefix}{path}") is not None

    def origin(self, text: str, path: str = "") -> Entry | None:
        """The commit that brought a text, back through its moves. With a `path`, into that file."""
        if path:
            pattern = ("--follow", "--pickaxe-regex", f"-S{_as_whole_words(text)}")
            return next(reversed(self._log(*pattern, self.head, "--", self._prefix + path)), None)
        found, commit = None, self.head
        if not self.holders(text, commit):
            lost = (one for one in self.changes_to(text, commit) if self.holders(text, f"{one.commit}^"))
            commit = next((f"{one.commit}^" for one in lost), commit)
        # Searching only the files that hold it takes a fraction of the time.
        for _ in range(MOST_MOVES):
            paths = self.holders(text, commit)
            if not (changes := self.changes_to(text, commit, paths) if paths else []):
                return found
            found, commit = changes[-1], f"{changes[-1].commit}^"
        return next(reversed(self.changes_to(text, commit)), found)

    def _log(self, *arguments: str, messages: bool = False) -> list[Entry]:
        output = self._git(*_LOG, _FORMAT + "%B" * messages, *arguments)
        fields = output.decode("utf-8", "replace").split("\0")[1:]
        return [Entry(*fields[start : start + 6]) for start in range(0, len(fields) - 5, 6)]

    def _git(self, *arguments: str) -> bytes:
        if (output := self._objects.git(*arguments)) is None:
            raise MissingObjectsError(
                "This clone lacks some of its history. `git fetch --refetch` may bring it."
            )
        return output

    def _line(self, *arguments: str) -> str:
        return os.fsdecode(self._objects.git(*arguments) or b"").strip()

    def _of_the_clone(self, *arguments: str) -> bytes:
        """Only for commands that read refs or settings, and run no program that the clone names."""
        return run_git(list(arguments), self._objects.layout.top, self._objects.layout.top) or b""


def _as_whole_words(text: str) -> str:
    escaped = re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", text)
    before = f"(^|{_NO_WORD})" if re.match(r"\w", text) else ""
    return before + escaped + (f"({_NO_WORD}|$)" if re.search(r"\w\Z", text) else "")
