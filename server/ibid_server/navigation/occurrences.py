"""The lines that hold a name or a text, letter for letter.

Terms are hashed and stemmed, so they cannot decide that. The indexed text is scanned in its place.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery import read_text
from ibid_indexer.errors import SkippedError
from ibid_indexer.store.segment import Mask, Rows, Segment
from ibid_indexer.terms import Field, word_parts, word_terms, words
from ibid_indexer.text import with_line_feeds
from ibid_indexer.types import File
from ibid_server.corpus.catalog import remembered
from ibid_server.corpus.corpus import Corpus

# Up to this share of the rows, copying them out is quicker than scanning all.
FEW_ROWS = 0.1
_QUOTED = re.compile(r"\"(.+)\"|'(.+)'|“(.+)”", re.DOTALL)
_SPELLABLE = re.compile(r"[\w-]*[A-Za-z][\w-]*", re.ASCII)
_LEAST_UNSPACED = "\u0e00"
_READING = IndexConfig(max_file_bytes=16 << 20)


@dataclass(frozen=True)
class Wanted:
    text: str
    rough: str
    """A pattern without word boundaries, which both Arrow and Python read."""
    exact: str
    is_name: bool = False

    @classmethod
    def of(cls, typed: str) -> "Wanted":
        """A name counts only as a whole word. A text, which has quotes or spaces, counts anywhere."""
        if quoted := _QUOTED.fullmatch(typed):
            return cls.quoted("".join(quoted.groups("")))
        text = typed.strip("`") or typed
        if len(text.split()) > 1:
            return cls.quoted(text)
        rough = _literal(text)
        return cls(text, rough, _whole(rough, text), is_name=True)

    @classmethod
    def quoted(cls, text: str) -> "Wanted":
        return cls(text, _literal(text), _literal(text))

    def is_in(self, text: str) -> bool:
        """A name among the text's words needs no pattern compiled."""
        return self.text in text and (self.text in words(text) or bool(re.search(self.exact, text)))

    def in_any_spelling(self) -> "Wanted":
        """`DisableHTTP2` is also `disable_http2` and `disable-http2`."""
        if not (self.is_name and _SPELLABLE.fullmatch(self.text)):
            return self
        rough = f"(?i:{'[_-]?'.join(word_parts(self.text))})"
        return self.or_any([Wanted(self.text, rough, _whole(rough, "a"))])

    def or_any(self, others: Sequence["Wanted"]) -> "Wanted":
        rough, exact = zip(*((one.rough, one.exact) for one in [self, *others]), strict=True)
        return Wanted(self.text, "|".join(rough), "|".join(exact), self.is_name)


class Occurrence(NamedTuple):
    """The first on its line."""

    row: int
    line: int
    found: re.Match[str]
    """Its `string` is the whole line."""


class _Texts(NamedTuple):
    """Runs of whole lines, each with its row in a segment and its first line."""

    texts: pa.Array
    rows: Rows
    start_lines: Rows


def occurrences(corpus: Corpus, wanted: Wanted, searched: Mask) -> list[Occurrence]:
    search, found, first = re.compile(wanted.exact).search, list[Occurrence](), 0
    for part in corpus.snapshot.parts:
        own = searched[first : first + len(part.segment)]
        for texts, among in _texts_of(part.segment) if own.any() else ():
            lines = _rough_lines(texts, wanted.rough, np.flatnonzero((own & among)[texts.rows]))
            found += [Occurrence(first + row, n, match) for row, n, line in lines if (match := search(line))]
        first += len(own)
    return found


def likely_rows(corpus: Corpus, text: str) -> Mask:
    """Those with all of a text's terms, in any spelling. It takes no scan, and may miss an odd one."""
    likely = np.zeros(len(corpus.snapshot), np.bool_)
    parts = [term for word in words(text) for term in word_terms(word)[:-1] or word_terms(word)]
    for terms in filter(None, (parts, word_terms("_".join(words(text)))[-1:])):
        likely[rows_with_all(corpus, terms)] = True
    return likely


def rows_with_all(corpus: Corpus, terms: Iterable[str]) -> Rows:
    """It starts from the rarest, since `intersect1d` would sort the rows of every common word."""
    rows, *others = sorted((corpus.snapshot.rows_with(Field.BODY, term) for term in terms), key=len)
    for other in others:
        rows = rows[other.take(other.searchsorted(rows), mode="clip") == rows]
    return rows


def _literal(text: str) -> str:
    """An accent may be a character of its own, or a part of its letter."""
    forms = dict.fromkeys([text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)])
    return f"(?:{'|'.join(map(re.escape, forms))})"


def _whole(pattern: str, name: str) -> str:
    """As for `git grep -w`, only ASCII continues an ASCII name. Chinese and Thai have no spaces."""
    letter = "[0-9A-Za-z_]" if name.isascii() or max(name) >= _LEAST_UNSPACED else r"\w"
    before = f"(?<!{letter})" if re.match(r"\w", name[0]) else ""
    return before + pattern + (f"(?!{letter})" if re.match(r"\w", name[-1]) else "")


def _rough_lines(texts: _Texts, pattern: str, places: Rows) -> Iterator[tuple[int, int, str]]:
    """Each with its row and its number."""
    if len(places) > FEW_ROWS * len(texts.rows):
        places = places[_matching(texts.texts, pattern)[places]]
    runs = pc.split_pattern(texts.texts.take(places), "\n")
    lines, starts = runs.flatten(), runs.offsets.to_numpy()
    kept = np.flatnonzero(_matching(lines, pattern))
    owners = starts.searchsorted(kept, "right") - 1
    numbers = texts.start_lines[places[owners]] + kept - starts[owners]
    rows = texts.rows[places[owners]]
    return zip(rows.tolist(), numbers.tolist(), lines.take(kept).to_pylist(), strict=True)


def _matching(texts: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False), np.bool_)


@remembered
def _texts_of(segment: Segment) -> list[tuple[_Texts, Mask]]:
    """Each with the rows that it stands for. The index lacks a web page's markup, so that is read again."""
    starts = np.cumsum(segment.file_sizes) - segment.file_sizes
    sources = {number: text for number, file in enumerate(segment.files) if (text := _markup(file))}
    pages = _Texts(pa.array(sources.values(), pa.string()), starts[list(sources)], np.ones_like(starts))
    is_page = np.repeat(np.isin(np.arange(len(starts)), list(sources)), segment.file_sizes)
    return [(_with_lines_whole(segment, starts), ~is_page), *[(pages, is_page)] * bool(sources)]


def _with_lines_whole(segment: Segment, file_starts: Rows) -> _Texts:
    """The pieces of an overlong line are neighbours in memory, so dropping their offsets joins them."""
    opens = np.diff(segment.start_lines, prepend=0) != 0
    opens[file_starts] = True
    column, rows = segment.columns["text"].chunk(0), np.flatnonzero(opens)
    _, offsets, data = column.buffers()
    kept = np.frombuffer(offsets, np.int32)[column.offset + np.append(rows, len(opens))]
    texts = pa.StringArray.from_buffers(len(rows), pa.py_buffer(kept), data)
    return _Texts(texts, rows, segment.start_lines[rows].astype(np.intp))


def _markup(file: File) -> str:
    """Unsaved text and a remote file have none on this disk."""
    if file.language != "webpage" or file.remote or not file.revision:
        return ""
    try:
        return with_line_feeds(read_text(file.root, file.path, _READING))
    except (FileNotFoundError, SkippedError):
        return ""
