"""Where a workspace and its repository begin."""

import os
from pathlib import Path

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery.disk import read_rules
from ibid_indexer.errors import IbidError


def find_root(start: Path) -> Path:
    """The enclosing repository's folder, else `start`.

    A repository of dotfiles in the home folder does not claim the folders below it.
    """
    start = Path(os.path.normpath(start.absolute()))
    top = enclosing_repository(start)
    return start if top is None or _is_broad(top) else top


def enclosing_repository(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        git_folder = find_git_folder(folder)
        if git_folder and os.path.lexists(git_folder / "HEAD"):
            return folder
    return None


def find_git_folder(top: Path) -> Path | None:
    """`.git`, or the folder that a worktree's or a submodule's `.git` file names."""
    marker = top / ".git"
    content = read_rules(marker)
    if content.startswith(b"gitdir: "):
        marker = top / os.fsdecode(content.removeprefix(b"gitdir: ").strip())
    return Path(os.path.realpath(marker)) if os.path.isdir(marker) else None  # noqa: PTH112 (never raises)


def check_root(root: Path, config: IndexConfig) -> None:
    try:
        os.scandir(root).close()
    except FileNotFoundError:
        raise IbidError(f"The folder {root} does not exist. Check the path, or create it.") from None
    except NotADirectoryError:
        raise IbidError(f"{root} is not a folder. Give the folder that holds your files.") from None
    except OSError as error:
        raise IbidError(
            f"Cannot read {root}: {error.strerror}. Check the path and its permissions."
        ) from None
    if _is_broad(root) and not config.allow_broad_root:
        raise IbidError(
            f"{root} is too broad to index: it holds your whole home folder or file system. Open a project's "
            "folder, or set `allow_broad_root = true` in your user config (or IBID_ALLOW_BROAD_ROOT=1).",
            "broad-root",
        )


def _is_broad(folder: Path) -> bool:
    real = Path(os.path.realpath(folder))
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 (never raises)
    return real == real.parent or home.is_relative_to(real)


def common_folder(git_folder: Path) -> Path:
    """Worktrees share their main repository's config and `info/exclude`."""
    relative = read_rules(git_folder / "commondir").strip().replace(b"\0", b"")
    return Path(os.path.normpath(git_folder / os.fsdecode(relative)))
