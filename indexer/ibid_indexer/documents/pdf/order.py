"""A page's fragments to lines in reading order: column by column, but a table row by row."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from statistics import median

from ibid_indexer.documents.pdf.fragments import (
    CELL,
    WORD_GAP,
    Fragment,
    Page,
    level_with,
    merged,
    rows_of,
)
from ibid_indexer.documents.pdf.leftwards import reads_leftwards

Rows = list[list[Fragment]]

_GUTTERS_TRIED = 8
_DEEPEST = 6
_COLUMN_LINES = 3
_COLUMN_WIDTH = 10
"""In font sizes, like the next two."""
_CELL_GAP = 1.5
_SECTION_GAP = 3.0
_FULL_LINE = 0.7
_TALLEST_CELL = 12


def in_reading_order(page: Page) -> list[Fragment]:
    lines = list(_lines(rows_of(page.fragments), 0))
    return [*lines, Fragment(page.askew, 0, 0, page.top, 1, False)] if page.askew else lines


def _lines(rows: Rows, depth: int) -> Iterator[Fragment]:
    runs = _column_runs(rows) if depth < _DEEPEST else ()
    found = max(runs, key=lambda run: run[1] - run[0], default=None)
    if found is None:
        yield from _across(rows)
        return
    start, end, gutter = found
    sides = _sides(rows[start:end], gutter)
    columns = sides[::-1] if _reads_leftwards([*sides[0], *sides[1]]) else sides
    for part in (rows[:start], *map(rows_of, columns), rows[end:]):
        yield from _lines(part, depth + 1)


def _column_runs(rows: Rows) -> Iterator[tuple[int, int, float]]:
    """Runs of rows that a gutter parts into columns."""
    for gutter in _gutters(rows):
        start = 0
        for crossed, run in groupby(rows, lambda row: any(f.left < gutter < f.right for f in row)):  # noqa: B023
            end = start + len(list(run))
            first, last = _without_strays(rows, start, end, gutter)
            if not crossed and _are_columns(*_sides(rows[first:last], gutter)):
                yield first, last, gutter
            start = end


def _gutters(rows: Rows) -> list[float]:
    """Just outside the places where many lines start or end."""
    starts = Counter(round(each.left) - 2 for row in rows for each in row)
    ends = Counter(round(each.right) + 2 for row in rows for each in row)
    common = [*starts.most_common(_GUTTERS_TRIED), *ends.most_common(_GUTTERS_TRIED // 2)]
    return [place for place, count in common if count > 1]


def _without_strays(rows: Rows, start: int, end: int, gutter: float) -> tuple[int, int]:
    """A short line well below both columns, such as the next heading, is not the end of the left one."""
    for row in range(end - 1, start, -1):
        if rows[row][-1].left >= gutter:
            break
        if rows[row][0].baseline - rows[row - 1][0].baseline > _SECTION_GAP * rows[row - 1][0].size:
            drawn_last = rows[row][0].place > max(each.place for above in rows[start:row] for each in above)
            end = row if drawn_last else end
    return start, end


def _sides(rows: Rows, gutter: float) -> tuple[list[Fragment], list[Fragment]]:
    fragments = [each for row in rows for each in row]
    left = [each for each in fragments if each.left < gutter]
    return left, [each for each in fragments if each.left >= gutter]


def _are_columns(left: list[Fragment], right: list[Fragment]) -> bool:
    """Writers draw a table row by row, so sides that are drawn one after the other are columns."""
    if len(left) < 2 or len(right) < 2:
        return False
    drawn = sorted([(each.place, 0) for each in left] + [(each.place, 1) for each in right])
    changes = sum(one[1] != other[1] for one, other in pairwise(drawn))
    if changes <= 2 + len(drawn) // 20 and min(len(rows_of(left)), len(rows_of(right))) > changes:
        return min(_width(left), _width(right)) > _COLUMN_WIDTH * median(each.size for each in left)
    return _is_prose(left) and _is_prose(right)


def _width(fragments: list[Fragment]) -> float:
    return max(each.right for each in fragments) - min(each.left for each in fragments)


def _is_prose(fragments: list[Fragment]) -> bool:
    """Whether most lines are long and about as long as each other, as a table's cells are not."""
    widths = [each.right - each.left for each in fragments]
    enough = max(_COLUMN_WIDTH * median(each.size for each in fragments), max(widths) * _FULL_LINE)
    return len(widths) >= _COLUMN_LINES and sum(width > enough for width in widths) > len(widths) * 0.6


def _across(rows: Rows) -> Iterator[Fragment]:
    for band in _bands(rows):
        if 1 < len(band) <= _TALLEST_CELL and len(cells := _cells(band)) > 1:
            yield merged(cells, CELL.join(cell.text for cell in cells), cells[0].place)
        else:
            yield from map(_line, band)


def _bands(rows: Rows) -> Iterator[Rows]:
    """Rows that are drawn among each other stay together: those of cells with several lines."""
    latest = list(accumulate((max(each.place for each in row) for row in rows), max))
    earliest = list(accumulate((min(each.place for each in row) for row in rows[::-1]), min))[::-1]
    start = 0
    for end in range(1, len(rows) + 1):
        if end == len(rows) or latest[end - 1] < earliest[end]:
            yield rows[start:end]
            start = end


def _cells(band: Rows) -> list[Fragment]:
    """Empty unless the band is drawn as cells side by side, each from its top down."""
    cells: Rows = []
    for each in sorted((each for row in band for each in row), key=lambda each: each.place):
        if not cells or each.left > max(part.right for part in cells[-1]):
            cells.append([each])
        elif each.baseline > cells[-1][-1].baseline or level_with(each, cells[-1][-1]):
            cells[-1].append(each)
        else:
            return []
    return [merged(cell, " ".join(each.text for each in cell), cell[0].place) for cell in cells]


def _line(row: list[Fragment]) -> Fragment:
    """In a row that has cells, a narrower gap parts cells too."""
    gaps = [(each.left - before.right) / each.size for before, each in pairwise(row)]
    least, parts = WORD_GAP if sum(gap > _CELL_GAP for gap in gaps) > 1 else _CELL_GAP, [row[0].text]
    for gap, each in zip(gaps, row[1:], strict=True):
        parts += [CELL if gap > least else " ", each.text]
    return merged(row, "".join(parts[::-1] if _reads_leftwards(row) else parts), row[0].place)


def _reads_leftwards(fragments: list[Fragment]) -> bool:
    return reads_leftwards("".join(each.text for each in fragments))
