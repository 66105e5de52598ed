"""Removes the indexes and vector caches that nobody uses. All of it can be made again."""

import contextlib
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ibid_indexer.store.database import FORMAT_FILE, root_of

DAY = 24 * 3600
# A folder that is missing may be on a disk that is not plugged in.
DAYS_FOR_MISSING = 7
DAYS_FOR_UNUSED = 90
MOST_BYTES = 10_000_000_000


@dataclass(frozen=True)
class Pruned:
    path: Path
    bytes: int
    reason: str
    root: str | None = None
    """The folder that it was the index of."""


def prune(
    cache: Path, days_for_missing: float = DAYS_FOR_MISSING, days_for_unused: float = DAYS_FOR_UNUSED
) -> list[Pruned]:
    pruned, kept = [], 0
    folders = (cache / "indexes").glob("[0-9a-f]" * 16)
    for age, folder in sorted((_days_since(one / FORMAT_FILE), one) for one in folders):
        root, size = root_of(folder), _size(folder)
        if not (root and Path(root).is_dir()) and age >= days_for_missing:
            reason = "its folder is gone"
        elif age >= days_for_unused:
            reason = f"unused for {days_for_unused:g} days"
        elif kept + size > MOST_BYTES and age >= 1:
            reason = f"the indexes used since take {MOST_BYTES // 10**9} GB"
        else:
            kept += size
            continue
        if _remove(folder):
            pruned.append(Pruned(folder, size, reason, root))
    return pruned + prune_vectors(cache, days_for_unused)


def prune_vectors(cache: Path, days: float) -> list[Pruned]:
    pruned, reason = [], f"cached vectors, unused for {days:g} days" if days else "cached vectors"
    for file in (cache / "vectors").glob("v*-*.sqlite"):
        with contextlib.suppress(OSError):
            if _days_since(file) >= days:
                size = file.stat().st_size
                file.unlink()
                pruned.append(Pruned(file, size, reason))
    return pruned


def _remove(folder: Path) -> bool:
    """Not while a process is writing it. One that only has it open rebuilds it at its next write."""
    try:
        with FileLock(folder / "lock", timeout=0):
            (folder / FORMAT_FILE).unlink(missing_ok=True)
            for entry in folder.iterdir():
                if entry.is_dir():
                    shutil.rmtree(entry)
    except (Timeout, OSError):
        return False
    for lock in folder.glob("*lock"):
        with contextlib.suppress(OSError):
            lock.unlink()
    with contextlib.suppress(OSError):
        folder.rmdir()
    return True


def _days_since(file: Path) -> float:
    for known in (file, file.parent):
        with contextlib.suppress(OSError):
            return max(time.time() - known.stat().st_mtime, 0) / DAY
    return 0


def _size(folder: Path) -> int:
    total = 0
    for file in folder.rglob("*"):
        with contextlib.suppress(OSError):
            total += file.lstat().st_size
    return total
