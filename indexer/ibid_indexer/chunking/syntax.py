"""Parse a file and run its language's query: the only pass over the whole tree.

A query file speaks through its capture names:

- `@definition.KIND` with `@name`, or with a C `@declarator` that holds the name. `@owner` is a type that it
  belongs to from outside, `@body` is where its signature ends, and may follow the node.
  `@doc` is its docstring. Where two patterns name the same thing, the earlier one wins.
- `@definition.scope` only lends its name to the things inside it. `@definition.ignored` is an exception
  to a later pattern.
- `@local` is an anonymous function, whose variables are not definitions.
- `@comment` and `@decorator` belong to the definition below them. `@file_doc` is a module's docstring.
- `@call`, `@base`, `@import`, `@type` and `@module` (an imported path) are references.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from ibid_indexer.chunking.languages import BUNDLED, Grammar
from ibid_indexer.chunking.scripts import script_spans

Match = dict[str, list[Node]]

_INDENT = re.compile(rb"\s*+(?:template\s*+)?")
_BUNDLE_FOLDER = "SEMBLE_GRAMMARS_CACHE_DIR"
_BLANKS = bytes(code if code == ord("\n") else ord(" ") for code in range(256))


@dataclass(frozen=True, slots=True)
class Syntax:
    source: bytes
    root: Node
    definitions: list[Match]
    """In the order of their patterns."""
    captures: defaultdict[str, list[Node]]
    """Everything else, by capture name."""

    def text(self, node: Node) -> str:
        return self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")

    def starts_line(self, node: Node) -> bool:
        """A C++ template's parameters count as starting where their keyword does."""
        start, column = node.start_byte, node.start_point[1]
        return _INDENT.fullmatch(self.source, start - column, start) is not None


def parse(grammar: Grammar, text: str) -> Syntax:
    parser, query = _load(grammar.loader, grammar.name if grammar.loader == BUNDLED else "", grammar.queries)
    source = (grammar.opening + text).encode(errors="replace")
    seen = _only_scripts(grammar, text) if grammar.is_markup else _without_noise(grammar, source)
    root = parser.parse(seen).root_node
    captures: defaultdict[str, list[Node]] = defaultdict(list)
    definitions = []
    for pattern, match in QueryCursor(query).matches(root):
        if "name" in match or "declarator" in match:
            definitions.append((pattern, match))
        else:
            for name, nodes in match.items():
                captures[name] += nodes
    definitions.sort(key=lambda found: found[0])
    return Syntax(source, root, [match for _, match in definitions], captures)


def last_row(node: Node) -> int:
    """Some nodes take in the line end that follows them."""
    row, column = node.end_point
    return row if column or node.start_byte == node.end_byte else row - 1


@cache
def _load(loader: str, bundled: str, queries: str) -> tuple[Parser, Query]:
    language = _from_bundle(bundled) if bundled else Language(resolve_name(loader)())
    folder = resources.files("ibid_indexer.chunking") / "queries"
    source = "\n".join((folder / f"{name}.scm").read_text("utf-8") for name in queries.split())
    return Parser(language), Query(language, source)


def _from_bundle(name: str) -> Language:
    """The bundle unpacks a grammar into the user's cache folder, which may be read-only."""
    import semble_grammars

    get_language: Callable[[str], Language] = semble_grammars.get_language
    try:
        return get_language(name)
    except semble_grammars.GrammarLoadError:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            os.environ[_BUNDLE_FOLDER] = folder
            try:
                return get_language(name)
            finally:
                del os.environ[_BUNDLE_FOLDER]


def _only_scripts(grammar: Grammar, text: str) -> bytes:
    """Every byte keeps its place."""
    parts, done = [], 0
    for start, end in [*script_spans(text, grammar.name), (len(text), len(text))]:
        markup = text[done:start].encode(errors="replace").translate(_BLANKS)
        # A script ends with its element, even where the next begins on the same line.
        parts += [markup.replace(b" ", b";", bool(done)), text[start:end].encode(errors="replace")]
        done = end
    return b"".join(parts)


def _without_noise(grammar: Grammar, source: bytes) -> bytes:
    if not grammar.noise:
        return source
    clean = bytearray(source)
    for found in re.finditer(grammar.noise, source, re.MULTILINE):
        for group in range(1, found.re.groups + 1):
            start, end = found.span(group)
            clean[start:end] = b" " * (end - start)
    return bytes(clean)
