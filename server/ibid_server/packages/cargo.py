"""The crates of a `Cargo.lock`, in Cargo's registry."""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from ibid_server.packages.package import Package, from_environment, is_folder, manifest, only, subfolders


def is_place(folder: Path) -> bool:
    return folder.name == "registry" and is_folder(folder / "src")


def installed(folders: Sequence[Path], attached: Sequence[Path]) -> Iterator[Package]:
    usual = [home / "registry" for home in from_environment("CARGO_HOME", "~/.cargo")]
    registries = [
        (place, one) for place in filter(is_place, [*usual, *attached]) for one in subfolders(place / "src")
    ]
    for name, version in (crate for folder in folders for crate in _locked(folder / "Cargo.lock")):
        copies = ((place, registry / f"{name}-{version}") for place, registry in registries)
        for place, folder in [copy for copy in copies if is_folder(copy[1])][:1]:
            yield Package(name, version, name.replace("-", "_"), folder, place, only("*.rs"))


def _locked(file: Path) -> list[tuple[str, str]]:
    """Of two versions of a crate, the one that the project itself uses comes first."""
    try:
        crates = tomllib.loads(manifest(file)).get("package", [])
        direct = {used for own in crates if "source" not in own for used in own.get("dependencies", ())}
        fetched = [(str(one["name"]), str(one["version"])) for one in crates if "source" in one]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return []
    return sorted(fetched, key=lambda crate: " ".join(crate) not in direct)
