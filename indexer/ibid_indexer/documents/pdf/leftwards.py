"""Hebrew and Arabic in reading order, worked out from where each letter stands.

PDFium's own order depends on how the writer cut the line into pieces. It turns some words around, and
always the letters of a ligature. Bidi libraries go the other way, from reading order to places.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+")
"""Letters only: digits run from left to right in these scripts too."""

_SPACE = 0.15
"""In font sizes."""
# Left, right, digit, a number's separator or sign, and neutral.
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "S", "ET": "T"}
_RIGHTWARD_RUN = re.compile(r"D*L(?:[^R]*[LD])?|T*D+(?:SD+)*T*|.")
_LEFTWARD_RUN = re.compile(r"R(?:[^L]*R)?|.")
# PDFium spells these out itself, from one character, and so in the right order.
_SPELLED_OUT = re.compile("\u0644[\u0622\u0623\u0625\u0627]|\u0627\u0644\u0644\u0647")
# Writers differ on whether a bracket is named for its shape or its meaning.
_BACKWARD_BRACKET = re.compile(r"(?<!\S)[)\]](?=\w)|(?<=[\w.!?%])[(\[](?=[\s.,:;!?\u060c\u061b\u061f]|$)")
_MIRRORED = dict(zip("()[]", ")(][", strict=True))


class Glyph(NamedTuple):
    text: str
    origin: float
    left: float
    right: float


def reads_leftwards(text: str) -> bool:
    leftward = sum(map(len, RIGHT_TO_LEFT.findall(text)))
    return leftward > 0 and leftward * 2 > sum(map(str.isalpha, text))


def in_reading_order(characters: Iterable[Glyph], size: float, among_leftward: bool) -> str:
    """Where the two ends of a line run different ways, it runs as the text around it does."""
    shown = list(_with_spaces(_glyphs(characters), size))
    letters = [kind for kind in map(_kind, shown) if kind in "LR"]
    is_leftward = letters[0] == "R" if letters and letters[0] == letters[-1] else among_leftward
    runs = [shown] if is_leftward else _runs(shown, _LEFTWARD_RUN)
    return " ".join("".join(map(_from_the_right, runs)).split())


def _glyphs(characters: Iterable[Glyph]) -> list[Glyph]:
    """From left to right. A ligature is one, and so is a letter with its vowel marks."""
    by_origin: dict[float, list[Glyph]] = {}
    for character in characters:
        by_origin.setdefault(round(character.origin, 2), []).append(character)
    glyphs = [_glyph(by_origin[origin]) for origin in sorted(by_origin)]
    bases = [glyph for glyph in glyphs if not _is_mark(glyph.text)]
    for mark in (glyph for glyph in glyphs if bases and _is_mark(glyph.text)):
        distances = [abs(base.left + base.right - mark.left - mark.right) for base in bases]
        nearest = distances.index(min(distances))
        bases[nearest] = bases[nearest]._replace(text=bases[nearest].text + mark.text)
    return bases


def _glyph(parts: list[Glyph]) -> Glyph:
    text = "".join(part.text for part in parts)
    if RIGHT_TO_LEFT.search(text) and not _SPELLED_OUT.fullmatch(text):
        text = "".join(part.text for part in sorted(parts, key=lambda part: part.left)[::-1])
        # A mark follows its letter.
        text = text[::-1] if _is_mark(text[0]) else text
    left, right = min(part.left for part in parts), max(part.right for part in parts)
    return Glyph(text, parts[0].origin, min(left, parts[0].origin), right)


def _with_spaces(glyphs: Sequence[Glyph], size: float) -> Iterator[str]:
    reach = -math.inf
    for glyph in glyphs:
        if glyph.left - reach > _SPACE * size:
            yield " "
        yield glyph.text
        reach = max(reach, glyph.right)


def _from_the_right(shown: list[str]) -> str:
    text = "".join("".join(run) for run in _runs(shown, _RIGHTWARD_RUN)[::-1])
    return _BACKWARD_BRACKET.sub(lambda bracket: _MIRRORED[bracket[0]], text)


def _runs(shown: list[str], pattern: re.Pattern[str]) -> list[list[str]]:
    return [shown[run.start() : run.end()] for run in pattern.finditer("".join(map(_kind, shown)))]


def _kind(glyph: str) -> str:
    kinds = {_KINDS.get(unicodedata.bidirectional(character)) for character in glyph}
    return next((kind for kind in "LRDST" if kind in kinds), "N")


def _is_mark(text: str) -> bool:
    return all(map(unicodedata.combining, text))
