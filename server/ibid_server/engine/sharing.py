"""Shares the workspace's own folder with a team. The user's other sources take no part."""

from dataclasses import dataclass

from ibid_indexer.share import catalog, publishing, vectors
from ibid_indexer.share.catalog import Publication
from ibid_indexer.share.shareable import ShareableFiles, shareable_files, sync_wholly
from ibid_indexer.share.storage import Storage
from ibid_indexer.sync.index import OnProgress
from ibid_server.engine.folder import Folder
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import IbidError


@dataclass(frozen=True)
class Pushed:
    pushed: int
    left_out: list[str]
    """The files that are not committed as they are."""


@dataclass(frozen=True)
class Pulled:
    pulled: int
    refused: int
    embedded: int
    missing: int


@dataclass(frozen=True)
class Published:
    name: str
    commit: str | None
    embedder: str | None
    files: int
    chunks: int
    published_at: str
    left_out: list[str] | None = None


class Sharing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def push(self, storage: Storage, uncommitted: bool, on_progress: OnProgress) -> Pushed:
        """Pulls first, so that a fresh CI machine embeds only what is new."""
        folder = self._own_folder()
        files = shareable_files(folder.index, uncommitted, on_progress)
        vectors.pull(folder.index, storage, must_exist=False)
        folder.update_wholly(on_progress)
        files = shareable_files(folder.index, uncommitted, on_progress)
        return Pushed(
            vectors.push(folder.index, storage, files.paths), sorted(files.changed + files.untracked)
        )

    def pull(self, storage: Storage, embed: bool, on_progress: OnProgress) -> Pulled:
        folder = self._own_folder()
        sync_wholly(folder.index, on_progress)
        pulled = vectors.pull(folder.index, storage)
        rest = len(folder.index.missing_keys())
        if embed and rest:
            folder.update_wholly(on_progress)
        return Pulled(*pulled, embedded=rest if embed else 0, missing=0 if embed else rest)

    def publish(
        self, storage: Storage, name: str | None, uncommitted: bool, on_progress: OnProgress
    ) -> Published:
        folder = self._own_folder()
        name = Publication(name or folder.index.root.name).name
        _unchanged(shareable_files(folder.index, uncommitted, on_progress))
        # A wrong address or key is worth knowing before an hour of embedding.
        with storage.opened(writing=True) as database:
            catalog.begin(database, Publication(name))
        folder.update_wholly(on_progress)
        files = _unchanged(shareable_files(folder.index, uncommitted, on_progress))
        return _published(publishing.publish(folder.index, storage, name, files), list(files.untracked))

    def _own_folder(self) -> Folder:
        workspace = self._workspace
        workspace.require_folders()
        if (folder := workspace.folders.get(workspace.roots[0])) is None:
            raise workspace.errors[0].as_error()
        return folder


def publications_in(storage: Storage) -> list[Published]:
    with storage.opened() as database:
        return [_published(one) for one in catalog.publications(database).values()]


def withdraw_publication(storage: Storage, name: str) -> None:
    with storage.opened() as database:
        catalog.publications(database)
    with storage.opened(writing=True) as database:
        catalog.withdraw(database, name)


def _unchanged(files: ShareableFiles) -> ShareableFiles:
    if files.changed:
        others = f" and {len(files.changed) - 1:,} more" if len(files.changed) > 1 else ""
        raise IbidError(
            f"Commit {files.commit[:12]} does not hold the changes to {files.changed[0]}{others}. "
            "Commit or stash them, or pass --uncommitted to publish them without naming a commit."
        )
    return files


def _published(one: Publication, left_out: list[str] | None = None) -> Published:
    commit, embedder = one.commit or None, one.embedder or None
    return Published(one.name, commit, embedder, one.files, one.chunks, one.published_at, left_out)
