"""Bytes to text and text to lines, as an editor does it."""

import re

from ibid_indexer.errors import SkippedError

_BINARY = "binary file"
# Bells, backspaces, form feeds and escapes are left out: logs and old sources have them.
_CONTROL = bytes([*range(0x01, 0x07), *range(0x0E, 0x1B), *range(0x1C, 0x20)])
_ALIKE_IN_CODE_PAGES = {*range(0x80), *range(0x91, 0x98)}  # ASCII, quotes and dashes.
_SAMPLE_CHARACTERS = 8192
_MAX_CONTROL_SHARE = 0.05
_MAX_NUL_SHARE = 0.01
_LONGEST_UNBROKEN_RUN = 200
# Among lines of plain code, chardet takes a few Russian or Chinese comments for Windows-1252, whatever
# `max_bytes` is. It takes a colour or a closing Ctrl-Z for a sign of binary data.
_NO_EVIDENCE = re.compile(rb"^[\t\r -~]*\n|\x1b\[[\d;]*m|\x1a\Z", re.MULTILINE)


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF and CR only. Text that ends with one of them has a last, empty line."""
    return with_line_feeds(text).split("\n")


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes) -> str:
    """Raises SkippedError for a binary file."""
    if _has_stray_nul(data):
        raise SkippedError("text with a NUL character, as binary files have; remove that to index it")
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    if _looks_binary(text, encoding):
        raise SkippedError(_BINARY)
    return text


def encoding_of(data: bytes) -> str:
    """The name of a Python codec. Raises SkippedError for a binary file."""
    if _is_utf8(data):
        return "utf-8"
    return _declared_encoding(data) or _guessed_encoding(data)


def _declared_encoding(data: bytes) -> str | None:
    """By a page's charset or a coding line, which may name one that is too rare to be guessed."""
    import chardet

    found = chardet.detect(data, max_bytes=_SAMPLE_CHARACTERS, prefer_superset=True, compat_names=False)
    is_declared = found["mime_type"] != "text/plain" and found["encoding"] != "utf-8"
    return found["encoding"] if is_declared else None


def _guessed_encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        _NO_EVIDENCE.sub(b"", data),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data),
        prefer_superset=True,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise SkippedError(_BINARY)
    is_bytewise = len(data.decode(found["encoding"], "replace")) == len(data)
    # From one or two letters chardet makes a wild guess: Polish for `£5`, Russian for `déjà`, Thai for `µs`.
    is_guess = found["confidence"] < 0.5 and len(set(data) - _ALIKE_IN_CODE_PAGES) <= 2
    return "cp1252" if is_bytewise and is_guess else found["encoding"]


def _is_utf8(data: bytes) -> bool:
    """chardet takes UTF-8 with one stray byte for Windows-1251, and ten times as long over plain code."""
    valid = data.decode("utf-8", "ignore")
    stray = len(data) - len(valid.encode())
    return b"\0" not in data and stray <= len(valid) - len(valid.encode("ascii", "ignore"))


def _has_stray_nul(data: bytes) -> bool:
    if not 0 < data.count(0) <= len(data) * _MAX_NUL_SHARE:
        return False
    rest = data.replace(b"\0", b"")
    return _is_utf8(rest) and not _looks_binary(rest.decode("utf-8", "replace"), "utf-8")


def _looks_binary(text: str, encoding: str) -> bool:
    """Any table of numbers decodes as UTF-16, but text in every script has spaces or line ends."""
    sample = text[:_SAMPLE_CHARACTERS]
    data = sample.encode("ascii", "ignore")
    controls = len(data) - len(data.translate(None, _CONTROL))
    is_unmarked = encoding in ("utf-16-le", "utf-16-be")
    is_unbroken = is_unmarked and sum(map(text.count, " \r\n")) < len(text) // _LONGEST_UNBROKEN_RUN
    return "\0" in text or is_unbroken or controls > max(2, len(sample) * _MAX_CONTROL_SHARE)
