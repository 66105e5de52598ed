"""Text to search terms: identifiers split, words stemmed, accents folded."""

import re
import threading
import unicodedata
import zlib
from collections.abc import Callable
from enum import StrEnum
from functools import lru_cache, partial
from itertools import pairwise
from typing import TypeVar

import Stemmer

ID_BYTES = 8
T = TypeVar("T")

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"  # Thai, kana, Han, Hangul
_INDIC_MARKS = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are no \w
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W{_UNSPACED}]|[{_INDIC_MARKS}])+")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_WORD = 120  # anything longer is encoded data
_MOST_REMEMBERED = 150_000
_PUNCTUATION_TO_SPACE = bytes(
    code if code > 127 or _ASCII_WORD.match(chr(code)) else ord(" ") for code in range(256)
)

_STEMMERS = {"english": Stemmer.Stemmer("english", 0), "russian": Stemmer.Stemmer("russian", 0)}
_STEMMING = threading.Lock()


class Field(StrEnum):
    """Where in a chunk a term stands. The last six hold whole names, spelled as in the code."""

    BODY = "body"
    TITLE = "title"
    CONTEXT = "context"
    PATH = "path"
    DEFINES = "defines"
    KEY = "key"
    CALL = "call"
    BASE = "base"
    IMPORT = "import"
    TYPE = "type"


_SEEDS = {field: zlib.crc32(f"{field}:".encode()) for field in Field}


def term_id(field: Field, term: str) -> int:
    """The upper half of its whole id. Anchors keep this, and two terms of a large index may share it."""
    return zlib.crc32(term.encode("utf-8", "replace"), _SEEDS[field])


def whole_id(field: Field, term: str) -> int:
    return _whole_id(_SEEDS[field], term.encode("utf-8", "replace"))


def _whole_id(seed: int, term: bytes) -> int:
    """With another seed, terms of one length would collide in both halves. Read backwards they do not."""
    return zlib.crc32(term, seed) << 32 | zlib.crc32(term[::-1])


def packed_id(field: Field, term: str) -> bytes:
    return whole_id(field, term).to_bytes(ID_BYTES, "little")


def packed_terms(field: Field, text: str) -> bytes:
    """The ids of `terms(text)`, in order. Indexing's time goes here, so no Python runs for a known word."""
    return b"".join(map(_PACKED[field].__getitem__, tokens(text)))


def tokens(text: str) -> list[bytes]:
    """The runs between ASCII spaces and punctuation. One that is not ASCII may hold several words."""
    return text.encode("utf-8", "replace").translate(_PUNCTUATION_TO_SPACE).split()


class Memo(dict[bytes, T]):
    """What a function makes of each token, for as many tokens as is reasonable to keep."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, token: bytes) -> T:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        value = self._function(token.decode())
        if len(token) <= _LONGEST_WORD:
            self[token] = value
        return value


def _packed_token(seed: int, token: str) -> bytes:
    found = word_terms(token) if token.isascii() else terms(token)
    return b"".join([_whole_id(seed, term.encode()).to_bytes(ID_BYTES, "little") for term in found])


_PACKED = {field: Memo(partial(_packed_token, seed)) for field, seed in _SEEDS.items()}


def words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return _WORD.findall(unicodedata.normalize("NFKC", text))


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in word_terms(word)]


@lru_cache(maxsize=1 << 14)
def word_terms(word: str) -> tuple[str, ...]:
    """The word's parts and, last, the whole of it: `getUser` and `get_user` give the same terms."""
    if not word.isascii() and _UNSPACED_RUN.match(word):
        return (*word, *map("".join, pairwise(word)))
    if len(word) > _LONGEST_WORD:
        return ()
    parts = word_parts(word)
    return tuple(map(_stem, [*parts, "".join(parts)] if len(parts) > 1 else parts))


def word_parts(word: str) -> list[str]:
    """The lower-case words that an identifier is made of."""
    if not word.isascii():
        word = _ACCENT.sub("", unicodedata.normalize("NFD", word)).replace("ß", "ss")
    return " ".join(_PART.findall(word) if word.isascii() else word.split("_")).lower().split()


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    with _STEMMING:
        return str(_STEMMERS["russian" if "\u0400" <= word < "\u0500" else "english"].stemWord(word))
