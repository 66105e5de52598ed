"""What a sentence says that a name is set to, and what the code sets it to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ibid_indexer.terms import Field
from ibid_server.checking.alignment import Alignment
from ibid_server.checking.grammar import main_clauses
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.regions import LONGEST_LINE, Region, terms_of
from ibid_server.checking.statement import NUMBER, Kind, Statement, Token, number_term
from ibid_server.checking.units import units_of
from ibid_server.corpus.roles import Role
from ibid_server.markdown import code_span
from ibid_server.query import english
from ibid_server.query.words import is_code_shaped

MOST_ROWS = 80
_LINKS = frozenset({"is", "are", "defaults", "equals"})
_BETWEEN = (
    english.KINDS | english.ARTICLES | _LINKS | {"to", "set", "of", "by", "default", "value", "currently"}
)
_ASSIGNS = (
    r"""(?:\s*:\s*[\w.\[\]<>|& ]+?\s*=|["']?\]?\s*(?::=|=>|=|:)|(?<=[A-Z])[ \t]+(?=[\d"]))(?![=:])\s*"""
)
_EXPRESSION = r"""("[^"]*"(?=\s*(?:[,;)}#]|//|$))|(?:\([^()]*\)|[^,;()#{}])+)"""
_ONE_PERIOD = re.compile(
    r"\b(?:after|for|within|in|every|once|is|to|of|lasts?|waits?|takes?) (?:an?|one) "
    r"((?:milli)?second|minute|hour|day|week|month|year)\b(?! ?(?!(?:by|if|when|and|or|after|before)\b)\w)"
)
_LITERAL = re.compile(
    rf"(?P<number>-?{NUMBER.pattern})[LlFfu]?|\"(?P<text>[^\"]*)\"|'(?P<single>[^']*)'|(?P<truth>[Tt]rue|[Ff]alse)"
)


@dataclass(frozen=True)
class Binding:
    place: Region
    expression: str

    @property
    def literal(self) -> str | None:
        """In the form that `value_of` gives; None when the code computes the value."""
        found = _LITERAL.fullmatch(self.expression)
        if found is None:
            return None
        if found["number"]:
            return number_term(found["number"])
        return (
            f"={found['truth'].lower()}" if found["truth"] else f'"{found["text"] or found["single"] or ""}'
        )

    def has(self, value: Token) -> bool:
        return self.literal == value_of(value) if self.literal else value.is_in(terms_of(self.expression))


def value_of(token: Token) -> str | None:
    """Its first character tells a number from a text and from a truth value."""
    if token.kind is Kind.NUMBER:
        return number_term(token.text)
    if token.kind is Kind.LITERAL:
        return f'"{token.text}'
    return f"={token.text.lower()}" if token.text.lower() in ("true", "false", "none", "null") else None


def settings(statement: Statement) -> Iterator[tuple[Token, Token]]:
    """Each name with the value that it is said to have: "the `limit` of `retry` defaults to 3"."""
    for clause in main_clauses(statement):
        link = next((place for place, token in enumerate(clause) if token.word in _LINKS), None)
        if link is None:
            continue
        named = [token for token in clause[:link] if token.word not in _BETWEEN]
        said = [token for token in clause[link:] if token.word not in _BETWEEN]
        is_plain = all(token.kind is Kind.NAME for token in named[1:]) and any(
            t.is_content for t in named[:1]
        )
        if named and is_plain and said and value_of(said[0]) and not value_of(named[0]):
            yield named[0], said[0]


def bindings(name: str, region: Region) -> list[Binding]:
    pattern = re.compile(rf"(?<![\w-]){re.escape(name)}{_ASSIGNS}{_EXPRESSION}")
    code = (u.place for u in units_of(region) if not u.is_prose and name in u.text)
    lines = (region.source.region(n, n) for place in code for n in range(place.start, place.end + 1))
    return [
        Binding(line, found[1].partition(" //")[0].strip())
        for line in lines
        for found in pattern.finditer(line.lines[0][:LONGEST_LINE])
    ]


