"""The code inside a web page or a component: its scripts, and the expressions in its markup."""

import re
from collections.abc import Iterator

from ibid_indexer.types import Reference

Span = tuple[int, int]

_FRONT_MATTER = r"\A\s*---[ \t]*\n(?P<front>.*?)^---"
_BLOCKS = re.compile(
    rf"{_FRONT_MATTER}|<!--.*?(?:-->|\Z)|<style\b.*?(?:</style|\Z)"
    r"""|<script\b(?P<attributes>(?:"[^"\n]*+"|[^<>])*+)(?<!/)>(?P<script>.*?)(?:</script|\Z)""",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_IS_DATA = re.compile(r"""\btype=["']?+(?!module|\w+/(?:javascript|typescript|babel|jsx)\b)""", re.IGNORECASE)
_COMPONENT = r"(?P<component><[A-Z][a-z][\w.]*)"
# Handlers, and the directives of Vue, Alpine and Angular.
_ATTRIBUTE = r"""(?<=\s)(?:[:@*(\[]|[vx]-|on)[\w.:()\[\]-]*+=(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)')"""
_TAGS = r"\{\{(?P<value>(?:(?!\{\{).)*?)\}\}|[{<]%(?P<tag>(?:(?![{<]%).)*?)%[}>]"
_IN_TEMPLATE = re.compile(f"{_COMPONENT}|{_ATTRIBUTE}|{_TAGS}", re.DOTALL)
_BRACES = r"\{(?P<value>(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+)\}"
_IN_BRACES = re.compile(f"{_COMPONENT}|{_BRACES}")
_CALL = re.compile(r"""'[^'\n]*'|"[^"\n]*"|(?<![\w$])([A-Za-z_$][\w$]*+)\(|<([A-Z]\w*)""")


def script_spans(text: str, language: str) -> Iterator[Span]:
    for block in _BLOCKS.finditer(text):
        if block["front"] and language == "astro":
            yield block.span("front")
        elif block["script"] and not _IS_DATA.search(block["attributes"]):
            yield block.span("script")


def expression_spans(text: str, language: str) -> Iterator[Span]:
    """Those outside scripts, styles and comments."""
    markup = _BLOCKS.sub(lambda block: " " * len(block[0]), text)
    for found in (_IN_BRACES if language in ("svelte", "astro") else _IN_TEMPLATE).finditer(markup):
        yield found.span(found.lastgroup or 0)


def calls_in_markup(text: str, language: str) -> Iterator[Reference]:
    """A component's tag counts as a call of it."""
    line, counted = 1, 0
    for start, end in expression_spans(text, language):
        for call in _CALL.finditer(text, start, end):
            line, counted = line + text.count("\n", counted, call.start()), call.start()
            if name := call[1] or call[2]:
                yield Reference(name, "call", line)
