"""What a page draws, as runs of words with their places. Places are in points, from the top left."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

from ibid_indexer.documents.pdf import leftwards

WORD_GAP = 0.9
"""A wider gap, in font sizes, may part columns or cells."""

CELL = "\t"
"""What stands for a wide gap in a line."""

BROKEN_WORD = "\x02"
"""What PDFium puts for a hyphen at the end of a line."""

_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
_LINE = re.compile(r"[^\r\n]+")
_ILLEGIBLE = re.compile("[\0\x01\x03-\x1f\ue000-\uf8ff\ufffd]")
_MAX_ILLEGIBLE_SHARE = 0.4
# Ligatures, Arabic letters in their joined shapes, and radicals that fonts share with Han characters.
_SHAPES = re.compile("[\u2e80-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
_SYMBOL_BULLETS = ("\uf0b7", "\uf0a7")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|sfbx|cmb10", re.IGNORECASE)
_FONT_NAME_BYTES = 128


@dataclass(slots=True)
class Fragment:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    place: int = 0
    """Its place in the order of drawing."""


class Page(NamedTuple):
    fragments: list[Fragment]
    top: float
    bottom: float
    askew: str = ""
    """Text that runs in another direction than most, such as a stamp in the margin."""
    turn: int = 0
    """The quarter turns of most of its text."""


def read_page(page: pypdfium2.PdfPage) -> Page:
    text = page.get_textpage()
    words = list(_words(text.raw))
    text.close()
    turns = Counter(turn for turn, _ in words if turn is not None)
    upright = max(turns, key=turns.__getitem__, default=0)
    left, bottom, right, top = page.get_bbox()
    edges = sorted(turned(x, y, upright)[1] for x, y in ((left, bottom), (right, top)))
    askew = " ".join(word.text for turn, word in words if turn != upright)
    fragments = _joined(word for turn, word in words if turn == upright)
    return Page(fragments, edges[0], edges[1], askew, upright)


def is_legible(text: str) -> bool:
    return len(_ILLEGIBLE.findall(text)) <= len(text) * _MAX_ILLEGIBLE_SHARE


def runs_of(
    fragments: Iterable[Fragment], continues: Callable[[list[Fragment], Fragment], bool]
) -> list[list[Fragment]]:
    runs: list[list[Fragment]] = []
    for fragment in fragments:
        if runs and continues(runs[-1], fragment):
            runs[-1].append(fragment)
        else:
            runs.append([fragment])
    return runs


def rows_of(fragments: Iterable[Fragment]) -> list[list[Fragment]]:
    """From top to bottom, each from left to right."""
    downwards = sorted(fragments, key=lambda each: each.baseline)
    rows = runs_of(downwards, lambda row, each: level_with(row[0], each))
    return [sorted(row, key=lambda each: each.left) for row in rows]


def level_with(one: Fragment, other: Fragment) -> bool:
    return abs(one.baseline - other.baseline) < max(one.size, other.size) / 2


def _words(text: object) -> Iterator[tuple[int | None, Fragment]]:
    """Each with the quarter turns of its direction, or None if it is slanted."""
    page = _Characters(text)
    lines = groupby(_LINE.finditer(page.text), lambda line: bool(leftwards.RIGHT_TO_LEFT.search(line[0])))
    for is_leftward, run in lines:
        spans = [line.span() for line in run]
        start, end = spans[0][0], spans[-1][1]
        if is_leftward:
            yield from _phrases(page, [index for index in range(start, end) if page.is_drawn(index)])
        else:
            yield from (page.word(*found.span()) for found in _WORD.finditer(page.text, start, end))


class _Characters:
    """PDFium is asked about a word's ends only, since each call costs a microsecond or two."""

    def __init__(self, page: object) -> None:
        codes = (raw.FPDFText_GetUnicode(page, index) for index in range(raw.FPDFText_CountChars(page)))
        self.text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._page, self._matrix, self._box = page, raw.FS_MATRIX(), raw.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(_FONT_NAME_BYTES)

    def word(self, start: int, end: int) -> tuple[int | None, Fragment]:
        raw.FPDFText_GetMatrix(self._page, start, matrix := self._matrix)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2) if math.isfinite(matrix.a + matrix.b) else 0
        turn = round(quarters) % 4
        size = abs(raw.FPDFText_GetFontSize(self._page, start)) * math.hypot(matrix.c, matrix.d)
        ends, baseline = [*self._ends(start, turn), *self._ends(end - 1, turn)], self.origin(start, turn)[1]
        letters = _letters(self.text[start:end])
        word = Fragment(letters, min(ends), max(ends), baseline, max(size, 1), self._is_bold(start), start)
        is_placed = math.isfinite(size + baseline + sum(ends)) and abs(quarters - round(quarters)) < 0.1
        return turn if is_placed else None, word

    def origin(self, index: int, turn: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return turned(self._x.value, self._y.value, turn)

    def is_drawn(self, index: int) -> bool:
        """For a glyph that its font gives no letter, PDFium takes the glyph's number."""
        is_unnamed = raw.FPDFText_HasUnicodeMapError(self._page, index) and self.text[index] > "\xff"
        return self.text[index] >= " " and not is_unnamed

    def _ends(self, index: int, turn: int) -> tuple[float, float]:
        raw.FPDFText_GetLooseCharBox(self._page, index, box := self._box)
        return turned(box.left, box.top, turn)[0], turned(box.right, box.bottom, turn)[0]

    def _is_bold(self, index: int) -> bool:
        length = raw.FPDFText_GetFontInfo(self._page, index, self._font, _FONT_NAME_BYTES, None)
        return 0 < length <= _FONT_NAME_BYTES and bool(_BOLD.search(self._font.value))


def _phrases(page: _Characters, indexes: list[int]) -> Iterator[tuple[int | None, Fragment]]:
    """Lines with Hebrew or Arabic are read letter by letter, and cut at their wide gaps only."""
    is_leftward = leftwards.reads_leftwards(page.text)
    letters = (page.word(index, index + 1) for index in indexes)
    inked = (each for each in letters if each[1].text.strip() or each[1].right > each[1].left)
    for turn, run in groupby(inked, lambda each: each[0]):
        rows = runs_of((letter for _, letter in run), lambda row, each: level_with(row[0], each))
        for phrase in (phrase for row in rows for phrase in _parted(row)):
            origins = (page.origin(each.place, turn or 0)[0] for each in phrase)
            drawn = (
                leftwards.Glyph(a.text, x, a.left, a.right) for a, x in zip(phrase, origins, strict=True)
            )
            size = max(each.size for each in phrase)
            if text := leftwards.in_reading_order(drawn, size, is_leftward):
                yield turn, merged(phrase, text, phrase[0].place)


def _parted(row: list[Fragment]) -> list[list[Fragment]]:
    """The parts, and the letters of each, keep PDFium's order."""
    parts = runs_of(sorted(row, key=lambda each: each.left), _adjoins)
    return sorted((sorted(part, key=_place) for part in parts), key=lambda part: part[0].place)


def _place(fragment: Fragment) -> int:
    return fragment.place


def _letters(word: str) -> str:
    if word.isascii():
        return word
    if word in _SYMBOL_BULLETS:
        return "•"
    paired = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _SHAPES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), paired)


def turned(x: float, y: float, turn: int) -> tuple[float, float]:
    """The place along the text's direction, and down across it."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]


def _joined(words: Iterable[Fragment]) -> list[Fragment]:
    runs = runs_of(words, _adjoins)
    return [merged(run, " ".join(word.text for word in run), place) for place, run in enumerate(runs)]


def _adjoins(run: list[Fragment], word: Fragment) -> bool:
    before = run[-1]
    gap = max(word.left - before.right, before.left - word.right)
    return level_with(before, word) and gap < WORD_GAP * max(before.size, word.size)


def merged(parts: list[Fragment], text: str, place: int) -> Fragment:
    """It takes the size of its longest part, and is bold if all are."""
    main = max(parts, key=lambda part: len(part.text))
    left, right = min(part.left for part in parts), max(part.right for part in parts)
    return Fragment(text, left, right, main.baseline, main.size, all(part.bold for part in parts), place)
