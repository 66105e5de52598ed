"""The one decision on what is indexed, for scans, the watcher and unsaved buffers alike."""

import os
import stat
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import NamedTuple

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery.names import is_measured_when_read, name_reason, size_reason
from ibid_indexer.discovery.reading import LINK, LINKED_FOLDER, SPECIAL, unreadable
from ibid_indexer.discovery.roots import check_root
from ibid_indexer.discovery.tree import UNDECODABLE, Listing, Skipped, Tree, is_unicode
from ibid_indexer.errors import IbidError
from ibid_indexer.system import is_link


class Stamp(NamedTuple):
    size: int
    mtime_ns: int
    ctime_ns: int


@dataclass(frozen=True, slots=True)
class Scan:
    """Paths are POSIX and relative to the root."""

    files: dict[str, Stamp]
    skipped: dict[str, str]
    """Files and whole folders, each with its reason. What ignore rules leave out is not listed."""


class Policy:
    """Safe to use from several threads."""

    def __init__(self, root: Path, config: IndexConfig, own_folders: Sequence[Path] = ()) -> None:
        check_root(root, config)
        self.root = root
        self.config = config
        self.tree = Tree(root, config, own_folders)

    def scan(self, *paths: str) -> Scan:
        """What is included at or below some files or folders, which need not exist; by default, the root."""
        return self.scan_of(found for under in paths or [""] for found in self._walk(under))

    def scan_of(self, walk: Iterable[Listing | Skipped]) -> Scan:
        scan = Scan({}, {})
        for found in walk:
            if isinstance(found, Listing):
                self._add_files(scan, found)
            elif found.reason:
                scan.skipped[_printable(found.path)] = found.reason
        return scan

    def includes(self, path: str) -> bool:
        """Whether a file at this path is indexed, or would be once it is saved."""
        parent, _, name = path.rpartition("/")
        folder = self.tree.folder(parent) if _is_inside(path) else None
        if folder is None or folder.hides(name, is_folder=False):
            return False
        verdict = self._judge(path, folder.location + name)
        if verdict is None:
            return is_unicode(path) and not name_reason(path, self.config.index_secrets)
        return isinstance(verdict, Stamp)

    def _walk(self, under: str) -> Iterable[Listing | Skipped]:
        if not under:
            self.tree.repositories.forget()
        return self.tree.walk(under) if not under or _is_inside(under) else ()

    def _add_files(self, scan: Scan, listing: Listing) -> None:
        prefix = listing.path + "/" if listing.path else ""
        for name in listing.files:
            verdict = self._judge(prefix + name, listing.folder.location + name)
            if isinstance(verdict, Stamp):
                scan.files[prefix + name] = verdict
            elif verdict:
                scan.skipped[_printable(prefix + name)] = verdict
            if len(scan.files) > self.config.max_files:
                raise IbidError(
                    f"{self.root} has more than {self.config.max_files:,} files to index. "
                    "Open a smaller folder, list folders in .ibidignore, or raise `max_files`.",
                    "too-many-files",
                )

    def _judge(self, path: str, location: str) -> Stamp | str | None:
        """The file's stamp, the reason to skip it, or None if it is gone."""
        try:
            info = os.lstat(location)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            return unreadable(error)
        if not stat.S_ISREG(info.st_mode):
            return self._link_reason(location) if is_link(info) else SPECIAL
        if not is_unicode(path):
            return UNDECODABLE
        return (
            name_reason(path, self.config.index_secrets)
            or size_reason(path, info.st_size, self.config)
            or self._stamp(path, info)
        )

    def _stamp(self, path: str, info: os.stat_result) -> Stamp:
        """Where reading applies the limits, they shift the time by under 1 ms, so new ones read it again."""
        limits = self.config.max_file_bytes, self.config.max_document_bytes
        shift = hash(limits) % 10**6 if is_measured_when_read(path, info.st_size, self.config) else 0
        return Stamp(info.st_size, info.st_mtime_ns, info.st_ctime_ns + shift)

    def _link_reason(self, location: str) -> str:
        target = Path(os.path.realpath(location))
        is_apart = not (target.is_relative_to(self.tree.root) or self.tree.root.is_relative_to(target))
        return LINKED_FOLDER if is_apart and os.path.isdir(target) else LINK  # noqa: PTH112 (never raises)


def _is_inside(path: str) -> bool:
    parts = PurePath(path).parts
    return "/".join(parts) == path and not PurePath(path).anchor and ".." not in parts and "\0" not in path


def _printable(path: str) -> str:
    return path if is_unicode(path) else os.fsencode(path).decode("utf-8", "backslashreplace")
