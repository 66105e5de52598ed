"""An anchor's fields, and its spelling. docs/reference.md outlines both."""

import base64
import re
import struct
import zlib
from dataclasses import dataclass
from enum import IntFlag
from pathlib import PurePath

from ibid_server.errors import UsageError

VERSION = 1
MALFORMED = "The anchor is damaged. Use a citation's anchor exactly as ibid gave it, or cite the lines again."
_SPELLING = re.compile(r"([0-9]{1,6})\.([A-Za-z0-9_-]{1,8000})")
_HASHES = struct.Struct(">IIHIH5H")
_COUNTERS = 11
_LISTS = "HIH"


class Context(IntFlag):
    """The ways in which a copy's surroundings can equal those of the cited text."""

    SCOPE = 1
    BEFORE = 2
    AFTER = 4
    FAR_BEFORE = 8
    FAR_AFTER = 16
    ALL_AT_ONCE = 32


NOTHING = Context(0)
BOTH_SIDES = Context.BEFORE | Context.AFTER
EVERYTHING = Context(63)


class Trait(IntFlag):
    PIECE = 1
    """The text is part of a line."""
    UNSAVED = 2
    """The file did not hold the text, so its surroundings are unknown."""
    CROWDED = 4
    """Other files may hold twins that `twin_paths` leaves out."""
    DERIVED = 8
    """The text is the index's, of a document or a commit, and not what a file holds."""
    REMOTE = 16
    """The file is a remote source's, and `folder` is the hash of that source's name."""


@dataclass(frozen=True, kw_only=True)
class Anchor:
    """A twin is another copy of the cited text that existed when the anchor was made."""

    path: str
    start_line: int
    line_count: int
    traits: Trait
    length: int
    gist: int
    """With `length`, what a search for the text looks for."""
    wording: int
    """Survives only a formatter's changes."""
    spelling: int
    """Survives no change."""
    file: int
    folder: int
    context: tuple[int, ...]
    """A hash for each of the first five members of `Context`."""
    reach: tuple[int, int]
    """How many characters `BEFORE` and `AFTER` cover."""
    samples: tuple[int, ...]
    """Hashes of evenly spaced parts of the text, which find it after an edit."""
    unique: int
    """A bit each for `BEFORE`, `AFTER` and the samples: whether the file held it only once."""
    terms: tuple[int, ...]
    """Rare search terms, which find the files that it may have moved to."""
    twins_above: int = 0
    twins_below: int = 0
    shared_at_home: Context = NOTHING
    """What twins in the same file have too, and so proves nothing."""
    shared_away: Context = NOTHING
    twin_paths: tuple[int, ...] = ()

    @property
    def end_line(self) -> int:
        return self.start_line + self.line_count - 1

    @property
    def twins_at_home(self) -> int:
        return self.twins_above + self.twins_below

    @property
    def has_twins_away(self) -> bool:
        return bool(self.twin_paths) or Trait.CROWDED in self.traits

    def __str__(self) -> str:
        data = _HASHES.pack(self.gist, self.wording, self.spelling, self.file, self.folder, *self.context)
        place = (self.start_line, self.line_count, self.length, self.traits)
        twins = (self.twins_above, self.twins_below, self.shared_at_home, self.shared_away)
        data += b"".join(_varint(int(number)) for number in (*place, *twins, *self.reach, self.unique))
        for code, items in zip(_LISTS, (self.samples, self.terms, self.twin_paths), strict=True):
            data += struct.pack(f">B{len(items)}{code}", len(items), *items)
        data += self.path.encode("utf-8", "replace")
        return f"{VERSION}.{base64.urlsafe_b64encode(data + _checksum(data)).decode().rstrip('=')}"


def parse_anchor(text: str) -> Anchor:
    version = re.match(r"[0-9]{1,6}(?=\.)", text)
    if version and int(version[0]) > VERSION:
        raise UsageError(f"The anchor has version {version[0]}, and this ibid reads {VERSION}. Upgrade ibid.")
    if not (spelled := _SPELLING.fullmatch(text)) or int(spelled[1]) != VERSION:
        raise UsageError(MALFORMED)
    try:
        return _unpacked(base64.urlsafe_b64decode(spelled[2] + "=="))
    except (ValueError, IndexError, struct.error):
        raise UsageError(MALFORMED) from None


def short_hash(text: str) -> int:
    return long_hash(text) >> 16


def long_hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def _unpacked(data: bytes) -> Anchor:
    if _checksum(data[:-2]) != data[-2:]:
        raise ValueError
    gist, wording, spelling, file, folder, *context = _HASHES.unpack_from(data)
    rest = bytearray(data[_HASHES.size : -2])
    counters = [_take_varint(rest) for _ in range(_COUNTERS)]
    start, count, length, traits, above, below, home, away, before, after, unique = counters
    samples, terms, twin_paths = (_take_list(rest, code) for code in _LISTS)
    path = PurePath(rest.decode())
    if not start or not count or not path.parts or path.anchor or ".." in path.parts or 0 in rest:
        raise ValueError
    return Anchor(
        path=rest.decode(),
        start_line=start,
        line_count=count,
        traits=Trait(traits),
        length=length,
        gist=gist,
        wording=wording,
        spelling=spelling,
        file=file,
        folder=folder,
        context=tuple(context),
        reach=(before, after),
        samples=samples,
        unique=unique,
        terms=terms,
        twins_above=above,
        twins_below=below,
        shared_at_home=Context(home),
        shared_away=Context(away),
        twin_paths=twin_paths,
    )


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)[:2]


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _take_varint(data: bytearray) -> int:
    number = 0
    for shift in range(0, 35, 7):
        number |= (data[0] & 127) << shift
        if data.pop(0) < 128:
            return number
    raise ValueError


def _take_list(data: bytearray, code: str) -> tuple[int, ...]:
    layout = struct.Struct(f">{data.pop(0)}{code}")
    items = layout.unpack_from(data)
    del data[: layout.size]
    return items
