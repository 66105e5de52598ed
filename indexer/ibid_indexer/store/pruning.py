"""Removes the indexes and vector caches that nobody uses. All of it can be made again.

The cache can be a folder with other things in it, so a path is ibid's only by the exact form of its name.
"""

import contextlib
import os
import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ibid_indexer.errors import IbidError
from ibid_indexer.store.database import FORMAT_FILE, root_of

DAY = 24 * 3600
# A folder that is missing may be on a disk that is not plugged in.
DAYS_FOR_MISSING = 7
DAYS_FOR_UNUSED = 90
MOST_BYTES = 10_000_000_000
SECONDS_FOR_LOCK = 5
# Empty files that say how an index has been used. A source's goes when it is detached, unless it has both.
AS_SOURCE, AS_WORKSPACE = "used-as-source", "used-as-workspace"
_HASH = "[0-9a-f]{16}"


@dataclass(frozen=True)
class Pruned:
    path: Path
    bytes: int
    reason: str
    root: str | None = None
    """The folder that it was the index of."""


def index_folders(cache: Path) -> list[Path]:
    folders = named(cache / "indexes", _HASH)
    return [one for one in folders if (one / "lock").exists() or (one / FORMAT_FILE).exists()]


def vector_files(cache: Path) -> list[Path]:
    return named(cache / "vectors", rf"v\d+-{_HASH}\.sqlite(-journal|-wal|-shm)?")


def named(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.glob("*") if re.fullmatch(pattern, path.name))


def prune(
    cache: Path, days_for_missing: float = DAYS_FOR_MISSING, days_for_unused: float = DAYS_FOR_UNUSED
) -> list[Pruned]:
    pruned, kept = [], 0
    for age, folder in sorted((_days_since(one / FORMAT_FILE), one) for one in index_folders(cache)):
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
        pruned += remove_index(folder, reason)
    return pruned + prune_vectors(cache, days_for_unused)


def prune_vectors(cache: Path, days: float) -> list[Pruned]:
    pruned, reason = [], f"cached vectors, unused for {days:g} days" if days else "cached vectors"
    for file in vector_files(cache):
        with contextlib.suppress(OSError):
            if _days_since(file) >= days:
                size = file.stat().st_size
                file.unlink()
                pruned.append(Pruned(file, size, reason))
    return pruned


@contextlib.contextmanager
def visiting(folder: Path) -> Iterator[None]:
    """For work on an index that counts as no use of it, and does not wait out a long indexing."""
    try:
        with FileLock(folder / "lock", timeout=SECONDS_FOR_LOCK):
            used = (folder / FORMAT_FILE).stat().st_mtime
    except OSError as error:
        cause = error.strerror or "Another ibid process is writing it"
        raise IbidError(f"{cause}. Try again later.") from error
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            os.utime(folder / FORMAT_FILE, (used, used))


def remove_index(folder: Path, reason: str, seconds: float = 0) -> list[Pruned]:
    """A writer is waited for at most `seconds`. One that only has it open rebuilds it at its next write."""
    pruned = Pruned(folder, _size(folder), reason, root_of(folder))
    try:
        with FileLock(folder / "lock", timeout=seconds):
            for name in (FORMAT_FILE, AS_SOURCE, AS_WORKSPACE):
                (folder / name).unlink(missing_ok=True)
            for entry in folder.iterdir():
                if entry.is_dir():
                    shutil.rmtree(entry)
    except (Timeout, OSError):
        return []
    for lock in folder.glob("*lock"):
        with contextlib.suppress(OSError):
            lock.unlink()
    with contextlib.suppress(OSError):
        folder.rmdir()
    return [pruned]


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
