from bisect import bisect_right

import nbformat
import pytest
from nbformat import v3
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from support.documents import read

from ibid_indexer.errors import SkippedError

PICTURE = "iVBORw0KGgo" * 40


def notebook(*cells, **metadata):
    return read("a.ipynb", nbformat.writes(new_notebook(cells=list(cells), metadata=metadata)))


def test_chunks_know_their_cell_and_the_headings_of_earlier_cells():
    chunked = notebook(
        new_markdown_cell("# Fares\n\nIntro\n\n## Winter\n\nLow"),
        new_code_cell(""),
        new_code_cell("winter = 12"),
        new_markdown_cell("## Summer"),
        new_markdown_cell("High"),
    ).chunked
    assert [
        (bisect_right(chunked.metadata.pages, chunk.start_line), chunk.scope) for chunk in chunked.chunks
    ] == [
        (1, ("Fares",)),
        (1, ("Fares", "Winter")),
        (3, ("Fares", "Winter")),
        (4, ("Fares", "Summer")),
        (5, ("Fares", "Summer")),
    ]


def test_code_cells_give_symbols_despite_magics():
    code = "%matplotlib inline\n!pip install tides\ndef fare(km):\n    return rate(km)"
    text, chunked = notebook(new_markdown_cell("Intro"), new_code_cell(code))
    assert text == f"Intro\n\n{code}\n"
    assert [(each.name, each.line) for each in chunked.definitions] == [("fare", 5)]
    assert [(each.name, each.line) for each in chunked.references] == [("rate", 6)]


def test_the_kernel_names_the_language():
    chunked = notebook(new_code_cell("fn fare() {}"), language_info={"name": "Rust"}).chunked
    assert [each.name for each in chunked.definitions] == ["fare"]


def test_printed_text_stays_and_pictures_go():
    outputs = [
        new_output("stream", text="10%\r100%\n\x1b[1maccuracy\x1b[0m 0.93\n"),
        new_output("display_data", {"image/png": PICTURE, "text/plain": "<Figure size 640x480>"}),
        new_output("error", ename="KeyError", evalue="'fare'", traceback=["frames"]),
    ]
    inline = new_markdown_cell(f"![tide](data:image/png;base64,{PICTURE})")
    text = notebook(inline, new_code_cell("fit()", outputs=outputs)).text
    assert text == "![tide](data:image/png)\n\nfit()\n\nOutput:\n100%\naccuracy 0.93\nKeyError: 'fare'\n"


def test_a_long_output_is_cut_at_a_line_and_marked():
    text = notebook(new_code_cell("fit()", outputs=[new_output("stream", text="epoch done\n" * 5000)])).text
    assert len(text) < 700 and text.endswith("epoch done\n…\n")


def test_the_older_format_is_read():
    cells = [v3.new_heading_cell("Fares", level=2), v3.new_code_cell("winter = 12")]
    source = v3.writes_json(v3.new_notebook(worksheets=[v3.new_worksheet(cells=cells)]))
    assert read("a.ipynb", source).text == "Fares\n\nwinter = 12\n"


@pytest.mark.parametrize(
    "source", ['<<<<<<< HEAD\n{"cells": []}', "[]", "{}", '{"cells": [1]}', "[" * 2000], ids=range(5)
)
def test_a_broken_notebook_says_so(source):
    with pytest.raises(SkippedError, match="corrupt notebook"):
        read("a.ipynb", source)