def declared(finder: RegionFinder, name: Token, statement: Statement) -> list[Binding]:
    """A parameter's default in the function that the sentence names, or else every binding in main code."""
    others = [token for token in statement.names if token != name and not value_of(token)]
    for owner in [*others, *([Token(Kind.NAME, name.owner)] if name.owner else [])]:
        return [b for found in finder.definitions(owner) for b in _assigned(name.symbol, found.body)]
    rows = [row for row in finder.rows_with(name.symbol) if finder.corpus.roles[row] == Role.CODE]
    is_defined = len(finder.corpus.snapshot.rows_with(Field.DEFINES, name.symbol)) > 0
    if len(rows) > MOST_ROWS or not (is_defined or is_code_shaped(name.symbol)):
        return []
    return [binding for row in rows for binding in _assigned(name.symbol, finder.region_of(row))]


def _assigned(name: str, region: Region) -> list[Binding]:
    """Passing a value on, as in `limit=limit`, gives it no other."""
    return [binding for binding in bindings(name, region) if not binding.expression.endswith(name)]


def confirmations(finder: RegionFinder, statement: Statement) -> list[Region]:
    """The lines that give a name the value that the sentence says."""
    return [
        binding.place
        for name, value in settings(statement)
        if name.kind is Kind.NAME
        for binding in declared(finder, name, statement)
        if binding.has(value)
    ]


def value_doubt(statement: Statement, alignment: Alignment) -> str | None:
    for name, value in settings(statement):
        bound = bindings(name.symbol or name.text, alignment.region)
        if any(binding.has(value) for binding in bound) or _is_stated(name, value, alignment):
            continue
        if bound:
            return describe(name, bound[0], value)
        return f"{alignment.label} does not give {code_span(name.text)} the value {value.text}."
    return _stray_number(statement, alignment) or _stray_period(statement, alignment)


def describe(name: Token, binding: Binding, value: Token) -> str:
    said = f'"{value.text}"' if value.kind is Kind.LITERAL else value.text
    return f"{code_span(name.text)} is {binding.expression[:60]} at {binding.place.label}, not {said}."


def _is_stated(name: Token, value: Token, alignment: Alignment) -> bool:
    """Prose, or code that is no assignment, has the two together."""
    is_bound = any(b.literal for b in bindings(name.symbol or name.text, alignment.region))
    units = (unit for unit in alignment.units if unit.is_prose or not is_bound)
    heading = frozenset() if is_bound else alignment.region.heading
    return any(name.is_in(unit.terms | heading) and value.is_in(unit.terms) for unit in units)


def _stray_number(statement: Statement, alignment: Alignment) -> str | None:
    """A number counts only beside what it measures, and in the same measure: 31 days is not 31 minutes."""
    told = [token for token in statement.tokens if token.is_content and token.word != "default"]
    for place, number in enumerate(told):
        if number.kind is not Kind.NUMBER:
            continue
        neighbours = [t for t in told[max(place - 2, 0) : place + 3] if t.kind is not Kind.NUMBER]
        holders = [unit.terms for unit in alignment.units if number.is_in(unit.terms)]
        if measure := next((t for t in told[place + 1 : place + 2] if english.MEASURES & {*t.stems}), None):
            holders = [terms for terms in holders if measure.is_in(terms) or not english.MEASURES & terms]
        heading = alignment.region.heading
        if neighbours and not any(t.is_in(terms | heading) for terms in holders for t in neighbours):
            return f"{alignment.label} has {number.text}, but of something else."
    return None


def _stray_period(statement: Statement, alignment: Alignment) -> str | None:
    """In "after a day" the article is a number, which `expires.day` does not bear out."""
    for period in _ONE_PERIOD.findall(statement.text):
        in_words = re.compile(rf"\b(?:an?|one|per|every|each)[ -]{period}\b", re.IGNORECASE)
        needed = {number_term("1"), english.stem(period)}
        if not any(needed <= unit.terms or in_words.search(unit.text) for unit in alignment.units):
            return f"{alignment.label} comes closest, but does not say one {period}."
    return None
