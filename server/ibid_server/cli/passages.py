"""Places and passages for a terminal: links, line numbers and colours. In a pipe they are plain text."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlsplit

import click

from ibid_indexer.system import host_for_links
from ibid_server.cli.terminal import is_styled, plain
from ibid_server.types import Citation, Reference, Span

# A lexer can take very long over a huge line.
MOST_HIGHLIGHTED_CHARS = 20_000
_TRIPLE_QUOTES = re.compile(r"(\"\"\"|''')(.*)")
_BEFORE_A_STRING = re.compile(r"#|(^|[:=(,\[+]|\breturn|\b[rfbu]{1,2})$")


def place(span: Span) -> str:
    """The span's label, as an OSC 8 link to its file."""
    label = one_line(span.label)
    if not (is_styled() and span.uri.startswith("file:")):
        return label
    parts = urlsplit(span.uri)
    # With the host's name, a terminal does not open a local file in place of one that is reached by SSH.
    host = parts.netloc or host_for_links()
    line = "" if span.text_uri else f"#{span.start_line}"
    url = f"file://{quote(host + parts.path, safe='/:%')}{line}"
    return f"\x1b]8;;{url}\x1b\\{label}\x1b]8;;\x1b\\"


def heading(span: Span, *asides: str | None) -> str:
    origin = f"{span.author}, {span.date}" if span.is_commit else span.at_commit
    words = (one_line(aside) for aside in (origin, *asides) if aside)
    return "  ".join([click.style(place(span), fg="magenta", bold=True), *words])


def passage(span: Span, text: str, *asides: str | None) -> str:
    return "\n".join([heading(span, *asides), *_numbered(span, text, len(str(span.end_line)))])


def excerpt(cited: Sequence[Citation]) -> str:
    """Passages of one file under one heading. The numbers show the gaps."""
    first, width = cited[0], len(str(cited[-1].end_line))
    lines = (line for one in cited for line in _numbered(one, one.quote, width))
    return "\n".join(
        [heading(replace(first, end_line=cited[-1].end_line), first.symbol, first.retirement), *lines]
    )


def line_at(one: Reference) -> str:
    """As grep prints it."""
    return f"{click.style(place(one), fg='magenta')}:{plain(one.gist)}"


def quickfix_entry(span: Span, line: int, column: int, text: str) -> str:
    """Its path counts from the current folder, as an editor there needs it."""
    if span.text_uri:
        return f"{one_line(span.label)}: {plain(text)}"
    from urllib.request import url2pathname

    file = Path(url2pathname(span.uri.removeprefix("file:")))
    path = os.path.relpath(file) if file.drive == Path.cwd().drive else str(file)
    return f"{one_line(path)}:{line}:{column}: {plain(text)}"


def one_line(text: str) -> str:
    """A name with a line break in it must not pass for two lines of output."""
    return plain(text).replace("\n", r"\n").replace("\t", r"\t")


def _numbered(span: Span, text: str, width: int) -> Iterator[str]:
    for number, line in enumerate(_highlighted(span, plain(text)), span.start_line):
        yield f"{click.style(f'{number:>{width}}', dim=True)}  {line}"


def _highlighted(span: Span, text: str) -> list[str]:
    """In the terminal's own sixteen colours, which suit its theme whether that is light or dark."""
    lines = text.split("\n")
    if not is_styled() or span.is_commit or len(text) > MOST_HIGHLIGHTED_CHARS:
        return lines
    from pygments import highlight
    from pygments.formatters import TerminalFormatter
    from pygments.lexers import get_lexer_for_filename
    from pygments.token import Token
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_for_filename(PurePosixPath(span.path).name, stripnl=False, startinline=True)
    except ClassNotFound:
        return lines
    colours = {
        Token: "",
        Token.Comment: "brightblack",
        Token.Keyword: "blue",
        Token.Operator.Word: "blue",
        Token.Name.Function: "cyan",
        Token.Name.Class: "cyan",
        Token.Name.Tag: "blue",
        Token.String: "green",
        Token.Number: "yellow",
        Token.Generic.Heading: "**",
        Token.Generic.Subheading: "**",
    }
    formatter = TerminalFormatter(colorscheme={token: (colour, colour) for token, colour in colours.items()})
    opening = _open_docstring(text) if lexer.name == "Python" else []
    coloured = highlight("\n".join([*opening, text, ""]), lexer, formatter).split("\n")
    coloured = coloured[len(opening) :][: len(lines)]
    return coloured if list(map(click.unstyle, coloured)) == lines else lines


def _open_docstring(text: str) -> list[str]:
    """The line that has to come first if the text starts inside a docstring."""
    quotes = _TRIPLE_QUOTES.search(text)
    if quotes is None or quotes[2].strip():
        return []
    last_line = text[: quotes.start()].rstrip().rpartition("\n")[2]
    return [] if _BEFORE_A_STRING.search(last_line) else [quotes[1]]
