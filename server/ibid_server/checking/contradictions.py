"""What the code rules out. A contradiction fails a build, so each rule is narrow."""

import re
from collections.abc import Iterator

from ibid_server.checking.doubts import doubts_of
from ibid_server.checking.facts import shape_of
from ibid_server.checking.matching import Doubt, Match
from ibid_server.checking.program import Reading
from ibid_server.checking.regions import Finding, Region
from ibid_server.checking.sentence import NUMBER, Kind, Sentence, Token, number_term, terms_of
from ibid_server.checking.values import is_scaled
from ibid_server.corpus.roles import Role, role_of_file
from ibid_server.markdown import code_span

LEAST_FELLOWS = 3
_FAMILIES = (r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+", r"[A-Z]\w*(?:Error|Exception|Warning)")


def contradiction(sentence: Sentence, reading: Reading) -> Finding | None:
    for doubt, match in () if sentence.is_hedged or _is_an_instruction(sentence) else reading.doubts:
        place = Region.of(match.site.statement)
        is_main_code = role_of_file(place.file.file) is Role.CODE and not place.file.file.remote
        if is_main_code and (reason := next(_reasons(sentence, reading, doubt, match), None)):
            return Finding(
                "contradicted", doubt.correction or f"{place.label} {reason}.", (place,), "program"
            )
    return None


def _reasons(sentence: Sentence, reading: Reading, doubt: Doubt, match: Match) -> Iterator[str]:
    token = doubt.token
    if doubt.kind == "always" and _names_its_guard(sentence, match):
        yield doubt.reason
    if token and doubt.kind == "absence" and _is_no_member(token, reading, match):
        yield f"has the others, but not {code_span(token.text)}"
    is_the_only_fault = all((one.token or one.kind) == (token or doubt.kind) for one in doubts_of(match))
    if not is_the_only_fault or not _is_meant(match, token):
        return
    # A word that the lines lack, such as "skips", may turn a condition round.
    is_understood = doubt.kind != "polarity" or not match.unexplained
    if doubt.rules_out and is_understood and not (token and _is_set_elsewhere(token, reading, match)):
        yield doubt.reason
    if token and doubt.kind != "value" and _is_pinned(match) and _is_gone(token, match):
        yield from (
            f"has {code_span(one)}, not {code_span(token.text)}" for one in _rivals(token, sentence, match)
        )
    is_direct = _is_pinned(match) or any(one.stem == "call" for one in match.fact.tokens)
    name = token.symbol if token and token.kind is Kind.NAME else ""
    if name and is_direct and _acts(match) and not match.site.finder.mentions(name):
        yield f"does not have {code_span(name)}, and nor has any other file"


def _is_an_instruction(sentence: Sentence) -> bool:
    return bool(re.match("w[aNV]", shape_of(sentence.tokens)))


def _is_meant(match: Match, doubted: Token | None) -> bool:
    """The sentence names what holds the statement, or something in it, and says little else."""
    site = match.site
    named = (
        t for t in match.fact.content if t.kind is Kind.NAME and t != doubted and site.finder.is_own_name(t)
    )
    is_named = any(token.is_in(site.title | site.own | site.guarded) for token in named)
    return is_named and len([token for token in match.unexplained if token != doubted]) <= 1


def _is_pinned(match: Match) -> bool:
    """It can be no other statement. A mere "raises" may speak of a function that this one calls."""
    site = match.site
    return bool(match.fact.conditions) or sum(t.is_in(site.own | site.guarded) for t in match.doing) > 1


def _acts(match: Match) -> bool:
    """Its subject is defined once, and the statement is part of it."""
    subject = match.fact.subject
    heads = match.site.finder.definitions(subject.symbol, subject.owner) if subject else []
    return len(heads) == 1 and match.site.statement in heads[0].block


def _is_gone(token: Token, match: Match) -> bool:
    """It is nowhere in the function or the table."""
    one = match.site.statement
    home = one.function or (one.parent if one.parent and one.parent.assignment else one)
    text = " ".join(inner.text for inner in home.block).lower()
    return not token.is_in(match.site.shown) and (token.symbol or token.text).lower() not in text


def _is_no_member(token: Token, reading: Reading, match: Match) -> bool:
    facts = next(clause.facts for clause in reading.clauses if match.fact in clause.facts)
    fellows = [reading.matches[fact] for fact in facts if not any(doubts_of(reading.matches[fact]))]
    is_a_list = token in match.fact.item and len(fellows) >= max(LEAST_FELLOWS, len(facts) - 2)
    is_owned = match.fact.subject not in match.fact.item and all(map(_acts, fellows))
    return (
        is_a_list and is_owned and all(_is_gone(token, one) and len(one.unexplained) <= 1 for one in fellows)
    )


def _rivals(token: Token, sentence: Sentence, match: Match) -> list[str]:
    """What stands in the statement in a token's place: a value or a name of its kind that was not said."""
    site, said = match.site, terms_of(sentence.text)
    # The cells of a row are many numbers, with nothing to say what each is of.
    if token.kind is Kind.NUMBER and not sentence.text.startswith("|"):
        text = " ".join([site.text, *(guard.text for guard in site.guards if not guard.is_passed)])
        numbers = [one for one in NUMBER.findall(text) if number_term(one) not in said and one not in "01"]
        is_worked_out = re.search(r"\d ?(?:[*+/]|<<)|[{]\d", text)
        return [] if is_worked_out or any(is_scaled(one, token.text) for one in numbers) else numbers
    if token.kind is Kind.LITERAL:
        strings = re.findall(r"""["']([^"'\s]+)["']""", site.text)
        others = [one for one in strings if not terms_of(one) & said]
        return others if len(strings) == 1 else []
    families = (family for family in _FAMILIES if re.fullmatch(family, token.symbol))
    return [
        one for family in families for one in re.findall(rf"\b{family}\b", site.text) if f"={one}" not in said
    ]


def _is_set_elsewhere(value: Token, reading: Reading, match: Match) -> bool:
    names = [token.symbol for token in match.fact.said if token.symbol]
    written = (
        text for one in reading.candidates[match.fact] for name in names for text in one.site.values_of(name)
    )
    return any(value.is_in(terms_of(text)) for text in written)


def _names_its_guard(sentence: Sentence, match: Match) -> bool:
    """As in "it always does so, whatever `strict` is"."""
    site = match.site
    is_shown = any(token.is_in(site.own) for token in match.doing) and len(match.unexplained) <= 1
    is_shown &= not match.fact.conditions and "every" not in sentence.words
    return is_shown and any(
        t.is_exact and t.is_in(site.guarded) and not t.is_in(site.own) for t in sentence.content
    )
