"""Lays out consecutive releases of a package as a git repository, each tagged with its version."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from question_sets import module

CATALOGUE = json.loads(Path(__file__).with_name("releases.json").read_text())


def git(root: Path, *arguments: str) -> str:
    author = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "core.quotePath=false"]
    return subprocess.check_output(["git", *author, "-C", root, *arguments], text=True, errors="replace")


def repository(package: str) -> Path:
    """It is made on first use."""
    target: Path = module("corpora").CACHE / f"{package}-releases"
    if not target.exists():
        with TemporaryDirectory(dir=target.parent) as scratch:
            git(Path(scratch), "init", "-q", "all")
            for version in CATALOGUE[package]["versions"].split():
                _record(Path(scratch, "all"), package, version)
            shutil.move(Path(scratch, "all"), target)
    return target


def _record(root: Path, package: str, version: str) -> None:
    with TemporaryDirectory() as scratch:
        unpack = _from_npm if CATALOGUE[package]["registry"] == "npm" else _from_pypi
        tree = f"--work-tree={unpack(Path(scratch), package, version)}"
        git(root, tree, "add", "-Af", ".", ":!*PKG-INFO", ":!*.egg-info/*", ":!*.pyc")
    git(root, "commit", "-qm", version)
    git(root, "tag", version)


def _from_npm(scratch: Path, package: str, version: str) -> Path:
    subprocess.check_output(["npm", "pack", "--silent", f"{package}@{version}"], cwd=scratch)
    shutil.unpack_archive(next(scratch.glob("*.tgz")), scratch)
    return scratch / "package"


def _from_pypi(scratch: Path, package: str, version: str) -> Path:
    """Old releases no longer build, so this takes what pip has unpacked whether or not it then fails."""
    flags = [
        "--no-deps",
        "--no-clean",
        "--no-build-isolation",
        "--ignore-requires-python",
        "--no-binary=:all:",
    ]
    command = ["pip", "download", *flags, f"{package}=={version}"]
    done = subprocess.run(
        command, cwd=scratch, env=os.environ | {"TMPDIR": str(scratch)}, capture_output=True
    )
    for folder in scratch.glob("pip-download-*/*"):
        return folder
    sys.exit(f"Could not download {package} {version}:\n{done.stderr.decode()[-1000:]}")
