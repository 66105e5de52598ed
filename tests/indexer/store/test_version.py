"""An index is rebuilt only when its version changes, so what is stored must not change without it."""

import hashlib
import json
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from support.disk import isolate_home, write
from support.every_kind import EVERY_KIND
from support.history import record

from ibid_indexer.chunking.languages import GRAMMARS
from ibid_indexer.config import IndexConfig
from ibid_indexer.store import schema
from ibid_indexer.store.database import FORMAT_VERSION, Database
from ibid_indexer.store.vectors import encoded
from ibid_indexer.sync.index import Index

RECORDED = Path(__file__).with_name("stored_rows.json")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """The rows of each path, and the reason for each that is skipped."""
    isolate_home(tmp_path, monkeypatch)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-03-05T12:00+0000")
    root = tmp_path / "root"
    record(root, "Add a cart\n\nOrders had nowhere to wait.", {"shop/cart.txt": "cart\n"})
    with closing(Index(write(root, EVERY_KIND), IndexConfig(), tmp_path / "cache", None)) as index:
        index.sync()
        while index.backlog.pending:
            index.reduce_backlog()
    database, rows = Database(index.folder, root, IndexConfig()), defaultdict(list)
    with database.locked():
        for row in database.read("chunks", "revision", 0).drop_columns("revision").to_pylist():
            rows[row["path"]].append(row)
    return rows, index.skipped


def fingerprint(value):
    return hashlib.sha256(json.dumps(value, default=bytes.hex).encode()).hexdigest()[:16]


def test_what_is_stored_changes_only_with_the_version(stored, tmp_path):
    rows, skipped = stored
    kinds = {"markdown", "rst", "asciidoc", "csv", "html", "notebook", "pdf", "docx", "text", "commit"}
    assert {some[0]["language"] for some in rows.values()} >= {*GRAMMARS, *kinds}
    vectors = encoded(schema.vectors_table([bytes(16)], np.array([[0.6, -0.8]])))
    columns = [f"{field.name} {field.type}" for field in (*schema.FILES, *schema.CHUNKS, *vectors.schema)]
    found = rows | skipped | {"(columns)": columns, "(vectors)": vectors["codes"].to_pylist()}
    now = {path: fingerprint(found[path]) for path in sorted(found)}

    recorded = json.loads(RECORDED.read_bytes())
    if recorded["version"] != FORMAT_VERSION:
        write(
            tmp_path, {RECORDED.name: json.dumps({"version": FORMAT_VERSION, "rows": now}, indent=2) + "\n"}
        )
        pytest.fail(f"The version is new. Record its rows: cp {tmp_path / RECORDED.name} {RECORDED}")
    assert now == recorded["rows"], "Rows have changed. Raise FORMAT_VERSION in store/database.py."
