"""Bare names out of qualified, generic and C-declared ones."""

import re

from tree_sitter import Node

from ibid_indexer.chunking import limits

_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)")
_WORD = re.compile(r"[\w$#]+[?!]?")
_LISP_NAME = re.compile(r"[^\W\d]\w*(?:-+>?\w+)+[?!]?")
_KEY = re.compile(r"""'[^']*'|"[^"]*"|[^\s.]+""")
_OPERATOR = re.compile(r"\boperator\b(?:\s*\(\))?[^(]*")
_PLAIN_DECLARATORS = frozenset({"reference_declarator", "parenthesized_declarator", "attributed_declarator"})


def last_name(text: str) -> str:
    """`&mut a::B<C>` gives `B`."""
    if text.isidentifier() or _LISP_NAME.fullmatch(text):
        return text[: limits.MAX_NAME]
    words = _WORD.findall(_without_arguments(text))
    return words[-1] if words else ""


def module_name(path: str) -> str:
    """`"../a/b.js"` gives `b`, and Go's `"a/b/v2"` too."""
    parts = re.sub(r"/v\d+$", "", path.strip("\"'`<> ").removeprefix("node:")).split("/")
    return parts[-1].partition(".")[0][: limits.MAX_NAME]


def qualified_name(text: str) -> list[str]:
    """`A<T>::b` gives `A` and `b`."""
    if text.isidentifier():
        return [text[: limits.MAX_NAME]]
    text = " ".join(text[: limits.MAX_NAME].split())
    if operator := _OPERATOR.search(text):
        return [*qualified_name(text[: operator.start()]), operator[0].strip()]
    if "::" in text or text[:1].isalpha():
        text = _without_arguments(text)
    return [name for part in text.split("::") if (name := _bare(part))]


def key_path(text: str, is_dotted: bool) -> list[str]:
    """`a."b.c"` gives `a` and `b.c` where dots nest keys, and is one key elsewhere."""
    keys = (key.strip("\"'`") for key in (_KEY.findall(text) if is_dotted else [" ".join(text.split())]))
    return [key[: limits.MAX_NAME] for key in keys if key]


def declared(declarator: Node) -> tuple[Node, bool]:
    """The name inside a C declarator, and whether it names a function rather than a pointer to one."""
    node, is_function = declarator, False
    while node.type.endswith("_declarator"):
        if node.type in ("function_declarator", "pointer_declarator"):
            is_function = node.type == "function_declarator"
        inner = node.named_children[0] if node.type in _PLAIN_DECLARATORS and node.named_child_count else None
        inner = inner or node.child_by_field_name("declarator")
        if inner is None:
            break
        node = inner
    return node, is_function or node.type == "operator_cast"


def _bare(name: str) -> str:
    """Drop quotes, a Ruby symbol's colon, and the macros that a C parser takes for part of a name."""
    if name.startswith(("'", '"')):
        return name.strip("\"' ")
    words = name.removeprefix(":").split()
    return next((word for word in reversed(words) if not word.isupper()), words[-1]) if words else ""


def _without_arguments(text: str) -> str:
    text, count = text[: limits.MAX_NAME], 1
    while count:
        text, count = _ARGUMENTS.subn("", text)
    return text
