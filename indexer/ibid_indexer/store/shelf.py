"""A copy of what memory holds of one table, in files that the next start maps instead of reading the table.

The table stays the record: a shelf that is missing, damaged or behind costs only time.
"""

import contextlib
import json
import logging
import os
import secrets
import shutil
import time
import weakref
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from ibid_indexer.system import MappedFile

log = logging.getLogger(__name__)

_LIST = "list"
_CHECK_BYTES = 4
# A piece is dated this far back, so that any write to it shows however coarse the file times are.
_BACKDATED_SECONDS = 10


class Piece:
    """Some named arrays, in a file that never changes."""

    def __init__(self, file: Path, stamp: Sequence[int]) -> None:
        self.name, self.stamp = file.name, list(stamp)
        self._file = MappedFile(file)
        batch = pa.ipc.open_file(self._file.content).get_batch(0)
        self.arrays: dict[str, pa.Array] = {name: batch[name].values for name in batch.schema.names}

    @property
    def is_intact(self) -> bool:
        """Reading past the end of a mapped file that was cut short would kill the process."""
        return _stamp(self._file.stat()) == self.stamp


class Listing(NamedTuple):
    state: dict[str, Any]
    """How far the table had been read."""
    rows: pa.Table
    """What changes too often to be a piece."""
    pieces: list[Piece]


class Shelf:
    """For the holder of the index's lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: weakref.WeakValueDictionary[str, Piece] = weakref.WeakValueDictionary()

    def read(self) -> Listing | None:
        try:
            listed = (self._folder / _LIST).read_bytes()
            if listed[:_CHECK_BYTES] != _check(content := listed[_CHECK_BYTES:]):
                return None
            rows = pa.ipc.open_stream(content).read_all()
            state, stamps = json.loads(rows.schema.metadata[b"listing"])
            return Listing(state, rows, [self._piece(name, stamp) for name, stamp in stamps.items()])
        except (OSError, ValueError, pa.ArrowException):
            return None

    def put(self, arrays: Mapping[str, pa.Array]) -> Piece:
        """It counts once it is listed."""
        self._folder.mkdir(parents=True, exist_ok=True)
        file = self._folder / f"{secrets.token_hex(8)}.arrow"
        batch = pa.record_batch(
            {name: pa.ListArray.from_arrays([0, len(a)], a) for name, a in arrays.items()}
        )
        with file.open("xb") as sink:
            with pa.ipc.new_file(sink, batch.schema) as writer:
                writer.write_batch(batch)
            sink.flush()
            os.fsync(sink.fileno())
        os.utime(file, (time.time(), time.time() - _BACKDATED_SECONDS))
        return self._piece(file.name, _stamp(file.stat()))

    def write(self, listing: Listing) -> None:
        stamps = {piece.name: piece.stamp for piece in listing.pieces}
        rows = listing.rows.replace_schema_metadata({"listing": json.dumps([listing.state, stamps])})
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, rows.schema) as writer:
            writer.write_table(rows)
        content = sink.getvalue().to_pybytes()
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / _LIST).write_bytes(_check(content) + content)
        for file in self._folder.iterdir():
            if file.name != _LIST and file.name not in stamps:
                file.unlink()

    @contextlib.contextmanager
    def tolerating_faults(self) -> Iterator[None]:
        """On a full disk the tables need the room more."""
        try:
            yield
        except (OSError, ValueError) as error:
            log.info("The next start has to read the tables: %s", error)
            self.clear()

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _piece(self, name: str, stamp: list[int]) -> Piece:
        if _stamp((self._folder / name).stat()) != stamp:
            raise ValueError(f"{name} has changed")
        return self._open.get(name) or self._open.setdefault(name, Piece(self._folder / name, stamp))


def _stamp(info: os.stat_result) -> list[int]:
    return [info.st_size, info.st_mtime_ns]


def _check(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECK_BYTES, "little")
