"""Markdown to chunks, by its headings and blocks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.front_matter import front_matter_end
from ibid_indexer.chunking.headings import Heading, chunk_under_headings
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.chunking.saved_answers import is_saved_answer, written_rows
from ibid_indexer.types import Chunk

_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
# In MDX, Markdown goes on inside components, however deeply it is indented.
_MDX_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join", "code", "html_block"])
_INLINE = MarkdownIt("commonmark").enable("strikethrough")

_HEADING_INDENT = re.compile(r"^ {4,}+(?=#{2,6} )", re.MULTILINE)
_HEADING_ID = re.compile(r"\{ ?(?:#|/\*)[^{}]*\}\s*$")
_LEAVES = frozenset({"paragraph_open", "fence", "code_block", "html_block", "table_open"})


def chunk_markdown(lines: Lines, is_mdx: bool = False) -> tuple[Chunk, ...]:
    text = _without_front_matter(lines.text)
    tokens = _MDX_BLOCKS.parse(_HEADING_INDENT.sub("", text)) if is_mdx else _BLOCKS.parse(text)
    headings = list(_headings(tokens))
    costs, headers = _costs(lines, tokens), _table_headers(lines, tokens)
    return chunk_under_headings(lines, headings, costs, headers, _changes_of_author(lines))


def markdown_headings(lines: Lines) -> list[Heading]:
    return list(_headings(_BLOCKS.parse(_without_front_matter(lines.text))))


def _changes_of_author(lines: Lines) -> list[int]:
    """In a saved answer, a chunk is wholly ibid's or wholly the user's."""
    if not is_saved_answer(lines.text):
        return []
    written = written_rows(lines.text)
    rows = (row for row in range(lines.last + 1) if not lines.is_blank(row))
    return [row for before, row in pairwise(rows) if (before in written) != (row in written)]


def _without_front_matter(text: str) -> str:
    """Blank it for the parser, which would take its closing line for a heading's underline."""
    end = front_matter_end(text)
    return "\n" * text.count("\n", 0, end) + text[end:]


def _headings(tokens: list[Token]) -> Iterator[Heading]:
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            yield Heading(token.map[0], token.map[1] - 1, int(token.tag[1:]), _plain(inline.content))


def _plain(title: str) -> str:
    [inline] = _INLINE.parseInline(_HEADING_ID.sub("", title[: limits.MAX_LINE]))
    words = (token for token in inline.children or () if token.type != "html_inline")
    return "".join(" " if token.type.endswith("break") else token.content for token in words)


def _costs(lines: Lines, tokens: list[Token]) -> dict[int, int]:
    """Cuts fall between blocks, and inside one only if it is too large to stay whole."""
    costs: dict[int, int] = {}
    whole_until = -1
    for token in tokens:
        if not token.map or token.map[0] <= whole_until:
            continue
        first, last = lines.trim(token.map[0], min(token.map[1] - 1, lines.last))
        costs.setdefault(first, token.level)
        if lines.size(first, last) <= limits.MAX_CHUNK:
            whole_until = last
        elif token.type in _LEAVES:
            header_rows = 3 if token.type == "table_open" else 1
            costs.update(dict.fromkeys(range(first + header_rows, last + 1), token.level + 1))
            whole_until = last
    return costs


def _table_headers(lines: Lines, tokens: list[Token]) -> dict[int, str]:
    headers: dict[int, str] = {}
    for token in tokens:
        if token.type == "table_open" and token.map:
            first, end = token.map
            header = " ".join(lines[first].split())[: limits.MAX_CONTEXT]
            headers.update(dict.fromkeys(range(first + 1, end), header))
    return headers
