"""Divide code into sections: a definition each, or what lies between definitions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from os.path import commonprefix

from ibid_indexer.chunking import limits
from ibid_indexer.chunking.lines import Lines
from ibid_indexer.chunking.symbols import VALUES, Symbol
from ibid_indexer.chunking.windows import is_closer
from ibid_indexer.types import FUNCTION_KINDS, KEY_KINDS

_MINOR = VALUES | KEY_KINDS | {"namespace"}


@dataclass(slots=True)
class Section:
    first: int
    last: int
    owner: Symbol | None
    """The innermost symbol that the section is, or is part of."""
    container: Symbol | None
    """The innermost symbol that reaches beyond it. Sections merge only inside one container."""
    scope: tuple[str, ...]


def find_sections(lines: Lines, symbols: list[Symbol]) -> list[Section]:
    sections = _attach_closers(lines, _runs(lines, _owners(lines, symbols)))
    values = {symbol.first for symbol in symbols if symbol.definition.kind in VALUES}
    return _merge_tiny(lines, _attach_scraps(lines, sections, values))


def _owners(lines: Lines, symbols: list[Symbol]) -> list[Symbol | None]:
    """For each row, the innermost symbol that deserves a section."""
    owners: list[Symbol | None] = [None] * (lines.last + 1)
    for symbol in symbols:
        if owners[symbol.first] is symbol.parent and _stands_apart(lines, symbol):
            owners[symbol.first : symbol.last + 1] = [symbol] * (symbol.last + 1 - symbol.first)
    return owners


def _stands_apart(lines: Lines, symbol: Symbol) -> bool:
    parent = symbol.parent
    if parent and (symbol.first < parent.definition.line or _fits(lines, parent)):
        return False
    is_nested = parent is not None and parent.definition.kind in FUNCTION_KINDS
    minor = is_nested or symbol.definition.kind in _MINOR
    return not minor or lines.size(symbol.first, symbol.last) >= limits.MIN_CHUNK


def _fits(lines: Lines, symbol: Symbol) -> bool:
    """A namespace is only packaging: what it holds stands apart even in a small file."""
    is_packaging = symbol.definition.kind in ("namespace", "module")
    return not is_packaging and lines.size(symbol.first, symbol.last) <= limits.MAX_CHUNK


def _runs(lines: Lines, owners: list[Symbol | None]) -> Iterator[Section]:
    row = 0
    for owner, run in groupby(owners):
        count = len(list(run))
        first, last = lines.trim(row, row + count - 1)
        row += count
        if first <= last:
            whole = owner is not None and first <= owner.first and row > owner.last
            container = owner.parent if owner and whole else owner
            yield Section(first, last, owner, container, owner.path if owner else ())


def _attach_closers(lines: Lines, sections: Iterator[Section]) -> list[Section]:
    kept: list[Section] = []
    for section in sections:
        while kept and section.first <= section.last and is_closer(lines[section.first]):
            kept[-1].last = section.first
            section.first, _ = lines.trim(section.first + 1, section.last)
        if section.first <= section.last:
            kept.append(section)
    return kept


def _attach_scraps(lines: Lines, sections: list[Section], values: set[int]) -> list[Section]:
    """A scrap joins the next section of its container, else the previous, and takes on its scope."""
    kept: list[Section] = []
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        if not _is_scrap(lines, section, values):
            kept.append(section)
        elif following and _is_within(following.owner, section.container):
            following.first = section.first
        elif kept:
            kept[-1].last = section.last
        else:
            kept.append(section)
    return kept


def _is_scrap(lines: Lines, section: Section, values: set[int]) -> bool:
    if section.owner is not section.container or lines.size(section.first, section.last) >= limits.SCRAP:
        return False
    return values.isdisjoint(range(section.first, section.last + 1))


def _is_within(symbol: Symbol | None, container: Symbol | None) -> bool:
    while symbol and symbol is not container:
        symbol = symbol.parent
    return symbol is container


def _merge_tiny(lines: Lines, sections: list[Section]) -> list[Section]:
    merged = sections[:1]
    for section in sections[1:]:
        previous = merged[-1]
        larger = max(lines.size(previous.first, previous.last), lines.size(section.first, section.last))
        if larger < limits.MIN_CHUNK and previous.container is section.container:
            previous.last, previous.owner = section.last, section.container
            previous.scope = tuple(commonprefix([previous.scope, section.scope]))  # noqa: RUF071 (by name)
        else:
            merged.append(section)
    return merged
