"""Whether names stand to each other as a sentence says: who calls, returns, raises or extends what."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ibid_indexer.types import FUNCTION_KINDS
from ibid_server.checking.alignment import Alignment
from ibid_server.checking.grammar import objects_of, phrase, verb_of
from ibid_server.checking.region_finder import Defined
from ibid_server.checking.regions import terms_of
from ibid_server.checking.statement import Kind, Statement, Token, text_of
from ibid_server.checking.subject import Subject
from ibid_server.checking.units import Unit
from ibid_server.markdown import code_span
from ibid_server.query import english

_RETURN = re.compile(r"\b(?:[Rr]eturn\w*|rtype|[Yy]ields?)\b.*|=>.*")
_RAISE = re.compile(r"\b(?:[Rr]aises?|\w*[Tt]hrows?|panic|Err|abort)\b.*|^(?!If ).*\b(?:raised|thrown)\b")
_IS_A_BASE = re.compile(
    r"(\w+)`?(?: class)? is (?:an?|the) (?:base |parent |super)class (?:of|for) (?:the )?`?([A-Z]\w+)"
)
_PARAMETERS = re.compile(r"\(.*\)", re.DOTALL)
_NO_VALUE = re.compile(r"-> None\b|\bvoid\s+\w|\): void\b")
_TRUTH_VALUE = re.compile(r"(?:->|\):) bool(?:ean)?\s*[:{;]?$|\bbool(?:ean)? [\w:]+\(")
_TRUTH = terms_of("true false boolean bool whether")
# Their last expression is their value.
_WITHOUT_RETURN = frozenset({"rust", "ruby", "kotlin"})


def relation_doubt(statement: Statement, subject: Subject | None, alignment: Alignment) -> str | None:
    own = subject.defined_at(alignment.region) if subject else None
    return (
        (_other_subject(statement, subject, alignment) if subject and not own else None)
        or (_other_verb(statement, subject, alignment) if subject else None)
        or _not_returned(statement, own, alignment)
        or _not_raised(statement, alignment)
        or _not_called(statement, own, alignment)
        or _not_extended(statement, own, alignment)
        or _out_of_order(statement, alignment)
    )


def _other_subject(statement: Statement, subject: Subject, alignment: Alignment) -> str | None:
    """Away from its definition, only a sentence or a statement that names the subject speaks of it."""
    if not subject.is_function or not (subject.is_named or verb_of(statement, subject.word)):
        return None
    verb = verb_of(statement, subject.word)
    told = [token for token in statement.content if token.text != subject.name.text]
    for unit in alignment.units:
        names_it = subject.name.is_in(unit.terms | alignment.region.heading)
        holds_it = sum(token.is_in(unit.terms) for token in told) * 2 >= len(told)
        leads = all(
            _follows(subject.name, name, unit.text) for name in statement.names if name.is_in(unit.terms)
        )
        if names_it and holds_it and (not verb or (unit.is_prose and leads and verb.is_in(unit.terms))):
            return None
    return f"{alignment.label} comes closest, but does not say this of {code_span(subject.name.text)}."


def _other_verb(statement: Statement, subject: Subject, alignment: Alignment) -> str | None:
    """The verb has to be there, and in the company of its object."""
    verb = verb_of(statement, subject.word)
    if not verb or not verb.is_content or english.stem(verb.word) in english.RETURNING | english.EXTENDING:
        return None
    acting = [unit for unit in alignment.units if verb.is_in(unit.terms)]
    said = phrase(statement.tokens[statement.tokens.index(verb) + 1 :])
    exact = [token for token in said[:3] if token.is_exact][:1]
    if any(token.is_in(_acted_on(verb, unit)) for unit in acting for token in exact):
        return None
    if (acting or verb.is_in(alignment.region.heading)) and not (exact and subject.is_function):
        return None
    return f"{alignment.label} comes closest, but does not show that it {text_of([verb, *said[:3]])}."


def _acted_on(verb: Token, unit: Unit) -> frozenset[str]:
    """An assignment sets only what is on its left."""
    return (
        unit.terms
        if verb.is_in(terms_of(unit.text)) or "set" not in verb.needs[0]
        else terms_of(unit.text.partition("=")[0])
    )


def _not_returned(statement: Statement, own: Defined | None, alignment: Alignment) -> str | None:
    if own is None or own.definition.kind not in FUNCTION_KINDS:
        return None
    signature, own_text = own.definition.signature, "\n".join(own.body.lines)
    for said in objects_of(statement, english.RETURNING):
        terms = terms_of(text_of(said))
        is_void = _NO_VALUE.search(signature) and not english.NOTHING & terms
        is_truth = _TRUTH_VALUE.search(signature) and not _TRUTH & terms
        is_void = is_void or (own.source.file.language == "python" and not _RETURN.search(own_text))
        if said and (is_void or is_truth or not _holds(said, _returned(own, alignment))):
            return f'{own.body.label} does not show that it returns "{text_of(said)}".'
    return None


def _returned(own: Defined, alignment: Alignment) -> frozenset[str]:
    if own.source.file.language in _WITHOUT_RETURN:
        return alignment.region.terms
    said = [found[0] for unit in alignment.units if (found := _RETURN.search(unit.text))]
    names = set(re.findall(r"\w+", " ".join(said)))
    origins = [
        u.text
        for u in alignment.units
        if not u.is_prose and names & set(re.findall(r"(\w+)\S* ?[:=.]", u.text)[:2])
    ]
    summary = "" if _RETURN.search(own.definition.doc) else own.definition.doc.partition(".")[0]
    return terms_of(" ".join([_PARAMETERS.sub(" ", own.definition.signature), summary, *said, *origins]))


def _not_raised(statement: Statement, alignment: Alignment) -> str | None:
    raised = " ".join(found[0] for unit in alignment.units if (found := _RAISE.search(unit.text)))
    for said in objects_of(statement, english.RAISING):
        names = [token for token in said if token.kind is Kind.NAME]
        if not raised or not _holds(names, terms_of(raised)):
            return f'{alignment.label} does not show that it raises "{text_of(said)}".'
    return None


def _not_called(statement: Statement, own: Defined | None, alignment: Alignment) -> str | None:
    if own is None:
        return None
    code = [unit.terms for unit in alignment.units if not unit.is_prose]
    for said in objects_of(statement, english.CALLING):
        for name in (token for token in said if token.kind is Kind.NAME):
            if not any(Token(Kind.NAME, name.symbol).is_in(terms) for terms in code):
                return f"{own.body.label} does not call {code_span(name.text)}."
    return None


def _not_extended(statement: Statement, own: Defined | None, alignment: Alignment) -> str | None:
    if found := _IS_A_BASE.search(statement.text):
        base, derived = found.groups()
        declared = re.compile(rf"\b(?:class|interface|struct|trait) {derived}\b.*\b{base}\b")
        if not any(declared.search(unit.text) for unit in alignment.units):
            return f"{alignment.label} does not name {code_span(base)} as a base."
    for name in bases_claimed(statement):
        if own and own.definition.kind not in FUNCTION_KINDS:
            if name.symbol not in re.findall(r"\w+", own.definition.signature):
                return f"{own.head.label} does not name {code_span(name.text)} as a base."
        elif not any(
            _follows(derived, name, u.text)
            for derived in statement.names[:1] or [name]
            for u in alignment.units
        ):
            return f"{alignment.label} does not name {code_span(name.text)} as a base."
    return None


def bases_claimed(statement: Statement) -> list[Token]:
    bases = []
    for said in objects_of(statement, english.EXTENDING, nouns=True):
        names = (token for token in said[:3] if token.kind is Kind.NAME or token.text.istitle())
        bases += [Token(Kind.NAME, name.text) for name in names][:1]
    return bases


def _follows(first: Token, second: Token, text: str) -> bool:
    return first == second or 0 <= text.find(first.symbol) < text.rfind(second.symbol)


def _out_of_order(statement: Statement, alignment: Alignment) -> str | None:
    for earlier, later in _sequences(statement):
        lines = [
            [unit.place.start for unit in alignment.units if not unit.is_prose and name.is_in(unit.terms)]
            for name in (earlier, later)
        ]
        if all(lines) and min(lines[0]) > max(lines[1]) and not later.is_in(alignment.region.heading):
            return f"{alignment.region.label} has {code_span(later.text)} before {code_span(earlier.text)}."
    return None


def _sequences(statement: Statement) -> Iterator[tuple[Token, Token]]:
    """Pairs of names, the one said to come first in front."""
    marks = [t for t in statement.tokens if t.kind is Kind.NAME or t.word in ("before", "after", "then")]
    for (left, mark), (_, right) in pairwise(pairwise(marks)):
        if left.kind is right.kind is Kind.NAME and mark.word:
            yield (right, left) if mark.word == "after" else (left, right)


def _holds(tokens: list[Token], terms: frozenset[str]) -> bool:
    plain = [token.is_in(terms) for token in tokens if token.is_content and not token.is_exact]
    exact = [token.is_in(terms) for token in tokens if token.is_exact]
    return all(exact) and (bool(exact) or sum(plain) * 2 >= len(plain))
