"""A Jupyter notebook's text, cell by cell, with what its cells print and without image data."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ibid_indexer.chunking import chunk_file, limits
from ibid_indexer.chunking.headings import Heading
from ibid_indexer.chunking.languages import GRAMMARS
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.chunking.markdown import markdown_headings
from ibid_indexer.config import IndexConfig
from ibid_indexer.documents.draft import Document, Draft, printable
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import split_lines
from ibid_indexer.types import Chunk, ChunkedFile, Definition, Metadata, Reference

MAX_OUTPUT = 600
"""How many characters of a cell's output are kept. The rest is mostly logs and data."""

_DATA_URI = re.compile(r"(data:[\w.+-]+/[\w.+-]+);base64,[A-Za-z0-9+/=]+")
_ENCODED = re.compile(r"[A-Za-z0-9+/=]{120,}")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_PLACEHOLDER = re.compile(r"\s*\[?<[^\n]*>\]?\s*")
_MAGIC = re.compile(r"^([ \t]*)[%!](?=[%\w])", re.MULTILINE)
_KERNEL_NAMES = {"c++": "cpp", "c#": "csharp"}


def read_notebook(source: str, config: IndexConfig) -> Document:
    try:
        notebook = json.loads(source)
        cells = [(cell["cell_type"], _source(cell), _output(cell)) for cell in _cells(notebook)]
        language = _language(notebook.get("metadata") or {})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise SkippedError("corrupt notebook; resolve its conflicts or save it again to index it") from error
    writer = _Writer(Draft(config), language)
    for cell in cells:
        writer.cell(*cell)
    return writer.finish()


class _Writer:
    def __init__(self, draft: Draft, language: str) -> None:
        self._draft, self._language = draft, language
        self._chunks: list[Chunk] = []
        self._definitions: list[Definition] = []
        self._references: list[Reference] = []
        self._path: list[Heading] = []
        self._title = ""

    def cell(self, kind: str, source: str, output: str) -> None:
        self._draft.page()
        if kind == "code":
            self._add(source, self._code(source))
        elif kind == "raw":
            self._add(source, chunk_file("cell", source))
        else:
            self._prose(source)
        self._add(output, chunk_file("cell", output))

    def finish(self) -> Document:
        metadata = Metadata(title=self._title, extracted=True, pages=tuple(self._draft.pages))
        symbols = tuple(self._definitions), tuple(self._references)
        return Document(
            "\n".join(self._draft.rows), ChunkedFile("notebook", tuple(self._chunks), *symbols, metadata)
        )

    def _code(self, source: str) -> ChunkedFile:
        if self._language not in GRAMMARS:
            return chunk_file("cell", source)
        from ibid_indexer.chunking.code import chunk_code

        # IPython's `%magic` and `!shell` lines would derail the grammar, so it sees comments.
        parsed = _MAGIC.sub(r"\1#", source) if self._language == "python" else source
        chunked = chunk_code(GRAMMARS[self._language], Lines(parsed))
        return replace(chunked, chunks=tuple(_with_text_of(source, parsed, chunked.chunks)))

    def _prose(self, source: str) -> None:
        headings = markdown_headings(Lines(source))
        if headings:
            self._path = [outer for outer in self._path if outer.level < headings[0].level]
            self._title = self._title or headings[0].title[: limits.MAX_NAME]
        self._add(source, chunk_file("cell.md", source))
        for heading in headings:
            self._path = [*(outer for outer in self._path if outer.level < heading.level), heading]

    def _add(self, text: str, chunked: ChunkedFile) -> None:
        by, path = len(self._draft.rows), tuple(heading.title[: limits.MAX_NAME] for heading in self._path)
        self._draft.block(text)
        self._chunks += (
            replace(c, start_line=c.start_line + by, end_line=c.end_line + by, scope=path + c.scope)
            for c in chunked.chunks
        )
        self._definitions += (
            replace(d, line=d.line + by, start_line=d.start_line + by, end_line=d.end_line + by)
            for d in chunked.definitions
        )
        self._references += (replace(each, line=each.line + by) for each in chunked.references)


def _with_text_of(source: str, parsed: str, chunks: tuple[Chunk, ...]) -> Iterator[Chunk]:
    """The two texts have the same length, and only white space lies between chunks."""
    end = 0
    for chunk in chunks:
        start = parsed.index(chunk.text, end)
        end = start + len(chunk.text)
        yield replace(chunk, text=source[start:end])


def _cells(notebook: Any) -> list[Any]:
    """Before version 4 of the format, cells were in worksheets."""
    sheets = [notebook] if "cells" in notebook else notebook["worksheets"]
    return [cell for sheet in sheets for cell in sheet["cells"]]


def _language(metadata: Any) -> str:
    kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    name = str(info.get("name") or kernel.get("language") or "python").lower()
    return _KERNEL_NAMES.get(name, name)


def _source(cell: Any) -> str:
    return _tidy("".join(cell.get("source") or cell.get("input") or ""))


def _output(cell: Any) -> str:
    text = _tidy(_COLOUR.sub("", "\n".join(filter(None, map(_printed, cell.get("outputs") or ())))))
    if len(text) > MAX_OUTPUT:
        text = (text[:MAX_OUTPUT].rpartition("\n")[0] or text[:MAX_OUTPUT]).rstrip() + "\n…"
    return f"Output:\n{text}" if text else ""


def _printed(output: Any) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    data = output.get("data") or {}
    text = "".join(output.get("text") or data.get("text/markdown") or data.get("text/plain") or "")
    # A progress bar redraws its line after a carriage return.
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.rstrip().split("\n"))
    return "" if _PLACEHOLDER.fullmatch(text) else "\n".join(lines)


def _tidy(text: str) -> str:
    text = _ENCODED.sub("…", _DATA_URI.sub(r"\1", printable(text)))
    return "\n".join(line.rstrip() for line in split_lines(text)).rstrip()
