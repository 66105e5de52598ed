"""Commits as files of the index: their paths, which ones lead to HEAD, and their rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from pathlib import Path

from ibid_indexer.chunking import chunk_plain, limits
from ibid_indexer.history.objects import Objects, is_id, open_objects
from ibid_indexer.history.objects import tip as tip
from ibid_indexer.rows import digest, rows_of
from ibid_indexer.text import split_lines
from ibid_indexer.types import ChunkedFile, Extracted, Metadata

# Nothing below `.git` is ever a workspace file.
COMMITS = ".git/commits/"
LANGUAGE = "commit"
_SHALLOW = "~"
COMMITS_A_CALL = 250
MOST_TOUCHED = 200
MOST_MESSAGE_CHARACTERS = 20_000
NO_MESSAGE = "(no message)"
_FORMAT = ("log", "--no-walk=unsorted", "-z", "--date=short", "--format=%x00%H%x00%an%x00%ad %at%x00%B")
_NAMES = ("--name-only", "--no-renames", "-m", "--first-parent")


def is_commit(path: str) -> bool:
    return path.startswith(COMMITS) or f"/{COMMITS}" in path


def commit_path(commit: str, folder: str = "", shallow: bool = False) -> str:
    """`folder` is that of a repository inside the workspace, with a slash at the end.

    What a shallow clone's oldest commit touched is unknown. Its path changes once that is known.
    """
    return folder + COMMITS + commit + _SHALLOW * shallow


def commit_id(path: str) -> str:
    """Empty unless the path names a commit by its whole hash."""
    name = path.rpartition(COMMITS)[2].removesuffix(_SHALLOW)
    return name if is_commit(path) and is_id(name) else ""


def commit_folder(path: str) -> str:
    return path.rpartition(COMMITS)[0]


def commit_paths(root: Path, limit: int) -> list[str]:
    """Newest first. In a subfolder of a repository, only the commits that changed that folder."""
    if limit <= 0:
        return []
    with open_objects(root) as objects:
        if objects is None:
            return []
        folder = filter(None, [objects.layout.prefix])
        listing = objects.git("rev-list", f"--max-count={min(limit, 2**31 - 1)}", objects.head, "--", *folder)
        names = (listing or b"").decode().split()
        return [commit_path(name, shallow=name in objects.shallow) for name in names]


def read_commits(root: Path, paths: Sequence[str]) -> Iterator[Extracted]:
    """One for each path, in order, but for those that git cannot read."""
    for folder, group in groupby(filter(commit_id, paths), commit_folder):
        wanted = {commit_id(path): path for path in group}
        with open_objects(root / folder) as objects:
            for name, message, metadata in _commits(objects, list(wanted), folder) if objects else ():
                if name in wanted:
                    yield _extracted(wanted[name], message, metadata)


def is_in_history(root: Path, path: str) -> bool | None:
    """Whether the commit leads to HEAD. None where there is no telling, as in a shallow clone."""
    with open_objects(root / commit_folder(path)) as objects:
        if objects is None or not (name := commit_id(path)):
            return None
        if objects.git("merge-base", "--is-ancestor", name, objects.head) is not None:
            return True
        return None if objects.shallow else False


def _commits(objects: Objects, names: Sequence[str], folder: str) -> Iterator[tuple[str, str, Metadata]]:
    """Each one's id, message and facts."""
    output = b""
    for start in range(0, len(names), COMMITS_A_CALL):
        batch = ("--ignore-missing", *names[start : start + COMMITS_A_CALL], "--")
        # A clone without trees still has the messages.
        output += objects.git(*_FORMAT, *_NAMES, *batch) or objects.git(*_FORMAT, *batch) or b""
    # An empty field opens each commit; the names that follow its message are never empty.
    fields, prefix = iter(output.decode("utf-8", "replace").split("\0")[1:]), objects.layout.prefix
    for name, author, moment, raw in zip(fields, fields, fields, fields, strict=False):
        changed = [path.removeprefix("\n") for path in takewhile(bool, fields)]
        inside = [folder + path.removeprefix(prefix) for path in changed if path.startswith(prefix)]
        touched = () if name in objects.shallow else tuple(inside[:MOST_TOUCHED])
        message = "\n".join(split_lines(raw[:MOST_MESSAGE_CHARACTERS].strip())) or NO_MESSAGE
        title = message.partition("\n")[0][: limits.MAX_NAME].strip()
        date, _, seconds = moment.partition(" ")
        metadata = Metadata(
            title=title,
            author=author[: limits.MAX_NAME],
            date=date,
            seconds=int(seconds or 0),
            touched=touched,
            extracted=True,
        )
        yield name, message, metadata


def _extracted(path: str, message: str, metadata: Metadata) -> Extracted:
    context = " ".join([metadata.author, *metadata.touched])[: limits.MAX_CONTEXT]
    windows = chunk_plain("", message).chunks
    chunks = tuple(replace(chunk, scope=(metadata.title,), context=context) for chunk in windows)
    # The words of its path are the hash, as people write it.
    rows = rows_of(f"{commit_id(path)[:7]} {commit_id(path)}", message, ChunkedFile(LANGUAGE, chunks))
    return Extracted(path, digest(message), LANGUAGE, rows, metadata=metadata)
