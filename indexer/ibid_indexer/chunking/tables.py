"""CSV and TSV to chunks of whole records, each with the header as its context.

Cuts depend on the values alone, so a table is cut alike however it is delimited, quoted or spaced.
"""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.chunking.windows import chunk_windows, to_chunks, windows
from ibid_indexer.types import Chunk

DELIMITERS = "\t;,|"
_SAMPLE_RECORDS = 60
_MAX_HEADER = 2 * limits.MAX_CONTEXT


class _Record(NamedTuple):
    first: int
    cells: list[str]
    """Without the empty ones at its end."""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def chunk_table(lines: Lines) -> tuple[Chunk, ...]:
    try:
        records = list(_records(lines.rows, delimiter_of(lines.rows)))
    except csv.Error:
        records = []
    if not records:
        return chunk_windows(lines)
    header = _header(records)
    context = " | ".join(" ".join(cell.split()) for cell in header.cells if cell)[:_MAX_HEADER]
    starts = [0, *_cuts([record for record in records if record.first >= header.first])]
    return tuple(
        chunk
        for start, following in zip(starts, [*starts[1:], lines.last + 1], strict=True)
        for first, last in _spans(lines, start, following - 1)
        for chunk in to_chunks(lines, first, last, context=context if first > header.first else "")
    )


def delimiter_of(lines: Sequence[str]) -> str:
    """The one that parts the most records. `csv.Sniffer` is misled by a title and by decimal commas."""

    def parted(delimiter: str) -> int:
        return sum(len(cells) > 1 for _, cells in islice(rows_in(lines, delimiter), _SAMPLE_RECORDS))

    return max(DELIMITERS, key=parted)


def rows_in(lines: Sequence[str], delimiter: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something, with the index of its first line. A `csv.Error` holds that index."""
    ended = (f"{line}\n" for line in lines)
    reader, first = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=strict), 0
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield first, cells
            first = reader.line_num
    except csv.Error as error:
        raise csv.Error(first) from error


def _records(lines: Sequence[str], delimiter: str) -> Iterator[_Record]:
    for first, cells in rows_in(lines, delimiter):
        while not cells[-1]:
            cells.pop()
        yield _Record(first, cells)


def _header(records: list[_Record]) -> _Record:
    """Titles and remarks above the header fill fewer cells than the rows below."""
    opening = records[:_SAMPLE_RECORDS]
    sample = [record for record in opening if not record.cells[0].startswith("# ")] or opening
    widths = Counter(record.filled for record in sample if record.filled > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    # A table's corner cell may be empty.
    return next(record for record in sample if len(record.cells) >= usual and record.filled >= usual - 1)


def _cuts(records: list[_Record]) -> Iterator[int]:
    """The header stays with the first record."""
    size = 0
    for number, record in enumerate(records):
        length = sum(len(cell) + 1 for cell in record.cells if cell)
        if number > 1 and size + length > limits.MAX_CHUNK:
            yield record.first
            size = 0
        size += length


def _spans(lines: Lines, first: int, last: int) -> Iterator[tuple[int, int]]:
    first, last = lines.trim(first, last)
    if first <= last and lines.size(first, last) <= limits.MAX_LINE:
        yield first, last
    else:
        yield from windows(lines, first, last, {})
