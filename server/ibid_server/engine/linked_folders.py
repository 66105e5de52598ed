"""Folders that are linked in from outside. A clone may hold any link, so only the user can attach them."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from ibid_indexer.discovery.reading import LINKED_FOLDER
from ibid_indexer.system import shell_word
from ibid_server.engine.folder import Folder
from ibid_server.errors import Notice
from ibid_server.markdown import counted

MOST_NAMED = 3


def linked_folder_notices(folders: Collection[Folder]) -> list[Notice]:
    """One for each that no open folder holds."""
    searched = [folder.index.policy.tree.root for folder in folders]
    targets = {
        path: Path(os.path.realpath(folder.index.root / path))
        for folder in folders
        for path, reason in folder.index.skipped.items()
        if reason == LINKED_FOLDER
    }
    unread = [path for path in sorted(targets) if not any(map(targets[path].is_relative_to, searched))]
    notices = [_offer(path, targets[path]) for path in unread[:MOST_NAMED]]
    if rest := len(unread[MOST_NAMED:]):
        notices.append(Notice(f"`ibid status` lists {counted(rest, 'more linked folder')}.", "not-indexed"))
    return notices


def _offer(path: str, target: Path) -> Notice:
    name = "-".join(re.findall(r"\w+", path.rpartition("/")[2]))[:40] or "linked"
    place = shell_word(os.fsencode(target).decode("utf-8", "replace"))
    return Notice(
        f"{path} is {LINKED_FOLDER}, so it is not searched. `ibid source add {name} {place}` attaches it.",
        "unknown-source",
    )
