"""What a `go.mod` requires, in its `vendor` folder or Go's module cache."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ibid_server.packages.package import Package, from_environment, is_folder, manifest, only

_EXCLUDED = re.compile(r"^exclude\s*(?:\([^()]*\)|.*)", re.MULTILINE)
_REQUIRED = re.compile(r'^(?:require)?[ \t]*"?([^\s"]+)"?[ \t]+(v\d\S*)[ \t]*(?://.*)?$', re.MULTILINE)
_REPLACED = re.compile(r"^(?:replace)?[ \t]*(\S+)(?: +(v\S+))? +=> +(\S+)(?: +(v\S+))?", re.MULTILINE)
_FILES = only("*.go", without="*_test.go")


def is_place(folder: Path) -> bool:
    return is_folder(folder / "cache" / "download")


def installed(folders: Sequence[Path], attached: Sequence[Path]) -> Iterator[Package]:
    usual = [path / "pkg" / "mod" for path in from_environment("GOPATH", "~/go")]
    caches = [*from_environment("GOMODCACHE"), *usual, *filter(is_place, attached)]
    for folder in folders:
        for module, name, version in _requirements(manifest(folder / "go.mod")):
            # The cache spells a capital as `!` and its small letter.
            cached = re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", f"{name}@{version}")
            copies = [(folder / "vendor", module), *((cache, cached) for cache in caches)]
            for place, path in [copy for copy in copies if is_folder(copy[0] / copy[1])][:1]:
                yield Package(name, version, module, place / path, place, _FILES)


def _requirements(text: str) -> Iterator[tuple[str, str, str]]:
    """Each module, with the name and version that stand in for it. A local replacement has no version."""
    replaced = {(old, only_at): (new, version) for old, only_at, new, version in _REPLACED.findall(text)}
    for module, version in _REQUIRED.findall(_EXCLUDED.sub("", text)):
        yield module, *replaced.get((module, version), replaced.get((module, ""), (module, version)))
