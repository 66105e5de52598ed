"""Serves the texts that no file holds: a document's, a commit's and a remote file's."""

from typing import NamedTuple

from ibid_indexer.history.patches import patches_of
from ibid_indexer.share.reading import REMOTE_ROOT
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.text import split_lines
from ibid_indexer.types import File
from ibid_server.anchors.index_lookup import find_commit, with_commits
from ibid_server.corpus.spans import Address, address_of, folder_key
from ibid_server.engine.remotes import read_remote
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import IbidError
from ibid_server.types import Text

MOST_DIFF_CHARS = 1_000_000
MOST_NAMED = 50


class FileText(NamedTuple):
    file: File
    lines: list[str]


def text_of(workspace: Workspace, uri: str) -> Text:
    address = address_of(uri)
    served = read(workspace, address)
    text = "\n".join(served.lines).rstrip("\n") + "\n"
    if address.kind == "commit":
        return Text(text + _rest_of_commit(workspace, served.file, address.commit), "diff")
    return Text(text, "markdown" if served.file.metadata.extracted else served.file.language)


def read(workspace: Workspace, address: Address) -> FileText:
    workspace.require_folders()
    if address.kind == "remote":
        if served := remote_file(workspace, address.owner, address.path):
            return served
        raise IbidError(f"{address.path} is no longer published in {address.owner}. Search for it again.")
    root = next((root for root in workspace.folders if folder_key(root) == address.owner), None)
    if root is None:
        raise IbidError("This text belongs to a folder that is not open. Open that folder, or attach it.")
    if address.kind == "commit":
        snapshot = with_commits(Snapshot(), root, workspace.source_name(root), [address.path])
        if (number := find_commit(snapshot, root, address.path)) is None:
            raise IbidError(f"Git has no commit {address.commit[:12]} in {root}. Fetch it, or ask again.")
    else:
        snapshot = workspace.view().corpus.snapshot
        if (number := snapshot.find_file(root, address.path)) is None:
            cure = "`ibid status` lists skipped files."
            raise IbidError(f"{address.path} is gone, or no longer indexed. {cure}", "not-indexed")
    return FileText(snapshot.files[number], snapshot.lines(number))


def remote_file(workspace: Workspace, source: str, path: str) -> FileText | None:
    """As it is published now, and never from a cache: access to it may have been revoked."""
    if (found := read_remote(workspace.sources, source, path)) is None:
        return None
    file = File(
        REMOTE_ROOT / source, path, found.language, 0, found.metadata, source, found.commit, remote=True
    )
    return FileText(file, split_lines(found.text))


def _rest_of_commit(workspace: Workspace, file: File, commit: str) -> str:
    """It follows the message, so that the message's lines are those that the index has."""
    heading = f"\ncommit {commit}\nAuthor: {file.metadata.author}\nDate:   {file.metadata.date}\n\n"
    index = workspace.folders[file.root].index
    skipped = index.skipped
    patches = patches_of(
        file.root, file.path, lambda path: path not in skipped and index.policy.includes(path)
    )
    if patches is None:
        return (
            heading + "This clone lacks what the diff is made from. `git fetch --unshallow` may bring it.\n"
        )
    shown, left_out, room = [], [], MOST_DIFF_CHARS
    for patch in patches:
        if 0 < len(patch.text) <= room:
            shown.append(patch.text)
            room -= len(patch.text)
        else:
            left_out.append(patch.path)
    return "\n".join(split_lines(heading + _left_out(left_out) + "".join(shown)))


def _left_out(paths: list[str]) -> str:
    if not paths:
        return ""
    more = [f"and {len(paths) - MOST_NAMED:,} more"] * (len(paths) > MOST_NAMED)
    listed = "".join(f"  {' '.join(path.split())}\n" for path in [*paths[:MOST_NAMED], *more])
    return f"Also changed, but too large to show or of a kind that ibid does not index:\n{listed}\n"
