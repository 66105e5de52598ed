"""Finds a workspace's repository, and runs git on its objects alone.

A clone's config can name programs for a dozen purposes: filters, diffs, signatures, fetching. So git
works in an empty repository of ours that borrows the clone's objects, and never sees its config,
attributes, hooks, remotes or submodules.
"""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ibid_indexer.discovery.disk import read_rules, version
from ibid_indexer.discovery.git import run_git
from ibid_indexer.discovery.roots import common_folder, enclosing_repository, find_git_folder
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode, split_lines

_MOST_SYMBOLIC_REFS = 5
_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# The user's own config is trusted, but must not change the shape of git's output.
_CONFIG = """
[core]
    bare = true
    quotePath = false
[color]
    ui = never
    diff = never
    grep = never
[i18n]
    logOutputEncoding = UTF-8
[log]
    showSignature = false
    showRoot = true
    follow = false
    diffMerges = separate
"""
_SHA256 = "[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"


class Layout(NamedTuple):
    top: Path
    prefix: str
    """The workspace's path in the repository: empty, or with a slash at the end."""
    own: Path
    """The git folder that holds this worktree's HEAD."""
    common: Path
    """The one that holds the objects and branches."""


def _layout_of(root: Path) -> Layout | None:
    real = Path(os.path.realpath(root))
    top = enclosing_repository(real)
    if top is None or (own := find_git_folder(top)) is None:
        return None
    prefix = "".join(part + "/" for part in real.relative_to(top).parts)
    return Layout(top, prefix, own, common_folder(own))


def tip(root: Path) -> object:
    """A value that differs whenever the commits that lead to HEAD may. No program is run."""
    if (layout := _layout_of(root)) is None:
        return None
    refs = [read_rules(layout.own / "HEAD", follow_link=True)]
    while refs[-1].startswith(b"ref:") and len(refs) <= _MOST_SYMBOLIC_REFS:
        refs.append(read_rules(layout.common / os.fsdecode(refs[-1].removeprefix(b"ref:").strip())))
    shared = (layout.common / name for name in ("packed-refs", "shallow", "reftable/tables.list"))
    return layout, *refs, *map(version, (*shared, layout.own / "reftable/tables.list"))


@dataclass(frozen=True)
class Objects:
    layout: Layout
    head: str
    shallow: frozenset[str]
    """The commits whose parents a shallow clone lacks."""
    folder: Path

    def git(self, *arguments: str) -> bytes | None:
        """None if git fails, as it does for an object that a partial clone lacks."""
        options = [f"--git-dir={self.folder}", "--literal-pathspecs"]
        return run_git([*options, *arguments], self.layout.top, self.layout.top)

    def lines(self, commit: str, path: str) -> list[str]:
        """`path` is relative to the repository. Git ends a line only at LF."""
        try:
            text = decode(self.git("cat-file", "blob", f"{commit}:{path}") or b"")
        except SkippedError:
            return []
        return [" ".join(split_lines(line)) for line in text.split("\n")]


@contextmanager
def open_objects(root: Path) -> Iterator[Objects | None]:
    """None without git, a repository or a first commit."""
    layout = _layout_of(root)
    # This runs in the clone itself. It opens no object and refuses another user's clone.
    output = run_git(["rev-parse", "--verify", "--quiet", "HEAD"], layout.top, layout.top) if layout else None
    if layout is None or not is_id(head := (output or b"").decode("latin-1").strip()):
        yield None
        return
    shallow = frozenset(filter(is_id, read_rules(layout.common / "shallow").decode("latin-1").split()))
    with tempfile.TemporaryDirectory(prefix="ibid-git-", ignore_cleanup_errors=True) as folder:
        objects = Objects(layout, head, shallow, Path(folder))
        _lay_out(objects)
        yield objects


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def _lay_out(objects: Objects) -> None:
    borrowed = os.fsencode((objects.layout.common / "objects").as_posix())
    files = {
        "HEAD": objects.head.encode(),
        "config": (_CONFIG + _SHA256 * (len(objects.head) == 64)).encode(),
        "objects/info/alternates": b'"' + b"".join(b"\\%03o" % byte for byte in borrowed) + b'"',
    }
    if objects.shallow:
        files["shallow"] = "\n".join(objects.shallow).encode()
    for folder in ("refs", "objects/info"):
        (objects.folder / folder).mkdir(parents=True)
    for name, content in files.items():
        (objects.folder / name).write_bytes(content + b"\n")
