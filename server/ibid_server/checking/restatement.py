"""The last test for a model's answer: a sentence has to restate one place.

A small model's false sentences are made of its sources' words, gathered from here and there and joined by
words such as "object" and "pass", which the other tests let through.
"""

import re
from collections.abc import Iterator

from ibid_server.checking.alignment import MOST_LINES, Alignment
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.statement import Kind, Statement, Token
from ibid_server.checking.units import Unit
from ibid_server.query import english

MOST_SENTENCES = 2
WORDS_FOR_A_STRAY_ONE = 12
_LINKING = frozenset(
    {"use", "uses", "used", "using", "call", "calls", "called", "calling", "function", "value"}
)
_SPELLED_OUT = re.compile(r"\b[A-Z]\w+(?:-[A-Z]\w+)+|(?<![\w`])[~.]{0,2}/[\w./-]*\w")
"""A product's name or a place, which the other tests read as several plain words."""
_TRUTHS = ("True", "False", "None", "true", "false", "null")
_MID_SENTENCE = re.compile(r"\s*[a-z]+\s")
_LEANS_BACK = re.compile(
    r"\W*(This|That|These|Those)\b(?! (project|library|package|file|function|method|class)\b)"
)


def restatement_doubt(finder: RegionFinder, statement: Statement, alignment: Alignment) -> str | None:
    for name in _SPELLED_OUT.findall(statement.text):
        if not any(name.lower() in line.lower() for line in alignment.region.lines):
            return f'{alignment.label} comes closest, but says nothing of "{name}".'
    said = [token for place, token in enumerate(statement.tokens) if _says_something(statement, place)]
    strays = (
        _strays(finder, said, place, alignment)
        for place in _places(alignment)
        if _keeps_together(statement, place)
    )
    fewest = min(strays, key=len, default=said)
    is_mere_framing = len(fewest) == 1 and not fewest[0].is_content
    if is_mere_framing or len(fewest) <= len(set(said)) // WORDS_FOR_A_STRAY_ONE:
        return None
    listed = ", ".join(f'"{token.text}"' for token in fewest[:4])
    return f"{alignment.label} comes closest, but does not say {listed} together with the rest."


def leans_back(statement: Statement) -> bool:
    """A sentence that opens with "this allows", or in lower case, is only as good as the one before it."""
    return bool(_LEANS_BACK.match(statement.text) or _MID_SENTENCE.match(statement.text))


def _says_something(statement: Statement, place: int) -> bool:
    token, beside = statement.tokens[place], statement.tokens[max(place - 1, 0) : place + 2]
    if token.word in english.KINDS and any(other.is_exact for other in beside):
        return False
    is_glue = english.is_grammar(token.word) or token.word in english.NEGATIONS | _LINKING
    return token.is_exact or bool(token.word and not is_glue)


def _places(alignment: Alignment) -> Iterator[list[Unit]]:
    """Each run of neighbouring sentences and statements that is short enough to be one thought."""
    units = alignment.units
    for start, first in enumerate(units):
        for stop in range(start + 1, len(units) + 1):
            run = units[start:stop]
            too_long = len(run) > 1 and run[-1].place.end - first.place.start >= MOST_LINES
            if too_long or sum(unit.is_prose for unit in run) > MOST_SENTENCES:
                break
            if any(unit in alignment.cited_units for unit in run):
                yield run


def _keeps_together(statement: Statement, place: list[Unit]) -> bool:
    """One sentence's outcome must not be joined to another's condition."""
    if english.CONDITIONS.isdisjoint(token.word for token in statement.tokens):
        return True
    values = [token for token in statement.content if token.kind is Kind.NUMBER or token.text in _TRUTHS]
    sentences = [unit for unit in place if unit.is_prose]
    return len(sentences) < 2 or any(all(value.is_in(unit.terms) for value in values) for unit in sentences)


def _strays(finder: RegionFinder, said: list[Token], place: list[Unit], alignment: Alignment) -> list[Token]:
    terms = alignment.region.heading.union(*(unit.terms for unit in place))
    absent = (token for token in dict.fromkeys(said) if not token.is_in(terms))
    return [token for token in absent if not (token.text.istitle() and finder.is_everywhere(token.word))]
