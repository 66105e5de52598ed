"""Small versioned JSON files, which a reader sees whole or not at all."""

import json
import uuid
from pathlib import Path
from typing import Any


def read_record(path: Path, version: int) -> dict[str, Any]:
    """Empty when the file is missing, damaged or of another version."""
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) and record.pop("version", None) == version else {}


def write_record(path: Path, version: int, record: dict[str, Any]) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}")
    try:
        draft.write_text(json.dumps({"version": version, **record}), encoding="utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
