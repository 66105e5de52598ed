"""Checks expected places against the index, so that a stale label is not scored as a miss."""

import difflib
import os
import unicodedata
from dataclasses import replace
from pathlib import Path

from ibid_indexer.types import File
from ibid_server.engine import Engine
from ibid_server.evaluation.case import Case, Place, full_path


class IndexedFiles:
    def __init__(self, engine: Engine, root: Path) -> None:
        self._engine, self._root = engine, root
        self._last_lines = engine.indexed_files()
        self._files = {unicodedata.normalize("NFC", _path(file)): file for file in self._last_lines}

    def checked(self, case: Case) -> tuple[Case | None, list[str]]:
        """The case as the index spells it, or None if it cannot be scored; and what is wrong with it."""
        gold, faults = self._sorted(case.gold)
        if faults:
            return None, [f"{fault} The question is left out." for fault in faults]
        also, faults = self._sorted(case.also)
        return replace(case, gold=gold, also=also), [f"{fault} That place is left out." for fault in faults]

    def _sorted(self, places: tuple[Place, ...]) -> tuple[tuple[Place, ...], list[str]]:
        found = [self._find(place) for place in places]
        indexed = tuple(dict.fromkeys(item for item in found if isinstance(item, Place)))
        return indexed, [item for item in found if isinstance(item, str)]

    def _find(self, place: Place) -> Place | str:
        path = self._relative(place.path)
        if (file := self._files.get(unicodedata.normalize("NFC", path))) is None:
            return f"{path} is not in the index. {self._cure(path)}"
        if (place.start_line or 1) > (last := self._last_lines[file]):
            return f"{place.label} is past the file's end, at line {last}. Correct the lines."
        return replace(place, path=_path(file))

    def _relative(self, path: str) -> str:
        if not (inside := Path(path).is_absolute() and self._engine.place_of(Path(path))):
            return path
        return next((_path(file) for file in self._last_lines if (file.root, file.path) == inside), inside[1])

    def _cure(self, path: str) -> str:
        if os.path.isdir(self._root / path):  # noqa: PTH112 - unlike Path.is_dir, this never raises
            return "Name a file, not a folder."
        if os.path.exists(self._root / path):  # noqa: PTH110
            return "It is ignored, excluded, empty or skipped; see `ibid status`."
        close = [known for known in self._files if known.endswith(f"/{path}")]
        close = close or difflib.get_close_matches(path, self._files, n=1, cutoff=0.8)
        return f"Did you mean {close[0]}?" if close else f"Write its path from {self._root}."


def _path(file: File) -> str:
    return full_path(file.source, file.path)
