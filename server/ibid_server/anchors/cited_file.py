"""A file's text with its layout squeezed out. An offset counts the characters that are left."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibid_indexer.types import File
from ibid_server.anchors.format import long_hash, short_hash

LEADER = re.compile(r"^[ \t]*(#+|//[/!]?|\*|>|--)[ \t]+(?=\S)", re.MULTILINE)
"""What begins each line of a comment or a quotation, and so comes and goes with re-wrapping."""
_LAYOUT = " \t,"
_BASE = 0x9E3779B1
_INVERSE = pow(_BASE, -1, 1 << 32)
_HEADING = re.compile(r"#{1,6}[ \t]")
_CONTINUATION = (")", "]", "}", "{", "#", "//", "/*", "*")
_UP_TO_PARAMETERS = re.compile(r".*?\w(?=\()|.*")

Hashes = NDArray[np.uint32]


class CitedFile:
    def __init__(self, root: Path, path: str, lines: Sequence[str], file: File | None = None) -> None:
        self.root, self.path, self.lines = root, path, lines
        self.file = file or File(root, path, "", 0)
        self._heads_found: dict[tuple[int, int], int] = {}

    @cached_property
    def digest(self) -> int:
        return long_hash("\n".join(self.lines).rstrip())

    @cached_property
    def squeezed(self) -> str:
        return "".join(self._rows)

    @cached_property
    def starts(self) -> list[int]:
        """The offset of each line, and of the end."""
        return [0, *accumulate(map(len, self._rows))]

    def windows(self, width: int) -> Hashes:
        """The `gist` of the text of this width at every offset."""
        sums, inverses = self._prefixes
        count = max(len(sums) - width, 0) if width else 0
        return (sums[width : width + count] - sums[:count]) * inverses[:count]

    def gist_between(self, start: int, stop: int) -> int:
        """In constant time. The offsets may lie beyond the text."""
        (sums, inverses), start, stop = self._prefixes, max(start, 0), max(stop, 0)
        start, stop = min(start, len(sums) - 1), min(stop, len(sums) - 1)
        return (sums.item(stop) - sums.item(start)) * inverses.item(start) % (1 << 32)

    def line_at(self, offset: int) -> int:
        return min(bisect_right(self.starts, offset), len(self.lines))

    def is_line_break(self, offset: int) -> bool:
        return self.starts[bisect_left(self.starts, offset)] == offset

    def cut(self, start: int, stop: int) -> list[str]:
        """The text between two offsets as it is written."""
        first, last = self.line_at(start), self.line_at(stop - 1)
        lines = list(self.lines[first - 1 : last])
        if not self.is_line_break(stop):
            lines[-1] = lines[-1][: self._columns(last)[stop - 1 - self.starts[last - 1]] + 1]
        if not self.is_line_break(start):
            columns = self._columns(first)
            lines[0] = lines[0][: columns[0]] + lines[0][columns[start - self.starts[first - 1]] :]
        return lines

    def scope(self, offset: int) -> int:
        """A hash of the heading above, or of the lines that enclose this one; 0 where there are none."""
        line = self.line_at(offset)
        is_markdown = self.path.lower().endswith((".md", ".markdown", ".mdx")) or self.file.metadata.extracted
        heads = self._heading(line) if is_markdown else self._enclosing(line)
        return short_hash(squeeze("\n".join(heads))) or 1 if heads else 0

    def _heading(self, line: int) -> list[str]:
        place = bisect_right(self._heading_lines, line)
        return [self.lines[self._heading_lines[place - 1] - 1]] if place else []

    @cached_property
    def _heading_lines(self) -> list[int]:
        return [number for number, line in enumerate(self.lines, 1) if _HEADING.match(line)]

    def _enclosing(self, line: int) -> list[str]:
        heads = []
        while line and (line := self._head_of(line, indentation(self.lines[line - 1]))):
            heads += _UP_TO_PARAMETERS.findall(self.lines[line - 1])[:1]
        return heads

    def _head_of(self, line: int, depth: int) -> int:
        """The nearest line above that is less deep, or 0. No stretch is walked twice for one depth."""
        walked, above = [], line if depth else 0
        while above and (above, depth) not in self._heads_found and not _opens(self.lines[above - 1], depth):
            walked.append((above, depth))
            above -= 1
        head = self._heads_found.get((above, depth), above)
        self._heads_found.update(dict.fromkeys(walked, head))
        return head

    @cached_property
    def _rows(self) -> list[str]:
        return squeeze("\n".join(self.lines)).split("\n")

    @cached_property
    def _prefixes(self) -> tuple[Hashes, Hashes]:
        sums = np.cumsum(_weighted(self.squeezed), dtype=np.uint32)
        return np.insert(sums, 0, 0), _powers(_INVERSE, len(sums) + 1)

    def _columns(self, line: int) -> list[int]:
        text = self.lines[line - 1]
        skipped = leader.end() if (leader := LEADER.match(text)) else 0
        return [column for column in range(skipped, len(text)) if text[column] not in _LAYOUT]


def squeeze(text: str) -> str:
    """Without what a formatter changes, but for the line breaks."""
    text = LEADER.sub("", text).replace("'", '"')
    for character in _LAYOUT:
        text = text.replace(character, "")
    return text


def gist(squeezed: str) -> int:
    """A polynomial hash, so that one pass over a file gives it for every offset."""
    return int(_weighted(squeezed).sum(dtype=np.uint32)) * _INVERSE % (1 << 32)


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _weighted(text: str) -> Hashes:
    # The extra factor keeps a difference in the first character from staying in the hash's lowest bits.
    powers = _powers(_BASE, len(text)) * np.uint32(_BASE * _BASE % (1 << 32))
    weighted: Hashes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4") * powers
    return weighted


def _powers(base: int, count: int) -> Hashes:
    return np.cumprod(np.full(count, base, np.uint32), dtype=np.uint32)


def _opens(line: str, depth: int) -> bool:
    return bool(line[:depth].strip()) and not line.lstrip().startswith(_CONTINUATION)
