"""Careful access to files that anyone may have put there."""

import os
import stat
from pathlib import Path

_MAX_RULE_BYTES = 1_000_000
_NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0)
_NO_BLOCK = getattr(os, "O_NONBLOCK", 0)

Version = tuple[int, int, int, int] | None
"""Differs whenever a file is written or replaced; None if there is no such file."""


def version(path: Path) -> Version:
    try:
        info = path.stat()
    except (OSError, ValueError):
        return None
    found = info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns
    return found if stat.S_ISREG(info.st_mode) else None


def read_start(path: Path, limit: int) -> bytes:
    """Neither follows a link nor blocks if one, or a FIFO, has just taken the file's place."""
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _NO_FOLLOW | _NO_BLOCK)) as file:
        info = os.fstat(file.fileno())
        # Python sets aside all the memory that it is asked to fill, and a limit may be any number.
        return file.read(min(limit, info.st_size + 1)) if stat.S_ISREG(info.st_mode) else b""


def read_rules(path: Path, *, follow_link: bool = False) -> bytes:
    """The content of an ignore or settings file; nothing unless it is a readable, regular file."""
    try:
        target = Path(os.path.realpath(path)) if follow_link else path
        info = target.lstat()
        return read_start(target, _MAX_RULE_BYTES) if stat.S_ISREG(info.st_mode) else b""
    except (OSError, ValueError):
        return b""
