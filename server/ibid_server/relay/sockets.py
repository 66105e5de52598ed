"""Where a workspace's servers listen: Unix sockets, in a folder that only the user can open."""

import os
import re
import stat
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from ibid_server.folders import cache_folder

# A socket's path has 104 bytes on macOS, and its name takes up to 25 of them.
LONGEST_FOLDER_BYTES = 78
NAME = re.compile(r"[0-9a-f]{8}-(?P<pid>\d{1,9})\.sock")


def sockets_of(root: Path) -> list[Path]:
    """Each server has its own. One that was killed has left its socket behind."""
    return [path for path in all_sockets() if path.name.startswith(_key(root))]


def all_sockets() -> list[Path]:
    with suppress(OSError):
        folder = _private_folder()
        return sorted(path for path in folder.iterdir() if NAME.fullmatch(path.name))
    return []


def new_socket(root: Path) -> Path:
    """The path for this process to listen at. Those of dead servers are cleared away."""
    import psutil

    folder = _private_folder(create=True)
    for path in all_sockets():
        if (name := NAME.fullmatch(path.name)) and not psutil.pid_exists(int(name["pid"])):
            path.unlink(missing_ok=True)
    return folder / f"{_key(root)}-{os.getpid()}.sock"


def _private_folder(create: bool = False) -> Path:
    if sys.platform == "win32":
        raise OSError("Python has no Unix sockets on Windows.")
    folder = cache_folder() / "sockets"
    if len(os.fsencode(folder)) > LONGEST_FOLDER_BYTES:
        # Not TMPDIR, which can be as long, and differ between an editor and a shell.
        folder = Path(f"/tmp/ibid-{os.getuid()}")
    if create:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    info = folder.lstat()
    if not stat.S_ISDIR(info.st_mode) or info.st_uid != os.getuid() or info.st_mode & 0o077:
        raise PermissionError(f"{folder} is not the user's alone.")
    return folder


def _key(root: Path) -> str:
    """It only spares a try at every server: each request names its root in full."""
    return f"{zlib.crc32(os.fsencode(cache_folder()) + os.fsencode(root)):08x}"
