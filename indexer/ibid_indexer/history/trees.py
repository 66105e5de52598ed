"""The files of one commit, and whether one on the disk differs from them."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ibid_indexer.errors import SkippedError
from ibid_indexer.history.log import Log
from ibid_indexer.text import decode


class Tree:
    """Without a commit, it is empty."""

    def __init__(self, log: Log, commit: str) -> None:
        self._log, self.blobs = log, log.blobs(commit) if commit else {}

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Of those that it has and that are text."""
        texts = {}
        for path in filter(self.blobs.__contains__, paths):
            with suppress(SkippedError):
                texts[path] = decode(self._log.blob(self.blobs[path]))
        return texts

    def is_foreign(self, root: Path, path: str) -> bool:
        """Whether a file belongs to a submodule or another repository inside the folder."""
        folders = PurePosixPath(path).parents[:-1]
        return path not in self.blobs and any((root / folder / ".git").exists() for folder in folders)


def differs(file: Path, blob: str | None) -> bool:
    """`git diff` would run the filters that a clone names. CRLF that a checkout added is no difference."""
    try:
        data = file.read_bytes()
    except OSError:
        return True
    algorithm = "sha256" if len(blob or "") == 64 else "sha1"
    versions = (data, data.replace(b"\r\n", b"\n"))
    ids = (
        hashlib.new(algorithm, b"blob %d\0%b" % (len(one), one), usedforsecurity=False) for one in versions
    )
    return not any(one.hexdigest() == blob for one in ids)
