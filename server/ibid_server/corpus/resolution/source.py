"""A file's code as one string, without comments and with nothing inside its strings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from ibid_indexer.types import File
from ibid_server.corpus.catalog import remembered
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.lexing import running_lines
from ibid_server.corpus.symbols import Symbol, symbols_around

FILES_KEPT = 150
NEAR = 300
"""How many characters to either side of a name may belong to its declaration."""
_BRACKET = re.compile(r"[()\[\]{}]")
_OPENERS = {")": "(", "]": "[", "}": "{"}
_AT_THE_MARGIN = re.compile(r"^[\w@]", re.MULTILINE)


class _Brackets(NamedTuple):
    places: list[int]
    inside: list[int]
    """The bracket that is open after each, or -1."""
    partners: dict[int, int]


class Source:
    def __init__(self, file: File, number: int, lines: Sequence[str]) -> None:
        self.file, self.number, self.language = file, number, file.language
        self.written = "\n".join(lines)
        self.lines = running_lines(self.written, file.language)
        self.text = "\n".join(self.lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def start_of(self, line: int) -> int:
        return self._starts[min(line - 1, len(self.lines))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def lines_holding(self, text: str) -> list[int]:
        """In a string or a comment too."""
        return [self.line_at(found.start()) for found in re.finditer(re.escape(text), self.written)]

    def before(self, offset: int) -> str:
        """On the same line."""
        return self.text[max(self.start_of(self.line_at(offset)), offset - NEAR) : offset]

    def partner(self, bracket: int) -> int:
        """The bracket that closes or opens one. One that has none is its own."""
        return self._brackets.partners.get(bracket, bracket)

    def bracket_around(self, offset: int) -> int:
        """The innermost that is open, or -1."""
        earlier = bisect_left(self._brackets.places, offset)
        return self._brackets.inside[earlier - 1] if earlier else -1

    def margin_before(self, offset: int) -> int:
        """Where the last line that is not indented starts."""
        return self._margins[bisect_right(self._margins, offset) - 1]

    @cached_property
    def _margins(self) -> list[int]:
        return [0, *(found.start() for found in _AT_THE_MARGIN.finditer(self.text))]

    @cached_property
    def _brackets(self) -> _Brackets:
        brackets, opened = _Brackets([], [], {}), [-1]
        for found in _BRACKET.finditer(self.text):
            place = found.start()
            if found[0] not in _OPENERS:
                opened.append(place)
            elif len(opened) > 1 and self.text[opened[-1]] == _OPENERS[found[0]]:
                brackets.partners[place] = opener = opened.pop()
                brackets.partners[opener] = place
            brackets.places.append(place)
            brackets.inside.append(opened[-1])
        return brackets


class Site(NamedTuple):
    source: Source
    offset: int

    @property
    def line(self) -> int:
        return self.source.line_at(self.offset)

    def at(self, offset: int) -> "Site":
        return Site(self.source, offset)


@remembered
def _reader(corpus: Corpus) -> Callable[[int], Source]:
    snapshot = corpus.snapshot
    return lru_cache(FILES_KEPT)(
        lambda number: Source(snapshot.files[number], number, snapshot.lines(number))
    )


def source_of(corpus: Corpus, number: int) -> Source:
    return _reader(corpus)(number)


def after_name(corpus: Corpus, symbol: Symbol) -> Site:
    """Where a definition's name ends."""
    source = source_of(corpus, int(corpus.snapshot.file_numbers[symbol.row]))
    line, name = symbol.definition.line, symbol.definition.name
    places = columns_of(name, "".join(source.lines[line - 1 : line]))
    # A Go method's receiver may have a type of the same name.
    place = next((one for one in places if source.lines[line - 1][one + len(name) :][:1] != ")"), 0)
    return Site(source, source.start_of(line) + place + len(name))


def around(corpus: Corpus, site: Site) -> list[Symbol]:
    """The definitions that hold a site, the innermost first."""
    return symbols_around(corpus, site.source.number, site.line)


def columns_of(name: str, line: str) -> list[int]:
    """Where a line holds a name as a whole word."""
    found, column = [], line.find(name)
    while column >= 0:
        if is_whole(line, column, column + len(name)):
            found.append(column)
        column = line.find(name, column + 1)
    return found


def is_whole(text: str, start: int, end: int) -> bool:
    return not any(
        one.isalnum() or one in "_$" for one in text[max(start - 1, 0) : start] + text[end : end + 1]
    )
