"""The further tests for a model's answer.

A person who writes of code knows more than its lines. A model that was given only those lines does not,
so a word or a pairing of words that they lack is its own invention.
"""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from ibid_server.checking.alignment import Alignment
from ibid_server.checking.grammar import phrase, verb_of
from ibid_server.checking.polarity import closest_units
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.regions import terms_of
from ibid_server.checking.statement import Statement, Token, text_of
from ibid_server.checking.subject import Subject
from ibid_server.checking.units import Unit
from ibid_server.query import english

WORDS_FOR_A_NEW_ONE = 9
MOST_PAIRS_APART = 0.3
_PIVOTS = ("into", "to", "from", "over", "than", "with")
_PROVISOS = frozenset({"if", "unless", "except"})
_NOT_A_FACT = frozenset({"whether", "should", "may", "might", "could"})
_JUDGED_AS_RELATIONS = english.RETURNING | english.RAISING | english.EXTENDING | {"befor", "after"}


def closeness_doubt(
    finder: RegionFinder, statement: Statement, subject: Subject | None, alignment: Alignment
) -> str | None:
    doubt = _new_words(finder, statement, alignment) or _scattered(statement, alignment)
    if subject and subject.is_function and (verb := verb_of(statement, subject.word)):
        rest = statement.tokens[statement.tokens.index(verb) + 1 :]
        doubt = doubt or _not_done(verb, rest, alignment) or _not_taken(verb, rest, subject, alignment)
    return (
        doubt
        or _changed_places(statement, alignment)
        or _changed_sides(statement, alignment)
        or _dropped_condition(statement, alignment)
    )


def _is_plain(token: Token) -> bool:
    return token.is_content and bool(token.word) and english.stem(token.word) not in _JUDGED_AS_RELATIONS


def _new_words(finder: RegionFinder, statement: Statement, alignment: Alignment) -> str | None:
    absent = (
        token for token in statement.content if _is_plain(token) and not token.is_in(alignment.region.terms)
    )
    new = [
        f'"{token.text}"'
        for token in absent
        if token.text == token.word or not finder.is_everywhere(token.word)
    ]
    if len(new) > len(statement.content) // WORDS_FOR_A_NEW_ONE:
        return f"{alignment.label} comes closest, but says nothing of {', '.join(new[:4])}."
    return None


def _scattered(statement: Statement, alignment: Alignment) -> str | None:
    """Words that are neighbours in the sentence mostly share a sentence there, or neighbouring statements."""
    units, heading = alignment.units, alignment.region.heading
    nearby = [unit.terms | heading for unit in units]
    nearby += [
        first.terms | second.terms | heading for first, second in pairwise(units) if not second.is_prose
    ]
    pairs = list(_neighbours(statement, alignment))
    apart = [pair for pair in pairs if not any(all(token.is_in(near) for token in pair) for near in nearby)]
    if len(apart) > len(pairs) * MOST_PAIRS_APART:
        return f'{alignment.label} has "{apart[0][0].text}" and "{apart[0][1].text}", but not together.'
    return None


def _neighbours(statement: Statement, alignment: Alignment) -> Iterator[tuple[Token, Token]]:
    for clause in statement.clauses:
        held = (t for t in clause if t.word == "and" or (_is_plain(t) and t.is_in(alignment.region.terms)))
        yield from (pair for pair in pairwise(held) if all(map(_is_plain, pair)))


def _not_done(verb: Token, rest: tuple[Token, ...], alignment: Alignment) -> str | None:
    """The verb goes with its object, in a place that says what does happen."""
    said = [token for token in phrase(rest) if token.is_content]
    places = (unit.terms for unit in alignment.units if _does(verb, unit))
    if not _is_plain(verb) or any(not said or any(token.is_in(terms) for token in said) for terms in places):
        return None
    return f"{alignment.label} does not show that it {text_of([verb, *said[:3]])}."


def _does(verb: Token, unit: Unit) -> bool:
    if not unit.is_prose:
        return verb.is_in(unit.terms)
    factual = takewhile(lambda token: token.word not in _NOT_A_FACT, unit.statement.tokens)
    return any(verb.is_in(frozenset(token.stems)) for token in factual)


def _not_taken(verb: Token, rest: tuple[Token, ...], subject: Subject, alignment: Alignment) -> str | None:
    own = subject.defined_at(alignment.region)
    if own is None or verb.word not in ("takes", "accepts"):
        return None
    described = [unit.text for unit in alignment.units if unit.text.startswith((":param", "@param"))]
    parameters = terms_of(" ".join([own.definition.signature.partition("(")[2], *described]))
    listed = takewhile(
        lambda t: not (t.word in ("as", "to", "that", "which") or _is_next_verb(t, rest)), rest
    )
    for token in listed:
        if token.is_content and not token.is_in(parameters):
            return f'{own.head.label} has no parameter for "{token.text}".'
    return None


def _is_next_verb(token: Token, tokens: tuple[Token, ...]) -> bool:
    return token.word.endswith("s") and any(a.word == "and" and b is token for a, b in pairwise(tokens))


def _changed_places(statement: Statement, alignment: Alignment) -> str | None:
    """A sentence of the source with its names the other way round: "turns a GET into a POST"."""
    if any(token.word in ("by", "if", "when") for token in statement.tokens):
        return None
    names = [
        t.text for t in statement.content if not (t.text.islower() or t.text.istitle() or t.text.isdigit())
    ]
    for unit in alignment.cited_units:
        there = list(dict.fromkeys(token.text for token in unit.statement.tokens if token.text in names))
        if unit.is_prose and len(names) > 1 and there == names[::-1]:
            return f'{unit.place.label} has "{names[0]}" and "{names[-1]}" the other way round.'
    return None


def _changed_sides(statement: Statement, alignment: Alignment) -> str | None:
    """The source turns a class into a view, and the sentence a view into a class."""
    for unit in (unit for unit in closest_units(statement, alignment) if unit.is_prose):
        for pivot in _PIVOTS:
            (left, right), (left_there, right_there) = _sides(statement, pivot), _sides(unit.statement, pivot)
            if (
                right
                and right_there
                and right[0] not in right_there
                and right[0] in left_there
                and right_there[0] in left
            ):
                return f'{unit.place.label} has the two sides of "{pivot}" the other way round.'
    return None


def _sides(statement: Statement, pivot: str) -> tuple[list[str], list[str]]:
    kept = (token for token in statement.tokens if token.word == pivot or not english.is_grammar(token.text))
    stems = [stem for token in kept for stem in token.stems[-1:]]
    place = stems.index(pivot) if pivot in stems else len(stems)
    return stems[:place], stems[place + 1 :]


def _dropped_condition(statement: Statement, alignment: Alignment) -> str | None:
    if any(token.word in english.CONDITIONS | _PROVISOS for token in statement.tokens):
        return None
    units = closest_units(statement, alignment)
    if units and all(unit.is_prose and unit.text.split()[0].lower() in _PROVISOS for unit in units):
        return f"{units[0].place.label} says this only under a condition."
    return None
