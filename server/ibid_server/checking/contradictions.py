"""The few things that the code rules out. A contradiction fails a build, so each rule is narrow."""

import re
from collections.abc import Iterator

from ibid_indexer.terms import Field
from ibid_server.checking.grammar import objects_of, verb_of
from ibid_server.checking.region_finder import Defined, RegionFinder
from ibid_server.checking.regions import Finding, Region
from ibid_server.checking.relations import bases_claimed
from ibid_server.checking.statement import Kind, Statement, Token
from ibid_server.checking.subject import Subject
from ibid_server.checking.values import declared, describe, settings, value_of
from ibid_server.corpus.roles import Role
from ibid_server.markdown import code_span
from ibid_server.query import english
from ibid_server.query.words import is_code_shaped

LIKENESS_OF_A_RENAME = 0.85
_UNIT_FACTORS = (24, 60, 100, 1000, 1024, 3600, 60_000, 86_400, 1_000_000, 1024**2)
_DENIED_CALL = re.compile(
    r"(?:never calls|does(?: not|n't) call) (?:the )?`?([\w.]+)(?:\(\))?`?(?: \w+)?\.?$"
)
_PLACED = re.compile(r"\b(?:is (?:defined|implemented|declared|located)|lives) in (?:the )?(?:file )?`?$")


def contradiction(finder: RegionFinder, statement: Statement, subject: Subject | None) -> Finding | None:
    if not statement.is_flat:
        return None
    if finding := _other_value(finder, statement):
        return finding
    if subject and subject.is_named:
        return (
            _denied_call(statement, subject)
            or _other_base(finder, statement, subject)
            or _other_file(finder, statement, subject)
        )
    return None


def unknown_name(finder: RegionFinder, statement: Statement, subject: Subject | None) -> Finding | None:
    """A name that is nowhere may be another project's, unless the sentence ties it to this one."""
    for name in statement.names:
        if not name.symbol or finder.mentions(name.symbol):
            continue
        closest = finder.closest_names(name.symbol)
        hint = f" Closest: {', '.join(map(code_span, closest))}." if closest else ""
        lines = _lines_without(finder, name, statement, subject) if statement.is_flat else None
        reason = f"There is no {code_span(name.symbol)} in this workspace.{hint}"
        return Finding("contradicted", reason, (lines,)) if lines else Finding("unverified", reason)
    return None


def _lines_without(
    finder: RegionFinder, name: Token, statement: Statement, subject: Subject | None
) -> Region | None:
    """The definition that would have to hold the name, or the one that seems to have taken its place."""
    if any(token.word in english.NEGATIONS for token in statement.tokens):
        return None
    if name.owner:
        owners = _in_main_code(finder.definitions(Token(Kind.NAME, name.owner)))
        return owners[0].head if owners and all(_is_closed(finder, owner) for owner in owners) else None
    if subject is None or not subject.is_named:
        return None
    if subject.is_function and any(name in said for said in objects_of(statement, english.CALLING)):
        return subject.definitions[0].head
    if subject.name == name and is_code_shaped(name.symbol) and verb_of(statement, name):
        for close in finder.closest_names(name.symbol, LIKENESS_OF_A_RENAME):
            return next(
                (found.head for found in _in_main_code(finder.definitions(Token(Kind.NAME, close)))), None
            )
    return None


def _in_main_code(definitions: list[Defined]) -> list[Defined]:
    return [defined for defined in definitions if defined.source.role is Role.CODE]


def _is_closed(finder: RegionFinder, owner: Defined) -> bool:
    """Whether all of a class's members are written in the workspace."""
    line = _lineage(finder, owner)
    return line is not None and not any("__getattr__" in "".join(found.body.lines) for found in line)


def _lineage(finder: RegionFinder, defined: Defined, depth: int = 8) -> list[Defined] | None:
    """A class and its ancestors; None unless each is defined once in the workspace."""
    if defined.definition.kind != "class" or depth == 0:
        return None
    line = [defined]
    for base in _bases(finder, defined):
        found = _in_main_code(finder.definitions(Token(Kind.NAME, base)))
        if len(found) != 1 or (ancestors := _lineage(finder, found[0], depth - 1)) is None:
            return None
        line += ancestors
    return line


def _bases(finder: RegionFinder, defined: Defined) -> Iterator[str]:
    first, corpus = defined.definition.line, finder.corpus
    references = corpus.snapshot.references(corpus.row_at(defined.source.number, first))
    named = re.findall(r"\w+", defined.definition.signature)
    return (
        found.name
        for found in references
        if found.kind == "base" and found.name in named and found.name != defined.definition.name
    )


def _other_value(finder: RegionFinder, statement: Statement) -> Finding | None:
    for name, value in settings(statement):
        if name.kind is not Kind.NAME or not (bound := declared(finder, name, statement)):
            continue
        literals = {binding.literal for binding in bound}
        if len(literals) == 1 and _differ(bound[0].literal, value_of(value)):
            return Finding("contradicted", describe(name, bound[0], value), (bound[0].place,))
    return None


def _differ(bound: str | None, said: str | None) -> bool:
    if not bound or not said or bound[0] != said[0] or said in ("=none", "=null") or bound == '"':
        return False
    if bound[0] != "#":
        return (
            said[1:].lower() not in bound.lower()
            if len(said) > len(bound) + 8
            else said.lower() != bound.lower()
        )
    try:
        low, high = sorted(abs(float(number[1:])) for number in (bound, said))
    except ValueError:
        return bound != said
    return low != high and bound != "#0" and all(low * factor != high for factor in _UNIT_FACTORS)


def _denied_call(statement: Statement, subject: Subject) -> Finding | None:
    denied = _DENIED_CALL.search(statement.text)
    if not denied or len(subject.definitions) != 1 or len(statement.names) != 2 or not subject.is_function:
        return None
    callee, body = denied[1].rpartition(".")[2], subject.definitions[0].body
    snapshot = body.source.corpus.snapshot
    for row in snapshot.rows_of_file(body.source.number):
        for call in snapshot.references(row):
            if call.kind == "call" and call.name == callee and body.start <= call.line <= body.end:
                place = body.source.region(call.line, call.line)
                reason = f"{code_span(subject.name.text)} calls {code_span(callee)} at {place.label}."
                return Finding("contradicted", reason, (place,))
    return None


def _other_base(finder: RegionFinder, statement: Statement, subject: Subject) -> Finding | None:
    if len(subject.definitions) != 1 or (line := _lineage(finder, subject.definitions[0])) is None:
        return None
    for base in bases_claimed(statement):
        is_class = any(found.definition.kind == "class" for found in finder.definitions(base))
        if is_class and not any(base.symbol in found.definition.signature for found in line):
            name, head = code_span(subject.name.text), line[0].head
            return Finding(
                "contradicted", f"{name} at {head.label} does not extend {code_span(base.text)}.", (head,)
            )
    return None


def _other_file(finder: RegionFinder, statement: Statement, subject: Subject) -> Finding | None:
    for path in statement.of_kind(Kind.PATH):
        files = finder.files_at(path.text)
        if not (files and subject.definitions and _PLACED.search(statement.text.partition(path.text)[0])):
            continue
        homes = {defined.source for defined in subject.definitions}
        is_complete = len(finder.corpus.snapshot.rows_with(Field.DEFINES, subject.name.symbol)) <= len(
            subject.definitions
        )
        if is_complete and homes.isdisjoint(files) and not any(file.is_note for file in files):
            head = subject.definitions[0].head
            reason = f"{code_span(subject.name.text)} is defined at {head.label}, not in {path.text}."
            return Finding("contradicted", reason, (head,))
    return None
