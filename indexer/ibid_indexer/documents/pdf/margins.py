"""Finds running headers, footers and page numbers: rows in a margin that other pages have too."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ibid_indexer.documents.pdf.fragments import Fragment, Page, rows_of
from ibid_indexer.documents.pdf.paragraphs import LARGER, body_size

_MARGIN_SHARE = 0.18
_MOST_ROWS = 3
_SET_APART = 1.7
"""In font sizes, from baseline to baseline."""
_ENOUGH_PAGES = 3
_SAME_HEIGHT = 3.0
_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,4}(?: ?(?:/|of) ?\d{1,4})?|[ivx]{1,6})\W*", re.IGNORECASE)


class _Row(NamedTuple):
    page: int
    height: int
    """Its distance from the nearer edge, coarsely; negative from the bottom."""
    text: str
    fragments: list[Fragment]


def without_running_text(pages: list[Page]) -> list[Page]:
    size = body_size([page.fragments for page in pages])
    rows = [row for number, page in enumerate(pages) for row in _margin_rows(number, page, size)]
    running = {id(fragment) for row in _running(rows, len(pages)) for fragment in row.fragments}
    return [
        page._replace(fragments=[each for each in page.fragments if id(each) not in running])
        for page in pages
    ]


def _margin_rows(number: int, page: Page, size: float) -> Iterator[_Row]:
    rows = rows_of(page.fragments)
    for edge, sign, inwards in ((page.top, 1, rows), (page.bottom, -1, rows[::-1])):
        for row in inwards[: _rows_set_apart(inwards)]:
            distance = abs(row[0].baseline - edge)
            is_title = max(each.size for each in row) > size * LARGER
            if distance < (page.bottom - page.top) * _MARGIN_SHARE:
                text = " ".join(each.text for each in row)
                # `Chapter 2` may head page 2, so a title's numbers are not taken for the page's.
                page_number = -1 if is_title else number
                yield _Row(page_number, sign * round(distance / _SAME_HEIGHT), text, row)


def _rows_set_apart(rows: list[list[Fragment]]) -> int:
    """How many of the first rows have a gap between them and the rest."""
    gaps = (
        count
        for count in range(1, min(_MOST_ROWS + 1, len(rows)))
        if abs(rows[count][0].baseline - rows[count - 1][0].baseline) > _SET_APART * rows[count - 1][0].size
    )
    return max(gaps, default=int(len(rows) == 1 and bool(_PAGE_NUMBER.fullmatch(rows[0][0].text))))


def _running(rows: list[_Row], pages: int) -> Iterator[_Row]:
    seen = Counter((row.height + near, form) for row in rows for form in _forms(row) for near in (-1, 0, 1))
    enough = max(2, min(_ENOUGH_PAGES, (pages + 1) // 2))
    by_height: defaultdict[int, list[tuple[_Row, bool]]] = defaultdict(list)
    for row in rows:
        # Slides repeat a title for a few pages, and it is still their heading.
        needed = enough if row.page >= 0 else max(enough, pages * 0.8)
        repeats = any(seen[row.height, form] >= needed for form in _forms(row))
        by_height[row.height].append((row, repeats))
    for level in by_height.values():
        # A short chapter's header stands where the others' do, on a page or two only.
        is_margin = sum(repeats for _, repeats in level) > max(len(level), pages) * 0.6
        for row, repeats in level:
            if repeats or (row.page >= 0 and (is_margin or _PAGE_NUMBER.fullmatch(row.text))):
                yield row


def _forms(row: _Row) -> set[str]:
    """Its text, and its text with each number in turn counted from the page's own."""
    numbers = _NUMBER.finditer(row.text) if row.page >= 0 else ()
    relative = (f"{row.text[: n.start()]}\0{int(n[0]) - row.page}\0{row.text[n.end() :]}" for n in numbers)
    return {row.text, *relative}
