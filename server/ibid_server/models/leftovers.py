"""Frees the space that an import leaves in the store of ibid's own Ollama."""

import json
import re
from contextlib import suppress
from pathlib import Path

_WHOLE_BLOB = re.compile(r"sha256-[0-9a-f]{64}")


def remove_leftovers(store: Path) -> None:
    """The source weights and their unquantised conversion are several times the model's size."""
    # With a manifest that cannot be read, no blob is known to be unused.
    with suppress(OSError, ValueError, KeyError, TypeError):
        used = _used_blobs(store)
        for blob in (store / "blobs").iterdir():
            if _WHOLE_BLOB.fullmatch(blob.name) and blob.name not in used:
                blob.unlink()


def _used_blobs(store: Path) -> set[str]:
    manifests = [json.loads(path.read_bytes()) for path in store.glob("manifests/*/*/*/*")]
    layers = [layer for manifest in manifests for layer in [manifest["config"], *(manifest["layers"] or [])]]
    return {layer["digest"].replace(":", "-") for layer in layers}
