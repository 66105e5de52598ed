"""An installed package, and careful access to the files that say where one is."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ibid_indexer.discovery.disk import read_rules
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode, with_line_feeds

_NAME = re.compile(r"@?\w[\w.~+-]*(?:/\w[\w.~+-]*)*", re.ASCII)


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    module: str
    """What an import calls it."""
    folder: Path
    place: Path
    """The environment or cache that holds it."""
    patterns: tuple[str, ...]
    """Which of the folder's files are its own text, as `exclude` would put it."""

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def is_well_named(self) -> bool:
        """A clone writes its own manifests, and `..` in one would lead anywhere."""
        return all(len(part) < 200 and _NAME.fullmatch(part) for part in (self.name, self.version))

    def provides(self, module: str) -> bool:
        inside = (f"{self.module}{separator}" for separator in ("/", "::", "."))
        return module == self.module or module.startswith(tuple(inside))


def only(*files: str, without: str = "") -> tuple[str, ...]:
    tests = ("test/", "tests/", "__tests__/", "testdata/", "benches/", *without.split())
    return ("*", "!*/", "!/README.md", "!/readme.md", *(f"!{file}" for file in files), *tests)


def manifest(file: Path) -> str:
    """Empty unless it is a readable, regular text file."""
    try:
        return with_line_feeds(decode(read_rules(file)))
    except SkippedError:
        return ""


def from_environment(variable: str, default: str = "") -> list[Path]:
    values = (os.environ.get(variable) or default).split(os.pathsep)
    return [path for value in values if (path := Path(os.path.expanduser(value))).is_absolute()]  # noqa: PTH111


def subfolders(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            return sorted(Path(entry) for entry in entries if entry.is_dir())
    except OSError:
        return []


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (never raises)
