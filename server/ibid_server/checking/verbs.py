"""Whether a statement returns, raises, calls, extends, sets or takes what a fact says that it does."""

import re
from collections.abc import Iterator

from ibid_indexer.terms import terms
from ibid_server.checking.facts import Phrase, shape_of
from ibid_server.checking.matching import Doubt, Match
from ibid_server.checking.sentence import Kind, Token, terms_of, text_of
from ibid_server.checking.sites import Site
from ibid_server.query import english

REACH = 3
_ARGUMENTS = re.compile(r"(?<=\w)\(.*\)")
_RAISES = re.compile(r"(?:raise|throw|panic)\b")
# Their last expression is their value, and a call needs no brackets.
_TERSE = frozenset({"rust", "ruby", "kotlin", "scala", "elixir"})


def verb_doubts(match: Match) -> Iterator[Doubt]:
    tokens, site = match.fact.tokens, match.site
    if _RAISES.match(site.text) and any(
        shape_of([token]) == "v" for token in tokens[:3] if token in match.unexplained
    ):
        yield Doubt("verb", "raises an error there")
    if _is_backward(match):
        yield Doubt("verb", "has them the other way round")
    for place, token in enumerate(tokens):
        is_noun = shape_of(tokens[place - 1 : place]) in ("a", "V") and token.word != "subclass"
        shows, rest = _VERBS.get(token.stem), tokens[place + 1 :]
        if shows and not is_noun and token.word != "set" and not shows(match, rest):
            said = text_of(tokens[place : place + 1 + REACH])
            yield Doubt("verb", f'does not show that it "{said}"', _object(match, rest))


def _object(match: Match, rest: Phrase) -> Token | None:
    named = (token for token in rest[:REACH] if token.is_exact and token != match.fact.subject)
    return next((token for token in named if not token.is_in(match.site.title)), None)


def _returns(match: Match, rest: Phrase) -> bool:
    """A name counts only outside the arguments of what is returned."""
    site, acted_on = match.site, _object(match, rest)
    is_done = bool(re.search(r"\b(?:return|yield)\b|=> ", site.text)) or (
        _is_terse(site) and not site.statement.children
    )
    outer = _ARGUMENTS.sub("", site.text)
    if acted_on and acted_on.kind is Kind.NAME and acted_on.symbol == acted_on.text:
        return is_done and acted_on.is_in(
            terms_of(" ".join([outer, *(one.text for one in site.origins_of(outer))]))
        )
    return is_done and _is_in_statement(acted_on, site)


def _raises(match: Match, rest: Phrase) -> bool:
    is_done = re.search(r"\b(?:raise|throw|panic|reject|abort|assert\w*|Err)\b|THROW", match.site.text)
    return bool(is_done) and _is_in_statement(_object(match, rest), match.site)


def _calls(match: Match, rest: Phrase) -> bool:
    site, callee = match.site, _object(match, rest)
    if site.statement.is_function and site.statement.children:
        return False
    after = r"\b(?![,)])" if _is_terse(site) else r"(?:<[^()]*>|\.call|\.apply|\?\.)? ?\("
    return bool(
        re.search(rf"\b{re.escape(callee.symbol if callee else '')}{after}", site.text)
    ) and _is_in_statement(callee, site)


def _is_terse(site: Site) -> bool:
    return site.statement.file.file.language in _TERSE


def _is_in_statement(token: Token | None, site: Site) -> bool:
    return not token or token.is_in(site.own | site.values)


def _is_backward(match: Match) -> bool:
    """In "moves `a` to `b`", the two are arguments in that order."""
    tokens = [token for token in match.fact.tokens if token.word not in english.ARTICLES]
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    pairs = [
        (a.symbol, b.symbol) for a, to, b in triples if to.word in ("to", "into") and a.symbol and b.symbol
    ]
    return any(re.search(rf"\b{re.escape(b)}, {re.escape(a)}\b", match.site.text) for a, b in pairs)


def _extends(match: Match, rest: Phrase) -> bool:
    subject, head = match.fact.subject, match.site.statement
    bases = [token.symbol for token in rest[: REACH + 1] if token.symbol]
    declared = re.search(r"\b(?:class|interface|struct|trait|impl)\b", head.code)
    is_declared = declared is not None and subject is not None and subject.symbol == head.sets
    return is_declared and any(base in head.names - {head.sets} for base in bases[:1])


def _sets(match: Match, rest: Phrase) -> bool:
    """In "sets `a` to `b`", `a` is on the left."""
    target, _, value = match.site.text.partition("= ")
    is_plain = bool(value) and re.match(r"a?Nw?g", shape_of(rest)) and "(" not in value
    return not is_plain or any(token.is_in(terms_of(target)) for token in rest[:2] if token.is_exact)


def _takes(match: Match, rest: Phrase) -> bool:
    """Unless it takes a thing from somewhere, that is a parameter."""
    function = match.site.statement.function
    if (
        "g" in shape_of(rest)
        or not function
        or not match.site.finder.is_actor(match.fact.subject, match.fact)
    ):
        return True
    return all(token.is_in(terms_of(function.text)) for token in rest if token.is_content)


_VERBS = {
    stem: shows
    for verbs, shows in {
        "return": _returns,
        "raise throw panic": _raises,
        "call invoke": _calls,
        "inherit extend subclass derive implement": _extends,
        "set assign": _sets,
        "take": _takes,
    }.items()
    for stem in terms(verbs)
}
