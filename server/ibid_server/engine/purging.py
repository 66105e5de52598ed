"""Clears ibid's files of text that is no longer the user's to search: changed, ignored, deleted, detached."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from ibid_indexer.config import patient
from ibid_indexer.store import pruning
from ibid_indexer.store.database import index_folder, root_of
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.sync.index import Index
from ibid_server.answering.cache import forget_answers
from ibid_server.config import load_settings
from ibid_server.engine.describer import forget_descriptions
from ibid_server.errors import IbidError
from ibid_server.folders import cache_folder
from ibid_server.packages import holds_packages
from ibid_server.sources import all_sources

SECONDS_FOR_A_WRITER = 3
DETACHED = "it is no longer a source"


def forget_what_was_written(root: Path, snapshot: Snapshot) -> None:
    """A model repeats what it reads, so its words go with the lines that they were made from."""
    for folder in pruning.index_folders(cache_folder()):
        forget_answers(folder, root, snapshot)
    forget_descriptions(root, snapshot)


def prune(
    days_for_missing: float = pruning.DAYS_FOR_MISSING, days_for_unused: float = pruning.DAYS_FOR_UNUSED
) -> list[pruning.Pruned]:
    pruned = pruning.prune(cache_folder(), days_for_missing, days_for_unused)
    for root in filter(None, (one.root for one in pruned)):
        forget_what_was_written(Path(root), Snapshot())
    for folder, root in _indexes():
        pruned += forget_source(Path(root)) if (folder / pruning.AS_SOURCE).exists() else []
    return pruned


def forget_source(root: Path) -> list[pruning.Pruned]:
    """Removes a folder's index, unless it is still attached somewhere or is a workspace in its own right."""
    folder = index_folder(cache_folder(), root)
    try:
        if any(Path(source.location) == root for source in all_sources()) or _is_allowed_package(root):
            return []
    except IbidError:
        return []  # The status says that the list of sources cannot be read.
    if root_of(folder) is None or (folder / pruning.AS_WORKSPACE).exists():
        return []
    forget_what_was_written(root, Snapshot())
    return pruning.remove_index(folder, DETACHED, patient(SECONDS_FOR_A_WRITER))


def _is_allowed_package(root: Path) -> bool:
    """Whether it is installed in an attached place or in a workspace."""
    around = {root, *root.parents}
    if any(source.packages and Path(source.location) in around for source in all_sources()):
        return True
    in_workspace = any((index_folder(cache_folder(), one) / pruning.AS_WORKSPACE).exists() for one in around)
    return in_workspace and any(map(holds_packages, around))


def purge_indexes() -> tuple[list[str], list[str]]:
    """The folders whose indexes held old text, and why any could not be looked at."""
    purged, faults = [], []
    for folder, root in _indexes():
        try:
            with pruning.visiting(folder):
                purged += [root] * _purge(Path(root))
        except IbidError as error:
            faults.append(f"The index of {root} may still hold old text. {error}")
    return purged, faults


def _purge(root: Path) -> bool:
    index = Index(root, load_settings(root).index_config(), cache_folder(), None)
    with contextlib.closing(index):
        index.on_purge = forget_what_was_written
        index.drop_outdated()
        return index.purge()


def _indexes() -> Iterator[tuple[Path, str]]:
    return ((folder, root) for folder in pruning.index_folders(cache_folder()) if (root := root_of(folder)))
