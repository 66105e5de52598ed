"""Which lines of a saved answer or an exported conversation are ibid's. The rest are the user's."""

import re
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256

from markdown_it import MarkdownIt

NOTE_MARK, CONVERSATION_MARK = "<!-- ibid note", "<!-- ibid conversation"
REMARK = (
    r"\((?:unverified|contradicted|notice|no answer|nearest passages|\w+ since the answer)"
    r"(?:: [^\r\n]*?)?\)"
)
_BLOCKS = MarkdownIt("commonmark").disable(["inline", "text_join"])
# A formatter may wrap a mark, and turn its stars into underscores.
_MARK = re.compile(
    r'\[(?:\\.|[^\[\]\\])*+\]\([^\s()]*+\s+"ibid:[^"]*"\)|(?P<stars>\*\*?|_)'
    + REMARK.replace(" ", r"\s").replace(r"[^\r\n]*?", ".{0,2000}?")
    + "(?P=stars)",
    re.DOTALL,
)
_SENTENCE_END = re.compile(r"(?<!\be\.g|\bi\.e)(?<!\.\.|vs)[.!?]\s+(?=[A-Z`])|[.!?]\n(?=\w)")
_WORD = re.compile(r"\w")


def is_saved_answer(text: str) -> bool:
    return text[:100].lstrip().startswith((NOTE_MARK, CONVERSATION_MARK))


@lru_cache(maxsize=1024)
def written_rows(text: str) -> frozenset[int]:
    """They count from 0. A line that both have written in is the user's."""
    is_note = text.lstrip().startswith(NOTE_MARK)
    return frozenset(_in_note(text) if is_note else _in_conversation(text))


def _in_conversation(text: str) -> Iterator[int]:
    """Its opening comment lists a hash of each line."""
    hashes = set(text.partition("-->")[0].split())
    for row, line in enumerate(text.split("\n")):
        digest = sha256(line.strip().encode("utf-8", "replace")).hexdigest()[:6]
        if digest in hashes or line.startswith(CONVERSATION_MARK):
            yield row


def _in_note(text: str) -> Iterator[int]:
    """Each claim of ibid's has a citation or a verdict after it, and that outlasts a formatter."""
    blocks = [(one, range(*one.map)) for one in _BLOCKS.parse(text) if one.map and not one.nesting]
    for place, (block, rows) in enumerate(blocks):
        following = "".join(one.content for one, _ in blocks[place + 1 : place + 2])
        is_title = place == 1 and block.level == 1 and text.split("\n")[rows[0]].startswith("# ")
        is_marked = _MARK.match(following) and not following.startswith("(notice", 1)
        if place == 0 or is_title or (block.type == "fence" and is_marked):
            yield from rows
        elif block.type == "inline" and _MARK.search(block.content):
            yield from set(rows).difference(rows[0] + row for row in _unmarked_rows(block.content))


def _unmarked_rows(paragraph: str) -> Iterator[int]:
    start = 0
    for mark in [*_MARK.finditer(paragraph), None]:
        ends = [end.start() for end in _SENTENCE_END.finditer(paragraph, start, mark.start())] if mark else []
        stop = max(ends, default=start) if mark else len(paragraph)
        if word := _WORD.search(paragraph, start, stop):
            yield from range(paragraph.count("\n", 0, word.start()), paragraph.count("\n", 0, stop) + 1)
        start = mark.end() if mark else stop
