"""What the index says of the names in a sentence: whether they exist, where, and what they extend or call."""

import re

from ibid_server.checking.facts import Fact, shape_of
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.regions import Finding, Region
from ibid_server.checking.sentence import Kind, Sentence, Token
from ibid_server.corpus.roles import Role, role_of_file
from ibid_server.corpus.statements import Statement
from ibid_server.markdown import code_span
from ibid_server.query import english
from ibid_server.query.words import is_code_shaped

LIKENESS_OF_A_RENAME = 0.85
MOST_ANCESTORS = 8
_DENIED_CALL = re.compile(
    r"\S+ (?:never calls|does not call) (?:the )?([\w.]+)(?:\(\))?(?: function| method)?"
)
_PLACED = re.compile(
    r"\S+ (?:\w+ )?(?:is (?:defined|implemented|declared|located)|lives) in (?:the )?(?:file )?(\S+)"
)
_EXTENDS = re.compile(
    r"\S+ (?:class )?(?:(?:inherits?|derives?) from|extends?|subclass(?:es)?|is a subclass of)"
    r" (?:the )?([\w.]+)"
)


def misnamed(finder: RegionFinder, fact: Fact) -> Finding | None:
    heads = _in_main_code(finder, fact.subject) if fact.subject and not fact.conditions else []
    if len(heads) != 1 or not fact.subject:
        return None
    head, text = (
        heads[0],
        re.sub(r"^[Tt]he ", "", fact.text.replace(" not ", " does not ").replace("does does", "does")),
    )
    name, place = code_span(fact.subject.text), Region.of(head)
    if (found := _DENIED_CALL.fullmatch(text)) and (call := _call(head, found[1].rpartition(".")[2])):
        return _ruled_out(f"{name} calls {code_span(found[1])} at {Region.of(call).label}.", call)
    if (found := _PLACED.fullmatch(text)) and (files := finder.corpus.files_named(found[1])):
        if head.file.number not in files and not any(
            finder.corpus.snapshot.files[n].metadata.extracted for n in files
        ):
            return _ruled_out(f"{name} is defined at {place.label}, not in {found[1]}.", head)
        return Finding("supported", f"It is defined at {place.label}.", (place,), "program")
    if (found := _EXTENDS.match(text)) and (line := _lineage(finder, head)):
        base = found[1].rpartition(".")[2]
        is_class = any(map(_is_class, finder.definitions(base, "")))
        if is_class and not any(base in one.names - {head.sets} for one in line):
            return _ruled_out(f"{name} at {place.label} does not extend {code_span(base)}.", head)
    return None


def unknown_name(finder: RegionFinder, sentence: Sentence) -> Finding | None:
    """A name that is nowhere may be another project's, unless the sentence ties it to this one."""
    for name in (name for name in sentence.names if name.symbol and not finder.mentions(name.symbol)):
        closest = finder.closest_names(name.symbol)
        hint = f" Closest: {', '.join(map(code_span, closest))}." if closest else ""
        reason = f"There is no {code_span(name.symbol)} in this workspace.{hint}"
        is_flat = not sentence.words & (english.NEGATIONS | english.CONDITIONS | english.HEDGES)
        head = _holder_or_heir(finder, name, sentence) if is_flat else None
        return _ruled_out(reason, head) if head else Finding("unverified", reason)
    return None


def line_past_the_end(finder: RegionFinder, sentence: Sentence) -> Finding | None:
    for path, line in re.findall(r"([\w./-]+\.[a-z]\w*):(\d{1,9})", sentence.text):
        lengths = [len(finder.corpus.snapshot.lines(number)) for number in finder.corpus.files_named(path)]
        if lengths and max(lengths) < int(line):
            return Finding("unverified", f"{code_span(path)} has no line {line}.")
    return None


def _holder_or_heir(finder: RegionFinder, name: Token, sentence: Sentence) -> Statement | None:
    """The class that would have to hold a name, or the definition that seems to have taken its place."""
    if name.symbol.startswith("__"):
        return None
    if name.owner:
        owners = _in_main_code(finder, Token(Kind.NAME, name.owner))
        lines = [_lineage(finder, owner) for owner in owners]
        is_closed = all(
            line and not any("__getattr__" in one.names for head in line for one in head.block)
            for line in lines
        )
        return owners[0] if owners and is_closed else None
    if (
        re.match("a?Nw?v", shape_of(sentence.tokens))
        and name == sentence.names[0]
        and is_code_shaped(name.symbol)
    ):
        for close in finder.closest_names(name.symbol, LIKENESS_OF_A_RENAME):
            return next(iter(_in_main_code(finder, Token(Kind.NAME, close))), None)
    return None


def _in_main_code(finder: RegionFinder, name: Token) -> list[Statement]:
    """Only some of a remote source is at hand, so what it lacks proves nothing."""
    heads = finder.definitions(name.symbol, name.owner)
    return [one for one in heads if role_of_file(one.file.file) is Role.CODE and not one.file.file.remote]


def _is_class(head: Statement) -> bool:
    return head.definition is not None and head.definition.kind == "class"


def _lineage(finder: RegionFinder, head: Statement, depth: int = MOST_ANCESTORS) -> list[Statement]:
    """A class and its ancestors; empty unless each is defined once in the workspace."""
    if not _is_class(head) or depth == 0:
        return []
    line, corpus = [head], finder.corpus
    references = corpus.snapshot.references(corpus.row_at(head.file.number, head.start))
    for base in {one.name for one in references if one.kind == "base"} & (head.names - {head.sets}):
        found = _in_main_code(finder, Token(Kind.NAME, base))
        if len(found) != 1 or not (ancestors := _lineage(finder, found[0], depth - 1)):
            return []
        line += ancestors
    return line


def _call(head: Statement, callee: str) -> Statement | None:
    called = re.compile(rf"\b{re.escape(callee)}\(")
    return next((one for one in head.block[1:] if head.is_function and called.search(one.code)), None)


def _ruled_out(reason: str, statement: Statement) -> Finding:
    return Finding("contradicted", reason, (Region.of(statement),), "program")
