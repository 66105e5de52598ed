"""Remembers which repositories setup put in the Hugging Face cache, which other programs share."""

from contextlib import suppress
from pathlib import Path

from ibid_server.folders import data_folder
from ibid_server.models.records import read_record, write_record

VERSION = 1


def record_file() -> Path:
    return data_folder() / "ibid-downloads.json"


def downloaded() -> list[str]:
    names = read_record(record_file(), VERSION).get("repositories")
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def note_download(repository: str) -> None:
    # Without the record, `ibid disk` only leaves the download alone.
    with suppress(OSError):
        write_record(record_file(), VERSION, {"repositories": sorted({*downloaded(), repository})})
