"""Whether a statement and its lines say yes and no to the same things."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ibid_server.checking.alignment import Alignment
from ibid_server.checking.regions import terms_of
from ibid_server.checking.statement import Statement, Token, text_of
from ibid_server.checking.units import Unit
from ibid_server.query import english

REACH = 3
_DIRECTIONS = {"from": frozenset({"to", "into"}), "to": frozenset({"from"}), "into": frozenset({"from"})}


def polarity_doubt(statement: Statement, alignment: Alignment) -> str | None:
    return (
        _unmatched_denial(statement, alignment)
        or _dropped_denial(statement, alignment)
        or _opposite(statement, alignment)
        or _crossed(statement, alignment)
    )


def _denials(statement: Statement, averting: bool = False) -> Iterator[list[Token]]:
    """The few words after each negation. Those in a condition are judged with the condition."""
    for clause in statement.clauses:
        for place, token in enumerate(clause if clause[0].word not in english.CONDITIONS else ()):
            rest = clause[place + 1 :]
            if _denies(token, averting) and rest and rest[0].word not in ("only", "just"):
                told = [
                    later for later in rest if not english.is_grammar(later.text) and later.word != "longer"
                ]
                yield told[:REACH] or rest[:1]


def _denies(token: Token, averting: bool = True) -> bool:
    return token.word in english.NEGATIONS or (averting and english.stem(token.word) in english.AVERTING)


def _terms(tokens: Sequence[Token]) -> frozenset[str]:
    return terms_of(text_of(tokens))


def _unmatched_denial(statement: Statement, alignment: Alignment) -> str | None:
    """Lines can show that something is absent only by saying so."""
    there = [_terms(denied) for unit in alignment.cited_units for denied in _denials(unit.statement, True)]
    for denied in _denials(statement):
        if not any(
            denied[0].is_in(terms) or sum(token.is_in(terms) for token in denied) > 1 for terms in there
        ):
            return f'{alignment.label} is about this, but does not deny "{text_of(denied)}".'
    return None


def _dropped_denial(statement: Statement, alignment: Alignment) -> str | None:
    if any(map(_denies, statement.tokens)):
        return None
    said = _terms(statement.tokens)
    for unit in closest_units(statement, alignment)[:1]:
        for denied in _denials(unit.statement, True) if unit.is_prose else ():
            if sum(said.issuperset(token.stems) for token in denied) * 2 >= len(denied):
                return f'{unit.place.label} denies "{text_of(denied)}".'
    return None


def _opposite(statement: Statement, alignment: Alignment) -> str | None:
    said, units = _terms(statement.tokens), closest_units(statement, alignment)
    there = frozenset().union(*(unit.terms for unit in units))
    excuses = there if any(unit.is_prose for unit in units) else alignment.terms
    for token in statement.tokens:
        opposed = english.opposites(token.text) & there - said if token.text.isalpha() else None
        if opposed and not token.is_in(excuses):
            return f'{alignment.label} has the opposite of "{token.text}".'
    return None


def _crossed(statement: Statement, alignment: Alignment) -> str | None:
    """Both "before" and "after" are there, but each with the other's word."""
    there = {pair for unit in alignment.cited_units if unit.is_prose for pair in _pairs(unit.statement)}
    for first, second in _pairs(statement):
        if (first, second) not in there and any((other, second) in there for other in _counterparts(first)):
            return f'{alignment.label} has the opposite of "{first}".'
    return None


def _counterparts(word: str) -> frozenset[str]:
    return _DIRECTIONS.get(word) or english.opposites(word)


def _pairs(statement: Statement) -> Iterator[tuple[str, str]]:
    tokens = [token for token in statement.tokens if token.is_content or _counterparts(token.word)]
    return pairwise("".join(token.stems[-1:]) for token in tokens)


def closest_units(statement: Statement, alignment: Alignment) -> list[Unit]:
    """The units that have most of the statement's words, prose first."""
    told = [token for token in statement.content if token.word or not token.is_in(alignment.region.heading)]
    held = {unit: sum(token.is_in(unit.terms) for token in told) for unit in alignment.units}
    return sorted((unit for unit in held if held[unit] == max(held.values())), key=lambda u: not u.is_prose)
