"""Whatever a file holds, it gives chunks that are exactly its text's lines, or a reason."""

import contextlib
import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.documents import read, sample

from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode, split_lines

COMMON = [
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    "\f",
    "\u2028",
    "\x85",
    "\0",
    "\ud800",
    " ",
    "\t",
    "é😀",
    "word " * 500,
    "a, b",
]
NOTE = [
    "---\n",
    "+++\n",
    "tags: ",
    "title = ",
    "[[",
    "]]",
    "](",
    ")",
    "#",
    "`",
    "```\n",
    "- ",
    "&a ",
    "*a",
    '"\\ud800"',
]
STATUS = [
    "Status: ",
    "## Status\n",
    "superseded by ",
    "supersedes: ",
    "ADR-7",
    "date: 2024-02-30",
    "../",
    "%00",
]
FRAGMENTS = {
    "md": [*NOTE, *STATUS],
    "mdx": [*NOTE, "<Tabs>\n", "    ## Title\n", "import A from 'a'\n", "| a |\n|---|\n"],
    "rst": [*STATUS, "Title\n=====\n", "::\n", ".. code:: c\n", ":doc:`", "`", "<a>`_"],
    "adoc": [*STATUS, "= Title\n", "== ", "----\n", "|===\n", "| a\n", "--\n", "[[a]]\n", "```\n", "xref:a["],
    "csv": [",", ";", '"', '""', "|", "a,b\n" * 300, ";;\n", "sep=;\n", "# note\n"],
    "html": [
        *["<p>", "</p>", "<h1>", "</h2>", "<pre>", "</pre>", "<li>", "<br>", "<table>", "<tr>", "<td>"],
        *["</table>", "<nav>", "<main>", "<a>", "<b>", "<div>"],
        *["<!--", "-->", "<![x", "<script>", "</script>", "&#10;", "&#xD800;", "&", "<", "<div>" * 200],
        *["<p>A paragraph that is long enough to count as prose.</p>\n"] * 4,
    ],
}


def texts(fragments):
    return st.lists(
        st.sampled_from([*COMMON, *fragments]) | st.text(max_size=4), min_size=4, max_size=30
    ).map("".join)


@pytest.mark.parametrize("suffix", FRAGMENTS)
@settings(max_examples=60)
@given(data=st.data())
def test_any_text_keeps_its_line_numbers(suffix, data):
    source = data.draw(texts(FRAGMENTS[suffix]))
    with contextlib.suppress(SkippedError):
        text, chunked = read(f"a/b.{suffix}", source)
        assert chunked.metadata.extracted or len(split_lines(text)) == len(split_lines(source))
        assert chunked.language == "webpage" or text == source


@settings(max_examples=40)
@given(
    cells=st.lists(
        st.fixed_dictionaries(
            {
                "cell_type": st.sampled_from(["code", "markdown", "raw"]),
                "source": texts(["%time ", "!ls\n", "def f():\n", "# Title\n", "x" * 2500]),
                "outputs": st.lists(st.fixed_dictionaries({"text": texts([])}), max_size=1),
            }
        ),
        max_size=3,
    )
)
def test_any_cells_are_counted(cells):
    assert len(read("a.ipynb", json.dumps({"cells": cells})).chunked.metadata.pages) == len(cells)


def damaged(data, edits):
    for place, length, new in edits:
        start = int(place * len(data))
        data = data[:start] + new + data[start + length :]
    return data


EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 20), st.binary(max_size=8)), min_size=1, max_size=3
)


@pytest.mark.parametrize("name", ["libreoffice.pdf", "pandoc.docx", "pandoc.ipynb", "pandoc.html"])
@settings(max_examples=20)
@given(edits=EDITS)
def test_a_damaged_file_is_read_or_gets_a_reason(name, edits):
    content = sample(name)
    with contextlib.suppress(SkippedError):
        read(
            name,
            damaged(content, edits)
            if isinstance(content, bytes)
            else decode(damaged(content.encode(), edits)),
        )


@settings(max_examples=20)
@given(edits=EDITS)
def test_a_word_file_with_damaged_markup_is_read_or_gets_a_reason(edits):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(sample("pandoc.docx"))) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), edits if name == "word/document.xml" else []))
    with contextlib.suppress(SkippedError):
        read("a.docx", file.getvalue())
