"""Programs from conda-forge, installed once into the checkout's `.cache/`."""

import subprocess
import sys
from pathlib import Path

from filelock import FileLock

CHECKOUT = Path(__file__).parents[2]
CACHE = CHECKOUT / ".cache" / "programs"


def program(package, name=None, build=None):
    prefix, spec = CACHE / package, f"{package} * {build}" if build else package
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{package}.lock"):
        # Written last, so that an interrupted installation is repeated.
        if not (installed := prefix / "installed").exists():
            subprocess.run([sys.executable, CHECKOUT / "scripts/conda_install.py", prefix, spec], check=True)
            installed.touch()
    return prefix / "bin" / (name or package)
