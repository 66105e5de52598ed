"""Org to chunks, by its headlines. Org itself takes any line that starts with stars for one."""

import re
from collections.abc import Iterator

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.headings import Heading, chunk_under_headings, paragraph_costs
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.types import Chunk

HEADLINE = re.compile(r"(\*+) +(?=\S)")
TAGS = re.compile(r"(?<!\S):((?:[\w@#%]+:)++)[ \t]*$")

# A state, a priority, a count of what is done, and all of a link but what is shown.
_MARKUP = re.compile(r"^(?:TODO|DONE) |\[#\w+\]|\[\d*(?:%|/\d*)\]|\[\[(?:[^\[\]]*+\]\[)?|\]\]")
_ITEM = re.compile(r"(\s*)(?:[-+]|\d+[.)]) ")
_INSIDE_A_BLOCK = 3


def chunk_org(lines: Lines) -> tuple[Chunk, ...]:
    items = {
        row: 1 + len(found[1]) // 2 for row, line in enumerate(lines.rows) if (found := _ITEM.match(line))
    }
    inside = set(_rows_in_blocks(lines))
    starts = items | paragraph_costs(lines)
    costs = {row: cost + _INSIDE_A_BLOCK * (row in inside) for row, cost in starts.items()}
    return chunk_under_headings(lines, list(_headings(lines)), costs, dict(_table_headers(lines)))


def _headings(lines: Lines) -> Iterator[Heading]:
    for row, line in enumerate(lines.rows):
        if found := HEADLINE.match(line):
            title = _MARKUP.sub("", TAGS.sub("", line[found.end() : limits.MAX_LINE]))
            yield Heading(row, row, len(found[1]), title)


def _rows_in_blocks(lines: Lines) -> Iterator[int]:
    is_inside = False
    for row, line in enumerate(lines.rows):
        if is_inside:
            yield row
        mark = line.lstrip()[:8].lower()
        is_inside = mark == "#+begin_" or (is_inside and not mark.startswith("#+end_"))


def _table_headers(lines: Lines) -> Iterator[tuple[int, str]]:
    header = ""
    for row, line in enumerate(map(str.lstrip, lines.rows)):
        if not line.startswith("|"):
            header = ""
        elif header:
            yield row, header
        elif not line.startswith("|-"):
            header = " ".join(line.split())[: limits.MAX_CONTEXT]
