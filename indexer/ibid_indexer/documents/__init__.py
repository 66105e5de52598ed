"""Any file to its text and chunks. A document's text is extracted first, by a parser that loads on use."""

import re
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from ibid_indexer.chunking import chunk_file, chunk_plain, language_of
from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery.reading import legible_text, read_bytes, read_text, worth_indexing
from ibid_indexer.documents.boards import board_text
from ibid_indexer.documents.draft import Document
from ibid_indexer.documents.notes import note_metadata
from ibid_indexer.documents.notes.markup import NOTES
from ibid_indexer.documents.parser_process import ParserProcess
from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode

_BINARY = frozenset({"pdf", "docx"})
_CRASHED = "crashes its parser, or takes it too long; export it again to index it"
_EXTRACTED = _BINARY | {"notebook"}
_MARKED_UP = frozenset({"html", "notebook", "canvas"})
_APPLICATION = re.compile(r"(?:^|/)(?:_?(?:templates|layouts|includes|partials)|jinja2)/|\.component\.html$")
_SECONDS_FOR_TEXT = 120.0


def is_slow(path: str) -> bool:
    """Whether the file can take seconds to read, and so should wait until the code is searchable."""
    language = language_of(path)
    return language in _EXTRACTED or (language == "html" and not _APPLICATION.search(path))


def load(root: Path, path: str, config: IndexConfig, unsaved: str | None = None) -> str | bytes:
    """What `extract` takes. Raises like `read_text`."""
    language = language_of(path)
    if unsaved is not None and language not in _BINARY:
        text = legible_text(path, unsaved, config)
        return text if language in _MARKED_UP else worth_indexing(path, text, config)
    if language in ("html", "canvas"):
        return legible_text(path, decode(read_bytes(root, path, config)), config)
    if language not in _EXTRACTED:
        return read_text(root, path, config)
    data = read_bytes(root, path, config)
    if not data:
        raise SkippedError("empty file")
    return data if language in _BINARY else decode(data)


def extract(path: str, content: str | bytes, config: IndexConfig) -> Document:
    language = language_of(path)
    if isinstance(content, bytes):
        if language == "pdf":
            from ibid_indexer.documents.pdf import read_pdf

            return read_pdf(content, config)
        from ibid_indexer.documents.word import read_word

        return read_word(content, config)
    if language == "notebook":
        from ibid_indexer.documents.notebook import read_notebook

        return read_notebook(content, config)
    if language == "html":
        from ibid_indexer.documents.webpage import read_webpage

        if not _APPLICATION.search(path) and (page := read_webpage(path, content, config)):
            return page
        worth_indexing(path, content, config)
    if language == "canvas":
        return _read_board(path, content)
    chunked = chunk_file(path, content)
    if chunked.language in NOTES:
        chunked = replace(chunked, metadata=note_metadata(path, content, chunked))
    return Document(content, chunked)


def _read_board(path: str, source: str) -> Document:
    """Its first heading is only some card's, and so is no title."""
    text = board_text(source.strip() or "{}")
    chunked = chunk_file("board.md", text)
    metadata = replace(note_metadata(path, text, chunked), title="", extracted=True)
    return Document(text, replace(chunked, language="canvas", metadata=metadata))


def extract_plain(path: str, content: str | bytes, config: IndexConfig) -> Document:
    """With no parser, for a file that has crashed or hung one."""
    if isinstance(content, bytes) or language_of(path) in _EXTRACTED | {"canvas"}:
        raise SkippedError(_CRASHED)
    return Document(content, chunk_plain(path, worth_indexing(path, content, config)))


def text_of(root: Path, path: str, config: IndexConfig) -> str:
    """The text that a file's chunks are made of. No native parser runs in the calling process."""
    content = load(root, path, config)
    if isinstance(content, str):
        return extract(path, content, config).text if language_of(path) in _MARKED_UP else content
    text, reason = _text_from_child(path, content, config)
    if reason:
        raise SkippedError(reason)
    return text


# An answer's citations often share a document.
@lru_cache(maxsize=2)
def _text_from_child(path: str, data: bytes, config: IndexConfig) -> tuple[str, str]:
    with closing(ParserProcess()) as child:
        return child.run(partial(_text_or_reason, path, data, config), _SECONDS_FOR_TEXT) or ("", _CRASHED)


def _text_or_reason(path: str, data: bytes, config: IndexConfig) -> tuple[str, str]:
    try:
        return extract(path, data, config).text, ""
    except SkippedError as error:
        return "", str(error)
