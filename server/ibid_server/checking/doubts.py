"""What of a fact its statement does not show."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ibid_server.checking.conditions import condition_doubts, denial_doubts
from ibid_server.checking.matching import Doubt, Match
from ibid_server.checking.sentence import Kind, Token
from ibid_server.checking.sites import Site
from ibid_server.checking.values import value_doubts
from ibid_server.checking.verbs import verb_doubts
from ibid_server.corpus.roles import Role, role_of_file
from ibid_server.markdown import code_span
from ibid_server.query import english


def doubts_of(match: Match) -> Iterator[Doubt]:
    return (doubt for rule in OF_A_FACT for doubt in rule(match))


def absence_doubts(match: Match) -> Iterator[Doubt]:
    for token in match.fact.content:
        if token.is_exact and (token in match.unexplained or not _is_spelled(token, match.site)):
            yield Doubt("absence", f"does not have {code_span(token.text)}", token)


def role_doubts(match: Match) -> Iterator[Doubt]:
    """The statement belongs to the fact's subject, and itself does what is said."""
    site, fact = match.site, match.fact
    if fact.subject and site.finder.is_actor(fact.subject, fact) and not fact.subject.is_in(site.title):
        yield Doubt("role", f"does not say this of {code_span(fact.subject.text)}")
    head = site.statement
    is_meant = any(
        t.is_in(site.title) for t in fact.said if t.kind is Kind.NAME or t.stem in ("test", "exampl")
    )
    if role_of_file(head.file.file) in (Role.TEST, Role.EXAMPLE) and not is_meant:
        yield Doubt("role", "is only a test or an example")
    is_a_declaration = head.is_function or (head.definition is not None and not head.assignment)
    told = [
        t
        for t in match.doing
        if not (is_a_declaration and (t.is_in(site.title) or t.stem in english.MEASURES))
    ]
    shown = [t.is_in(site.own) or (t.is_exact and t.is_in(site.values | site.guarded)) for t in told]
    is_a_default = head.is_function and any(site.values_of(token.symbol) for token in told if token.symbol)
    if not any(shown) or (is_a_declaration and not is_a_default and not all(shown)):
        yield Doubt("role", f'does not show "{fact.text}"')


def word_doubts(match: Match) -> Iterator[Doubt]:
    """A word on which a sentence turns needs lines that say the same, since a judge reads past it."""
    site, fact = match.site, match.fact
    words = {token.word for token in fact.tokens} - ({"always", "every"} if fact.conditions else set())
    if words & english.UNIVERSALS and any(
        "every" not in words or one.is_met is not None for one in site.guards
    ):
        yield Doubt("always", "holds only under a condition")
    is_compared = any(re.search(" [<>]=? ", text) for text in (site.text, *(one.text for one in site.guards)))
    for token, following in pairwise(fact.tokens) if not is_compared else ():
        if token.word in english.ABOVE | english.BELOW and (following.is_value or following.word == "than"):
            yield Doubt("words", f'does not show "{token.text}"')
    said = [token for token in fact.tokens if not (token.word in ("only", "exactly") and fact.conditions)]
    for token in (*said, *(token for condition in fact.conditions for token in condition.tokens)):
        is_replaced = english.is_contrastive(token.word) or english.opposites(token.word) & site.own
        is_turning = token.word in english.TURNING or (is_replaced and token in match.unexplained)
        if is_turning and token.stem not in site.own | site.guarded:
            yield Doubt("words", f'does not show "{token.text}"')


def _is_spelled(token: Token, site: Site) -> bool:
    """Terms leave out the punctuation of a string or an expression, and an option's case."""
    is_elsewhere = token.kind is Kind.PATH and token.text not in site.statement.file.file.path
    is_an_expression = is_elsewhere or (token.kind is Kind.NAME and not token.symbol)
    if not is_an_expression and (token.kind is not Kind.LITERAL or re.fullmatch(r"\w[\w -]+", token.text)):
        return True
    behind = (one.text for head in site.origins for one in head.block)
    text = "".join([site.text, *(guard.text for guard in site.guards), *behind])
    if re.fullmatch(r"-\w", token.text):
        return bool(re.search(rf"""["'-]{token.text[1]}\b""", text))
    return _squeezed(token.text) in _squeezed(text) if token.text else bool(re.search("\"\"|''", text))


def _squeezed(text: str) -> str:
    return re.sub(r"""[\s"'`\\]|^--""", "", text)


OF_A_FACT = (
    value_doubts,
    absence_doubts,
    role_doubts,
    verb_doubts,
    condition_doubts,
    denial_doubts,
    word_doubts,
)
