"""The rows of a published repository, to and from the index's own.

Every later release must read these columns, whereas the index's rows change freely. So nothing here is
copied from them in bulk, and the reader makes the index's rows again.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any, TypeVar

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
    path, symbols = _checked_path(rows[0]["path"]), [json.loads(row["symbols"]) for row in rows]
    file = ChunkedFile(
        language=_typed(rows[0]["language"], str),
        chunks=tuple(map(_chunk, rows)),
        definitions=tuple(_definition(*fields) for some in symbols for fields in some["definitions"]),
        references=tuple(_reference(*fields) for some in symbols for fields in some["references"]),
        metadata=metadata_of(rows[0]),
    )
    return Extracted(path, b"", file.language, rows_of(path, text_of(rows), file), metadata=file.metadata)


def metadata_of(row: Row) -> Metadata:
    """Facts that a later release has added are ignored."""
    metadata, stated = Metadata(), dict(json.loads(row["about"] or "{}"))
    for key in stated.keys() & Metadata.__dataclass_fields__:
        value: Any = stated[key]
        if isinstance(value, list):
            value = tuple(_typed(item, int if key == "pages" else str) for item in value)
        metadata = replace(metadata, **{key: _typed(value, type(getattr(metadata, key)))})
    return metadata


def _defining(names: Iterable[str]) -> list[str]:
    return [f"def:{name.lower()}" for name in names]


def _symbols_text(definitions: Sequence[Definition], references: Sequence[Reference]) -> str:
    defined = [
        (d.name, d.kind, d.scope, d.signature, d.doc, d.line, d.start_line, d.end_line) for d in definitions
    ]
    used = [(reference.name, reference.kind, reference.line) for reference in references]
    return json.dumps({"definitions": defined, "references": used}, separators=(",", ":"))


def _chunk(row: Row) -> Chunk:
    return Chunk(
        row["start_line"],
        row["end_line"],
        _typed(row["text"], str),
        _names(row["scope"]),
        _typed(row["context"], str),
    )


def _definition(name: str, kind: str, scope: list[str], signature: str, doc: str, *lines: int) -> Definition:
    name, kind, signature, doc = _names([name, kind, signature, doc])
    line, start_line, end_line = map(_line, lines)
    return Definition(name, kind, _names(scope), line, start_line, end_line, signature, doc)


def _reference(name: str, kind: Any, line: int) -> Reference:
    """A kind that a later release has added counts as the weakest."""
    return Reference(_typed(name, str), kind if kind in _REFERENCE_KINDS else "type", _line(line))


def _checked_path(path: str) -> str:
    if "\0" in _typed(path, str) or {"", ".", ".."} & set(path.split("/")):
        raise ValueError("a path leaves its repository")
    return path


def _line(number: int) -> int:
    if not 0 < _typed(number, int) <= MOST_LINES:
        raise ValueError("a symbol's line is wrong")
    return number


def _names(values: list[str]) -> tuple[str, ...]:
    return tuple(_typed(value, str) for value in values)


def _typed(value: Any, expected: type[T]) -> T:
    if not isinstance(value, expected):
        raise ValueError(f"a {type(value).__name__} stands in place of a {expected.__name__}")
    return value
