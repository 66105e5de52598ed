"""What differs between Linux, macOS and Windows. CI checks the types for each of them.

Locks are `filelock`'s and folders are `platformdirs`'s. `watch` has a source of events for each system.
"""

import contextlib
import io
import os
import shlex
import signal
import socket
import stat
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

BACKGROUND_NICENESS = 10
_SECONDS_FOR_READERS = (0.01, 0.05, 0.2, 1)


def program_name(name: str) -> str:
    return f"{name}.exe" if sys.platform == "win32" else name


class MappedFile:
    """Windows cannot delete a file that is open or mapped, so there it is read whole."""

    def __init__(self, file: Path) -> None:
        import pyarrow as pa

        self._read, self._map = file.stat(), None if sys.platform == "win32" else pa.memory_map(str(file))
        self.content = pa.py_buffer(file.read_bytes()) if self._map is None else self._map.read_buffer()

    def stat(self) -> os.stat_result:
        """Of what `content` shows, even after the file is deleted."""
        return self._read if self._map is None else os.fstat(self._map.fileno())


def shell_word(text: str) -> str:
    """Quoted for a command that the user is told to run."""
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)


def host_for_links() -> str:
    """What a `file:` link calls this machine. On Windows, a name would mean a network share."""
    return "" if sys.platform == "win32" else socket.gethostname()


def windowless() -> int:
    """The `creationflags` without which Windows opens a console for a child of an editor."""
    if sys.platform == "win32":
        return subprocess.CREATE_NO_WINDOW
    return 0


def detached() -> dict[str, Any]:
    """Options for a child that outlives its parent, and the parent's Ctrl-C."""
    if sys.platform == "win32":
        return {"creationflags": windowless() | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def ending_signals() -> list[signal.Signals]:
    if sys.platform == "win32":
        return [signal.SIGTERM, signal.SIGBREAK]
    return [signal.SIGTERM, signal.SIGHUP]


def take_standard_input() -> io.BufferedReader:
    """Leaves nothing to read there for libraries and children.

    On Windows, any use of a pipe waits for a read that is in progress, and loading NumPy or starting a
    Python uses standard input (numpy/numpy#24290).
    """
    taken = os.fdopen(os.dup(0), "rb", closefd=False)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return taken


def replace_file(draft: Path, target: Path) -> None:
    """Windows refuses for as long as a reader or a virus scanner has either file open."""
    for seconds in _SECONDS_FOR_READERS if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    draft.replace(target)


def make_read_only(file: Path) -> None:
    if sys.platform != "win32":  # There, a read-only file cannot be deleted.
        file.chmod(0o400)


def is_link(info: os.stat_result) -> bool:
    """A junction on Windows is one too."""
    if sys.platform == "win32" and info.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True
    return stat.S_ISLNK(info.st_mode)


def is_real_folder(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32" and is_link(entry.stat(follow_symlinks=False)):
        return False
    return entry.is_dir(follow_symlinks=False)


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def lower_process_priority() -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            import psutil

            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(BACKGROUND_NICENESS)


def lower_thread_priority() -> None:
    """Only Linux gives each thread a niceness of its own; elsewhere this would slow queries too."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            thread = threading.get_native_id()
            if os.getpriority(os.PRIO_PROCESS, thread) < BACKGROUND_NICENESS:
                os.setpriority(os.PRIO_PROCESS, thread, BACKGROUND_NICENESS)
