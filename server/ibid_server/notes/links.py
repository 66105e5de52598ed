"""The links from a Markdown text to files, with where each stands in the text."""

import html
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt

from ibid_indexer.chunking.front_matter import front_matter_end
from ibid_indexer.history import commit_id
from ibid_server.anchors.format import Trait, parse_anchor
from ibid_server.errors import UsageError
from ibid_server.types import Span

SCHEME = "ibid:"
CODE_SPAN = r"(?<!`)(?P<ticks>`++)(?:(?!\n[ \t]*\n).)+?(?<!`)(?P=ticks)(?!`)"
# GitHub renders these, and then has no lines to select unless it is asked for the plain text.
_RENDERED = frozenset(
    {".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".org", ".textile", ".rdoc", ".pod"}
    | {".csv", ".tsv", ".svg", ".ipynb", ".geojson"}
)
_TARGET = r"(?P<target><[^<>\n]*>|(?:\\.|[^\s()\\]|\([^\s()]*\))++)"
_TITLE = r"""(?:\s+(?P<title>"[^"\n]*"|'[^'\n]*'|\([^()\n]*\)))?"""
_LABEL = r"\[(?P<label>(?:\\.|[^\[\]\\]|\[[^\[\]]*\]){0,1000}+)\]"
_INLINE = re.compile(rf"\\.|{CODE_SPAN}|<!--.*?-->|{_LABEL}\(\s*{_TARGET}{_TITLE}\s*\)", re.DOTALL)
_DEFINITION = re.compile(rf"^[ \t>]*(?P<link>(?!\[\^){_LABEL}:\s*{_TARGET}{_TITLE})[ \t]*$", re.MULTILINE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|[#?]|$|.*\{[{%]")
_LINES = re.compile(r"L([0-9]{1,9})(?:[C,][0-9]+)?(?:-L?([0-9]{1,9})(?:[C,][0-9]+)?)?")
_PAGE = re.compile(r"page=([0-9]{1,9})")
_SOURCE = r"(?:(?P<source>\w[\w.-]*):)??"
_ENDING = r"(?::(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9}))?|, (?:page|cell) (?P<page>[0-9]{1,9}))"
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_BLOCKS = MarkdownIt("commonmark").disable("inline")


@dataclass(frozen=True)
class Link:
    start: int
    stop: int
    label: str
    path: str
    """Decoded. It is relative to the note, or to the workspace folder if it begins with a slash."""
    lines: tuple[int, int] | None
    anchor: str | None
    is_definition: bool = False
    page: int | None = None

    @property
    def names_its_place(self) -> bool:
        return self._place_in_label() is not None

    def file(self, note_file: Path, root: Path) -> Path:
        base = root if self.path.startswith("/") else note_file.parent
        return Path(os.path.normpath(base / self.path.lstrip("/")))

    def pointed_at(self, place: Span, target: str, anchor: str) -> str:
        """The link's new text. A label that the author wrote stays."""
        if self.is_definition:
            return f'[{self.label}]: {target} "{SCHEME}{anchor}"'
        if not (old := self._place_in_label()):
            return link_text(self.label, target, anchor)
        label = replace(place, source=old["source"]).label
        ticked = self.label.startswith("`") and "`" not in label
        return link_text(f"`{label}`" if ticked else escaped_label(label), target, anchor)

    def _place_in_label(self) -> re.Match[str] | None:
        """None unless the whole label is the place that the link's target or its anchor gives."""
        paths, ranges, has_pages = [self.path], [self.lines], self.page is not None
        with suppress(UsageError):
            anchor = parse_anchor(self.anchor or "")
            paths.append(anchor.path)
            ranges.append((anchor.start_line, anchor.end_line))
            has_pages = Trait.DERIVED in anchor.traits
        label = self.label[1:-1] if re.fullmatch("`[^`]+`", self.label) else unescaped(self.label)
        if commit := commit_id(paths[-1]):
            found = re.fullmatch(f"commit {_SOURCE}(?P<hash>[0-9a-f]{{7,}})", label)
            return found if found and commit.startswith(found["hash"]) else None
        # A label may leave out the path's first folders.
        tails = (
            " ".join(path.split()).split("/", n)[-1] for path in paths for n in range(path.count("/") + 1)
        )
        if not (found := re.fullmatch(f"{_SOURCE}(?:{'|'.join(map(re.escape, tails))}){_ENDING}", label)):
            return None
        if found["page"]:
            return found if has_pages and self.page in (None, int(found["page"])) else None
        return found if (int(found["first"]), int(found["last"] or found["first"])) in ranges else None


def find_links(text: str) -> list[Link]:
    """In order. Code, comments and front matter hold none."""
    links: list[Link | None] = []
    for start, block, is_inline in _blocks(text):
        # A CR becomes one other character, so that offsets stay true.
        block = block.replace("\r\n", " \n").replace("\r", "\n")
        found = (_INLINE if is_inline else _DEFINITION).finditer(block)
        links += (_link(match, text, start, not is_inline) for match in found if match["target"])
    return list(filter(None, links))


def link_text(label: str, target: str, anchor: str) -> str:
    return f'[{label}]({target} "{SCHEME}{anchor}")'


def link_target(file: Path | None, place: Span, note_file: Path) -> str:
    """Without a `file`, as for a commit, it is a link that only an editor with ibid opens."""
    lines = f"#L{place.start_line}" + (f"-L{place.end_line}" if place.end_line > place.start_line else "")
    if file is None:
        return place.uri + lines
    try:
        path = quote(Path(os.path.relpath(file, note_file.parent)).as_posix(), errors="replace")
    except ValueError:  # Windows has no relative path to another drive.
        path = file.as_uri()
    if place.text_uri:
        return path + (f"#page={place.page}" if place.page and file.suffix.lower() == ".pdf" else "")
    return path + ("?plain=1" if file.suffix.lower() in _RENDERED else "") + lines


def escaped_label(text: str) -> str:
    return re.sub(r"[\\`*\[\]<&|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text)


def _blocks(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each run of inline text, and each run of lines outside any block, where definitions are."""
    offset = front_matter_end(text)
    lines, row = _LINE.findall(text, offset), 0
    leaves = ("inline", "fence", "code_block", "html_block")
    blocks = [
        (t.map[0], t.map[1], t.type) for t in _BLOCKS.parse(text[offset:]) if t.map and t.type in leaves
    ]
    for first, last, kind in [*blocks, (len(lines), len(lines), "end")]:
        between, block = "".join(lines[row:first]), "".join(lines[first:last])
        yield offset, between, False
        if kind == "inline":
            yield offset + len(between), block, True
        offset, row = offset + len(between) + len(block), last


def _link(match: re.Match[str], text: str, offset: int, is_definition: bool) -> Link | None:
    target = html.unescape(unescaped(match["target"].removeprefix("<").removesuffix(">")))
    title = (match["title"] or "")[1:-1]
    anchor = title.removeprefix(SCHEME) if re.match(rf"{SCHEME}\S", title) else None
    if anchor is None and _ELSEWHERE.match(target):
        return None
    address, _, fragment = target.partition("#")
    numbers = _LINES.fullmatch(fragment)
    start, stop = match.span("link" if is_definition else 0)
    return Link(
        start=offset + start,
        stop=offset + stop,
        label=text[offset + match.start("label") : offset + match.end("label")],
        path=unquote(address.partition("?")[0]),
        lines=(int(numbers[1]), int(numbers[2] or numbers[1])) if numbers else None,
        anchor=anchor,
        is_definition=is_definition,
        page=int(page[1]) if (page := _PAGE.fullmatch(fragment)) else None,
    )
