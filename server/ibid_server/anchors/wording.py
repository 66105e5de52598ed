"""Decides whether two spellings of some lines differ only as a formatter's output does."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from ibid_server.anchors.cited_file import LEADER, indentation

_PROSE = frozenset({".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc", ".org", ".tex"})
_INDENTATION_MATTERS = frozenset({".py", ".pyi", ".yaml", ".yml", ".nim", ".hs", ".coffee", ".fs", ".gd"})
_EITHER_QUOTE = frozenset(
    {".py", ".pyi", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".css", ".scss"}
)
_WORDS = re.compile(r"\w+|\S")
_CODE = re.compile(r"""'''|\"\"\"|"(?:[^"\\]|\\.)*+"|(?<!\w\w\w)'(?:[^'\\]|\\.)*+'|\w+|\S""")
_OPENERS, _CLOSERS = frozenset("([{"), frozenset(")]}")


def wording(path: str, lines: Sequence[str]) -> int:
    suffix = PurePosixPath(path).suffix.lower()
    tokens = list(_tokens([line for line in lines if line.strip()], suffix))
    if suffix in _EITHER_QUOTE:
        tokens = list(map(_double_quoted, tokens))
    return int.from_bytes(hashlib.sha256("\n".join(tokens).encode("utf-8", "replace")).digest()[:4])


def _tokens(lines: Sequence[str], suffix: str) -> Iterator[str]:
    """Words, strings and signs, with a marker wherever a comment or a level of indentation begins."""
    depth, last_kind, margins = 0, "", list[int]()
    for line, following in zip(lines, [*lines[1:], ")"], strict=False):
        leader = LEADER.match(line)
        if suffix in _INDENTATION_MATTERS and depth <= 0:
            yield from _change_of_level(margins, indentation(line))
        if (kind := leader[1] if leader else "") != last_kind:
            yield f" {(last_kind := kind)}"
        is_prose = leader or suffix in _PROSE
        tokens = (_WORDS if is_prose else _CODE).findall(line, leader.end() if leader else 0)
        trailing_comma = tokens[-1] == "," and following.lstrip()[0] in _CLOSERS
        yield from tokens[:-1] if trailing_comma else tokens
        if not is_prose:
            depth = max(depth + sum((token in _OPENERS) - (token in _CLOSERS) for token in tokens), 0)


def _change_of_level(margins: list[int], margin: int) -> Iterator[str]:
    while margins and margin < margins[-1]:
        margins.pop()
        yield " dedent"
    if not margins or margin > margins[-1]:
        margins.append(margin)
        yield " indent"


def _double_quoted(token: str) -> str:
    if token == "'''":
        return '"""'
    return f'"{token[1:-1]}"' if len(token) > 1 and token[0] == "'" else token
