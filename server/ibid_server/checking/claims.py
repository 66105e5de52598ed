"""Splits Markdown into sentences and blocks, which concatenate to the whole of it.

A boundary appears only once the text that decides it is there, so while an answer streams in, every
piece but the last is final.
"""

import re
from collections.abc import Iterator

_BLOCK = re.compile(
    r"[ \t]*(?:(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t]*(?P=fence)[`~]*[ \t\r]*$|\Z)"
    r"|<(?P<tag>pre(?=[ >])|code(?=>[ \t\r]*\n)).*?(?:</(?P=tag)>|\Z)"
    r"|<!--.*?(?:-->|\Z)"
    r"|\A---\r?\n\w.*?(?:^---[ \t\r]*$|\Z)"
    r"|(?:#{1,6}[ \t]|\[[^\]\n]+\]:[ \t])[^\n]*"
    r"|\|[^\n]*(?:\n[ \t]*\|[-:| \t\r]*$)?)",
    re.MULTILINE | re.DOTALL,
)
_OPENS_A_BLOCK = re.compile(
    r"```|~~~|<!--|<pre[ >]|<code>[ \t\r]*\n|(?:[-*+]|#{1,6}|\d{1,3}[.)])[ \t]|\|[-:| \t\r]*[^-:| \t\r\n]"
)
_MARKER = re.compile(r"[ \t>]*(?:\d{1,3}\.(?=\s))?")
# Code, quotations and links are stepped over whole; one that is never closed ends with its line.
_STEP = re.compile(
    r'`+[^`\n]*`*|(?<!\w)"[^"\n]*"?|\[[^\]\n]*(?:\]\([^)\n]*)?|<!--.*?(?:-->|\Z)'
    r"|(?P<gap>\s+|(?<=[\u3002\uff01\uff1f])(?=\w))",
    re.DOTALL,
)
_FULL_STOP = re.compile(r"[.!?\u3002\uff01\uff1f][\"'\u201d)*_]*\Z")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|vs|cf|approx)|\.\.)\.\Z", re.IGNORECASE)
_SPACE = re.compile(r"\s*")


def split_claims(text: str) -> list[str]:
    return list(_pieces(text))


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = _end_of_piece(text, start)
        yield text[start:end]
        start = end


def _end_of_piece(text: str, start: int) -> int:
    first = _after(_SPACE, text, start)
    line_start = text.rfind("\n", start, first) + 1 or start
    if (line_start == 0 or text[line_start - 1] == "\n") and (block := _BLOCK.match(text, line_start)):
        return _next_start(text, block.end())
    first = _after(_MARKER, text, first)
    for step in _STEP.finditer(text, first):
        if step["gap"] is not None and step.start() > first and _divides(text, *step.span()):
            return _next_start(text, step.start())
    return len(text)


def _divides(text: str, start: int, end: int) -> bool:
    before, breaks = text[max(start - 10, 0) : start], text.count("\n", start, end)
    if breaks > 1 or (breaks and _OPENS_A_BLOCK.match(text, end)):
        return True
    if re.search(r"\w[?!]\Z", before) and text[end : end + 1].islower():
        return False  # A name such as Ruby's `empty?`.
    if before.endswith("etc.") and not text[end : end + 1].isupper():
        return False
    return bool(_FULL_STOP.search(before)) and not _ABBREVIATION.search(before)


def _next_start(text: str, end: int) -> int:
    """White space goes with the piece before it, but indentation with the piece after."""
    following = _after(_SPACE, text, end)
    return following if following == len(text) else text.rfind("\n", end, following) + 1 or following


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
