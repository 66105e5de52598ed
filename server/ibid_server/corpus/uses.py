"""Every line that uses a name, with what it does there. It reads the text, so any language counts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from itertools import islice

from ibid_indexer.chunking.languages import ECMA
from ibid_indexer.store.snapshot import Mask
from ibid_indexer.terms import Field, terms
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imports import DEFAULT, imports_of, module_name, origin
from ibid_server.corpus.lexing import HIDDEN
from ibid_server.corpus.resolution.declarations import is_property
from ibid_server.corpus.resolution.meaning import meaning, receiver_at
from ibid_server.corpus.resolution.source import Site, source_of
from ibid_server.corpus.statements import FileStatements, Kind, Statement, statements_of
from ibid_server.corpus.symbols import Symbol, is_function, symbols_in_row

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
_BEFORE_A_METHOD = re.compile(r"\s*(?:(?:async|get|set|static) )*\*?")
_METHOD_BODY = re.compile(r"(?:: .+)? \{")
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
    return _files_with(corpus, name, rows, "")


def files_reaching(corpus: Corpus, name: str, rows: Mask) -> dict[int, list[str]]:
    """Those that hold a name, or another under which a module passes it on, each with those others."""
    spellings, found = [name], dict[int, list[str]]()
    for spelling in spellings:
        renaming = {*_files_with(corpus, spelling, rows, " as ")}
        for number in files_holding(corpus, spelling, rows):
            file = corpus.snapshot.files[number]
            may_rename = spelling != name or number in renaming or file.language != "python"
            aliases = _aliases_in(corpus, number, name, spellings) if may_rename else []
            is_member = spelling != name and f".{spelling}" in source_of(corpus, number).text
            if spelling == name or aliases or is_member:
                found.setdefault(number, []).extend({*aliases, *[spelling] * is_member} - {DEFAULT})
                others = {module_name(file) if one == DEFAULT else one for one in aliases}
                spellings += sorted(others - {*spellings})[: MOST_SPELLINGS - len(spellings)]
    return found


def _files_with(corpus: Corpus, name: str, rows: Mask, ending: str) -> list[int]:
    snapshot, whole, numbers = corpus.snapshot, _whole(name), set[int]()
    found = snapshot.rows_with(Field.BODY, "".join(terms(name)[-1:]))
    found = found[rows[found]]
    for row, number in zip(found.tolist(), snapshot.file_numbers[found].tolist(), strict=True):
        if number not in numbers and (start := (text := snapshot.text(row)).find(name + ending)) >= 0:
            numbers.update([number] if whole.search(text, start) else [])
    return sorted(numbers, key=lambda number: snapshot.files[number].path)


def _aliases_in(corpus: Corpus, number: int, name: str, spellings: Sequence[str]) -> list[str]:
    """The other names that a file imports or exports something as, which others know by `spellings`."""
    is_script = corpus.snapshot.files[number].language in ECMA
    return [
        local
        for local, one in imports_of(corpus, number).items()
        if local != name and (one.name in spellings or (is_script and one.name in ("", DEFAULT)))
        if (imported := origin(corpus, number, local)) and imported.name == name
    ]


def uses_in(corpus: Corpus, number: int, name: str, others: Sequence[str]) -> Iterator[Use]:
    """Under its own name, or under the `others` that `files_reaching` gives."""
    file, source = statements_of(corpus, number), source_of(corpus, number)
    pattern, calls = _whole(name, *others), _parsed_calls(corpus, number)
    if file.file.language in _WITH_DASHES:
        pattern = re.compile(rf"(?<![\w-]-){pattern.pattern}(?!-\w)")
    for line in sorted({line for one in (name, *others) for line in source.lines_holding(one)}):
        for found in islice(pattern.finditer(file.lines[line - 1]), MOST_ON_A_LINE):
            site = Site(source, source.start_of(line) + found.start())
            for statement in file.within(line, line):
                if usage := _usage(statement, site, found, (found[0], line) in calls):
                    use = _resolved(corpus, statement, site, found[0], usage)
                    is_own = found[0] == name or found[0] in imports_of(corpus, number)
                    if is_own or (use.is_certain and use.target and use.target.definition.name == name):
                        yield use


def first_uses(corpus: Corpus, files: Mapping[int, Sequence[str]], name: str, most: int) -> list[Use]:
    """`files` are as `files_reaching` gives them."""
    uses = (use for number, others in files.items() for use in uses_in(corpus, number, name, others))
    return list(islice(uses, most))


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


def _resolved(corpus: Corpus, statement: Statement, site: Site, name: str, usage: Usage) -> Use:
    file, line, before = statement.file, site.line, site.source.before(site.offset)
    receiver = receiver_at(site)
    own_row = symbols_in_row(corpus, corpus.row_at(file.number, line))
    defined = [one for one in own_row if (one.definition.name, one.definition.line) == (name, line)]
    is_own = defined and (not receiver or is_function(defined[0]))
    if is_own and not _whole(name).search(before):
        usage = Usage.DEFINE | (usage & Usage.WRITE if Usage.LABEL not in usage else Usage.DEFINE)
        return Use(statement, line, usage, "", defined[0], True)
    if usage & (Usage.LABEL | Usage.STRING):
        return Use(statement, line, usage, "", None, False)
    target, is_certain = meaning(corpus, site, name, Usage.CALL in usage)
    if receiver and target and is_property(corpus, target):
        usage |= Usage.CALL
    if file.file.language == "ruby" and target and is_function(target) and usage is Usage.READ:
        usage = usage if before.endswith(":") else Usage.CALL
    return Use(statement, line, usage, receiver, target, is_certain)


def _usage(statement: Statement, site: Site, found: re.Match[str], is_parsed_call: bool) -> Usage | None:
    file, line, (start, end) = statement.file, site.line, found.span()
    code = site.source.lines[line - 1]
    if file.is_prose or code[start] == " ":
        return None
    before, after = code[max(start - _NEAR, 0) : start], code[end : end + _NEAR]
    if code[start] in (HIDDEN, '"'):
        return _as_key(after) if before.endswith('"') and after.startswith('"') else None
    is_called = is_parsed_call or _is_called(before, after, file.file.language)
    if not is_called and _only_passes_names(statement):
        return None
    if _DECLARES.search(before) or (
        file.file.language in ECMA and _opens_a_method(site, before, after, end - start)
    ):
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


def _opens_a_method(site: Site, before: str, after: str, length: int) -> bool:
    """As in an object that is an argument, whose methods are no definitions."""
    if not (_BEFORE_A_METHOD.fullmatch(before) and after.startswith("(")):
        return False
    return bool(_METHOD_BODY.match(site.source.text, site.source.partner(site.offset + length) + 1))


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
