"""Whether the lines found for a statement hold its parts. Each doubt is a reason why they do not."""

from itertools import groupby

from ibid_server.checking.alignment import Alignment, weight_of
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.statement import Kind, Statement, Token, exact
from ibid_server.markdown import code_span
from ibid_server.query import english

LEAST_SHARE = 0.6
LONGEST_GAP = 2
SHORTEST_IN_A_PATH = 8


def absence_doubt(finder: RegionFinder, statement: Statement, alignment: Alignment) -> str | None:
    for token in missing_facts(finder, statement, alignment):
        return f"{alignment.label} comes closest, but {code_span(token.text)} is not there."
    missing = (
        _too_many_missing(finder, statement, alignment)
        or _gap(statement, alignment)
        or _weighty(finder, statement, alignment)
        or _replaced(statement, alignment)
    )
    said = ", ".join(f'"{token.text}"' for token in missing[:4])
    return f"{alignment.label} comes closest, but says nothing of {said}." if missing else None


def missing_facts(finder: RegionFinder, statement: Statement, alignment: Alignment) -> list[Token]:
    return [token for token in statement.content if token.is_exact and not _holds(finder, token, alignment)]


def share(finder: RegionFinder, tokens: list[Token], alignment: Alignment) -> float:
    weights = {token: 1.0 if token.is_exact else weight_of(finder.corpus, token) for token in tokens}
    held = sum(weight for token, weight in weights.items() if token.is_in(alignment.terms))
    return held / sum(weights.values()) if weights else 1.0


def _holds(finder: RegionFinder, token: Token, alignment: Alignment) -> bool:
    region = alignment.region
    if token.kind is Kind.PATH and region.source in finder.files_at(token.text):
        return True
    if token.kind is Kind.LITERAL and token.text.isalnum():
        return exact(token.text) in region.terms
    if (
        token.kind is Kind.NAME
        and len(token.text) >= SHORTEST_IN_A_PATH
        and token.text in region.source.file.path
    ):
        return True
    if token.kind in (Kind.LITERAL, Kind.PATH):
        return token.is_in(region.terms) and _letters(token.text) in _letters("".join(region.lines))
    return token.is_in(alignment.terms if token.kind is Kind.NUMBER else region.terms | alignment.terms)


def _letters(text: str) -> str:
    return "".join(letter for letter in text.lower() if letter not in " \t\\\"'`*#/,:\u2019")


def _too_many_missing(finder: RegionFinder, statement: Statement, alignment: Alignment) -> list[Token]:
    if share(finder, statement.content, alignment) >= LEAST_SHARE:
        return []
    return [token for token in statement.content if not token.is_in(alignment.terms)]


def _gap(statement: Statement, alignment: Alignment) -> list[Token]:
    """Several new words in a row are a new thought, such as a purpose that the lines do not give."""
    content = (token for token in statement.tokens if token.is_content)
    runs = (
        list(run) for held, run in groupby(content, lambda t: t.is_in(alignment.region.terms)) if not held
    )
    return next((run for run in runs if len(run) > LONGEST_GAP), [])


def _weighty(finder: RegionFinder, statement: Statement, alignment: Alignment) -> list[Token]:
    """Words that no paraphrase brings in: JSON, sha256, Windows, "always", a count."""
    return [
        token
        for place, token in enumerate(statement.tokens)
        if token.word
        and not token.is_in(alignment.region.terms)
        and (
            (place and _is_proper(token) and not _is_at_hand(finder, token, alignment))
            or token.word in english.UNIVERSALS
            or _is_unchecked_count(statement, place)
        )
    ]


def _is_proper(token: Token) -> bool:
    return token.is_content and not (token.text.isalpha() and token.text == token.word)


def _is_at_hand(finder: RegionFinder, token: Token, alignment: Alignment) -> bool:
    """A page need not repeat the name of its subject in each paragraph."""
    source = alignment.region.source
    return finder.is_everywhere(token.word) or (
        source.is_note and token.word in "".join(source.lines).lower()
    )


def _is_unchecked_count(statement: Statement, place: int) -> bool:
    """A count passes when the sentence goes on to list that many, or leads into a list."""
    count, rest = english.COUNTS.get(statement.tokens[place].word), statement.tokens[place + 1 :]
    if count is None or statement.text.endswith(":"):
        return False
    separators = groupby(rest, lambda token: token.text in (",", "and", "or"))
    return sum(is_separator for is_separator, _ in separators) + 1 != count


def _replaced(statement: Statement, alignment: Alignment) -> list[Token]:
    """A phrase of the source with one word changed: "in encrypted cookies" for "in signed cookies"."""
    frames = {
        (before.stems[-1], after.stems[-1])
        for unit in alignment.units
        if unit.is_prose
        for before, middle, after in _triples(unit.statement)
        if middle.is_content and middle not in statement.tokens
    }
    return [
        middle
        for before, middle, after in _triples(statement)
        if middle.is_content and not middle.is_in(alignment.region.terms)
        if (before.is_content or after.is_content) and (before.stems[-1], after.stems[-1]) in frames
    ]


def _triples(statement: Statement) -> list[tuple[Token, Token, Token]]:
    tokens = [token for token in statement.tokens if token.stems]
    return list(zip(tokens, tokens[1:], tokens[2:], strict=False))
