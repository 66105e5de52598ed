"""Whether a statement runs under the conditions that a fact gives, and not under their opposites."""

import re
from collections.abc import Iterator

from ibid_server.checking.facts import Condition, Phrase, shape_of
from ibid_server.checking.guards import Guard
from ibid_server.checking.matching import Doubt, Match
from ibid_server.checking.sentence import Token, terms_of, text_of
from ibid_server.checking.sites import Site
from ibid_server.query import english

REACH = 3
_SWITCHES = frozenset({"true", "false", "on", "off", "enabled", "disabled"})


def condition_doubts(match: Match) -> Iterator[Doubt]:
    """A name that stands only in a guard is a condition too, as in "for any method but GET"."""
    site, fact = match.site, match.fact
    only_tested = (t for t in match.doing if t.is_exact and not t.is_in(site.own | site.values | site.title))
    implied = [Condition(_leading_to(t, fact.tokens)) for t in only_tested if t.is_in(site.tested)]
    for condition in (*fact.conditions, *implied):
        guards = [one for one in site.guards if one.is_met is not None or condition.is_met]
        if doubt := _doubt(condition, guards, site):
            yield doubt
    together = [_guard_meant(one, site.guards, site) for one in fact.conditions if one.joint == "and"]
    if any(one and not one.joint and together.count(one) > 1 for one in together):
        yield Doubt("condition", "does not need all of them")
    needed = [one for one in site.own_guards if one.joint == "and" and site.text.startswith("return")]
    if 0 < len(fact.conditions) < len(needed):
        yield Doubt("condition", "needs more than that")


def denial_doubts(match: Match) -> Iterator[Doubt]:
    """Lines that merely lack a thing do not show a "not". Only a test for its absence does."""
    tokens, guards = match.fact.tokens, [one for one in match.site.guards if one.is_met is not None]
    for place in (place for place, token in enumerate(tokens) if token.word in english.NEGATIONS):
        denied = Condition(tokens[place : place + 1 + REACH])
        # Until a verb has said what happens, a "not" denies that.
        is_a_test = "v" in shape_of(tokens[:place]) and all(
            one.is_in(match.site.tested) for one in denied.topics
        )
        if not is_a_test or not denied.topics or _doubt(denied, guards, match.site):
            yield Doubt("words", f'cannot show "{text_of(denied.tokens)}"')


def _doubt(condition: Condition, guards: list[Guard], site: Site) -> Doubt | None:
    said, guard = f'"{text_of(condition.tokens)}"', _guard_meant(condition, guards, site)
    if guard is None:
        return Doubt("condition", f"has another condition than {said}")
    if any(" " in token.text and token.text in guard.text for token in condition.topics) and guard.is_met:
        return None if condition.is_met else Doubt("polarity", f"has the opposite of {said}")
    if compared := re.search(r" ([<>])=? (?!0$)", guard.text):
        is_above = ((compared[1] == ">") == guard.is_met) == condition.is_met
        if not any(
            token.word in (english.ABOVE if is_above else english.BELOW) for token in condition.tokens
        ):
            return Doubt("condition", f"compares otherwise than {said}")
    elif guard.is_met not in (None, condition.is_met):
        return Doubt("polarity", f"has the opposite of {said}", rules_out=_is_a_switch(condition, guard))
    if condition.joint and guard.joint and (condition.joint == guard.joint) == condition.is_denied:
        return Doubt("polarity", f'has "{guard.joint}" beside {said}')
    return None


def _guard_meant(condition: Condition, guards: list[Guard], site: Site) -> Guard | None:
    """It has all that the condition names, and half of its words. "If it is set" means the nearest."""
    if not condition.topics:
        return next((one for one in guards[:1] if not one.is_passed), None)

    def nearness(guard: Guard) -> float:
        own, behind = terms_of(guard.text), site.terms_tested_by(guard)
        return sum((1 + t.is_exact) * (t.is_in(behind) + t.is_in(own) / 4) for t in condition.topics)

    guard = max(guards, key=nearness, default=None)
    telling = [token for token in condition.topics if not token.is_in(site.title)]
    if guard is None or nearness(guard) < max(1, len(telling) / 2):
        return None
    return guard if all(t.is_in(site.terms_tested_by(guard)) for t in telling if t.is_exact) else None


def _is_a_switch(condition: Condition, guard: Guard) -> bool:
    """Both say plainly whether one name is on."""
    names = [token.symbol for token in condition.topics if token.symbol]
    is_said = any(token.text.lower() in _SWITCHES for token in condition.tokens)
    return is_said and any(re.search(rf"\b{re.escape(name)}\W*$", guard.text) for name in names[-1:])


def _leading_to(token: Token, tokens: Phrase) -> Phrase:
    place = tokens.index(token) if token in tokens else 0
    before = tokens[max(place - REACH, 0) : place]
    return (*(one for one in before if not one.is_content or one.word in english.ABSENCES), token)
