"""Python's packages, by the `RECORD` that each has in a virtual or conda environment."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ibid_indexer.discovery.folder import ENVIRONMENT_MARKERS
from ibid_server.packages.package import Package, from_environment, manifest, only, subfolders

_SITES = ("site-packages", "dist-packages")
_MODULE = re.compile(r"^((?:\w+/)*?\w+)/__init__\.pyi?,|^(\w+\.py),", re.MULTILINE)


def is_place(folder: Path) -> bool:
    return folder.name in _SITES or any(os.path.lexists(folder / marker) for marker in ENVIRONMENT_MARKERS)


def installed(folders: Sequence[Path], attached: Sequence[Path]) -> Iterator[Package]:
    own = [inner for folder in folders for inner in sorted(subfolders(folder), key=_unusual)]
    active = [*from_environment("VIRTUAL_ENV"), *from_environment("CONDA_PREFIX")]
    for place in filter(is_place, dict.fromkeys([*own, *attached, *active])):
        libraries = [place / "Lib", *subfolders(place / "lib")]
        for site in [place] if place.name in _SITES else [one / "site-packages" for one in libraries]:
            for record in (one for one in subfolders(site) if one.suffix == ".dist-info"):
                yield from _listed_in(record, place)


def _unusual(environment: Path) -> bool:
    return environment.name not in (".venv", "venv")


def _listed_in(record: Path, place: Path) -> Iterator[Package]:
    """One for each of its outermost modules. Several packages may share a namespace such as `google`."""
    name, _, version = record.stem.partition("-")
    outer: list[str] = []
    for folder, file in sorted(set(_MODULE.findall(manifest(record / "RECORD")))):
        if file:
            yield Package(name, version, file.removesuffix(".py"), record.parent, place, ("/*", f"!/{file}"))
        elif not f"{folder}/".startswith(tuple(outer)):
            outer.append(f"{folder}/")
            module = folder.replace("/", ".")
            yield Package(name, version, module, record.parent / folder, place, only("*.py", "*.pyi"))
