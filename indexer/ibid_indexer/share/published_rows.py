"""The rows of a published repository, to and from the index's own.

Every later release must read these columns, whereas the index's rows change freely. So nothing here is
copied from them in bulk, and the reader makes the index's rows again.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from operator import attrgetter
from typing import Any, TypeVar, cast

import pyarrow as pa

from ibid_indexer.rows import rows_of
from ibid_indexer.share import tables
from ibid_indexer.store.snapshot import Snapshot
from ibid_indexer.terms import terms, words
from ibid_indexer.types import Chunk, ChunkedFile, Definition, Extracted, Metadata, Reference

Row = dict[str, Any]
T = TypeVar("T")

KIND = "chunks"
MOST_LINES = 5_000_000
PLACE = {"row": pa.int64(), "first_row": pa.int64(), "file_rows": pa.int32()}
"""A file's rows stand together and in order, so any one of them says where to find the rest."""
CONTENT = {
    "path": pa.string(),
    "language": pa.string(),
    "about": pa.string(),
    "start_line": pa.int32(),
    "end_line": pa.int32(),
    "gap": pa.string(),
    "text": pa.string(),
    "scope": pa.list_(pa.string()),
    "context": pa.string(),
    "symbols": pa.string(),
}
_DEFINED = ("name", "kind", "scope", "signature", "doc", "line", "start_line", "end_line")
_ADAPTERS: dict[type, Any] = {}
_REFERENCE_KINDS = ("call", "base", "import", "type")


def schema(dimensions: int) -> pa.Schema:
    vector = {"vector": pa.list_(pa.float16(), dimensions)} if dimensions else {}
    return tables.stamped({**PLACE, **CONTENT, "terms": pa.string(), **vector}, KIND)


def file_rows(snapshot: Snapshot, number: int, folder: str, first_row: int) -> list[Row]:
    file, lines, rows = snapshot.files[number], snapshot.lines(number), snapshot.rows_of_file(number)
    metadata = json.dumps({key: value for key, value in asdict(file.metadata).items() if value})
    path, made, last_line = f"{folder}/{file.path}", list[Row](), 0
    for place, row in enumerate(rows):
        chunk, definitions = snapshot.chunk(row), snapshot.definitions(row)
        made.append(
            {
                "row": first_row + place,
                "first_row": first_row,
                "file_rows": len(rows),
                "path": path,
                "language": file.language,
                "about": "" if place else metadata,
                "start_line": chunk.start_line,
                "end_line": chunk.end_line,
                "gap": "".join(line + "\n" for line in lines[last_line : chunk.start_line - 1]),
                "text": chunk.text,
                "scope": chunk.scope,
                "context": chunk.context,
                "symbols": _symbols_text(definitions, snapshot.references(row)),
                "terms": chunk_terms(path, chunk, definitions),
            }
        )
        last_line = chunk.end_line
    return made


def chunk_terms(path: str, chunk: Chunk, definitions: Sequence[Definition]) -> str:
    text = " ".join([path, *chunk.scope, chunk.text, chunk.context])
    return " ".join([*terms(text), *_defining(definition.name for definition in definitions)])


def query_terms(text: str, wanted: Iterable[str]) -> list[str]:
    """The wanted terms, and those that pick a name's definition out of its many uses."""
    return list(dict.fromkeys([*wanted, *_defining(words(text))]))


def text_of(rows: Sequence[Row]) -> str:
    """The file that the rows are from. Lines whose rows are left out are blank."""
    lines: list[str] = []
    for row in rows:
        start, own = row["start_line"], row["text"].split("\n")
        if not max(len(lines), 1) <= start <= row["end_line"] == start + len(own) - 1 <= MOST_LINES:
            raise ValueError("a chunk's lines are wrong")
        if start == len(lines):
            lines[-1] += own.pop(0)
        else:
            gap, room = row["gap"].split("\n")[:-1], start - 1 - len(lines)
            lines += gap if len(gap) == room else [""] * room
        lines += own
    return "\n".join(lines)


def extracted(rows: Sequence[Row]) -> Extracted:
    """One file, with a row of the index for each of these. Anyone who may write could have made them."""
    path, symbols = rows[0]["path"], [json.loads(row["symbols"]) for row in rows]
    if not isinstance(path, str) or "\0" in path or {"", ".", ".."} & set(path.split("/")):
        raise ValueError("a path leaves its repository")
    defined = [dict(zip(_DEFINED, fields, strict=True)) for some in symbols for fields in some["definitions"]]
    used = [_reference(*fields) for some in symbols for fields in some["references"]]
    fields = {"language": rows[0]["language"], "chunks": rows, "definitions": defined, "references": used}
    file = _validated(ChunkedFile, fields | {"metadata": metadata_of(rows[0])})
    lines = [line for d in file.definitions for line in (d.line, d.start_line, d.end_line)]
    if not all(0 < line <= MOST_LINES for line in (*lines, *(use.line for use in file.references))):
        raise ValueError("a symbol's line is wrong")
    return Extracted(path, b"", file.language, rows_of(path, text_of(rows), file), metadata=file.metadata)


def metadata_of(row: Row) -> Metadata:
    """Facts that a later release has added are ignored."""
    return _validated(Metadata, json.loads(row["about"] or "{}"))


def _validated(record: type[T], fields: object) -> T:
    """Raises ValueError for a value of the wrong type."""
    from pydantic import TypeAdapter

    if record not in _ADAPTERS:
        _ADAPTERS[record] = TypeAdapter(record)
    return cast(T, _ADAPTERS[record].validate_python(fields))


def _defining(names: Iterable[str]) -> list[str]:
    return [f"def:{name.lower()}" for name in names]


def _symbols_text(definitions: Sequence[Definition], references: Sequence[Reference]) -> str:
    defined = list(map(attrgetter(*_DEFINED), definitions))
    used = [(reference.name, reference.kind, reference.line) for reference in references]
    return json.dumps({"definitions": defined, "references": used}, separators=(",", ":"))


def _reference(name: object, kind: object, line: object) -> Row:
    """A kind that a later release has added counts as the weakest."""
    return {"name": name, "kind": kind if kind in _REFERENCE_KINDS else "type", "line": line}
