"""Word's paragraphs, tables and notes, written out in the order that a reader meets them."""

import re
from collections.abc import Iterator

from ibid_indexer.documents.draft import Draft, one_line
from ibid_indexer.documents.word.package import Element, Part, qn

_HEADING_STYLE = re.compile(r"heading ?([1-9])")
_BODY_LEVEL = 9
_P, _TABLE, _ROW, _CELL, _BOX = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:txbxContent"))
_TEXTS = frozenset({qn("w:t"), qn("m:t")})
_MARKS = {
    **dict.fromkeys(map(qn, ("w:tab", "w:ptab")), "\t"),
    **dict.fromkeys(map(qn, ("w:br", "w:cr")), "\n"),
    qn("w:noBreakHyphen"): "-",
}
_NOTE_MARKS = {qn(f"w:{kind}Reference"): kind for kind in ("footnote", "endnote", "comment")}
_DIAGRAM = qn("dgm:relIds")
# A text box is stored twice, the second time as a fallback for older readers.
_UNREAD = frozenset(map(qn, ("mc:Fallback", "w:del", "w:moveFrom", "w:pPr", "w:rt")))
_PAGE_NUMBER = re.compile(r"(?:page|of|[\W\d])*", re.IGNORECASE)


class Writer:
    def __init__(self, main: Part, draft: Draft) -> None:
        self._main, self._draft = main, draft
        styles = (style for part in main.related("styles") for style in part.root.findall(qn("w:style")))
        self._styles = {style.get(qn("w:styleId")): style for style in styles}
        self._notes = {
            (kind, note.get(qn("w:id"), "")): note
            for kind in _NOTE_MARKS.values()
            for part in main.related(f"{kind}s")
            for note in part.root
        }
        self._drop_cap = ""

    def write_document(self) -> None:
        [body] = self._main.root.findall(qn("w:body"))
        self._write(body)
        self._draft.block(self._drop_cap)
        if margins := dict.fromkeys([*self._margins("header"), *self._margins("footer")]):
            self._draft.end_sections()
            self._draft.block("\n".join(margins))

    def _margins(self, kind: str) -> Iterator[str]:
        for part in self._main.related(kind):
            texts = map(_all_text, (part.root, *_outermost(part.root, _BOX)))
            yield from (f"{kind.title()}: {text}" for text in texts if not _PAGE_NUMBER.fullmatch(text))

    def _write(self, container: Element) -> None:
        for block in _outermost(container, _P, _TABLE):
            if block.tag == _P:
                self._paragraph(block)
            else:
                self._table(block)

    def _paragraph(self, paragraph: Element) -> None:
        text, lineage = self._drop_cap + _text(paragraph), [paragraph, *self._styles_of(paragraph)]
        names = [(_value(style, "w:name") or "").lower() for style in lineage[1:]]
        self._drop_cap = text if _is_drop_cap(paragraph) else ""
        if self._drop_cap or any(name.startswith("toc ") for name in names):
            return
        if (level := _heading_level(lineage, names)) is not None:
            self._draft.heading(level, text)
        elif text.strip():
            self._draft.block(_bullet(lineage) + text)
        self._write_attached(paragraph)

    def _table(self, table: Element) -> None:
        rows = [list(_outermost(row, _CELL)) for row in _outermost(table, _ROW)]
        if all(len(row) == 1 for row in rows):  # a frame around ordinary text
            for [cell] in rows:
                self._write(cell)
        else:
            self._draft.table(_cell_texts(rows))
            self._write_attached(table)

    def _write_attached(self, block: Element) -> None:
        """Text boxes, diagrams, footnotes and comments follow the text that they belong to."""
        for box in _outermost(block, _BOX):
            self._write(box)
        for diagram in _outermost(block, _DIAGRAM):
            if part := self._main.by_id(diagram.get(qn("r:dm"))):
                self._draft.block("\n".join(_diagram_lines(part.root)))
        for mark in _outermost(block, *_NOTE_MARKS):
            note = self._notes.pop((_NOTE_MARKS[mark.tag], mark.get(qn("w:id"))), None)
            if note is not None and (text := _all_text(note)):
                self._draft.block(f"{_label(note)}: {text}")

    def _styles_of(self, paragraph: Element) -> list[Element]:
        """Its style, then those that it is based on."""
        styles: list[Element] = []
        style = self._styles.get(_value(paragraph, "w:pPr", "w:pStyle"))
        while style is not None and style not in styles:
            styles.append(style)
            style = self._styles.get(_value(style, "w:basedOn"))
        return styles


def _label(note: Element) -> str:
    if note.tag != qn("w:comment"):
        return "Note"
    return f"Comment by {author}" if (author := one_line(note.get(qn("w:author"), ""))) else "Comment"


def _diagram_lines(model: Element) -> Iterator[str]:
    for shape in model.iter(qn("dgm:t")):
        lines = ("".join(run.text or " " for run in line.iter(qn("a:t"), qn("a:br"))) for line in shape)
        if text := one_line(" ".join(lines)):
            yield f"- {text}"


def _is_drop_cap(paragraph: Element) -> bool:
    """Word keeps a large first letter in a paragraph of its own."""
    frame = paragraph.find(f"{qn('w:pPr')}/{qn('w:framePr')}")
    return frame is not None and frame.get(qn("w:dropCap")) in ("drop", "margin")


def _heading_level(lineage: list[Element], style_names: list[str]) -> int | None:
    """Built-in styles have English names in the file, whatever language Word shows."""
    if style_names[:1] == ["title"]:
        return 0
    if (outline := _setting(lineage, "w:outlineLvl")).isdecimal():
        return int(outline) + 1 if int(outline) < _BODY_LEVEL else None
    return next((int(found[1]) for found in map(_HEADING_STYLE.fullmatch, style_names) if found), None)


def _bullet(lineage: list[Element]) -> str:
    if _setting(lineage, "w:numPr", "w:numId") in ("", "0"):
        return ""
    depth = _setting(lineage, "w:numPr", "w:ilvl")
    return "  " * (int(depth[0]) if depth.isdecimal() else 0) + "- "


def _cell_texts(rows: list[list[Element]]) -> Iterator[list[str]]:
    """A merged cell's text stands in each of its rows, and its other columns are kept."""
    above: list[str] = []
    for row in rows:
        texts: list[str] = []
        for cell in row:
            continues = _value(cell, "w:tcPr", "w:vMerge") in ("", "continue") and len(texts) < len(above)
            texts.append(above[len(texts)] if continues else _all_text(cell))
            texts += [""] * (int((_value(cell, "w:tcPr", "w:gridSpan") or "1")[:2]) - 1)
        yield (above := texts)


def _setting(lineage: list[Element], *path: str) -> str:
    return next(filter(None, (_value(each, "w:pPr", *path) for each in lineage)), "")


def _value(element: Element, *path: str) -> str | None:
    found = element.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(qn("w:val"), ""))


def _outermost(element: Element, *tags: str) -> Iterator[Element]:
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNREAD and child.tag != _BOX:
            yield from _outermost(child, *tags)


def _text(paragraph: Element) -> str:
    parts = _outermost(paragraph, *_TEXTS, *_MARKS)
    return "".join(_MARKS.get(part.tag) or part.text or "" for part in parts)


def _all_text(container: Element) -> str:
    return one_line(" ".join(map(_text, _outermost(container, _P))))
