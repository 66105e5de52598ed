"""A file's chunks as rows for the store, each with its terms and the symbols in its lines."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from ibid_indexer.terms import ID_BYTES, Field, packed_id, packed_terms
from ibid_indexer.text import split_lines
from ibid_indexer.types import KEY_KINDS, Chunk, ChunkedFile, ChunkRow, Definition, Reference

KEY_BYTES = 16
_Symbol = TypeVar("_Symbol", Definition, Reference)


def digest(content: str | bytes) -> bytes:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    return hashlib.sha256(data).digest()[:KEY_BYTES]


def embedded_text(chunk: Chunk) -> str:
    """The path stays out of it, so that renaming a file embeds nothing."""
    return "\n".join(part for part in (" > ".join(chunk.scope), chunk.text, chunk.context) if part)


def rows_of(path: str, text: str, chunked: ChunkedFile) -> list[ChunkRow]:
    lines, chunks, metadata = split_lines(text), chunked.chunks, chunked.metadata
    path_terms = packed_terms(Field.PATH, path.rpartition(".")[0] or path)
    names = packed_terms(
        Field.TITLE, " ".join(dict.fromkeys([metadata.title, *metadata.aliases, *metadata.tags]))
    )
    symbols = zip(_by_chunk(chunks, chunked.definitions), _by_chunk(chunks, chunked.references), strict=True)
    rows: list[ChunkRow] = []
    last_line = 0
    for chunk, (definitions, references) in zip(chunks, symbols, strict=True):
        gap = "".join([line + "\n" for line in lines[last_line : chunk.start_line - 1]])
        rows.append(_row(chunk, gap, path_terms if rows else path_terms + names, definitions, references))
        last_line = chunk.end_line
    return rows


def _by_chunk(chunks: Sequence[Chunk], symbols: Sequence[_Symbol]) -> list[list[_Symbol]]:
    starts = [chunk.start_line for chunk in chunks]
    groups: list[list[_Symbol]] = [[] for _ in chunks]
    for symbol in symbols if chunks else ():
        groups[max(bisect_right(starts, symbol.line) - 1, 0)].append(symbol)
    return groups


def _row(
    chunk: Chunk, gap: str, file_terms: bytes, definitions: list[Definition], references: list[Reference]
) -> ChunkRow:
    body = packed_terms(Field.BODY, chunk.text)
    names = [definition.name for definition in definitions if definition.kind not in KEY_KINDS]
    title = " ".join(dict.fromkeys([*chunk.scope, *names]))
    terms = [
        body,
        file_terms,
        packed_terms(Field.TITLE, title),
        packed_terms(Field.CONTEXT, chunk.context),
        *[packed_id(Field.DEFINES, name) for name in names],
        *[
            packed_id(Field.KEY, definition.name)
            for definition in definitions
            if definition.kind in KEY_KINDS
        ],
        *[_reference_id(reference.kind, reference.name) for reference in references],
    ]
    return ChunkRow(
        start_line=chunk.start_line,
        end_line=chunk.end_line,
        gap=gap,
        text=chunk.text,
        scope=chunk.scope,
        context=chunk.context,
        key=digest(embedded_text(chunk)),
        length=len(body) // ID_BYTES,
        terms=b"".join(terms),
        definitions=[
            (d.name, d.kind, d.scope, d.line, d.start_line, d.end_line, d.signature, d.doc)
            for d in definitions
        ],
        references=[(reference.name, reference.kind, reference.line) for reference in references],
    )


@lru_cache(maxsize=1 << 14)
def _reference_id(kind: str, name: str) -> bytes:
    return packed_id(Field(kind), name)
