"""Who calls, raises, reads, writes or uses something."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from itertools import islice

import numpy as np

from ibid_indexer.types import KEY_KINDS
from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.resolution.hierarchy import are_related
from ibid_server.corpus.roles import PROSE_ROLES, Role
from ibid_server.corpus.symbols import MOST_DEFINITIONS, Symbol, family, symbols_named
from ibid_server.corpus.uses import MOST_USES, Usage, Use, files_reaching, first_uses
from ibid_server.evidence.exact.facts import Fact, Item, defining, definitions_of, listed
from ibid_server.evidence.exact.guesses import worth_listing
from ibid_server.markdown import code_span, counted
from ibid_server.query.parsing import Name
from ibid_server.query.words import is_code_shaped
from ibid_server.ranking.search import View

MOST_FILES_READ, MOST_FILES_COUNTED, USES_A_FILE = 250, 8, 20
MOST_NAMESAKES = 6
_VERBS = {Usage.CALL: "called", Usage.RAISE: "raised", Usage.WRITE: "written", Usage.READ: "read"}
PASSED, _MADE, BY_NAME = "not called here", "not raised here", "by name alone"
RELATED = "through a base or an override"
Files = dict[int, list[str]]
Found = tuple[list[Use], list[str]]
"""With caveats."""


class Among(Enum):
    MAIN_CODE = auto()
    """Or all code, if the main code has none."""
    TESTS = auto()
    ALL = auto()


@dataclass(frozen=True)
class Users:
    items: list[Item]
    """One for each line."""
    doubtful: list[Item]
    """The lines that match by name alone, where that name often means something else."""
    files_read: list[int]
    is_whole: bool
    """Whether every place that has the name was read."""


def users(view: View, name: Name, usage: Usage | None, among: Among) -> Iterator[Fact]:
    """One fact for each definition of the name. A `usage` of None stands for any."""
    corpus = view.corpus
    # Code reaches a key through a string or by reflection, so only its name can be looked for.
    definitions = [one for one in definitions_of(corpus, name) if one.definition.kind not in KEY_KINDS]
    if name.qualifier and not definitions and symbols_named(corpus, name.qualifier):
        return  # It is inherited or made at run time, so its uses are not spelled with its owner.
    if len(definitions) >= MOST_DEFINITIONS:
        return
    read, files = partial(_fitting, corpus, name, usage, definitions), _files(view, name.text, among)
    uses, caveats = _main_first(corpus, files, read) if among is Among.MAIN_CODE else read(files)
    if uses:
        yield from _facts(name, usage, definitions, uses, caveats)
    elif definitions and (
        usage is None or (usage is Usage.CALL and all(map(graph.is_function, definitions)))
    ):
        what, where = "call" if usage else "use", "tests" if among is Among.TESTS else "code"
        yield Fact(
            f"No {what} of {code_span(_written(name))} was found in the {where} searched.",
            [defining(corpus, one) for one in definitions[:MOST_NAMESAKES]],
            [*caveats, "It may be reached implicitly, by a computed name, or from outside."],
        )


def users_of(
    view: View,
    symbol: Symbol,
    is_gone: bool = False,
    most_files: int = MOST_FILES_READ,
    only: Usage | None = None,
) -> Users:
    """Of this very definition. One that `is_gone` has only its name to go by."""
    corpus, name, definitions = view.corpus, Name(symbol.definition.name, 1), [] if is_gone else [symbol]
    files = _files(view, name.text, Among.ALL)
    every, unread = _read(corpus, files, name.text, most_files, most_files * USES_A_FILE)
    usage = Usage.CALL if graph.is_function(symbol) else None
    uses = [
        use for use in every if _does(use, only, definitions) and _may_mean(corpus, use, name, definitions)
    ]
    remarks = {use: _remark(use, usage, definitions) for use in uses if _is_plausible(use, symbol)}
    guesses = [use for use in remarks if remarks[use] == BY_NAME]
    doubtful = {*guesses} - {*worth_listing(corpus, symbol, guesses, every)}
    likely = _by_line({use: remark for use, remark in remarks.items() if use not in doubtful})
    others = [item for line, item in _by_line(dict.fromkeys(doubtful, BY_NAME)).items() if line not in likely]
    return Users(list(likely.values()), others, list(files)[:most_files], not unread)


def _by_line(remarks: dict[Use, str]) -> dict[tuple[str, int], Item]:
    """In order. Of two uses on a line, the one without a remark stays."""
    surest_last = sorted(remarks, key=lambda use: not remarks[use])
    uses = sorted({(use.statement.file.file.path, use.line): use for use in surest_last}.items())
    return {line: Item(_place(use), use.statement, remarks[use], use.line) for line, use in uses}


def _main_first(corpus: Corpus, files: Files, read: Callable[[Files], Found]) -> Found:
    """The other files count only where the main code has no use. Many would take long just to count."""
    main = {number: files[number] for number in files if _role(corpus, number) == Role.CODE}
    rest = {number: files[number] for number in files if number not in main}
    uses, caveats = read(main)
    if not uses:
        return read(files)
    if len(rest) > MOST_FILES_COUNTED:
        caveats.append(f"Tests, examples and data have the name in {len(rest):,} more files.")
    elif more := _lines(read(rest)[0]):
        caveats.append(f"Tests, examples and data have {len(more):,} more.")
    return uses, caveats


def _fitting(
    corpus: Corpus, name: Name, usage: Usage | None, definitions: list[Symbol], files: Files
) -> Found:
    every, unread = _read(corpus, files, name.text, MOST_FILES_READ, MOST_USES)
    fitting = [use for use in every if _does(use, usage, definitions)]
    uses = [use for use in fitting if _may_mean(corpus, use, name, definitions)]
    others = _lines(use for use in fitting if use.target is None) - _lines(uses)
    left_out = f"Left out: {counted(len(others), 'line')} where the name seems to mean something else."
    return uses, [left_out, *unread] if others else unread


def _read(corpus: Corpus, files: Files, name: str, most_files: int, most_uses: int) -> Found:
    uses = first_uses(corpus, dict(islice(files.items(), most_files)), name, most_uses)
    if len(uses) == most_uses:
        return uses, [f"Only the first {most_uses:,} places that name it were read."]
    is_cut = len(files) > most_files
    return uses, [f"Only {most_files} of the {len(files):,} files that name it were read."] * is_cut


def _is_plausible(use: Use, symbol: Symbol) -> bool:
    """A name alone does not make a method of a function, nor tie two languages by a plain word."""
    if family(use.statement.file.file) != family(symbol.file):
        return is_code_shaped(symbol.definition.name)
    return use.target is None or graph.is_member(use.target) == graph.is_member(symbol)


def _files(view: View, name: str, among: Among) -> Files:
    """Those of the main code first."""
    corpus = view.corpus
    files = files_reaching(corpus, name, view.searched & ~np.isin(corpus.roles, PROSE_ROLES))
    wanted = (number for number in files if among is not Among.TESTS or _role(corpus, number) == Role.TEST)
    return {number: files[number] for number in sorted(wanted, key=lambda number: _role(corpus, number))}


def _facts(
    name: Name, usage: Usage | None, definitions: list[Symbol], uses: list[Use], caveats: list[str]
) -> Iterator[Fact]:
    titles = dict.fromkeys(_title(one, definitions) for one in definitions)
    unsure = next(iter(titles)) if len(titles) == 1 else code_span(_written(name))
    by_title: defaultdict[str, dict[tuple[int, int], Item]] = defaultdict(dict)
    # Of two uses on a line, the one that is surely what was asked for stays.
    for use in sorted(uses, key=lambda use: bool(_remark(use, usage, definitions))):
        target = _known_target(use, definitions)
        item = Item(_place(use), use.statement, _remark(use, usage, definitions), use.line)
        title = _title(target, definitions) if target else unsure
        by_title[title].setdefault((use.statement.file.number, use.line), item)
    unused = [title for title in titles if title not in by_title]
    if unused and len(titles) > 1 and len(unused) <= MOST_NAMESAKES:
        caveats = [f"None is known to mean {' or '.join(unused)}.", *caveats]
    for title, found in by_title.items():
        items = sorted(found.values(), key=lambda item: (item.statement.file.file.path, item.line))
        yield Fact(f"{title} {_where(_VERBS[usage] if usage else 'used', items)}.", items, caveats)


def _does(use: Use, usage: Usage | None, definitions: list[Symbol]) -> bool:
    if usage is None:
        return Usage.DEFINE not in use.usage
    if usage is Usage.RAISE:
        # An error that is made in one line may be raised in another.
        return bool(use.usage & (Usage.RAISE | Usage.CALL)) and not any(map(graph.is_function, definitions))
    if usage is Usage.CALL and Usage.READ in use.usage:
        # A function that is passed by its name is called by whatever takes it.
        return any(map(graph.is_function, definitions))
    return usage in use.usage


def _may_mean(corpus: Corpus, use: Use, name: Name, definitions: list[Symbol]) -> bool:
    if not definitions:
        return not name.qualifier or use.receiver == name.qualifier
    if Usage.STRING in use.usage and is_code_shaped(name.text):
        return True
    if use.usage & (Usage.LABEL | Usage.STRING):
        return any(graph.is_member(one) and not graph.is_function(one) for one in definitions)
    if not use.is_certain or _known_target(use, definitions):
        return True
    if use.target is None or Usage.DEFINE in use.usage:
        return False
    return any(are_related(corpus, use.target, one) for one in definitions)


def _known_target(use: Use, definitions: list[Symbol]) -> Symbol | None:
    return next((one for one in definitions if use.is_certain and graph.is_same(use.target, one)), None)


def _remark(use: Use, usage: Usage | None, definitions: list[Symbol]) -> str:
    is_known = not definitions or _known_target(use, definitions)
    if not is_known and not (use.is_certain and use.target):
        return BY_NAME
    if usage and usage not in use.usage:
        return PASSED if usage is Usage.CALL else _MADE
    return "" if is_known else RELATED


def _where(verb: str, items: list[Item]) -> str:
    """It claims of each place no more than is known."""
    manners = {
        "": f"is {verb}",
        PASSED: "is passed or named",
        _MADE: "is made",
        RELATED: f"may be {verb} {RELATED}",
        BY_NAME: f"may be {verb}, going by the name alone,",
    }
    clauses = []
    for remark, manner in manners.items():
        if places := [item.name for item in items if item.remark == remark]:
            clauses.append(f"{manner} in {listed(places, 20)}")
    return "; it ".join(clauses)


def _title(symbol: Symbol, definitions: list[Symbol]) -> str:
    """With its file, where the name alone could mean another."""
    twins = [one for one in definitions if one.qualified_name == symbol.qualified_name]
    if all(graph.is_same(one, symbol) for one in twins):
        return code_span(symbol.qualified_name)
    first = next(one for one in twins if graph.is_same(one, symbol))
    return f"{code_span(symbol.qualified_name)} of {code_span(first.file.path)}"


def _place(use: Use) -> str:
    function = use.statement.function
    return (function and function.symbol) or use.statement.file.file.path


def _lines(uses: Iterable[Use]) -> set[tuple[int, int]]:
    return {(use.statement.file.number, use.line) for use in uses}


def _role(corpus: Corpus, number: int) -> int:
    """What a page's scripts and templates use, the main code uses."""
    role = int(corpus.roles[corpus.snapshot.file_starts[number]])
    return Role.CODE if role == Role.DATA and corpus.snapshot.files[number].language == "html" else role


def _written(name: Name) -> str:
    return ".".join(filter(None, [name.qualifier, name.text]))
