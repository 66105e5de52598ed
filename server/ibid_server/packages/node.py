"""What a `package.json` depends on, in the nearest `node_modules` that has it."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ibid_server.packages.package import Package, is_folder, manifest, only

_LISTS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_FILES = only("*.js", "*.mjs", "*.cjs", "*.jsx", "*.ts", "*.mts", "*.tsx", without="node_modules/ umd/")


def is_place(folder: Path) -> bool:
    return folder.name == "node_modules"


def installed(folders: Sequence[Path], attached: Sequence[Path]) -> Iterator[Package]:
    for folder in folders:
        above = (one / "node_modules" for one in (folder, *folder.parents))
        places, declared = [*above, *filter(is_place, attached)], _object_in(folder / "package.json")
        for name in (name for key in _LISTS if isinstance(declared.get(key), dict) for name in declared[key]):
            for place in places:
                if version := _object_in(place / name / "package.json").get("version"):
                    yield Package(name, str(version), name, place / name, place, _patterns(place / name))
                    break


def _patterns(folder: Path) -> tuple[str, ...]:
    """Bundles would repeat the sources, where those are published too."""
    has_sources = is_folder(folder / "src") or is_folder(folder / "lib")
    return (*_FILES, "/dist/", "/build/") if has_sources else _FILES


def _object_in(file: Path) -> dict[str, Any]:
    try:
        value = json.loads(manifest(file))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
