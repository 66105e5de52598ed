"""Installs conda-forge's Ollama into a folder, with no conda on the machine."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import rattler

from ibid_server.errors import ModelError
from ibid_server.models.api import one_line
from ibid_server.models.catalogue import FIRST_UNSUPPORTED_VERSION, OLDEST_VERSION
from ibid_server.models.own_server import PACKAGES_FOLDER
from ibid_server.models.progress import Progress, run_reporting, silent
from ibid_server.models.server_choice import program_in

SPEC = f"ollama >={OLDEST_VERSION},<{FIRST_UNSUPPORTED_VERSION}"
"""Names no build, so that a machine with a GPU gets the build for it."""


@dataclass(frozen=True, slots=True)
class Packages:
    records: list[rattler.RepoDataRecord]

    @property
    def download_bytes(self) -> int:
        return sum(record.size or 0 for record in self.records)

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
        machine = rattler.VirtualPackage.detect()
        return Packages(asyncio.run(rattler.solve(["conda-forge"], [spec or SPEC], virtual_packages=machine)))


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
