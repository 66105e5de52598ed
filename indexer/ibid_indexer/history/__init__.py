"""A repository's commits as files of the index, and the commits behind some lines."""

from ibid_indexer.history.commits import (
    LANGUAGE,
    commit_folder,
    commit_id,
    commit_path,
    commit_paths,
    is_commit,
    is_in_history,
    read_commits,
)
from ibid_indexer.history.objects import tip

__all__ = [
    "LANGUAGE",
    "commit_folder",
    "commit_id",
    "commit_path",
    "commit_paths",
    "is_commit",
    "is_in_history",
    "read_commits",
    "tip",
]
