"""A file's definitions, nested, and the names that it uses, from its query's matches."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Node

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.names import declared, key_path, last_name, module_name, qualified_name
from ibid_indexer.chunking.preambles import Preambles, from_docstring
from ibid_indexer.chunking.syntax import Match, Syntax
from ibid_indexer.types import FUNCTION_KINDS, KEY_KINDS, Definition, Reference, ReferenceKind

VALUES = frozenset({"constant", "variable", "field", "member", "property"})
_TYPES = frozenset({"class", "struct", "union", "enum", "interface", "trait", "object", "scope"})
_OPEN_ENDED = frozenset(
    {
        "table",
        "table_array_element",
        "block_mapping_pair",
        "block_node",
        "block_mapping",
        "block_sequence",
        "block_sequence_item",
    }
)
_DEEPEST = 32
_REFERENCE_CAPTURES: tuple[tuple[str, ReferenceKind, Callable[[str], str]], ...] = (
    ("base", "base", last_name),
    ("import", "import", last_name),
    ("module", "import", module_name),
    ("call", "call", last_name),
    ("type", "type", last_name),
)
_KEYWORDS = re.compile(rb"[\w \t]*")
_PADDING = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")


@dataclass(slots=True, eq=False)
class Symbol:
    """A definition, or a block such as Rust's `impl` that only lends its name."""

    definition: Definition
    parent: "Symbol | None"
    path: tuple[str, ...]
    first: int
    last: int
    doc_row: int
    name_byte: int


@dataclass(slots=True)
class _Found:
    node: Node
    name: Node
    kind: str
    match: Match

    @property
    def last(self) -> Node:
        """Its node, or a body that follows that."""
        body = self.match.get("body")
        return body[0] if body and body[0].end_byte > self.node.end_byte else self.node


def find_symbols(syntax: Syntax, preambles: Preambles) -> list[Symbol]:
    """In file order, each before those inside it."""
    symbols = []
    around: list[tuple[int, Node | None, Symbol | None, bool]] = [(len(syntax.source), None, None, False)]
    for found in _in_order(syntax):
        end = found.last.end_byte
        # In `int a, b;` two definitions share one node, and neither holds the other.
        while around[-1][0] < end or (around[-1][1] == found.node and found.kind != "local"):
            around.pop()
        _, _, parent, is_local = around[-1]
        if found.kind == "local":
            around.append((end, None, parent, True))
        elif found.kind == "ignored" or (is_local and found.kind in VALUES) or len(around) > _DEEPEST:
            continue
        elif symbol := _symbol(syntax, preambles, found, parent, is_local):
            symbols.append(symbol)
            around.append((end, found.node, symbol, found.kind in FUNCTION_KINDS or found.kind in VALUES))
    return symbols


def _in_order(syntax: Syntax) -> list[_Found]:
    by_name: dict[int, _Found] = {}
    for match in syntax.definitions:
        capture = next(name for name in match if name.startswith("definition."))
        name = match["name"][0] if "name" in match else declared(match["declarator"][0])[0]
        if name.start_byte not in by_name:
            by_name[name.start_byte] = _Found(match[capture][0], name, capture.partition(".")[2], match)
    anonymous = [_Found(node, node, "local", {}) for node in syntax.captures["local"]]
    return sorted(
        [*by_name.values(), *anonymous],
        key=lambda found: (found.node.start_byte, -found.last.end_byte, found.name.start_byte),
    )


def _symbol(
    syntax: Syntax, preambles: Preambles, found: _Found, parent: Symbol | None, is_local: bool
) -> Symbol | None:
    names = _names(syntax, found)
    if not names or names[-1] == "_":
        return None
    path = (*(parent.path if parent else ()), *names)
    in_type = parent is not None and parent.definition.kind in _TYPES and not is_local
    kind = _kind(found, names[-1], in_type or len(names) > 1)
    node, match = found.node, found.match
    first, doc = preambles.above(node.start_point[0])
    doc_row, last = first, _last_row_of_code(syntax, found.last)
    if "doc" in match:
        doc_row, doc = match["doc"][0].start_point[0], from_docstring(syntax.text(match["doc"][0])) or doc
    body = match["body"][0] if "body" in match else None
    header = _signature(syntax, preambles, node, body, kind in VALUES or kind in ("type", "key"))
    line = found.name.start_point[0] + 1
    definition = Definition(names[-1], kind, path[:-1], line, first + 1, last + 1, header, doc)
    return Symbol(definition, parent, path, first, last, doc_row, found.name.start_byte)


