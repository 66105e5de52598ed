"""The files, lines and names that a note's prose speaks of."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from markdown_it import MarkdownIt

from ibid_indexer.chunking.front_matter import front_matter_end

REACH = 400
_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
_PATH = r"(?:[\w.@-]{1,80}/){0,20}[\w.-]{1,80}\.[A-Za-z]\w{0,9}"
_LINES = r"(?::|#L)(?P<first>[0-9]{1,9})(?::[0-9]+|-L?(?P<last>[0-9]{1,9}))?"
_FILE = re.compile(rf"(?:\./)?(?P<path>{_PATH})(?:{_LINES})?")
_NAME = re.compile(r"[~$@]?(?P<name>[^\W\d]\w*(?:(?:\.|::|#)[^\W\d]\w*)*)(?P<call>\([^()]*\))?(?:=\S*)?")
# A link's label, a title and an address are stepped over: they say themselves where they lead.
_SPAN = re.compile(
    r"\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])|\b\w{1,20}://\S+|:(?:ref|doc|term):`[^`]*`|~~[^~]*~~"
    r"|(?<!`)(?P<ticks>``?)(?P<code>[^`]+)(?P=ticks)(?![`_])"
    rf"|(?<![^\s(])(?P<bare>{_PATH}(?::[0-9]+(?:-[0-9]+)?)?|\w{{1,80}}\(\))(?![\w/-])"
)
_SENTENCE_END = re.compile(r"(?<!\be\.g|\bi\.e)(?<!\betc)[.!?]\s+")


@dataclass(frozen=True, kw_only=True)
class Mention:
    offset: int
    text: str
    """As it is written."""
    name: str
    """A path, or a name with its owners. `a.b` may be either."""
    may_be_file: bool
    is_call: bool = False
    last_line: int | None = None
    before: str
    after: str
    """With `before`, the rest of its sentence, in which code and links are blotted out."""
    section: int


@dataclass(frozen=True)
class Page:
    mentions: list[Mention]
    examples: set[str]
    """The words of its code blocks."""
    excused: set[str]
    """The words of its comments."""


def read_page(text: str) -> Page:
    end = front_matter_end(text)
    starts = list(accumulate((len(line) + 1 for line in text[end:].split("\n")), initial=end))
    page, section, done = Page([], set(), set()), 0, 0
    for block in _BLOCKS.parse(text[end:]):
        section += block.type == "heading_open"
        if block.type in ("fence", "code_block"):
            page.examples.update(_words(f"{block.info} {block.content}"))
        elif block.type == "inline" and block.map and block.map[1] > done:  # A row's cells share its line.
            start, stop, done = starts[block.map[0]], starts[block.map[1]], block.map[1]
            page.mentions.extend(_mentions(text[start:stop], start, section))
    page.excused.update(_words(" ".join(re.findall(r"(?:<!--|^\.\.) ibid: ignore (.*)", text, re.MULTILINE))))
    return page


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text) + [word.strip(".") for word in re.findall(r"[\w.-]+", text)]


def _mentions(block: str, offset: int, section: int) -> Iterator[Mention]:
    words = _SPAN.sub(lambda span: "`" * len(span[0]), block)
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(words)), len(block)]
    for span in _SPAN.finditer(block):
        text = (span["code"] or span["bare"] or "").strip()
        file, name = _FILE.fullmatch(text), _NAME.fullmatch(text)
        # Outside backticks, `a.b` is as likely to be a slip or a product.
        if not (file or name) or (span["bare"] and not re.search("[/:(]", text)):
            continue
        sentence = bisect_right(ends, span.start())
        yield Mention(
            offset=offset + span.start(),
            text=text,
            name=file["path"] if file else name["name"] if name else "",
            may_be_file=bool(file),
            is_call=bool(name and name["call"]),
            last_line=int(file["last"] or file["first"]) if file and file["first"] else None,
            before=words[max(ends[sentence - 1], span.start() - REACH) : span.start()],
            after=words[span.end() : min(ends[sentence], span.end() + REACH)],
            section=section,
        )
