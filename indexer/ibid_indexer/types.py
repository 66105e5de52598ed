"""What the indexer extracts from a file. Lines count from 1 and include both ends."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

ReferenceKind = Literal["call", "base", "import", "type"]
FUNCTION_KINDS = frozenset({"function", "method", "constructor"})
KEY_KINDS = frozenset({"key", "selector"})
"""Keys of data, columns and style rules: so many, and so plainly named, that a name in code comes first."""


@dataclass(frozen=True, slots=True)
class Chunk:
    """A run of whole lines, joined by LF, or one piece of an overlong line."""

    start_line: int
    end_line: int
    text: str
    scope: tuple[str, ...] = ()
    """The symbols or headings that hold all of the chunk, outermost first, its own included."""
    context: str = ""
    """Words from elsewhere in the file that explain it: its class's or file's summary, a table's header."""


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    kind: str
    scope: tuple[str, ...]
    """The enclosing symbols, outermost first. A Go receiver or a Rust `impl` type counts as one."""
    line: int
    """The line that holds the name."""
    start_line: int
    """The first line of its leading comments and decorators."""
    end_line: int
    signature: str
    doc: str


@dataclass(frozen=True, slots=True)
class Reference:
    name: str
    kind: ReferenceKind
    line: int


@dataclass(frozen=True, slots=True)
class Metadata:
    """What a note, a document or a commit says of itself. Its values are strings, numbers and tuples."""

    title: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    """In lower case, without `#`."""
    date: str = ""
    """As YYYY-MM-DD."""
    seconds: int = 0
    """A commit's Unix time, which orders those of one day."""
    status: str = ""
    """A decision record's, as one lower-case word."""
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    """Like the two before it: a wikilink's name, or a relative link's path from the workspace folder."""
    author: str = ""
    touched: tuple[str, ...] = ()
    """The paths that a commit changed."""
    extracted: bool = False
    """Whether lines count in extracted text, and not in the file as an editor shows it."""
    pages: tuple[int, ...] = ()
    """The first line of each page of a PDF, or of each cell of a notebook."""


@dataclass(frozen=True, slots=True)
class File:
    root: Path
    path: str
    language: str
    revision: int
    """When it was indexed, in nanoseconds; 0 for text that is not stored."""
    metadata: Metadata = field(default=Metadata(), compare=False)
    source: str = ""
    """The name of the extra or remote source that it comes from."""
    commit: str = ""
    """For a file of a remote source, the commit that was published."""
    remote: bool = False


@dataclass(frozen=True, slots=True)
class ChunkedFile:
    language: str
    """A Markdown code fence's name for it, or `text`."""
    chunks: tuple[Chunk, ...]
    definitions: tuple[Definition, ...] = ()
    references: tuple[Reference, ...] = ()
    metadata: Metadata = Metadata()


class ChunkRow(NamedTuple):
    """A chunk as the store keeps it."""

    start_line: int
    end_line: int
    gap: str
    """The blank lines before it, each with its LF, so that the chunks give back the whole file."""
    text: str
    scope: tuple[str, ...]
    context: str
    key: bytes
    """The hash of the text that is embedded for it."""
    length: int
    terms: bytes
    """Term ids as 64-bit integers, with repeats."""
    definitions: list[tuple[str, str, tuple[str, ...], int, int, int, str, str]]
    references: list[tuple[str, str, int]]


class Extracted(NamedTuple):
    """The result of reading one file."""

    path: str
    digest: bytes = b""
    language: str = ""
    rows: list[ChunkRow] | None = None
    """None when the file is skipped, or has the digest that the store already knows."""
    skipped: str = ""
    metadata: Metadata = Metadata()


class FileRecord(NamedTuple):
    """What the store knows of a file. Its chunks count only while a record names their revision."""

    path: str
    size: int = 0
    mtime_ns: int = 0
    ctime_ns: int = 0
    settled: bool = False
    """False when it was read so soon after a write that another write could leave the same times."""
    digest: bytes = b""
    revision: int = 0
    chunks: int = 0
    skipped: str = ""
    deleted: bool = False


class Progress(NamedTuple):
    stage: Literal["indexing", "embedding", "describing"]
    done: int
    total: int
