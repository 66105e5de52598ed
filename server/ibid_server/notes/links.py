"""The links from a Markdown text to files, with where each stands in the text."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt, rules_inline
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline

from ibid_indexer.chunking.front_matter import front_matter_end
from ibid_indexer.history import commit_id
from ibid_server.anchors.format import Trait, parse_anchor
from ibid_server.errors import UsageError
from ibid_server.types import Span

SCHEME = "ibid:"
# GitHub renders these, and then has no lines to select unless it is asked for the plain text.
_RENDERED = frozenset(
    {".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".org", ".textile", ".rdoc", ".pod"}
    | {".csv", ".tsv", ".svg", ".ipynb", ".geojson"}
)
_QUOTE_MARKS = re.compile(r"^[ \t>]+", re.MULTILINE)
_DEFINED = re.compile(r"\[(?:\\.|[^\]\\])*\]", re.DOTALL)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|[#?]|$|.*\{[{%]")
_LINES = re.compile(r"L([0-9]{1,9})(?:[C,][0-9]+)?(?:-L?([0-9]{1,9})(?:[C,][0-9]+)?)?")
_PAGE = re.compile(r"page=([0-9]{1,9})")
_SOURCE = r"(?:(?P<source>\w[\w.-]*):)??"
_ENDING = r"(?::(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9}))?|, (?:page|cell) (?P<page>[0-9]{1,9}))"
# The library looks 20 brackets deep from every bracket, so it is shown only those near a label's end.
_OPENING = r"!?\[(?:[^\[]*+\[){0,15}?[^\[]*?\]\("
_PLAIN = re.compile(rf"(?:[^\\`<!\[\]]+|[!\[]+(?=[!\[]{{32}})|(?!{_OPENING})[!\[])++")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


class _Markdown(MarkdownIt):
    """Leaves each target as it is written, and notes where an inline link stands, which the library omits."""

    def __init__(self) -> None:
        super().__init__("commonmark", {"inline_definitions": True})
        self.core.ruler.disable("inline")
        self.inline.ruler.at("text", self._skip_plain)
        self.inline.ruler.at("link", partial(self._placed, rules_inline.link))
        self.inline.ruler.at("image", partial(self._placed, rules_inline.image))

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True

    def _skip_plain(self, state: StateInline, _silent: bool) -> bool:
        if plain := _PLAIN.match(state.src, state.pos, state.posMax):
            state.pos = plain.end()
        return bool(plain)

    def _placed(self, rule: RuleFuncInlineType, state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if (found := rule(state, silent)) and not silent:
            start = state.src.index("[", start)
            token = next(token for token in state.tokens[count:] if token.attrs)
            token.meta["offsets"] = start, self.helpers.parseLinkLabel(state, start), state.pos
        return found


_MARKDOWN = _Markdown()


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
        label = " ".join(_unquoted(self.label).split())
        label = label[1:-1] if re.fullmatch("`[^`]+`", label) else unescaped(label)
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
    offset = front_matter_end(text)
    starts = list(accumulate(map(len, _LINE.findall(text, offset)), initial=offset))
    links: list[Link | None] = []
    for block in _MARKDOWN.parse(text[offset:]):
        if block.map and block.type in ("inline", "definition"):
            start, stop = (starts[row] for row in block.map)
            if block.type == "inline":
                links += _inline_links(text, start, stop)
            elif (label := _DEFINED.search(text, start)) and not label[0].startswith("[^"):  # a footnote
                offsets = label.start(), label.end() - 1, start + len(text[start:stop].rstrip())
                links.append(_link(text, offsets, block.meta["url"], block.meta["title"], is_definition=True))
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


def _inline_links(text: str, start: int, stop: int) -> Iterator[Link | None]:
    """An image inside a link is part of its label."""
    block, end = _unquoted(text[start:stop]), 0
    for token in _MARKDOWN.inline.parse(block, _MARKDOWN, {}, []) if "](" in block else ():
        if (offsets := token.meta.get("offsets")) and offsets[0] >= end:
            target, end = token.attrs.get("href", token.attrs.get("src")), offsets[-1]
            yield _link(text, [start + at for at in offsets], str(target), str(token.attrs.get("title", "")))


def _unquoted(text: str) -> str:
    """Spaces stand for a block quote's marks and for CR, so that offsets stay true."""
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    return _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)


def _link(
    text: str, offsets: Sequence[int], target: str, title: str, is_definition: bool = False
) -> Link | None:
    """`offsets` are those of the label's two brackets, and of the link's end."""
    anchor = title.removeprefix(SCHEME) if re.match(rf"{SCHEME}\S", title) else None
    if anchor is None and _ELSEWHERE.match(target):
        return None
    address, _, fragment = target.partition("#")
    numbers = _LINES.fullmatch(fragment)
    start, label_end, stop = offsets
    return Link(
        start=start,
        stop=stop,
        label=text[start + 1 : label_end],
        path=unquote(address.partition("?")[0]),
        lines=(int(numbers[1]), int(numbers[2] or numbers[1])) if numbers else None,
        anchor=anchor,
        is_definition=is_definition,
        page=int(page[1]) if (page := _PAGE.fullmatch(fragment)) else None,
    )
