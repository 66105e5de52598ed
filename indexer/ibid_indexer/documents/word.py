"""A Word file's text, with tracked changes accepted, without headers, footers or table of contents.

mammoth cannot do this job: it moves footnotes to the end, and misses styles that are based on a heading.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from ibid_indexer.config import IndexConfig
from ibid_indexer.documents.draft import Document, Draft, one_line
from ibid_indexer.errors import SkippedError
from ibid_indexer.types import Metadata

Element = Any

_OLE_FILE = b"\xd0\xcf\x11\xe0"
_UNPACKED_FACTOR = 4
_HEADING_STYLE = re.compile(r"heading ?([1-9])")
_BODY_LEVEL = 9
_P, _TABLE, _ROW, _CELL, _BOX = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:txbxContent"))
_TEXTS = frozenset({qn("w:t"), qn("m:t")})
_MARKS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_NOTE_MARKS = {qn("w:footnoteReference"): "footnote", qn("w:endnoteReference"): "endnote"}
# A text box is stored twice, the second time for older readers.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNREAD = frozenset({_FALLBACK, *map(qn, ("w:del", "w:moveFrom", "w:pPr", "w:rt"))})


def read_word(data: bytes, config: IndexConfig) -> Document:
    if data.startswith(_OLE_FILE):
        raise SkippedError(
            "encrypted, or in Word's old format; save it as .docx with no password to index it"
        )
    draft = Draft(config)
    try:
        _check_unpacked_size(data, config)
        file = docx.Document(io.BytesIO(data))
        _Writer(file, draft).write(file.element.body)
        title = one_line(file.core_properties.title or "")
    except SkippedError:
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx each have their own for bad input
        raise SkippedError("corrupt Word file; save it again to index it") from error
    if not draft.rows:
        raise SkippedError("no text in it, as in a scan; run OCR on it to index it")
    return draft.finish("docx", Metadata(title="" if title == "Word Document" else title))


def _check_unpacked_size(data: bytes, config: IndexConfig) -> None:
    """The listed sizes can be trusted, as zipfile reads no further than they say."""
    limit = config.max_document_bytes * _UNPACKED_FACTOR
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise SkippedError(
                f"unpacks to more than {limit:,} bytes; raise `max_document_bytes` to index it"
            )


class _Writer:
    def __init__(self, file: Any, draft: Draft) -> None:
        self._draft = draft
        self._styles = {
            style.get(qn("w:styleId")): style for style in file.styles.element.findall(qn("w:style"))
        }
        self._notes = _notes(file)

    def write(self, container: Element) -> None:
        for block in _outermost(container, _P, _TABLE):
            if block.tag == _P:
                self._paragraph(block)
            else:
                self._table(block)

    def _paragraph(self, paragraph: Element) -> None:
        text, lineage = _text(paragraph), [paragraph, *self._styles_of(paragraph)]
        names = [(_value(style, "w:name") or "").lower() for style in lineage[1:]]
        if any(name.startswith("toc ") for name in names):
            return
        if (level := _heading_level(lineage, names)) is not None:
            self._draft.heading(level, text)
        elif text.strip():
            self._draft.block(_bullet(lineage) + text)
        for box in _outermost(paragraph, _BOX):
            self.write(box)
        self._write_notes(paragraph)

    def _table(self, table: Element) -> None:
        rows = [list(_outermost(row, _CELL)) for row in _outermost(table, _ROW)]
        if all(len(row) == 1 for row in rows):  # a frame around ordinary text
            for [cell] in rows:
                self.write(cell)
        else:
            self._draft.table(_cell_texts(rows))
            self._write_notes(table)

    def _write_notes(self, block: Element) -> None:
        """A footnote follows the text that it belongs to."""
        for mark in _outermost(block, *_NOTE_MARKS):
            if note := self._notes.pop((_NOTE_MARKS[mark.tag], mark.get(qn("w:id"))), ""):
                self._draft.block(f"Note: {note}")

    def _styles_of(self, paragraph: Element) -> list[Element]:
        """Its style, then those that it is based on."""
        styles: list[Element] = []
        style = self._styles.get(_value(paragraph, "w:pPr", "w:pStyle"))
        while style is not None and style not in styles:
            styles.append(style)
            style = self._styles.get(_value(style, "w:basedOn"))
        return styles


def _notes(file: Any) -> dict[tuple[str, str], str]:
    return {
        (kind, note.get(qn("w:id"), "")): _all_text(note)
        for relation in file.part.rels.values()
        for kind in _NOTE_MARKS.values()
        if relation.reltype.endswith(f"/{kind}s") and not relation.is_external
        for note in parse_xml(relation.target_part.blob)
    }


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
