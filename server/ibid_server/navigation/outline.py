"""Finds symbols, files and folders by a part of their names, as someone types."""

import heapq
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ibid_indexer.store.segment import Segment
from ibid_server.corpus.catalog import remembered
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.symbols import Symbol
from ibid_server.types import FoundSymbol

EXACT, PREFIX, INSIDE, SCATTERED = range(4)
# What a place outside the main code adds to a misfit.
MINOR = 1.5
_SEPARATOR = re.compile(r"\.|::|->|#")
_LONGEST = 100


class Entry(NamedTuple):
    row: int
    name: str
    scope: tuple[str, ...]


@remembered
def entries_by_name(segment: Segment) -> dict[str, list[Entry]]:
    """Under their names in lower case. Rows count from the segment's first."""
    entries: dict[str, list[Entry]] = {}
    for row, name, scope in segment.outline():
        entries.setdefault(name.lower(), []).append(Entry(row, name, tuple(scope)))
    return entries


def fit(typed: str, name: str) -> int:
    """How well a name fits what is typed, the best being least. Both are in lower case."""
    if name.startswith(typed):
        return EXACT if name == typed else PREFIX
    return INSIDE if typed in name else SCATTERED


def scattered(typed: str) -> Callable[[str], object]:
    """Accepts a name that has the typed letters in order, starting with the first."""
    letters = [re.escape(letter) for letter in typed[:_LONGEST]]
    return re.compile("_*" + "".join([*letters[:1], *(f"[^{one}]*+{one}" for one in letters[1:])])).match


def symbols_like(corpus: Corpus, typed: str, limit: int) -> list[Symbol]:
    """For `name` or `Owner.name`, the best first. The main code beats a slightly better fit in a test."""
    *owners, name = _SEPARATOR.split(typed.strip().lower())
    owner = "".join(owners[-1:])
    found = _entries(corpus, owner, lambda other: name in other)
    if len(found) < limit and len(name) > 1:
        fits = scattered(name)
        found += _entries(corpus, owner, lambda other: name not in other and fits(other))

    def order(entry: Entry) -> tuple[float, int, int, str]:
        closeness, is_minor = fit(name, entry.name.lower()), bool(corpus.roles[entry.row])
        is_private = entry.name.startswith("_") != name.startswith("_")
        return (closeness + MINOR * is_minor + is_private, len(entry.scope), len(entry.name), entry.name)

    return list(islice(_symbols(corpus, heapq.nsmallest(2 * limit, found, key=order)), limit))


def found_symbol(symbol: Symbol) -> FoundSymbol:
    one = symbol.definition
    return FoundSymbol(
        **vars(symbol.span), name=one.name, kind=one.kind, container=".".join(one.scope), line=one.line
    )


def _entries(corpus: Corpus, owner: str, fits: Callable[[str], object]) -> list[Entry]:
    found, first = [], 0
    for part in corpus.snapshot.parts:
        table, live = entries_by_name(part.segment), part.live
        found += [
            Entry(first + row, name, scope)
            for key in filter(fits, table)
            for row, name, scope in table[key]
            if (not owner or (scope and scope[-1].lower() == owner)) and live[row]
        ]
        first += len(live)
    return found


def _symbols(corpus: Corpus, entries: list[Entry]) -> Iterator[Symbol]:
    """Overloads are listed once."""
    seen = set()
    for row, name, scope in entries:
        if (key := (corpus.snapshot.file(row), name, scope)) not in seen:
            seen.add(key)
            definition = next(
                d for d in corpus.snapshot.definitions(row) if (d.name, d.scope) == (name, scope)
            )
            yield Symbol(row, key[0], definition)
