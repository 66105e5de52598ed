"""Installs conda-forge's Ollama into a folder, with no conda on the machine."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import rattler
from rattler.exceptions import SolverError

from ibid_server.errors import ModelError
from ibid_server.models.api import one_line
from ibid_server.models.catalogue import FIRST_UNSUPPORTED_VERSION, OLDEST_VERSION
from ibid_server.models.own_server import PACKAGES_FOLDER
from ibid_server.models.progress import Progress, run_reporting, silent
from ibid_server.models.server_choice import program_in

SPEC = f"ollama >={OLDEST_VERSION},<{FIRST_UNSUPPORTED_VERSION}"
_GPU_BUILDS = {"__cuda": "cuda*", "__osx": "mps*"}


@dataclass(frozen=True, slots=True)
class Packages:
    records: list[rattler.RepoDataRecord]

    @property
    def download_bytes(self) -> int:
        return sum(record.size or 0 for record in self.records)

    @property
    def build(self) -> str:
        """It begins with `cpu`, `cuda` or, for Apple's GPUs, `mps`."""
        return next(str(record.build) for record in self.records if record.name.normalized == "ollama")

    def install(self, prefix: Path, progress: Progress = silent) -> Path:
        """Returns the program."""
        # rattler's own cache is shared with other programs, so ibid could never remove its part of that.
        packages = prefix.with_name(PACKAGES_FOLDER)
        report = partial(progress, "Installing Ollama", 0, None)
        with _explained():
            report()
            run_reporting(rattler.install(self.records, prefix, packages, show_progress=False), report)
        shutil.rmtree(packages, ignore_errors=True)
        if program := program_in([prefix / "bin", prefix / "Library" / "bin", prefix / "Scripts"]):
            return program
        raise ModelError(
            f"The Ollama in {prefix} is incomplete. Delete that folder and run `ibid setup`.", "not-set-up"
        )


def find_packages(spec: str | None = None) -> Packages:
    """Reads conda-forge's index, and downloads no package."""
    with _explained():
        return Packages(asyncio.run(_solve(spec or SPEC)))


async def _solve(spec: str) -> list[rattler.RepoDataRecord]:
    """Left to itself, the solver takes the newest version in any build, whatever the hardware."""
    machine = rattler.VirtualPackage.detect(rattler.VirtualPackageOverrides.from_env())
    solve = partial(rattler.solve, ["conda-forge"], virtual_packages=machine, gateway=rattler.Gateway())
    present = {package.into_generic().name.normalized for package in machine}
    for build in [*(build for needed, build in _GPU_BUILDS.items() if needed in present), "cpu*"]:
        with suppress(SolverError):  # such as for a driver that is too old
            return await solve([spec, f"ollama * {build}"])
    return await solve([spec])


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # rattler's errors have no common base
        raise ModelError(
            f"Ollama cannot be installed from conda-forge: {one_line(error).rstrip('.')}. "
            "Check the network and the disk, or install it from https://ollama.com, then run `ibid setup`.",
            "not-set-up",
        ) from error
