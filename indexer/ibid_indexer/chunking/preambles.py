"""The comments and decorators above a definition, and comments and docstrings as plain text.

Grammars disagree on where these hang in the tree, so they are found by row.
"""

import re
from bisect import bisect_left
from inspect import cleandoc
from textwrap import dedent

from tree_sitter import Node

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.syntax import Syntax, last_row

_BLANK_LINE = re.compile(rb"[ \t]*\n[ \t]*\n")
_STRING = re.compile(r"[rRuU]?(\"\"\"|'''|\"|')(.*)\1", re.DOTALL)
_LINE_MARKER = re.compile(r"^[ \t]*(?://[/!]*|#+[:!']?|--+(?: ?[|^])?|%+|;+|![>!]?)", re.MULTILINE)
_BRACKETED = re.compile(r"""(?:\(\*+|\{- ?\|?|<#|--\[\[|#=(?!=))(.*?)(?:\*\)|-\}|#>|\]\]|=#)""", re.DOTALL)
_SUMMARY_TAG = re.compile(r"</?summary>")
_MARGIN = re.compile(r"^[ \t]*\*+(?= |$)", re.MULTILINE)
_NOT_PROSE = re.compile(
    r"[ \t]*(?:[-=*/#~_+]{4,}\s*$|go:\w|\+build|eslint-|@ts-|prettier-|biome-"
    r"|noqa|nolint|NOLINT|type: ignore|pylint:|rubocop:|shellcheck "
    r"|frozen_string_literal|-\*-|clang-format|:nodoc:)"
)
_LICENCE = re.compile(r"copyright|\blicen[sc]ed?\b|spdx-|all rights reserved|\(c\) |©", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"\n\s*\n|\n\s*(?:@\w|<(?:param|returns|remarks)\b)")
_OPENING_TAG = re.compile(r"\s*(?:<p>|[@\\](?:brief|rst)\b|[@\\]file\b.*|#+ )?\s*")
_INLINE_TAG = re.compile(r"\{@\w+ ?([^{}]*)\}")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?= )|。")


class Preambles:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        comments = syntax.captures["comment"]
        self._nodes = sorted([*comments, *syntax.captures["decorator"]], key=lambda node: node.start_byte)
        self._starts = [node.start_byte for node in self._nodes]
        self._comments = {node.start_byte for node in comments}
        self._ending_on = {last_row(node): node for node in self._nodes if self._stands_alone(node)}

    def above(self, row: int) -> tuple[int, str]:
        """The first row of what leads up to `row`, and the text of its comments."""
        comments: list[str] = []
        while (node := self._leading_up_to(row, bool(comments))) and not self._is_about_the_file(node):
            row = node.start_point[0]
            if node.start_byte in self._comments:
                comments.append(self._syntax.text(node))
        doc = _from_comments(comments[::-1]) if comments else ""
        return row, "" if row == 0 and _is_licence(doc) else doc

    def ends_on(self, row: int) -> bool:
        return row in self._ending_on

    def code_between(self, start: int, end: int) -> str:
        """The text between two bytes, without comments and decorators."""
        parts = []
        for node in self._nodes[bisect_left(self._starts, start) : bisect_left(self._starts, end)]:
            parts.append(self._syntax.between(start, node.start_byte))
            start = max(start, node.end_byte)
        return "".join([*parts, self._syntax.between(start, end)])

    def file_doc(self, first_definition: int) -> tuple[int, str]:
        """The row and text of the file's docstring, or of its opening comment that is not a licence."""
        for node in self._syntax.captures["file_doc"]:
            return node.start_point[0], from_docstring(self._syntax.text(node))
        for row, comments in self._opening_comments().items():
            doc = _from_comments(comments)
            if row < first_definition and doc and not _is_licence(doc):
                return row, doc
        return 0, ""

    def _leading_up_to(self, row: int, is_documented: bool) -> Node | None:
        """A `/** … */` comment may stand one blank line above what it describes, unless it opens the file."""
        if node := self._ending_on.get(row - 1):
            return node
        node = self._ending_on.get(row - 2)
        if is_documented or node is None or node.start_point[0] == 0:
            return None
        source = self._syntax.source
        is_spaced = source.startswith(b"/**", node.start_byte) and _BLANK_LINE.match(source, node.end_byte)
        return node if is_spaced and not _is_licence(self._syntax.text(node)) else None

    def _opening_comments(self) -> dict[int, list[str]]:
        """Each block of comments above the first line of code, by its first row."""
        blocks: dict[int, list[str]] = {}
        end, first, previous = 0, 0, -2
        for node in self._nodes:
            if self._syntax.source[end : node.start_byte].strip() not in (b"", b"<?php"):
                break
            end, text = node.end_byte, self._syntax.text(node)
            if node.start_byte in self._comments and not text.startswith("#!"):
                first = first if node.start_point[0] == previous + 1 else node.start_point[0]
                blocks.setdefault(first, []).append(text)
                previous = last_row(node)
        return blocks

    def _stands_alone(self, node: Node) -> bool:
        """Whether no code shares its lines, as a definition does in `@Inject Foo foo;`."""
        end = node.end_byte
        after = self._syntax.source[end - 1 : end + 200].partition(b"\n")[0][1:].strip()
        return self._syntax.starts_line(node) and (not after or after.startswith((b"#", b"//", b"/*")))

    def _is_about_the_file(self, node: Node) -> bool:
        """A shebang, or Rust's inner doc comment. In C, `//!` is Doxygen's and describes what follows."""
        shebang = node.start_byte == 0 and self._syntax.source.startswith(b"#!")
        return shebang or node.child_by_field_name("inner") is not None


def from_docstring(literal: str) -> str:
    found = _STRING.fullmatch(literal)
    return cleandoc(found[2][: 2 * limits.MAX_DOC]).strip()[: limits.MAX_DOC] if found else ""


def _from_comments(comments: list[str]) -> str:
    text = "\n".join(map(_unmarked, comments))[: 2 * limits.MAX_DOC]
    lines = _SUMMARY_TAG.sub("", text).split("\n")
    prose = "\n".join(line.rstrip() for line in lines if not _NOT_PROSE.match(line))
    return dedent(prose).strip()[: limits.MAX_DOC]


def _is_licence(doc: str) -> bool:
    return _LICENCE.search(doc) is not None


def summary(doc: str) -> str:
    """The opening sentence, on one line."""
    text = _OPENING_TAG.sub("", _INLINE_TAG.sub(r"\1", doc), count=1)
    if text.startswith("@"):
        return ""
    text = " ".join(_PARAGRAPH_END.split(text, maxsplit=1)[0].split())
    if end := _SENTENCE_END.search(text):
        text = text[: end.end()]
    return text if len(text) <= limits.MAX_CONTEXT else text[: limits.MAX_CONTEXT].rsplit(" ", 1)[0]


def _unmarked(comment: str) -> str:
    comment = comment.rstrip()
    if comment.startswith("/*"):
        head, _, rest = comment[2:].removesuffix("*/").lstrip("*!").rstrip("*").partition("\n")
        return f"{head.strip()}\n{dedent(_MARGIN.sub('', rest))}".strip("\n")
    if bracketed := _BRACKETED.fullmatch(comment):
        return cleandoc(bracketed[1])
    if comment.startswith(('"', "@doc")):
        return from_docstring(comment.removeprefix("@doc").lstrip(" ~sS"))
    if comment.startswith("=begin"):
        return comment.partition("\n")[2].removesuffix("=end")
    return _LINE_MARKER.sub("", comment)
