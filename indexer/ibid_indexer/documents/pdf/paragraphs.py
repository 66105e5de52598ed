"""Lines in reading order to paragraphs and headings, told by their spacing, size and weight."""

import re
from collections import Counter
from itertools import pairwise

from ibid_indexer.chunking import limits
from ibid_indexer.documents.draft import Draft
from ibid_indexer.documents.pdf.fragments import BROKEN_WORD, CELL, Fragment, runs_of

LARGER = 1.12
"""How much larger than the body a heading is, unless it is bold."""

_PARAGRAPH_GAP = 1.2
"""In usual line distances."""
_WIDEST_LEADING = 2.5
_HEADING_LINES = 3
_MOST_CARRIED = 5
_BOLD_HEADING = 80
_NO_HEADING = re.compile(r"\. ?\. ?\.|[.,;]$")
_SENTENCE_END = re.compile(r"[.!?]\d?(?:\s|$)")
_LEADER = re.compile(r" ?(?:\. ?){5,}\t?")
_NUMBERED = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.? ")
_CELL_AFTER_NUMBER = re.compile(r"^([\dA-Z.]{1,8})\t")
_WORDS = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(rf"(\w*){BROKEN_WORD}(\s?)(\w*)(\S*) ?")
_UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]"
_WRAP_IN_UNSPACED_TEXT = re.compile(rf"(?<=[^\n]{{12}}{_UNSPACED})(?<![。！？])\n(?={_UNSPACED})")  # noqa: RUF001


def body_size(pages: list[list[Fragment]]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1.0)


def write_pages(pages: list[list[Fragment]], draft: Draft) -> None:
    size, leading = body_size(pages), _leading(pages)
    blocks = [runs_of(page, lambda block, line: _continues(block[-1], line, leading)) for page in pages]
    styles = {_style(block) for page in blocks for block in page if _is_heading(block, size)}
    levels = {style: level for level, style in enumerate(sorted(styles, reverse=True), 1)}
    words = Counter(word for page in pages for line in page for word in _WORDS.findall(line.text.lower()))
    header = ""
    for page in blocks:
        texts = [_unbroken("\n".join(line.text for line in block), words) for block in page]
        draft.page(_carried("".join(draft.rows[-2:]), "".join(texts[:1])))
        for block, text in zip(page, texts, strict=True):
            if _is_heading(block, size):
                draft.heading(levels[_style(block)], text)
                header = ""
            else:
                text = _with_cells(_LEADER.sub(" … ", text))
                draft.block(text, header := _table_header(text, header))


def _carried(last_line: str, first_block: str) -> int:
    """How many of a page's lines it takes to end the sentence that the page before left open."""
    end = _SENTENCE_END.search(first_block)
    if not (end and first_block[0].islower() and last_line[-1:].isalpha()) or last_line.startswith("#"):
        return 0
    lines = first_block.count("\n", 0, end.start()) + 1
    return lines if lines <= _MOST_CARRIED else 0


def _with_cells(text: str) -> str:
    """Wide gaps in one line of a paragraph come from justifying it."""
    lines = text.split("\n")
    gapped = [False, *(CELL in line for line in lines), False]
    return "\n".join(
        line.replace(CELL, " | " if len(lines) < 3 or gapped[row] or gapped[row + 2] else " ")
        for row, line in enumerate(lines)
    )


def _table_header(text: str, above: str) -> str:
    """Empty unless the text is rows of cells. A table's rows may be far apart, or go on overleaf."""
    lines = text.split("\n")
    rows = [line for line in lines if " | " in line]
    return above or rows[0] if len(rows) * 2 > len(lines) else ""


def _leading(pages: list[list[Fragment]]) -> float:
    """The usual distance between the lines of a paragraph, in font sizes."""
    steps = (round((b.baseline - a.baseline) / a.size, 1) for page in pages for a, b in pairwise(page))
    counts = Counter(step for step in steps if 0.8 < step < _WIDEST_LEADING)
    return min((step for step in counts if counts[step] * 3 >= max(counts.values())), default=1.2)


def _continues(before: Fragment, line: Fragment, leading: float) -> bool:
    if before.text.endswith(BROKEN_WORD):
        return True
    if max(before.size, line.size) > min(before.size, line.size) * LARGER:
        return False
    if before.bold != line.bold and not line.text[0].islower() and CELL not in before.text:
        return False
    step = (line.baseline - before.baseline) / line.size
    # A sentence runs on from the foot of one column to the head of the next.
    return step <= leading * _PARAGRAPH_GAP if step > 0 else line.text[0].islower()


def _is_heading(block: list[Fragment], body: float) -> bool:
    text = " ".join(line.text for line in block)
    if len(block) > _HEADING_LINES or len(text) > limits.MAX_NAME or sum(map(str.isalpha, text)) < 2:
        return False
    if _NO_HEADING.search(text) or CELL in _CELL_AFTER_NUMBER.sub("", text):
        return False
    is_bold = all(line.bold for line in block) and len(text) <= _BOLD_HEADING
    return block[0].size > body * LARGER or (is_bold and block[0].size > body * 0.95)


def _style(block: list[Fragment]) -> tuple[int, int]:
    """Greater for an outer heading. Among headings of one size, `2.1` is inside `2`."""
    number = _NUMBERED.match(block[0].text)
    return round(block[0].size), -number[1].count(".") if number else 0


def _unbroken(text: str, words: Counter[str]) -> str:
    """A word that a line's end broke is mended. A compound keeps its hyphen."""

    def mend(found: re.Match[str]) -> str:
        head, space, tail, rest = found.groups()
        is_compound = _is_compound(head.lower(), tail.lower(), words) or rest.startswith("-")
        hyphen = "-" if is_compound or not tail or tail[0].isupper() != head[-1:].isupper() else ""
        return f"{head}{hyphen}{tail}{rest}{space}"

    text = _BROKEN.sub(mend, text).replace("\n\n", "\n") if BROKEN_WORD in text else text
    return _WRAP_IN_UNSPACED_TEXT.sub("", text)


def _is_compound(head: str, tail: str, words: Counter[str]) -> bool:
    """By how the document spells it elsewhere, or else by whether it has both halves as words."""
    return head + tail not in words and (f"{head}-{tail}" in words or min(words[head], words[tail]) > 1)
