"""A code block is supported when it is in a file, white space and elisions aside."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from ibid_indexer.terms import words
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.regions import Finding, Region
from ibid_server.corpus.statements import FileStatements
from ibid_server.markdown import code_span

MOST_FILES = 12
MOST_ELIDED_LINES = 150
MOST_STARTS = 50
_ELISION = re.compile(
    r"^[ \t]*(?:#|//|/\*|<!--)[^\n]*(?:\.\.\.|\u2026)[^\n]*$|(?:/\*|//|#)? ?(?:\.\.\.|\u2026)(?: ?\*/)?",
    re.MULTILINE,
)
_COMMENT_LINE = re.compile(r"\s*(?:# |//|/\*|\* |\*/)")
_CLOSERS = re.compile(r"[\s})\];,]*")


def check_block(finder: RegionFinder, code: str, likely: Iterable[FileStatements]) -> Finding:
    if not words(code):
        return Finding("none")
    longest = sorted(dict.fromkeys(words(_ELISION.sub(" ", code))), key=len)[-3:]
    others = (finder.region_of(row).file for row in finder.rows_with(*longest[-1:])[: MOST_FILES * 2])
    rare = (finder.region_of(row).file for row in finder.rows_with(*longest)[:MOST_FILES])
    sources = list(dict.fromkeys([*likely, *rare, *others]))[: MOST_FILES * 2]
    for comments in (True, False):
        parts = [part for part in _ELISION.split(code) if not _CLOSERS.fullmatch(part)]
        squeezed = ["".join(_squeezed(part.split("\n"), comments)).rstrip("}") for part in parts]
        for source in sources if any(squeezed) else ():
            if region := _find(source, squeezed, comments):
                return Finding("supported", f"This code is at {region.label}.", (region,), "quotation")
    return Finding("unverified", _difference(code, sources))


def _squeezed(lines: Iterable[str], comments: bool) -> list[str]:
    return ["".join(line.split()) if comments or not _COMMENT_LINE.match(line) else "" for line in lines]


def _find(source: FileStatements, parts: list[str], comments: bool) -> Region | None:
    lines = _squeezed(source.lines, comments)
    text, ends = "".join(lines), list(accumulate(map(len, lines)))
    start = -1
    for _ in range(MOST_STARTS):
        if (start := text.find(parts[0], start + 1)) < 0 or (end := _end_of(parts, text, start)) is None:
            return None
        region = Region(source, bisect_right(ends, start) + 1, bisect_right(ends, end - 1) + 1)
        is_near = len(parts) == 1 or region.end - region.start <= MOST_ELIDED_LINES
        if is_near and _has_whole_words(region, parts):
            return region
    return None


def _end_of(parts: list[str], text: str, position: int) -> int | None:
    for part in parts:
        if (position := text.find(part, position)) < 0:
            return None
        position += len(part)
    return position


def _has_whole_words(region: Region, parts: list[str]) -> bool:
    """`limit = 5` is not in `retry_limit = 50`."""
    held = words("\n".join(region.lines))
    first, last = words(parts[0])[:1], words(parts[-1])[-1:]
    return all(any(map(edge.startswith, held)) for edge in first) and all(
        any(map(edge.endswith, held)) for edge in last
    )


def _difference(code: str, sources: list[FileStatements]) -> str:
    lines = [line for line in _ELISION.sub("", code).split("\n") if words(line)]

    def absent(source: FileStatements) -> list[str]:
        text = "".join(_squeezed(source.lines, True))
        return [line for line in lines if "".join(line.split()) not in text]

    nearest = min(sources, key=lambda source: len(absent(source)), default=None)
    if nearest is None or len(missing := absent(nearest)) * 2 > len(lines):
        return "This code is not in the workspace; it may be an example."
    if not missing:
        return f"These lines are in {nearest.file.path}, but not together in this order."
    return f"{nearest.file.path} has most of this code, but not {code_span(missing[0][:80])}."
