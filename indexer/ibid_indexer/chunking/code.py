"""Code to chunks, by its syntax tree: where a long section is cut, and what explains each piece."""

from collections.abc import Iterator
from functools import cache
from operator import attrgetter

from tree_sitter import Node

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.languages import Grammar
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.chunking.preambles import Preambles, summary
from ibid_indexer.chunking.scripts import calls_in_markup, script_spans
from ibid_indexer.chunking.sections import Section, find_sections
from ibid_indexer.chunking.symbols import Symbol, find_references, find_symbols
from ibid_indexer.chunking.syntax import Syntax, last_row, parse
from ibid_indexer.chunking.windows import chunk_windows, to_chunks, windows
from ibid_indexer.types import Chunk, ChunkedFile, Reference

# In levels of nesting.
_INSIDE_TEXT = 3
_AFTER_A_HEADER = 20

_BODIES = ("block", "body", "body_statement", "compound_statement", "_list")
_TEXT = ("string", "comment", "heredoc", "text", "token_tree")


def chunk_code(grammar: Grammar, lines: Lines) -> ChunkedFile:
    in_markup = set(calls_in_markup(lines.text, grammar.name)) if grammar.is_markup else set()
    if grammar.is_markup and not any(script_spans(lines.text, grammar.name)):
        return ChunkedFile(grammar.name, chunk_windows(lines), (), _in_order(in_markup))
    syntax = parse(grammar, lines.text)
    preambles = Preambles(syntax)
    symbols = find_symbols(syntax, preambles)
    definitions = tuple(symbol.definition for symbol in symbols if symbol.definition.kind != "scope")
    references = _in_order(find_references(syntax, symbols) | in_markup)
    return ChunkedFile(
        grammar.name, tuple(_chunks(lines, syntax, preambles, symbols)), definitions, references
    )


def _in_order(references: set[Reference]) -> tuple[Reference, ...]:
    return tuple(sorted(references, key=attrgetter("line", "name", "kind")))


def _chunks(lines: Lines, syntax: Syntax, preambles: Preambles, symbols: list[Symbol]) -> Iterator[Chunk]:
    # By path and not by nesting, so that a Go method or a Rust `impl` finds its type.
    documented = {symbol.path: symbol for symbol in reversed(symbols) if symbol.definition.doc}
    file_doc, summary_of = preambles.file_doc(symbols[0].first if symbols else lines.last + 1), cache(summary)
    for section in find_sections(lines, symbols):
        fits = lines.size(section.first, section.last) <= limits.MAX_CHUNK
        costs = {} if fits else _statement_costs(syntax, preambles, section.first, section.last)
        docs = [*_docs(section, documented), file_doc]
        for first, last in windows(lines, section.first, section.last, costs):
            # The innermost summary that is not among the chunk's own rows says what it is part of.
            summaries = (summary_of(doc) for row, doc in docs if not first <= row <= last)
            yield from to_chunks(lines, first, last, section.scope, next(filter(None, summaries), ""))


def _statement_costs(syntax: Syntax, preambles: Preambles, first: int, last: int) -> dict[int, int]:
    """Where long code may be cut: the depth of each statement that starts a line between two rows."""
    costs: dict[int, int] = {}
    pending = [(syntax.root, 0)]
    while pending:
        node, depth = pending.pop()
        children = _children_between(node, first, last)
        for child in children:
            row = child.start_point[0]
            if row > node.start_point[0] and syntax.starts_line(child) and not preambles.ends_on(row - 1):
                costs.setdefault(row, depth + _opening_cost(node, child))
            # Not only nodes above the limit: a smaller one may not fit together with its header.
            if child.end_byte - child.start_byte > limits.MAX_CHUNK // 2:
                pending.append((child, depth + 1))
        if _is_long_text(node):
            rows = range(max(node.start_point[0] + 1, first), min(last_row(node), last) + 1)
            costs.update({row: depth + _INSIDE_TEXT for row in rows if row not in costs})
    return costs


def _children_between(node: Node, first: int, last: int) -> list[Node]:
    """Seeks rather than lists, because a class's thousand methods each ask for their own rows."""
    cursor, children = node.walk(), []
    more = cursor.goto_first_child_for_point((first, 0)) is not None
    while more and (child := cursor.node) and child.start_point[0] <= last:
        children.append(child)
        more = cursor.goto_next_sibling()
    return children


def _opening_cost(node: Node, child: Node) -> int:
    """A cut before a body, or before the first thing in it, parts it from its header."""
    is_first = node.named_child_count > 0 and child == node.named_child(0)
    return _AFTER_A_HEADER if is_first or child.type.endswith(_BODIES) else 0


def _is_long_text(node: Node) -> bool:
    is_text = not node.child_count or any(word in node.type for word in _TEXT)
    return is_text and node.end_byte - node.start_byte > limits.MAX_CHUNK - limits.MIN_CHUNK


def _docs(section: Section, documented: dict[tuple[str, ...], Symbol]) -> Iterator[tuple[int, str]]:
    """The row and text of the doc of each symbol that holds the section, innermost first."""
    owner, length = section.owner, len(section.scope)
    # Overloads share a path, so a definition answers for itself.
    if owner and owner.path == section.scope and owner.definition.kind != "scope":
        yield owner.doc_row, owner.definition.doc
        length -= 1
    for end in range(length, 0, -1):
        if outer := documented.get(section.scope[:end]):
            yield outer.doc_row, outer.definition.doc
