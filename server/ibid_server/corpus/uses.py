"""Every line that uses a name, with what it does there. It reads the text, so any language counts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from itertools import islice

import numpy as np

from ibid_indexer.store.snapshot import Mask
from ibid_indexer.terms import Field, terms
from ibid_indexer.types import FUNCTION_KINDS
from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imports import DEFAULT, imports_of, module_name, origin
from ibid_server.corpus.lexing import HIDDEN
from ibid_server.corpus.statements import FileStatements, Kind, Statement, statements_of
from ibid_server.corpus.symbols import Symbol
from ibid_server.corpus.variables import binds, receiver_before

MOST_USES = 1000
MOST_SPELLINGS = 12
MOST_ON_A_LINE = 20
_NEAR = 120
_WITH_DASHES = ("clojure", "powershell", "css", "scss", "nix", "makefile", "hcl", "yaml", "toml")
_CALLING_BARE = (
    *("bash", "powershell", "makefile", "perl", "lua", "groovy", "scala", "swift", "objc", "solidity"),
    *("haskell", "ocaml", "nix", "clojure", "elixir", "julia", "fortran", "scss", "graphql"),
)
_RAISES = re.compile(r"\b(?:raise|throw|panic!?|reject|fail|Err)[ (]\s*(?:new )?&?(?:\w+(?:\.|::|\\))*\Z")
_DECLARES = re.compile(r"\b(?:def|function|fn|func|class|global|nonlocal|spec|callback) \Z")
_MAKES = re.compile(r"(?:\bnew (?:\w+\.)*|(?<![\w<])<)\Z")
_CALLED = re.compile(r"(?:!|\?\.|::<[^()]*>|<[\w, .]*>)? ?\(|\.(?:new|call|apply)\b|::new\b")
_FILLED = re.compile(r"\{| \{\s*\w+[:,]")
_ASSIGNED = re.compile(r"(?:: [^=(){}]+?|(?:, \w+)+)? ?:?=(?![=>~])")
_CHANGED = re.compile(
    r"(?:\[[^][]*\]|\.\w+)*\s?(?:(?:[-+*/%|&^]|\|\||\?\?|<<|>>)?=(?![=>~])|\+\+|--)"
    r"|\.(?:append|extend|insert|push|pop|add|remove|clear|update|setdefault|set|put|delete)\("
)
_EXPORT_LIST = re.compile(r"export (?:type )?\{|export default \w+;?$|module\.exports = \w+;?$")


class Usage(Flag):
    CALL = auto()
    RAISE = auto()
    WRITE = auto()
    READ = auto()
    """Any other use, such as passing a function by its name."""
    DEFINE = auto()
    LABEL = auto()
    """A keyword argument, or a key in a table."""
    STRING = auto()
    """It is all that a string holds."""


@dataclass(frozen=True)
class Use:
    statement: Statement
    line: int
    usage: Usage
    receiver: str
    target: Symbol | None
    is_certain: bool
    """Whether more than the name shows that it means its target. Without one, that it means none."""


def files_holding(corpus: Corpus, name: str, rows: Mask) -> list[int]:
    snapshot, whole = corpus.snapshot, _whole(name)
    found = snapshot.rows_with(Field.BODY, "".join(terms(name)[-1:]))
    holding = [row for row in found[rows[found]].tolist() if whole.search(snapshot.text(row))]
    return sorted(np.unique(snapshot.file_numbers[holding]).tolist(), key=lambda n: snapshot.files[n].path)


def files_reaching(corpus: Corpus, name: str, rows: Mask) -> list[int]:
    """Those that hold a name, or another under which a module passes it on."""
    spellings, found = [name], dict[int, None]()
    for spelling in spellings:
        for number in files_holding(corpus, spelling, rows):
            if number not in found and (spelling == name or aliases_in(corpus, number, name)):
                found[number] = None
                module = module_name(corpus.snapshot.files[number])
                others = {module if one == DEFAULT else one for one in aliases_in(corpus, number, name)}
                spellings += sorted(others - {*spellings})[: MOST_SPELLINGS - len(spellings)]
    return list(found)


def aliases_in(corpus: Corpus, number: int, name: str) -> list[str]:
    origins = {local: origin(corpus, number, local) for local in imports_of(corpus, number)}
    return [local for local, imported in origins.items() if imported and imported.name == name]


def uses_in(corpus: Corpus, number: int, name: str) -> Iterator[Use]:
    """Under its own name, and under any that the file imports it as."""
    file = statements_of(corpus, number)
    pattern = _whole(name, *(alias for alias in aliases_in(corpus, number, name) if alias != DEFAULT))
    if file.file.language in _WITH_DASHES:
        pattern = re.compile(rf"(?<![\w-]-){pattern.pattern}(?!-\w)")
    calls = _parsed_calls(corpus, number)
    for line, text in enumerate(file.lines, 1):
        for found in list(pattern.finditer(text))[:MOST_ON_A_LINE]:
            for statement in file.within(line, line):
                if usage := _usage(statement, line, found, (found[0], line) in calls):
                    yield _resolved(corpus, statement, line, found, usage)


def first_uses(corpus: Corpus, numbers: Sequence[int], name: str) -> list[Use]:
    """At most `MOST_USES`."""
    return list(islice((use for number in numbers for use in uses_in(corpus, number, name)), MOST_USES))


def _parsed_calls(corpus: Corpus, number: int) -> set[tuple[str, int]]:
    """By name and line. Where a call needs no brackets, only the grammar tells it from another use."""
    if corpus.snapshot.files[number].language not in _CALLING_BARE:
        return set()
    references = (
        one for row in corpus.snapshot.rows_of_file(number) for one in corpus.snapshot.references(row)
    )
    return {(one.name, one.line) for one in references if one.kind == "call"}


def usage_on_line(line: str, start: int, end: int, language: str) -> Usage:
    """A guess from the line alone, which is quick enough for thousands of them."""
    before, after = line[max(start - _NEAR, 0) : start], line[end : end + _NEAR]
    if before.endswith(("'", '"')) and after.startswith(before[-1]):
        return _as_key(f'"{after[1:]}') & ~Usage.STRING
    if _DECLARES.search(before) and after.startswith(("(", ":", "<", " {")):
        return Usage.DEFINE
    if _is_called(before, after, language):
        return Usage.CALL
    is_alone = not after.startswith((",", ":")) or (not before.strip() and "= " in after)
    is_entry = not before.strip() and after.startswith(": ") and line.endswith(",")
    is_written = is_entry or (is_alone and _ASSIGNED.match(after)) or _CHANGED.match(after)
    return Usage.WRITE if is_written else Usage.READ


def _whole(*names: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, names))})(?![\w$])")


def _resolved(corpus: Corpus, statement: Statement, line: int, found: re.Match[str], usage: Usage) -> Use:
    file, name = statement.file, found[0]
    row, code = corpus.row_at(file.number, line), file.running[line - 1]
    receiver = receiver_before(code, found.start(), file.file.language)
    defined = [one for one in corpus.snapshot.definitions(row, name) if one.line == line]
    is_own = defined and (not receiver or defined[0].kind in FUNCTION_KINDS)
    if is_own and not _whole(name).search(code, 0, found.start()):
        usage = Usage.DEFINE | (usage & Usage.WRITE if Usage.LABEL not in usage else Usage.DEFINE)
        return Use(statement, line, usage, "", Symbol(row, file.file, defined[0]), True)
    if usage & (Usage.LABEL | Usage.STRING):
        return Use(statement, line, usage, "", None, False)
    if not receiver and Usage.CALL not in usage and _makes_local(statement, code, name):
        return Use(statement, line, usage, "", None, True)
    is_call = Usage.CALL in usage
    target, is_certain = graph.meaning(corpus, row, line, name, receiver, "call" if is_call else None)
    if file.file.language == "ruby" and target and graph.is_function(target) and usage is Usage.READ:
        usage = usage if code.endswith(":", 0, found.start()) else Usage.CALL
    return Use(statement, line, usage, receiver, target, is_certain)


def _makes_local(statement: Statement, code: str, name: str) -> bool:
    function = statement.function
    if function is None or name[0].isupper() or not binds(code, name, statement.file.file.language):
        return False
    return not any(one.code.startswith("global ") and name in one.names for one in function.block)


def _usage(statement: Statement, line: int, found: re.Match[str], is_parsed_call: bool) -> Usage | None:
    file, (start, end) = statement.file, found.span()
    if file.is_prose or file.running[line - 1][start] == " ":
        return None
    code = file.running[line - 1]
    before, after = code[max(start - _NEAR, 0) : start], code[end : end + _NEAR]
    if code[start] in (HIDDEN, '"'):
        return _as_key(after) if before.endswith('"') and after.startswith('"') else None
    is_called = is_parsed_call or _is_called(before, after, file.file.language)
    if not is_called and _only_passes_names(statement):
        return None
    if _DECLARES.search(before):
        return Usage.DEFINE
    raised = Usage.RAISE if _RAISES.search(before) else Usage(0)
    if is_called:
        return Usage.CALL | raised
    if _is_label(file, line, before, after):
        return Usage.LABEL | Usage.WRITE
    is_alone = not before.strip() or not after.startswith((",", ":"))
    if _ASSIGNED.match(after) and (is_alone or statement.sets == found[0]):
        return Usage.WRITE
    return Usage.READ | (Usage.WRITE if _CHANGED.match(after) else raised)


def _as_key(after: str) -> Usage:
    return Usage.STRING | (Usage.WRITE if re.match(r'"(?::|\]? ?=(?!=))', after) else Usage.READ)


def _is_called(before: str, after: str, language: str) -> bool:
    is_decorator = before.strip() == "@" and language != "ruby" and not after.startswith((".", "="))
    is_literal = language in ("go", "rust") and _FILLED.match(after) and not before.endswith(("]", "*"))
    return bool(_CALLED.match(after) or _MAKES.search(before) or is_decorator or is_literal)


def _only_passes_names(statement: Statement) -> bool:
    """An import or an export, or an entry of a long one."""
    heads = filter(None, (statement, statement.parent))
    return any(one.kind is Kind.IMPORT or _EXPORT_LIST.match(one.code) for one in heads)


def _is_label(file: FileStatements, line: int, before: str, after: str) -> bool:
    earlier = (one.rstrip() for one in reversed(file.code[max(line - 10, 0) : line - 1]))
    last = (before.rstrip() or next(filter(None, earlier), " "))[-1]
    if re.match(r"\??:(?![:=])", after):
        return last in "(,{"
    return bool(re.match(r"=(?![=>])", after)) and (last in "(," or after.startswith(('="', "={")))
