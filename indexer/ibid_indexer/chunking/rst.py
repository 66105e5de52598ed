"""reStructuredText to chunks, by its underlined titles."""

import re
from collections.abc import Iterator

from ibid_indexer.chunking.headings import Heading, chunk_under_headings, paragraph_costs
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.types import Chunk

_RULE = re.compile(r"""([-=~^"'`#*+_.:])\1+\s*""")
_LABEL = re.compile(r"\.\. _.*:\s*")
_MARKUP = re.compile(r"(?::[\w:-]+:)?`+~?([^`<]+)(?:<[^`>]*>)?`+_*|\*\*?(\w[^*]*)\*\*?")


def chunk_rst(lines: Lines) -> tuple[Chunk, ...]:
    return chunk_under_headings(lines, list(_headings(lines)), paragraph_costs(lines), {})


def looks_like_rst(lines: Lines) -> bool:
    return any(_headings(lines))


def _headings(lines: Lines) -> Iterator[Heading]:
    """A title's level is the order in which its style of rule first appears."""
    levels: dict[tuple[str, bool], int] = {}
    free = 0
    for row in range(1, lines.last + 1):
        if row <= free or not _underlines(lines[row], lines[row - 1]):
            continue
        overlined = row - 2 >= free and lines[row - 2].rstrip() == lines[row].rstrip()
        first = row - 1 - overlined
        if (first == free or lines.is_blank(first - 1)) and (overlined or not lines[first][0].isspace()):
            level = levels.setdefault((lines[row][0], overlined), len(levels))
            yield Heading(_with_labels(lines, first, free), row, level, _plain(lines[row - 1]))
            free = row + 1


def _underlines(rule: str, title: str) -> bool:
    """Like docutils, forgive a rule shorter than its title if it has four characters."""
    if not _RULE.fullmatch(rule) or _RULE.fullmatch(title):
        return False
    return 0 < len(title.strip()) <= 200 and len(rule.rstrip()) >= min(len(title.strip()), 4)


def _with_labels(lines: Lines, first: int, floor: int) -> int:
    """A link target such as `.. _install:` belongs to the title below it."""
    for row in range(first - 1, floor - 1, -1):
        if _LABEL.fullmatch(lines[row]):
            first = row
        elif not lines.is_blank(row):
            break
    return first


def _plain(title: str) -> str:
    return _MARKUP.sub(lambda found: (found[1] or found[2]).strip(), title)
