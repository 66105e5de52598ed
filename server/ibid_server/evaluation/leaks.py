"""Keeps the files that hold the questions out of the evidence."""

import re
from collections.abc import Iterable
from pathlib import Path

from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode
from ibid_server.engine import Engine

FORMAT = "ibid-eval/1"
"""Opens every report and JSON result, so that an earlier one is known under any name."""
_OPENING_BYTES = 200
_OPENING = re.compile(rf'\ufeff?(<!doctype html>\s*<!-- |\{{\s*"format": ?"){FORMAT}\b')


def patterns_for(files: Iterable[Path], root: Path) -> list[str]:
    """An ignore pattern for each file that lies in the workspace."""
    paths = (file.resolve() for file in files)
    inside = (path.relative_to(root.resolve()) for path in paths if path.is_relative_to(root.resolve()))
    return ["/" + re.sub(r"[\\*?\[\] ]", r"\\\g<0>", path.as_posix()) for path in inside]


def earlier_results(engine: Engine) -> list[Path]:
    files = (file.root / file.path for file in engine.indexed_files())
    return [file for file in files if file.suffix.lower() in (".html", ".htm", ".json") and _is_result(file)]


def _is_result(file: Path) -> bool:
    """By the disk, since the index holds a web page without its markup."""
    try:
        with file.open("rb") as stream:
            return bool(_OPENING.match(decode(stream.read(_OPENING_BYTES))))
    except (OSError, SkippedError):
        return False
