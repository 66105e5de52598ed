"""Finds the packages that a project has installed. It reads files, and runs nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ibid_server.packages import cargo, go, node, python
from ibid_server.packages.package import Package

__all__ = ["Package", "holds_packages", "installed", "manager_of"]

_MANAGERS = {"python": python, "node": node, "go": go, "cargo": cargo}
_BY_LANGUAGE = {"python": "python", "notebook": "python", "go": "go", "rust": "cargo"} | dict.fromkeys(
    ("javascript", "typescript", "tsx", "vue", "svelte", "astro"), "node"
)


def manager_of(language: str) -> str:
    """Empty for a language whose packages are not looked for."""
    return _BY_LANGUAGE.get(language, "")


def installed(folders: Sequence[Path], attached: Sequence[Path], manager: str = "") -> Iterator[Package]:
    """Those of some project folders, the first one's first. `attached` are more places to look in."""
    for name, module in _MANAGERS.items():
        if manager in ("", name):
            yield from (package for package in module.installed(folders, attached) if package.is_well_named)


def holds_packages(folder: Path) -> bool:
    return any(module.is_place(folder) for module in _MANAGERS.values())
