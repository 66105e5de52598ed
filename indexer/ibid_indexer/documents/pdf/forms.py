"""What is filled into a page's form, or typed onto the page, each value beside its label."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

from ibid_indexer.documents.draft import one_line
from ibid_indexer.documents.pdf.fragments import Fragment, Page, turned

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_USUAL_SIZE = 10.0


def with_entries(page: Page, source: pypdfium2.PdfPage) -> Page:
    """Values are stored after the page's text, where they would pass for a column of their own."""
    entries = [_placed(text, box, page) for text, box in _entries(source)]
    drawn = sorted([*page.fragments, *entries], key=lambda each: each.place)
    fragments = [replace(each, place=place) for place, each in enumerate(drawn)] if entries else drawn
    return page._replace(fragments=fragments)


def _entries(page: pypdfium2.PdfPage) -> Iterator[tuple[str, raw.FS_RECTF]]:
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, number), raw.FS_RECTF()
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        text = "" if is_hidden else one_line(_value(page.formenv, annotation))
        is_placed = raw.FPDFAnnot_GetRect(annotation, box)
        raw.FPDFPage_CloseAnnot(annotation)
        if text and is_placed:
            yield text, box


def _value(form: Any, annotation: Any) -> str:
    subtype, entry = raw.FPDFAnnot_GetSubtype(annotation), partial(raw.FPDFAnnot_GetStringValue, annotation)
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return _string(entry, b"Contents") if subtype == raw.FPDF_ANNOT_FREETEXT else ""
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if kind in _BOXES or (kind < 0 and _string(entry, b"AS")):
        return "[ ]" if _string(entry, b"AS") in ("", "Off") else "[x]"
    if kind < 0:  # Merging PDFs often loses the form, and keeps its fields.
        return _string(entry, b"V")
    if raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    chosen = _chosen(form, annotation) if kind in _CHOICES else ""
    return chosen or _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _chosen(form: Any, annotation: Any) -> str:
    """The field's value may be a code for what it shows."""
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = (option for option in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, option))
    return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, option) for option in chosen)


def _string(get: Callable[..., int], *arguments: object) -> str:
    buffer = ctypes.create_string_buffer(size := get(*arguments, None, 0))
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _placed(text: str, box: raw.FS_RECTF, page: Page) -> Fragment:
    corners = turned(box.left, box.top, page.turn), turned(box.right, box.bottom, page.turn)
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(*corners, strict=True))

    def distance(each: Fragment) -> tuple[float, float]:
        above, below = top - each.baseline, each.baseline - each.size / 2 - bottom
        return max(above, below, 0), max(each.left - right, left - each.right, 0)

    label = min(page.fragments, key=distance, default=Fragment("", left, left, bottom, _USUAL_SIZE, False))
    baseline = min(bottom, top + label.size) if distance(label)[0] else label.baseline
    right = min(right, left + len(text) * label.size / 2)
    return Fragment(text, left, right, baseline, label.size, False, label.place)
