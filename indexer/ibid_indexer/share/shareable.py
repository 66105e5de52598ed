"""Which of an index's files may leave the machine: in a repository, those that its commit holds."""

import hashlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ibid_indexer.discovery.roots import enclosing_repository, find_git_folder
from ibid_indexer.errors import IbidError
from ibid_indexer.history.objects import open_objects
from ibid_indexer.sync.index import Index, OnProgress

_LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize {}\n"


@dataclass(frozen=True)
class ShareableFiles:
    commit: str
    """Empty when the files are shared as they are."""
    paths: frozenset[str]
    changed: tuple[str, ...] = ()
    untracked: tuple[str, ...] = ()


def shareable_files(
    index: Index, uncommitted: bool, on_progress: OnProgress = lambda _: None
) -> ShareableFiles:
    """Brings the index up to date, so that the verdicts are about the text that it holds."""
    if index.policy.config.index_secrets:
        raise IbidError("`index_secrets` is on, so the index may hold keys. Turn it off to share anything.")
    before = index.policy.scan().files
    sync_wholly(index, on_progress)
    paths = sorted(before.keys() - index.skipped.keys())
    if enclosing_repository(index.root):
        paths = _outside_inner_repositories(index.root, paths)
    if uncommitted or enclosing_repository(index.root) is None:
        return ShareableFiles("", frozenset(paths))
    commit, blobs = _head(index.root)
    same = {path for path in paths if path in blobs and _is_blob(index.root / path, blobs[path])}
    after = index.policy.scan().files
    same = {path for path in same if before[path] == after.get(path)}
    changed = tuple(path for path in paths if path in blobs and path not in same)
    return ShareableFiles(
        commit, frozenset(same), changed, tuple(path for path in paths if path not in blobs)
    )


def sync_wholly(index: Index, on_progress: OnProgress) -> None:
    """With the documents and commits, which otherwise follow in the background."""
    index.sync(on_progress=on_progress)
    while index.backlog.pending:
        if progress := index.backlog.progress:
            on_progress(progress)
        index.reduce_backlog()


def _outside_inner_repositories(root: Path, paths: list[str]) -> list[str]:
    """A submodule may have other readers than the repository around it."""
    folders = {folder for path in paths for folder in PurePosixPath(path).parents[:-1]}
    inner = tuple(f"{folder}/" for folder in folders if find_git_folder(root / folder))
    return [path for path in paths if not path.startswith(inner)]


def _head(root: Path) -> tuple[str, dict[str, str]]:
    """HEAD's commit, and the id of each of its files below `root`."""
    with open_objects(root) as objects:
        if objects is None or (listing := objects.git("ls-tree", "-rz", objects.head)) is None:
            top = enclosing_repository(root)
            raise IbidError(f"git finds no commit in {top}. Make one, or pass --uncommitted.")
    prefix = objects.layout.prefix
    entries = (entry.partition("\t") for entry in listing.decode(errors="replace").split("\0")[:-1])
    return objects.head, {
        path.removeprefix(prefix): details.split()[2]
        for details, _, path in entries
        if path.startswith(prefix)
    }


def _is_blob(file: Path, blob: str) -> bool:
    """`git status` would run the repository's filters, and believe `--assume-unchanged`."""
    try:
        data = file.read_bytes()
    except OSError:
        return False
    pointer = _LFS_POINTER.format(hashlib.sha256(data).hexdigest(), len(data)).encode()
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    forms = (data, data.replace(b"\r\n", b"\n"), pointer)
    return any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == blob for form in forms
    )
