"""Small private JSON records, and a bounded folder of them from which the oldest go first."""

import contextlib
import json
import logging
import os
import re
import tempfile
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from ibid_indexer.system import replace_file

log = logging.getLogger(__name__)

# A record's, or a draft's. Under IBID_HOME, the folder may have been the user's first.
_OWN_NAME = re.compile(r"[0-9a-f]{12,}|\.\w{8}")


def read_record(file: Path) -> dict[str, Any] | None:
    """None when the file is missing or damaged."""
    try:
        record = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None
    return record if isinstance(record, dict) else None


def write_record(file: Path, record: dict[str, Any], *, users_own: bool = False) -> None:
    """A reader sees it whole or not at all. The user's own is indented, and survives a power cut."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(".json", ".", file.parent)
    try:
        with os.fdopen(handle, "w", encoding="ascii") as stream:
            print(json.dumps(record, indent=2 if users_own else None), file=stream, flush=True)
            if users_own:
                os.fsync(handle)
        replace_file(Path(draft), file)
    finally:
        Path(draft).unlink(missing_ok=True)


class RecordFolder:
    def __init__(self, folder: Path, most_records: int, most_bytes: int = 20_000_000) -> None:
        self.folder, self._most_records, self._most_bytes = folder, most_records, most_bytes

    def get(self, name: str) -> dict[str, Any] | None:
        return read_record(self.folder / f"{name}.json")

    def put(self, name: str, record: dict[str, Any]) -> None:
        """The user has the answer already, so a failure to keep something about it is only logged."""
        try:
            write_record(self.folder / f"{name}.json", record)
            self.folder.chmod(0o700)
            self._make_room()
        except OSError as error:
            log.warning("Nothing can be kept in %s: %s", self.folder, error.strerror)

    def names(self) -> list[str]:
        """The newest first."""
        return [file.stem for file, _ in self._files() if not file.name.startswith(".")]

    def remove(self, unwanted: Callable[[dict[str, Any]], bool]) -> int:
        """A damaged record is judged as an empty one."""
        files = [file for file, _ in self._files() if unwanted(read_record(file) or {})]
        for file in files:
            file.unlink(missing_ok=True)
        return len(files)

    def keep_only(self, names: Collection[str]) -> None:
        for name in set(self.names()).difference(names):
            (self.folder / f"{name}.json").unlink(missing_ok=True)

    def _make_room(self) -> None:
        total = 0
        for place, (file, details) in enumerate(self._files()):
            total += details.st_size
            if place >= self._most_records or total > self._most_bytes:
                file.unlink(missing_ok=True)

    def _files(self) -> list[tuple[Path, os.stat_result]]:
        files = []
        for file in (file for file in self.folder.glob("*.json") if _OWN_NAME.fullmatch(file.stem)):
            with contextlib.suppress(FileNotFoundError):  # another process may be making room too
                files.append((file, file.stat()))
        return sorted(files, key=lambda pair: -pair[1].st_mtime_ns)
