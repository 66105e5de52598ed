"""A note's text without the data of its pictures, which nobody reads. Every line keeps its number."""

import re

_PASTED = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=%]{60,}+(?:(?:\r\n?|\n)[A-Za-z0-9+/=%]{60,}+)*+")
_IS_DRAWING = re.compile(r"^excalidraw-plugin:", re.MULTILINE)
_DRAWING = re.compile(
    r"(?<![^\r\n])#{1,2} Drawing\s++```(?:compressed-)?json\b.*?(?:[\r\n]```|\Z)"
    r"|==⚠ +Switch to EXCALIDRAW[^\r\n]*",
    re.DOTALL,
)
_LONGEST_EXAMPLE = 500
_FRONT_MATTER_CHARACTERS = 2000


def without_pictures(text: str) -> str:
    if _IS_DRAWING.search(text[:_FRONT_MATTER_CHARACTERS].replace("\r", "\n")):
        text = _DRAWING.sub(lambda found: _line_ends(found[0]), text)
    return _PASTED.sub(_elided, text) if ";base64," in text else text


def _elided(data: re.Match[str]) -> str:
    return "…" + _line_ends(data[0]) if len(data[0]) > _LONGEST_EXAMPLE else data[0]


def _line_ends(text: str) -> str:
    return "".join(re.findall(r"\r\n|\r|\n", text))
