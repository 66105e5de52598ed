"""The LanceDB tables of one index, and the lock under which every process reads and writes them."""

import hashlib
import json
import logging
import os
import shutil
import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from filelock import FileLock, Timeout

from ibid_indexer.config import IndexConfig
from ibid_indexer.errors import IbidError
from ibid_indexer.store.lance import lancedb
from ibid_indexer.store.shelf import Shelf

log = logging.getLogger(__name__)

# Raise it when a file's rows or the tables' columns change, by our code or by a parser's new version.
# Every index is then built again, with its vectors from the cache. `test_version.py` says when it is due.
FORMAT_VERSION = 4
FORMAT_FILE = "format.json"
SILENT_SECONDS = 2
_DISK_FAULTS = ("no space left", "quota", "permission denied", "read-only file system", "not enough space")


class DamagedError(Exception):
    """The tables cannot be trusted, and have to be rebuilt."""


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.chmod(0o700)
    return path


def index_folder(cache: Path, root: Path) -> Path:
    name = hashlib.sha256(bytes(root.resolve())).hexdigest()[:16]
    return cache / "indexes" / name


def root_of(folder: Path) -> str | None:
    """The folder that this is the index of."""
    try:
        return str(json.loads((folder / FORMAT_FILE).read_bytes())["root"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


class Database:
    def __init__(self, folder: Path, root: Path, config: IndexConfig) -> None:
        self.folder = folder
        # An older ibid that is still running, or one with other settings, has tables of its own.
        self._tables = folder / "tables" / f"{FORMAT_VERSION}-{config.index_secrets:d}"
        self._format = {"version": FORMAT_VERSION, "root": str(root.resolve())}
        self._has_run = False
        self.turn = threading.Lock()
        """Held by the thread of this process that has the lock."""
        self._connection: Any = None
        self._open: dict[str, Any] = {}
        self._shelves: dict[str, Shelf] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock of a process that dies, so the next one takes over."""
        with self.turn, self._disk_faults(), self._file_lock():
            try:
                if root_of(self.folder) != self._format["root"]:
                    self.wipe()
                if not self._has_run:
                    self._drop_other_formats()
                (self.folder / FORMAT_FILE).touch()  # pruning goes by this time
                yield
            finally:
                # Another process may replace the tables before the next turn, so no handle outlives this one.
                self._connection, self._open = None, {}

    def _file_lock(self) -> AbstractContextManager[object]:
        lock = FileLock(private_folder(self.folder) / "lock")
        try:
            return lock.acquire(SILENT_SECONDS)
        except Timeout:
            log.warning("Waiting for another ibid process, which is updating this index.")
            return lock.acquire()

    def wipe(self) -> None:
        self._connection, self._open = None, {}
        (self.folder / FORMAT_FILE).unlink(missing_ok=True)
        if self._tables.exists():
            shutil.rmtree(self._tables)
        (self.folder / FORMAT_FILE).write_text(json.dumps(self._format), "utf-8")

    def names(self) -> list[str]:
        return [table.stem for table in self._tables.glob("*.lance")]

    def shelf(self, name: str) -> Shelf:
        return self._shelves.setdefault(name, Shelf(self._tables / f"{name}.shelf"))

    def drop(self, name: str) -> None:
        self.shelf(name).clear()
        self._open.pop(name, None)
        with suppress(FileNotFoundError):
            shutil.rmtree(self._tables / f"{name}.lance")

    def count(self, name: str) -> int:
        with _lance_faults():
            table = self._table(name)
            return 0 if table is None else int(table.count_rows())

    def read(self, name: str, column: str, least: int, most: int | None = None) -> pa.Table | None:
        """The rows whose `column` lies within the bounds; None when the table does not exist."""
        with _lance_faults():
            if (table := self._table(name)) is None:
                return None
            from lancedb.expr import col

            within = col(column) >= least if most is None else (col(column) >= least) & (col(column) <= most)
            return table.search().where(within).limit(None).to_arrow()

    def append(self, name: str, rows: pa.Table, replace: bool = False) -> None:
        with _lance_faults():
            if (table := self._table(name)) is None:
                self._open[name] = self._connect().create_table(name, rows, schema=rows.schema)
            else:
                table.add(rows, mode="overwrite" if replace else "append")

    def rewrite(self, name: str, batches: Iterable[pa.Table]) -> None:
        """Into new files. Deleting rows only hides them, and compaction passes over a file with few such."""
        draft = f"new-{name}"
        self.drop(draft)
        try:
            for rows in batches:
                self.append(draft, rows)
            self.drop(name)
            if draft in self.names():
                (self._tables / f"{draft}.lance").rename(self._tables / f"{name}.lance")
        finally:
            self.drop(draft)
            self._connection = None  # It remembers a table by its name.

    def age(self, name: str) -> float:
        """The seconds since the table was last written anew."""
        with suppress(FileNotFoundError, ValueError):  # Without the lock, it may be being replaced.
            first = min(one.stat().st_mtime for one in self._manifests(name).glob("*.manifest"))
            return abs(time.time() - first)
        return 0

    def version(self, name: str) -> list[object]:
        """Differs after any write to the table. Asking LanceDB would take a hundred times longer."""
        try:
            return [self._manifests(name).stat().st_mtime_ns, *sorted(os.listdir(self._manifests(name)))]  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return []

    def versions(self, name: str) -> int:
        return sum(1 for _ in self._manifests(name).glob("*.manifest"))

    def compact(self, name: str) -> None:
        """Old versions can go at once, because nobody reads the tables without the lock."""
        with _lance_faults():
            if (table := self._table(name)) is not None:
                warnings.filterwarnings("ignore", r"optimize\(cleanup_older_than=0\)")
                table.optimize(cleanup_older_than=timedelta(0), delete_unverified=True)

    def _manifests(self, name: str) -> Path:
        return self._tables / f"{name}.lance" / "_versions"

    def _table(self, name: str) -> Any:
        if name not in self._open and (self._tables / f"{name}.lance").exists():
            self._open[name] = self._connect().open_table(name)
        return self._open.get(name)

    def _connect(self) -> Any:
        if self._connection is None:
            self._connection = lancedb().connect(self._tables)
        return self._connection

    def _drop_other_formats(self) -> None:
        """Only once, or two processes would rebuild each other's index for ever."""
        self._has_run = True
        for other in self._tables.parent.glob("*"):
            if other != self._tables:
                shutil.rmtree(other, ignore_errors=True)

    @contextmanager
    def _disk_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise IbidError(
                f"The index in {self.folder} cannot be written: {error.strerror or error}. "
                "Free some space there, or set IBID_HOME to a folder that you can write to.",
                "disk-full" if "space" in str(error) else None,
            ) from error


@contextmanager
def _lance_faults() -> Iterator[None]:
    """LanceDB raises the same few classes for a full disk and for a broken file."""
    try:
        yield
    except (OSError, RuntimeError, ValueError, KeyError, pa.ArrowException) as error:
        if fault := next((fault for fault in _DISK_FAULTS if fault in str(error).lower()), None):
            raise OSError(fault) from error
        raise DamagedError(str(error)) from error


class Journal:
    """A table that only grows, so that a process catches up by reading what it has not seen."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self.name = database, name
        self._last_entry = 0
        self._rows_seen = 0
        self._version: object = None

    @property
    def position(self) -> list[Any]:
        """How far it has been read, in a form that JSON keeps."""
        return [self._last_entry, self._rows_seen, self._version]

    @position.setter
    def position(self, position: list[Any]) -> None:
        self._last_entry, self._rows_seen, self._version = position

    def read_new(self) -> tuple[pa.Table | None, bool]:
        """The unseen rows, oldest first, and whether they replace all that was seen before."""
        if (version := self._database.version(self.name)) == self._version:
            return None, False
        rows = self._database.read(self.name, "entry", self._last_entry + 1)
        count = self._database.count(self.name)
        replaced = count != self._rows_seen + (0 if rows is None else len(rows))
        if replaced:
            rows, self._last_entry = self._database.read(self.name, "entry", 0), 0
        self._rows_seen, self._version = count, version
        if rows is None or not len(rows):
            return None, replaced
        entries = rows["entry"].to_numpy()
        self._last_entry = int(entries.max())
        in_order = bool(np.all(entries[:-1] <= entries[1:]))
        return (rows if in_order else rows.sort_by("entry")), replaced

    def append(self, rows: pa.Table, replace: bool = False) -> None:
        """For a caller that has read all there is. It knows these rows too, so they count as seen."""
        entry = max(time.time_ns(), self._last_entry + 1)
        self._database.append(self.name, rows.append_column("entry", [np.full(len(rows), entry)]), replace)
        self._last_entry, self._rows_seen = entry, len(rows) + (0 if replace else self._rows_seen)
        self._version = self._database.version(self.name)

    def forget(self) -> None:
        """Make the next read a whole one."""
        self._last_entry, self._rows_seen, self._version = 0, -1, None
