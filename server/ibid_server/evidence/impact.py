"""What a change to some symbols may break: their users, heirs, tests, notes and companion files."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ibid_indexer.terms import terms
from ibid_indexer.types import FUNCTION_KINDS, Definition, File
from ibid_server.corpus import bm25, graph
from ibid_server.corpus.corpus import Corpus, Scores
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.roles import Role, role_of_file
from ibid_server.corpus.statements import FileStatements, statements_of
from ibid_server.corpus.symbols import Symbol, symbols_named
from ibid_server.evidence.exact.facts import Fact, Item, defining, listed
from ibid_server.evidence.exact.heirs import heirs
from ibid_server.evidence.exact.relations import BY_NAME, Users, users_of
from ibid_server.markdown import code_span, counted, joined
from ibid_server.navigation.note_links import notes_naming
from ibid_server.query.parsing import Name
from ibid_server.query.words import is_code_shaped
from ibid_server.ranking.search import View

MOST_SUBJECTS, MOST_FOLLOWED, FARTHEST = 20, 40, 3
MOST_NEAR, MOST_FAR, MOST_TESTS, LEAST_TESTS, MOST_NOTES = 40, 10, 10, 5, 8
MOST_COMPANIONS, LEAST_TOGETHER, LEAST_SHARE, MOST_FILES_OF_ONE_CHANGE = 5, 2, 0.3, 30
BY_WORDS = "by its words alone"
_CONSTRUCTORS = ("__init__", "__new__", "constructor", "initialize", "__construct")


@dataclass(frozen=True)
class Ring:
    """The lines that are equally many calls away."""

    items: list[Item]
    caveats: list[str]


def symbols_in(corpus: Corpus, passage: Passage) -> list[Symbol]:
    """The outermost definitions within some lines, or else the innermost around each end of them."""
    if (number := corpus.snapshot.find_file(passage.file.root, passage.file.path)) is None:
        return []
    file, first, last = statements_of(corpus, number), passage.start_line, passage.end_line
    inside = [one for one in file.definitions.values() if first <= one.line and one.end_line <= last]
    outer = [one for one in inside if not any(other.line < one.line <= other.end_line for other in inside)]
    found = outer or list(dict.fromkeys(filter(None, (_around(file, line) for line in (first, last)))))
    return [symbol_of(corpus, file, one) for one in sorted(found, key=lambda one: one.line)]


def symbol_of(corpus: Corpus, file: FileStatements, definition: Definition) -> Symbol:
    return Symbol(corpus.row_at(file.number, definition.line), file.file, definition)


def impact(view: View, symbols: Sequence[Symbol]) -> list[Fact]:
    subjects, corpus = symbols[:MOST_SUBJECTS], view.corpus
    names = listed((one.qualified_name for one in subjects), 6)
    unread = [f"Only {MOST_SUBJECTS} of {len(symbols):,} symbols were followed."] * (
        len(symbols) > MOST_SUBJECTS
    )
    opening = Fact(
        f"This is what a change to {names} reaches.", [defining(corpus, one) for one in subjects[:6]], unread
    )
    return [opening, *reach(view, subjects), *_companions(view, subjects[0].file), *_notes(view, subjects)]


def reach(view: View, symbols: Sequence[Symbol]) -> Iterator[Fact]:
    """Through the code alone."""
    rings = users_by_distance(view, symbols)
    for distance, ring in enumerate(rings, 1):
        items = [one for one in ring.items if not _is_test(one)]
        how, most = ("Used directly", MOST_NEAR) if distance == 1 else (f"{distance} calls away", MOST_FAR)
        if items:
            yield Fact(
                f"{how}: {_names(items)}.", items[:most], _more(len(items), most, "line") + ring.caveats
            )
        elif distance == 1:
            yield Fact("No use was found outside tests. It may be implicit.", [], ring.caveats)
        elif ring.caveats:
            yield Fact(f"{how}, no use was found outside tests.", [], ring.caveats)
    for symbol in symbols:
        if graph.is_container(symbol) or (graph.is_member(symbol) and graph.is_function(symbol)):
            name = Name(symbol.definition.name, 1, "".join(symbol.definition.scope[-1:]))
            yield from heirs(view, name, directly=False)
    tests = tests_of(view, symbols, rings)
    caveats = _more(len(tests), MOST_TESTS, "test")
    yield Fact(f"Tests: {_names(tests)}." if tests else "No test was found.", tests[:MOST_TESTS], caveats)


def users_by_distance(view: View, symbols: Sequence[Symbol]) -> list[Ring]:
    rings, ways = list[Ring](), dict.fromkeys(symbols, "")
    seen, room = set(symbols), MOST_FOLLOWED
    while ways and len(rings) < FARTHEST and room >= 0:
        followed = {symbol: users_of(view, _as_used(view.corpus, symbol)) for symbol in list(ways)[:room]}
        items = (
            item for one, users in followed.items() for item in _new(view.corpus, one, users, ways[one], seen)
        )
        caveats = _caveats(followed, len(ways), are_direct=not rings)
        rings.append(Ring(sorted(items, key=lambda item: BY_NAME in item.remark), caveats))
        room, ways = room - len(ways), _ways_on(view.corpus, rings[-1].items, seen)
        seen.update(ways)
    return rings


def _new(corpus: Corpus, symbol: Symbol, users: Users, way: str, seen: set[Symbol]) -> Iterator[Item]:
    """Beyond the direct users, a name alone counts only if it is a telling one."""
    for item in users.items:
        is_guess = item.remark == BY_NAME and not is_code_shaped(symbol.definition.name)
        if not way or not (is_guess or _user(corpus, item) in seen):
            remarks = dict.fromkeys(filter(None, [*way.split(", "), item.remark]))
            yield replace(item, remark=", ".join(remarks))


def _ways_on(corpus: Corpus, items: Sequence[Item], seen: set[Symbol]) -> dict[Symbol, str]:
    """The functions to follow next, each with the remark that its users get."""
    ways: dict[Symbol, str] = {}
    for item in items:
        user, doubt = _user(corpus, item), f", {BY_NAME}" * (BY_NAME in item.remark)
        if user and user not in seen and not (_is_test(item) and _is_case(user.definition)):
            ways.setdefault(user, f"through {code_span(user.qualified_name)}{doubt}")
    return ways


def _caveats(followed: dict[Symbol, Users], wanted: int, are_direct: bool) -> list[str]:
    caveats = []
    if len(followed) < wanted:
        caveats.append(f"The uses of {counted(wanted - len(followed), 'more function')} were not followed.")
    if are_direct and (unsure := [one for one, users in followed.items() if users.doubtful]):
        lines, names = counted(sum(followed[one].doubtful for one in unsure), "line"), _bare_names(unsure)
        caveats.append(f"Left out: {lines} where {names} may well mean something else.")
    if cut := [one for one, users in followed.items() if not users.is_whole]:
        caveats.append(f"Too many places name {_bare_names(cut)} to read them all.")
    return caveats


def tests_of(view: View, symbols: Sequence[Symbol], rings: Sequence[Ring]) -> list[Item]:
    """One line of each, the nearest first. A framework hides many calls, so like words fill the list."""
    corpus, found = view.corpus, dict[tuple[str, str], Item]()
    likeness = _likeness(
        view, symbols, [item for ring in rings[:1] for item in ring.items if not _is_test(item)]
    )
    placed = [
        (BY_NAME in item.remark, distance, item) for distance, ring in enumerate(rings) for item in ring.items
    ]
    for *_, item in sorted(placed, key=lambda one: (*one[:2], -likeness[_row(corpus, one[2])])):
        if _is_test(item) and (case := _case(item.statement.file, item.line)):
            found.setdefault((item.statement.file.file.path, case), replace(item, name=case))
    for row in np.argsort(-likeness, kind="stable")[: 4 * LEAST_TESTS].tolist():
        file = statements_of(corpus, int(corpus.snapshot.file_numbers[row]))
        line = corpus.snapshot.chunk(row).end_line
        if likeness[row] > 0 and len(found) < LEAST_TESTS and (one := _around(file, line, _is_case)):
            found.setdefault(
                (file.file.path, one.name),
                replace(defining(corpus, symbol_of(corpus, file, one)), name=one.name, remark=BY_WORDS),
            )
    return list(found.values())


def _likeness(view: View, symbols: Sequence[Symbol], users: Sequence[Item]) -> Scores:
    """How much each row of the tests has of the symbols' names, their code and their users' names."""
    corpus, weights = view.corpus, dict.fromkeys(terms(" ".join(item.name for item in users[:MOST_FAR])), 0.4)
    for symbol in symbols:
        body = " ".join(corpus.snapshot.text(row) for row in graph.rows_of(corpus, symbol)[:2])
        weights = (
            dict.fromkeys(terms(body)[:200], 0.1) | weights | dict.fromkeys(terms(symbol.qualified_name), 1.0)
        )
    return np.where(view.searched & (corpus.roles == Role.TEST), bm25.chunk_scores(corpus, weights), 0)


def _companions(view: View, file: File) -> Iterator[Fact]:
    """From the indexed commits, but for sweeping ones. Each file comes with the last commit to both."""
    snapshot, together, count = view.corpus.snapshot, defaultdict[str, list[int]](list), 0
    for number, commit in compress(enumerate(snapshot.files), snapshot.live_files):
        touched = commit.metadata.touched
        if commit.root == file.root and len(touched) <= MOST_FILES_OF_ONE_CHANGE and file.path in touched:
            count += 1
            for path in sorted({*touched} - {file.path}):
                together[path].append(number)
    usual = [path for path in together if len(together[path]) >= max(LEAST_TOGETHER, LEAST_SHARE * count)]
    usual = [path for path in usual if snapshot.find_file(file.root, path) is not None]
    if usual := sorted(usual, key=lambda path: -len(together[path]))[:MOST_COMPANIONS]:
        last = (max(together[path], key=lambda n: snapshot.files[n].metadata.seconds) for path in usual)
        items = [Item("", statements_of(view.corpus, n).statements[0], line=1) for n in dict.fromkeys(last)]
        others = joined([f"{len(together[path])} changed {code_span(path)}" for path in usual])
        yield Fact(f"Of {counted(count, 'commit')} to {code_span(file.path)}, {others} too.", items)


def _notes(view: View, symbols: Sequence[Symbol]) -> Iterator[Fact]:
    corpus, found = view.corpus, dict[int, Item]()
    for symbol in symbols:
        rows = notes_naming(corpus, symbol, 2 * MOST_NOTES)
        named = [(int(corpus.snapshot.file_numbers[row]), line) for row, line in rows]
        has_twin = any(
            not graph.is_same(one, symbol) for one in symbols_named(corpus, symbol.definition.name)
        )
        for number, line in [*_links_to(corpus, symbol), *named]:
            file, remark = statements_of(corpus, number), BY_NAME * (has_twin and (number, line) in named)
            if role_of_file(file.file) is Role.NOTE and view.searched[corpus.row_at(number, line)]:
                for one in file.within(line, line):
                    found.setdefault(number, Item(file.file.path, one, remark, line))
    if items := list(found.values()):
        yield Fact(
            f"Notes that cite it: {_names(items)}.", items[:MOST_NOTES], _more(len(items), MOST_NOTES, "note")
        )


def _links_to(corpus: Corpus, symbol: Symbol) -> Iterator[tuple[int, int]]:
    """The file and line of each link to some of a symbol's lines."""
    snapshot, definition = corpus.snapshot, symbol.definition
    link = re.compile(re.escape(symbol.file.path.rpartition("/")[2]) + r"#L(\d{1,9})(?:-L?(\d{1,9}))?")
    for number, note in compress(enumerate(snapshot.files), snapshot.live_files):
        for line, text in (
            enumerate(snapshot.lines(number), 1) if symbol.file.path in note.metadata.links else ()
        ):
            if any(
                int(a) <= definition.end_line and definition.start_line <= int(b or a)
                for a, b in link.findall(text)
            ):
                yield number, line


