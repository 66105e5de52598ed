"""Reads a note, and rewrites it with nothing changed but its text."""

import codecs
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode, encoding_of
from ibid_server.errors import IbidError
from ibid_server.limits import MOST_CHECKED_CHARS

MOST_NOTE_BYTES = 4 * MOST_CHECKED_CHARS + 4
# Python's UTF-16 and UTF-32 write one byte order only.
_MARKED = (("utf-8", codecs.BOM_UTF8), ("utf-16-be", codecs.BOM_UTF16_BE), ("utf-32-be", codecs.BOM_UTF32_BE))


@dataclass(frozen=True)
class NoteFile:
    name: str
    data: bytes
    text: str

    @classmethod
    def of(cls, name: str, data: bytes) -> "NoteFile":
        try:
            text = decode(data)
        except SkippedError:
            raise IbidError(f"{name} is not text. Name a Markdown or text file.") from None
        if len(text) > MOST_CHECKED_CHARS or len(data) > MOST_NOTE_BYTES:
            raise IbidError(f"{name} is over {MOST_CHECKED_CHARS:,} characters long. Split it.")
        return cls(name, data, text)

    @classmethod
    def read(cls, name: str) -> "NoteFile":
        try:
            with Path(name).open("rb") as stream:
                return cls.of(name, stream.read(MOST_NOTE_BYTES + 1))
        except OSError as error:
            raise IbidError(
                f"{name} cannot be read: {error.strerror}. Check its path and permissions."
            ) from None

    def rewrite(self, text: str) -> "NoteFile":
        data, file = self._encoded(text), Path(self.name)
        try:
            # The mode is the user's wish, even where their privileges would override it.
            if not file.stat().st_mode & 0o222:
                raise IbidError(f"{self.name} is read-only. Make it writable to update its links.")
            if file.read_bytes() != self.data:
                raise IbidError(f"{self.name} changed while it was checked. Run the command again.")
            copy = _copy_beside(file, self.data)  # It outlasts a kill in mid-write.
            try:
                _overwrite(file, data)
            except BaseException:
                _overwrite(file, self.data)  # The old text needs no new room on a full disk.
                copy.unlink()
                raise
            copy.unlink()
        except OSError as error:
            raise IbidError(
                f"{self.name} cannot be written: {error.strerror}. "
                "Check the disk, and the permissions of the note and its folder."
            ) from None
        return NoteFile.of(self.name, data)

    def _encoded(self, text: str) -> bytes:
        for encoding, mark in ((encoding_of(self.data), b""), *_MARKED):
            if mark + self.text.encode(encoding, "replace") == self.data:
                # Markdown reads a character reference as the character that the encoding lacks.
                return mark + text.encode(encoding, "xmlcharrefreplace")
        raise IbidError(f"{self.name} mixes encodings, so rewriting it would lose text. Save it as UTF-8.")


def _copy_beside(file: Path, data: bytes) -> Path:
    """Under a new name each time, so that it never replaces the copy that a killed run left."""
    handle, name = tempfile.mkstemp(".bak", f"{file.name[:50]}.", file.parent)
    os.close(handle)
    try:
        _overwrite(Path(name), data)
    except BaseException:
        Path(name).unlink()
        raise
    return Path(name)


def _overwrite(file: Path, data: bytes) -> None:
    """In place, because a new file would lack the note's owner, extended attributes and hard links."""
    with file.open("r+b") as stream:
        stream.write(data)
        stream.truncate()
        os.fsync(stream.fileno())
