"""Where the text says what a function returns, or what a variable or a field holds."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from ibid_indexer.chunking.languages import ECMA
from ibid_server.corpus.catalog import memoized
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.resolution.bindings import GIVEN, Binding, annotated
from ibid_server.corpus.resolution.signatures import (
    LONGEST,
    TYPE_FIRST,
    bracketed,
    leading_type,
    result_type,
    split,
)
from ibid_server.corpus.resolution.source import NEAR, Site, after_name, around, source_of
from ibid_server.corpus.symbols import Symbol, defined_in, every_named, is_function, symbols_in_row

_TYPE_BEFORE = re.compile(r"([\w.]+(?:<.*>)?(?:\[\])?)[ *&]+(?:\w+::)*[\w$]+\Z")
_TO_PARAMETERS = re.compile(r"[?!]?(?:\s*[=:]\s*(?:async\b\s*)?(?:function\b\*?\s*[\w$]*)?)?\s*")
_RETURN = re.compile(r"\b(?:return|yield) ")
_ARROW = re.compile(r"\s*=>\s*")
_SPREAD = re.compile(r"\.\.\.")
_COLON = re.compile(r"[?!]?: ")
_PROPERTY = re.compile(r"^\s*@[\w.]*(?:property|\.setter|\.deleter)\b|\b[gs]et #?[\w$]+\Z", re.MULTILINE)
_FIXTURE = re.compile(r"^\s*@(?:\w+\.)?fixture\b", re.MULTILINE)
_BEFORE_A_CALLBACK = re.compile(r"[(,]\s*(?:async\s*)?(?:function\b\s*[\w$]*)?\Z")
_TYPE_ARGUMENTS = re.compile(r"(?:<[^()\n]*>|\?\.)?\Z")


class Declaration(NamedTuple):
    site: Site
    annotation: str = ""
    """Without one, an expression at the site gives the value."""


@memoized
def signature(corpus: Corpus, function: Symbol) -> tuple[Site, str]:
    """The text from its parameters on."""
    site = after_name(corpus, function)
    source, end = site.source, site.source.start_of(function.definition.end_line + 1)
    lead = _TO_PARAMETERS.match(source.text, site.offset)
    start = lead.end() if lead else site.offset
    if source.text.startswith(("<", "["), start):
        start += len(bracketed(source.text[start : start + LONGEST])[0]) + 2
    text = annotated(source, start, min(end, source.partner(start) + NEAR))
    return site.at(start), text if text.startswith("(") else "()"


def returned(corpus: Corpus, function: Symbol) -> Iterator[Declaration]:
    site, _ = signature(corpus, function)
    if site.source.language in TYPE_FIRST and site.source.language != "php":
        yield from _type_before(after_name(corpus, function))
    else:
        yield from results(corpus, site, site.source.start_of(function.definition.end_line + 1))


def results(corpus: Corpus, parameters: Site, end: int | None = None) -> Iterator[Declaration]:
    """Of the function whose parameters start at a site."""
    source, start = parameters.source, parameters.source.partner(parameters.offset) + 1
    arrow = _ARROW.match(source.text, start)
    if not arrow and (annotation := result_type(annotated(source, start, start + NEAR), source.language)):
        yield Declaration(parameters, annotation)
    elif arrow and not source.text.startswith("{", arrow.end()):
        yield Declaration(parameters.at(arrow.end()))
    else:
        end = end or source.partner(source.text.find("{", start))
        own = around(corpus, parameters)[:1]
        sites = (parameters.at(found.end()) for found in _RETURN.finditer(source.text, start, end))
        yield from (
            Declaration(one) for one in sites if around(corpus, one)[:1] == own or one.line == parameters.line
        )


@memoized
def is_property(corpus: Corpus, function: Symbol) -> bool:
    """A method that runs when it is read or written."""
    return function.definition.kind == "method" and bool(_PROPERTY.search(_heading(corpus, function)))


def _heading(corpus: Corpus, symbol: Symbol) -> str:
    """From its decorators to its name."""
    site = after_name(corpus, symbol)
    return site.source.text[site.source.start_of(symbol.definition.start_line) : site.offset]


def values(corpus: Corpus, variable: Symbol) -> Iterator[Declaration]:
    """Of a variable or a field that is a definition."""
    site = after_name(corpus, variable)
    if site.source.language in TYPE_FIRST:
        yield from _type_before(site)
    elif site.source.language == "go":
        rest = re.sub(r"^(?:, \w+)*", "", site.source.text[site.offset : site.offset + NEAR])
        annotation = leading_type(rest.partition('"')[0])
        yield from [Declaration(site, annotation)] if annotation else _after(site)
    else:
        yield from _after(site)
        for owner in around(corpus, site)[1:2]:
            yield from fields(corpus, owner, variable.definition.name)


def _type_before(site: Site) -> Iterator[Declaration]:
    if found := _TYPE_BEFORE.search(site.source.before(site.offset)):
        yield Declaration(site, found[1])


def _after(site: Site) -> Iterator[Declaration]:
    """`: Type` or `= value`, after a name."""
    source = site.source
    if colon := _COLON.match(source.text, site.offset):
        yield Declaration(site, leading_type(annotated(source, colon.end(), colon.end() + NEAR)) or "None")
    elif given := GIVEN.match(source.text, site.offset):
        yield Declaration(site.at(given.end()))


def fields(corpus: Corpus, owner: Symbol, name: str) -> Iterator[Declaration]:
    """Those that a class's methods set, or that its constructor's parameters declare."""
    source, definition = source_of(corpus, int(corpus.snapshot.file_numbers[owner.row])), owner.definition
    start, end = source.start_of(definition.line), source.start_of(definition.end_line + 1)
    for lead in ("self.", "this.", "private ", "protected ", "public ", "readonly "):
        place = start
        while (place := source.text.find(lead + name, place + 1, end)) >= 0:
            yield from _after(Site(source, place + len(lead + name)))


def assignments(binding: Binding) -> Iterator[Declaration]:
    """Its first value, and then those that it is given later, as in `let app; app = make()`."""
    site = binding.site
    if binding.value is not None:
        yield Declaration(site.at(binding.value))
    if (
        not binding.steps
        and site.source.language in ECMA
        and (name := re.match(r"[\w$]+", site.source.text[site.offset :][:80]))
    ):
        later = re.compile(rf"(?<![\w$.]){re.escape(name[0])} = ")
        for found in later.finditer(site.source.text, site.offset + 1, binding.span.stop):
            yield Declaration(site.at(found.end()))


def entry(corpus: Corpus, literal: Site, name: str) -> Iterator[Declaration | Symbol]:
    """Of a script's object."""
    source, key = literal.source, re.compile(rf"(?<![\w$.]){re.escape(name)}(?:(?=\s*[,}}(<])|: )")
    for found in key.finditer(source.text, literal.offset, source.partner(literal.offset) + 1):
        if source.bracket_around(found.start()) == literal.offset:
            site = literal.at(found.start())
            if defined := defined_at(corpus, site):
                yield defined
            elif found[0] != name or not source.text.startswith(("(", "<"), found.end()):
                yield Declaration(site if found[0] == name else site.at(found.end()))


