"""The block of YAML or TOML that may open a note."""

import re

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?=[^\n]*\S)(.*?)^(?:\1|\.\.\.)[ \t]*(?=\r?$)", re.DOTALL | re.MULTILINE
)
_SETTING = re.compile(r"^[\w\"'.-][\w\"'. -]*[:=]", re.MULTILINE)


def find_front_matter(text: str) -> re.Match[str] | None:
    """Its groups are the fence and what it holds."""
    found = _FRONT_MATTER.match(text)
    return found if found and _SETTING.search(found[2]) else None


def front_matter_end(text: str) -> int:
    """The offset at which the note's own text starts."""
    return found.end() if (found := find_front_matter(text)) else 0
