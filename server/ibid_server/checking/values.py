"""Whether a name has the value that a fact puts beside it."""

import re
from collections.abc import Iterator

from ibid_server.checking.facts import Fact
from ibid_server.checking.matching import Doubt, Match
from ibid_server.checking.regions import Region
from ibid_server.checking.sentence import NUMBER, Kind, Token, number_term, terms_of
from ibid_server.checking.sites import Site
from ibid_server.markdown import code_span, escaped
from ibid_server.query import english

_STATING = frozenset({"is", "are", "default", "defaults", "equals"})
_LINKS = (
    _STATING | english.ARTICLES | english.KINDS | {"be", "to", "set", "at", "of", "as", "by", "value", "all"}
)
_WRITTEN_OUT = {
    Kind.NUMBER: re.compile(r"-?(?!0$)\d[\d_.]*(?: ?\* ?[A-Za-z][\w.]*)?"),
    Kind.LITERAL: re.compile(r""""[^"]+"|'[^']+'"""),
    Kind.CONSTANT: re.compile(r"(?i:true|false)"),
}
_UNIT_FACTORS = (24, 60, 100, 1000, 1024, 3600, 60_000, 86_400, 1_000_000, 1024**2)


def value_doubts(match: Match) -> Iterator[Doubt]:
    site, fact = match.site, match.fact
    is_stated = any(token.word in _STATING for token in fact.tokens)
    for names, value in settings(fact):
        bound = [(name, text) for name in names for text in _values(site, name)]
        if bound and not any(_is_value(value, text) for _, text in bound):
            name, text = bound[-1]
            reason = f"gives {code_span(name.text)} the value {code_span(text[:60])}, not {value.text}"
            differs = bool(_WRITTEN_OUT[value.kind].fullmatch(text)) and not is_scaled(text, value.text)
            said, label = (
                f'"{value.text}"' if value.kind is Kind.LITERAL else value.text,
                Region.of(site.statement).label,
            )
            correction = f"{code_span(name.text)} is {escaped(text[:60])} at {label}, not {escaped(said)}."
            yield Doubt("value", reason, value, is_stated and differs and not fact.conditions, correction)
        elif "default" in fact.text and any(one.is_met and one.statement.function for one in site.guards):
            yield Doubt("value", "sets it only under a condition", value)
        elif not bound and is_stated and fact.subject in names and not site.text.startswith("return"):
            yield Doubt("value", f"does not give {code_span(names[0].text)} the value {value.text}", value)


def settings(fact: Fact) -> Iterator[tuple[list[Token], Token]]:
    """Each value, with the one or two names before it: "the `limit` of `retry` defaults to 3"."""
    told = [t for t in dict.fromkeys((fact.subject, *fact.tokens)) if t and t.word not in _LINKS]
    for place, value in enumerate(told):
        is_keyed = place and (not told[place - 1].is_value or told[place - 1].kind is Kind.LITERAL)
        if is_keyed and value.is_value and value not in fact.item[:1]:
            two = told[max(place - 2, 0) : place]
            yield two if all(name.kind is Kind.NAME for name in two) else two[-1:], value


def is_scaled(written: str, said: str) -> bool:
    """Whether they may be one number in two units."""
    numbers = [number_term(one)[1:] for text in (written, said) for one in NUMBER.findall(text)[:1]]
    if len(numbers) < 2 or any(number.count(".") > 1 for number in numbers):
        return False
    low, high = sorted(map(float, numbers))
    return any(low * factor == high for factor in _UNIT_FACTORS)


def _is_value(said: Token, written: str) -> bool:
    """`10 * 1024` is not 10, nor is `-1` 1."""
    is_worked_out = said.kind is Kind.NUMBER and re.search(r"\d ?(?:[*+/-]|<<|>>) ?\d|-\d", written)
    return said.is_in(terms_of(written)) and not is_worked_out


def _values(site: Site, name: Token) -> list[str]:
    """As they are written, and then those of the constants among them."""
    written = site.values_of(name.symbol or name.text)
    return [*written, *(value for text in written if text.isidentifier() for value in site.values_of(text))]
