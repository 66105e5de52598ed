"""What a change to some symbols may break: their users, heirs, tests, notes and companion files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ibid_indexer.terms import terms
from ibid_indexer.types import Definition, File
from ibid_server.corpus import bm25, graph
from ibid_server.corpus.corpus import Corpus, Scores
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.resolution.hierarchy import owner_of
from ibid_server.corpus.roles import Role, role_of_file
from ibid_server.corpus.statements import FileStatements, statements_of
from ibid_server.corpus.symbols import Symbol, family, symbols_around, symbols_named
from ibid_server.corpus.uses import Usage
from ibid_server.evidence.exact.facts import Fact, Item, defining, listed
from ibid_server.evidence.exact.heirs import heirs
from ibid_server.evidence.exact.relations import BY_NAME, Users, users_of
from ibid_server.markdown import code_span, counted, joined
from ibid_server.navigation.note_links import notes_naming
from ibid_server.query.parsing import Name
from ibid_server.query.words import is_code_shaped
from ibid_server.ranking.search import View

MOST_SUBJECTS, MOST_FOLLOWED, FARTHEST = 20, 40, 3
MOST_FAR_FILES, MOST_FILES_OF_ONE = 60, 15
MOST_NEAR, MOST_FAR, MOST_TESTS, LEAST_TESTS, MOST_NOTES = 40, 10, 10, 5, 8
MOST_COMPANIONS, LEAST_TOGETHER, LEAST_SHARE, MOST_FILES_OF_ONE_CHANGE = 5, 2, 0.3, 30
BY_WORDS = "by its words alone"
_CONSTRUCTORS = ("__init__", "__new__", "constructor", "initialize", "__construct")


@dataclass(frozen=True)
class Ring:
    """The lines that are equally many calls away."""

    items: list[Item]
    doubtful: list[Item]
    caveats: list[str]


def symbols_in(corpus: Corpus, passage: Passage) -> list[Symbol]:
    """The outermost definitions within some lines, or else the innermost around each end of them."""
    if (number := corpus.snapshot.find_file(passage.file.root, passage.file.path)) is None:
        return []
    file, first, last = statements_of(corpus, number), passage.start_line, passage.end_line
    inside = [one for one in file.definitions.values() if first <= one.line and one.end_line <= last]
    outer = [one for one in inside if not any(other.line < one.line <= other.end_line for other in inside)]
    ends = (one.definition for line in (first, last) for one in symbols_around(corpus, number, line)[:1])
    found = outer or list(dict.fromkeys(ends))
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
        yield from _told(ring, distance)
    for symbol in symbols:
        if graph.is_container(symbol) or (graph.is_member(symbol) and graph.is_function(symbol)):
            name = Name(symbol.definition.name, 1, "".join(symbol.definition.scope[-1:]))
            yield from heirs(view, name, directly=False)
    tests = tests_of(view, symbols, rings)
    caveats = _more(len(tests), MOST_TESTS, "test")
    yield Fact(f"Tests: {_names(tests)}." if tests else "No test was found.", tests[:MOST_TESTS], caveats)


def _told(ring: Ring, distance: int) -> Iterator[Fact]:
    items, doubtful = ([one for one in some if not _is_test(one)] for some in (ring.items, ring.doubtful))
    how, most = ("Used directly", MOST_NEAR) if distance == 1 else (f"{distance} calls away", MOST_FAR)
    if items:
        yield Fact(f"{how}: {_names(items)}.", items[:most], _more(len(items), most, "line") + ring.caveats)
    elif distance == 1 and not doubtful:
        yield Fact("No use was found outside tests. It may be implicit.", [], ring.caveats)
    elif ring.caveats:
        yield Fact(f"{how}: none is known.", [], ring.caveats)
    if doubtful:
        said = f"Only the name matches, and it may well mean something else, in {_names(doubtful)}."
        yield Fact(said, doubtful[:MOST_FAR], _more(len(doubtful), MOST_FAR, "line"))


def users_by_distance(view: View, symbols: Sequence[Symbol]) -> list[Ring]:
    corpus, ways, seen = view.corpus, dict.fromkeys(symbols, ""), set(symbols)
    followed = {one: users_of(view, _as_used(corpus, one)) for one in symbols}
    rings, explorer = list[Ring](), _Explorer(view, followed.values())
    while ways:
        items = (
            item for one, users in followed.items() for item in _new(corpus, one, users, ways[one], seen)
        )
        surest_first = sorted(items, key=lambda item: (BY_NAME in item.remark, _is_test(item)))
        doubtful = [] if rings else [item for users in followed.values() for item in users.doubtful]
        rings.append(Ring(surest_first, doubtful, _caveats(followed, len(ways))))
        ways = _ways_on(corpus, rings[-1].items, seen) if len(rings) < FARTHEST else {}
        seen.update(ways)
        followed = dict(explorer.follow(ways))
    return rings


class _Explorer:
    """Goes on from the direct users, but not through all of a large project."""

    def __init__(self, view: View, direct: Iterable[Users]) -> None:
        self._view, self._read = view, {number for users in direct for number in users.files_read}
        self._most_files, self._room = len(self._read) + MOST_FAR_FILES, MOST_FOLLOWED

    def follow(self, symbols: Iterable[Symbol]) -> Iterator[tuple[Symbol, Users]]:
        for symbol in symbols:
            if self._room and len(self._read) < self._most_files:
                # To name a class in an annotation does not run its constructor.
                used = _as_used(self._view.corpus, symbol)
                only = None if used == symbol else Usage.CALL
                users = users_of(self._view, used, most_files=MOST_FILES_OF_ONE, only=only)
                self._read.update(users.files_read)
                self._room -= 1
                yield symbol, users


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
        if user and user not in seen and _is_called_by_name(user) and not (_is_test(item) and _is_case(user)):
            ways.setdefault(user, f"through {code_span(user.qualified_name)}{doubt}")
    return ways


def _caveats(followed: dict[Symbol, Users], wanted: int) -> list[str]:
    caveats = []
    if len(followed) < wanted:
        caveats.append(f"The uses of {counted(wanted - len(followed), 'more function')} were not followed.")
    if cut := [one.qualified_name for one, users in followed.items() if not users.is_whole]:
        caveats.append(f"Not every file that may use {listed(cut, 3)} was read.")
    return caveats


def tests_of(view: View, symbols: Sequence[Symbol], rings: Sequence[Ring]) -> list[Item]:
    """One line of each, the nearest first. A framework hides many calls, so like words fill the list."""
    corpus, found = view.corpus, dict[tuple[str, str], Item]()
    likeness = _likeness(
        view, symbols, [item for ring in rings[:1] for item in ring.items if not _is_test(item)]
    )
    placed = [
        (BY_NAME in item.remark, distance, item)
        for distance, ring in enumerate(rings)
        for item in [*ring.items, *ring.doubtful]
    ]
    for *_, item in sorted(placed, key=lambda one: (*one[:2], -likeness[_row(corpus, one[2])])):
        if _is_test(item) and (case := _case(corpus, item)):
            found.setdefault((item.statement.file.file.path, case), replace(item, name=case))
    for row in np.argsort(-likeness, kind="stable")[: 4 * LEAST_TESTS].tolist():
        one = _case_at(corpus, int(corpus.snapshot.file_numbers[row]), corpus.snapshot.chunk(row).end_line)
        if one and likeness[row] > 0 and len(found) < LEAST_TESTS:
            item = replace(defining(corpus, one), name=one.definition.name, remark=BY_WORDS)
            found.setdefault((one.file.path, item.name), item)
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
    return (symbol.definition.name in _CONSTRUCTORS and owner_of(corpus, symbol)) or symbol


def _user(corpus: Corpus, item: Item) -> Symbol | None:
    """The outermost function around it."""
    holders = symbols_around(corpus, item.statement.file.number, item.line)
    return next(filter(graph.is_function, reversed(holders)), None)


def _case_at(corpus: Corpus, number: int, line: int) -> Symbol | None:
    return next((one for one in reversed(symbols_around(corpus, number, line)) if _is_case(one)), None)


def _case(corpus: Corpus, item: Item) -> str:
    """The name of the test around it, or the title of an `it(...)`. It is empty in a fixture."""
    if function := _case_at(corpus, item.statement.file.number, item.line):
        return function.definition.name
    blocks = (item.statement, *item.statement.ancestors())
    return next(
        (one.strings[0] for one in blocks if one.strings and re.match(r"(?:it|test)\b", one.code)), ""
    )


def _is_case(symbol: Symbol) -> bool:
    """Where an annotation marks a test, its name says nothing."""
    is_named_so = re.match(r"(?i)test|should|example|fuzz", symbol.definition.name)
    is_in_a_suite = family(symbol.file) != "python" and "".join(symbol.definition.scope).endswith(
        ("Test", "Tests")
    )
    return graph.is_function(symbol) and bool(is_named_so or is_in_a_suite)


def _is_called_by_name(function: Symbol) -> bool:
    name = function.definition.name
    return name in _CONSTRUCTORS or not re.fullmatch(r"__\w+__|(?:setUp|tearDown)\w*", name)


def _is_test(item: Item) -> bool:
    return role_of_file(item.statement.file.file) is Role.TEST


def _row(corpus: Corpus, item: Item) -> int:
    return corpus.row_at(item.statement.file.number, item.line)


def _names(items: Sequence[Item]) -> str:
    return listed((item.name for item in items), MOST_FAR)


def _more(count: int, shown: int, noun: str) -> list[str]:
    return [f"{shown} of {counted(count, noun)} are shown."] * (count > shown)