def _last_row_of_code(syntax: Syntax, node: Node) -> int:
    """Some grammars end a node only where the next begins, after the blank lines and its comments."""
    while node.type in _OPEN_ENDED and (
        code := [child for child in node.children if child.type != "comment"]
    ):
        node = code[-1]
    if node.end_point[1]:
        return node.end_point[0]
    return node.start_point[0] + syntax.source[node.start_byte : node.end_byte].rstrip().count(b"\n")


def _names(syntax: Syntax, found: _Found) -> list[str]:
    text = syntax.text(found.name)
    if found.kind in KEY_KINDS or found.name.type == "attrpath":
        return key_path(text, found.name.type in ("dotted_key", "attrpath"))
    names = qualified_name(last_name(text) if found.kind == "scope" else text)
    # Elixir's `Shop.Cart` and R's `print.cart` are used by their last part, as a member is.
    if "." in text and found.name.type in ("alias", "identifier"):
        names = [part for name in names for part in name.split(".")]
    owner = last_name(syntax.text(found.match["owner"][0])) if "owner" in found.match else ""
    return [owner, *names] if owner and names else names


def _kind(found: _Found, name: str, is_member: bool) -> str:
    kind = found.kind
    if kind in VALUES and "declarator" in found.match and declared(found.match["declarator"][0])[1]:
        kind = "function"
    if kind in ("variable", "field") and name.isupper() and len(name) > 1:
        return "constant"
    return {"function": "method", "variable": "field"}.get(kind, kind) if is_member else kind


def find_references(syntax: Syntax, symbols: list[Symbol]) -> set[Reference]:
    """A definition's own name is no use of it, though some grammars take its header for a call."""
    found: set[Reference] = set()
    defined = [symbol for symbol in symbols if symbol.definition.kind != "scope"]
    taken = {(symbol.definition.line, symbol.definition.name) for symbol in defined}
    own = {symbol.name_byte for symbol in defined}
    for capture, kind, name_in in _REFERENCE_CAPTURES:
        nodes = (node for node in syntax.captures[capture] if node.start_byte not in own)
        uses = {(node.start_point[0] + 1, name_in(syntax.text(node))) for node in nodes}
        found.update(
            Reference(name, kind, line) for line, name in (uses - taken if kind == "type" else uses) if name
        )
        taken |= uses
    return found


def _signature(syntax: Syntax, preambles: Preambles, node: Node, body: Node | None, is_value: bool) -> str:
    """The header, without comments and decorators. A value has no body, so as much of it shows as fits."""
    start = _header_start(syntax, node)
    if not is_value:
        body = body or _body(node)
    end = body.start_byte if body else node.end_byte
    text = preambles.code_between(start, min(end, start + 10 * limits.MAX_SIGNATURE))
    if not body and not is_value:
        text = text.partition("{\n")[0].removesuffix("\n" + " " * node.start_point[1] + "end")
    text = " ".join(text.split())
    if node.start_point[0] != (body.start_point if body else node.end_point)[0]:
        text = _PADDING.sub("", text)
    text = text.rstrip(" :;,\\").removesuffix(" =")
    return text if len(text) <= limits.MAX_SIGNATURE else text[: limits.MAX_SIGNATURE - 1] + "…"


def _header_start(syntax: Syntax, node: Node) -> int:
    """Keywords such as `export const` or `type` stand before the node, on its line."""
    start, column = node.start_byte, node.start_point[1]
    return start - column if _KEYWORDS.fullmatch(syntax.source, start - column, start) else start


def _body(node: Node) -> Node | None:
    if body := node.child_by_field_name("body"):
        return body
    last = node.child(node.child_count - 1) if node.child_count else None
    return last if last and last.type.endswith("_body") else None