def _as_used(corpus: Corpus, symbol: Symbol) -> Symbol:
    """A constructor is called by its class's name."""
    file, definition = statements_of(corpus, int(corpus.snapshot.file_numbers[symbol.row])), symbol.definition
    owner = definition.name in _CONSTRUCTORS and _around(file, definition.line, lambda one: one != definition)
    return symbol_of(corpus, file, owner) if owner else symbol


def _user(corpus: Corpus, item: Item) -> Symbol | None:
    file = item.statement.file
    function = _around(file, item.line, lambda one: one.kind in FUNCTION_KINDS and not _is_nested(file, one))
    return symbol_of(corpus, file, function) if function else None


def _is_nested(file: FileStatements, inner: Definition) -> bool:
    return _around(file, inner.line, lambda one: one.kind in FUNCTION_KINDS and one != inner) is not None


def _around(file: FileStatements, line: int, fits: Callable[[Definition], bool] = bool) -> Definition | None:
    holding = (one for one in file.definitions.values() if one.start_line <= line <= one.end_line)
    return max(filter(fits, holding), key=lambda one: one.line, default=None)


def _case(file: FileStatements, line: int) -> str:
    """The name of the test around a line, or the title of an `it(...)`. It is empty in a fixture."""
    if function := _around(file, line, _is_case):
        return function.name
    blocks = (outer for one in file.within(line, line) for outer in (one, *one.ancestors()))
    return next(
        (one.strings[0] for one in blocks if one.strings and re.match(r"(?:it|test)\b", one.code)), ""
    )


def _is_case(definition: Definition) -> bool:
    is_named_so = bool(re.match(r"(?i)test|should|example|fuzz", definition.name))
    is_in_a_suite = bool(re.search(r"Tests?$", "".join(definition.scope[-1:])))
    return definition.kind in FUNCTION_KINDS and (is_named_so or is_in_a_suite)


def _is_test(item: Item) -> bool:
    return role_of_file(item.statement.file.file) is Role.TEST


def _row(corpus: Corpus, item: Item) -> int:
    return corpus.row_at(item.statement.file.number, item.line)


def _names(items: Sequence[Item]) -> str:
    return listed((item.name for item in items), MOST_FAR)


def _bare_names(symbols: Sequence[Symbol]) -> str:
    return listed((one.definition.name for one in symbols), 3)


def _more(count: int, shown: int, noun: str) -> list[str]:
    return [f"{shown} of {counted(count, noun)} are shown."] * (count > shown)