def spread(literal: Site) -> Iterator[Declaration]:
    """What `{ ...other }` takes in."""
    source = literal.source
    for found in _SPREAD.finditer(source.text, literal.offset, source.partner(literal.offset)):
        if source.bracket_around(found.start()) == literal.offset:
            yield Declaration(literal.at(found.end()))


def defined_at(corpus: Corpus, site: Site) -> Symbol | None:
    """The definition whose name starts at a site."""
    for one in symbols_in_row(corpus, corpus.row_at(site.source.number, site.line)):
        if (
            one.definition.line == site.line
            and after_name(corpus, one).offset - len(one.definition.name) == site.offset
        ):
            return one
    return None


@memoized
def has_members(corpus: Corpus, variable: Symbol) -> bool:
    text = after_name(corpus, variable).source.text
    return bool(re.search(rf"(?m)^\s*{re.escape(variable.definition.name)}\.[\w$]+ = ", text))


def argument_at(function: Site) -> tuple[Site, int] | None:
    """Where the name ends of what an anonymous function is passed to, and its place among the arguments."""
    source, start = function
    opener = source.bracket_around(start)
    if (
        opener < 0
        or source.text[opener] != "("
        or not _BEFORE_A_CALLBACK.search(source.text, max(start - 80, 0), start)
    ):
        return None
    callee = _TYPE_ARGUMENTS.search(source.text, max(opener - NEAR, 0), opener)
    return function.at(callee.start() if callee else opener), len(split(source.text[opener + 1 : start])) - 1


def fixture(corpus: Corpus, parameter: Site) -> Symbol | None:
    """The pytest fixture that a parameter of a test, or of another fixture, is named after."""
    source, functions = parameter.source, around(corpus, parameter)[:1]
    name = re.match(r"\w+", source.text[parameter.offset : parameter.offset + 80])
    if source.language != "python" or not name or not functions:
        return None
    if not functions[0].definition.name.startswith("test") and not _is_fixture(corpus, functions[0]):
        return None
    shared = every_named(corpus, name[0], lambda file: posixpath.basename(file.path) == "conftest.py")
    above = [one for one in shared if source.file.path.startswith(one.file.path.removesuffix("conftest.py"))]
    found = [*defined_in(corpus, source.number, name[0]), *sorted(above, key=lambda one: -len(one.file.path))]
    return next((one for one in found if one != functions[0] and _is_fixture(corpus, one)), None)


def _is_fixture(corpus: Corpus, symbol: Symbol) -> bool:
    return is_function(symbol) and bool(_FIXTURE.search(_heading(corpus, symbol)))
