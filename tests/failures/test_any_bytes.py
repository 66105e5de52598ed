"""Whatever bytes a file holds, it is skipped with a reason or its rows give back its lines."""

import codecs
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.disk import write
from support.documents import PARSED

from ibid_indexer.config import IndexConfig
from ibid_indexer.store.schema import chunks_table
from ibid_indexer.store.segment import Segment
from ibid_indexer.store.snapshot import Part, Snapshot
from ibid_indexer.sync.worker import Job, extract
from ibid_indexer.text import decode

SUFFIXES = [*PARSED, "csv", "x"]
PIECES = [
    *(
        b"\n",
        b"\r\n",
        b"\r",
        b"\x0c",
        b"\x85",
        b"\xe2\x80\xa8",
        b"\xff",
        b"\xc3",
        b"\xed\xa0\x80",
        b"caf\xe9",
    ),
    *(
        b"def f():\n",
        b"class A {\n",
        b"}\n",
        b"# Title\n",
        b"---\n",
        b"```\n",
        b'"',
        b"a,b\n",
        b"word " * 500,
    ),
]
MARKS = st.sampled_from([b"", b"", b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE])
BODIES = st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), min_size=1, max_size=30).map(b"".join)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("bytes")


@settings(max_examples=300)
@given(suffix=st.sampled_from(SUFFIXES), mark=MARKS, body=BODIES)
def test_no_line_is_lost_or_misnumbered(root, suffix, mark, body):
    found = extract(write(root, {f"a.{suffix}": mark + body}), IndexConfig(), Job(f"a.{suffix}"))
    if found.skipped:
        return
    stored = Snapshot([Part.of(Segment(root, chunks_table([(1, found)])))]).lines(0) if found.rows else []
    shown = re.split(r"\r\n|\r|\n", decode(mark + body))
    assert stored == shown[: len(stored)] and not "".join(shown[len(stored) :]).strip()
    assert all(row.text in "\n".join(shown[row.start_line - 1 : row.end_line]) for row in found.rows)
