"""What a page draws, as runs of words with their places. Places are in points, from the top left."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

WORD_GAP = 0.9
"""A wider gap, in font sizes, may part columns or cells."""

CELL = "\t"
"""What stands for a wide gap in a line."""

BROKEN_WORD = "\x02"
"""What PDFium puts for a hyphen at the end of a line."""

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+")
"""Letters only: digits run from left to right in these scripts too."""

_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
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


def read_page(page: pypdfium2.PdfPage) -> Page:
    text = page.get_textpage()
    words = list(_words(text.raw))
    text.close()
    turns = Counter(turn for turn, _ in words if turn is not None)
    upright = max(turns, key=turns.__getitem__, default=0)
    left, bottom, right, top = page.get_bbox()
    edges = sorted(_turned(x, y, upright)[1] for x, y in ((left, bottom), (right, top)))
    askew = " ".join(word.text for turn, word in words if turn != upright)
    return Page(_joined(word for turn, word in words if turn == upright), edges[0], edges[1], askew)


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
    codes = [raw.FPDFText_GetUnicode(text, index) for index in range(raw.FPDFText_CountChars(text))]
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(_FONT_NAME_BYTES)
    # PDFium is asked about a word's ends only, since each call costs a microsecond or two.
    for found in _WORD.finditer(characters):
        letters, first = found[0], found.start()
        raw.FPDFText_GetMatrix(text, first, matrix)
        raw.FPDFText_GetCharOrigin(text, first, x, y)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2) if math.isfinite(matrix.a + matrix.b) else 0
        turn = round(quarters) % 4
        size = abs(raw.FPDFText_GetFontSize(text, first)) * math.hypot(matrix.c, matrix.d)
        ends = [*_ends(text, first, turn, box), *_ends(text, found.end() - 1, turn, box)]
        baseline = _turned(x.value, y.value, turn)[1]
        # Some writers' Arabic comes in the order of drawing, from left to right.
        if ends[0] < ends[2] and RIGHT_TO_LEFT.fullmatch(letters.strip(".,:!()")):
            letters = letters[::-1]
        is_named = 0 < raw.FPDFText_GetFontInfo(text, first, font, _FONT_NAME_BYTES, None) <= _FONT_NAME_BYTES
        is_bold = is_named and bool(_BOLD.search(font.value))
        word = Fragment(_letters(letters), min(ends), max(ends), baseline, max(size, 1), is_bold)
        is_placed = math.isfinite(size + baseline + sum(ends)) and abs(quarters - round(quarters)) < 0.1
        yield turn if is_placed else None, word


def _ends(text: object, index: int, turn: int, box: raw.FS_RECTF) -> tuple[float, float]:
    raw.FPDFText_GetLooseCharBox(text, index, box)
    return _turned(box.left, box.top, turn)[0], _turned(box.right, box.bottom, turn)[0]


def _letters(word: str) -> str:
    if word.isascii():
        return word
    if word in _SYMBOL_BULLETS:
        return "•"
    paired = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _SHAPES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), paired)


def _turned(x: float, y: float, turn: int) -> tuple[float, float]:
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
