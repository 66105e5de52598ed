"""The lines that a question points at: by their numbers, in a trace or a diff, or by a message of theirs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ibid_indexer.chunking import language_of
from ibid_indexer.terms import Field
from ibid_indexer.types import FUNCTION_KINDS, Definition
from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import FileStatements, Statement, statements_of
from ibid_server.corpus.symbols import Symbol
from ibid_server.errors import Notice
from ibid_server.evidence.messages import producers
from ibid_server.evidence.pool import Pool
from ibid_server.evidence.subjects import files_called
from ibid_server.evidence.weighing import CERTAIN, Likelihoods
from ibid_server.markdown import counted, joined
from ibid_server.query.frames import Frame
from ibid_server.query.material import around
from ibid_server.query.parsing import Query
from ibid_server.ranking.search import View

MOST_PLACES, MOST_OF_A_TRACE = 12, 5
FIRST_CHARS, LATER_CHARS, MOST_CHARS = 450, 150, 6000
MOST_CALLERS = 4
SHARE_OF_ITS_FUNCTION, SHARE_OF_THE_REST = 0.5, 0.1
_OF_A_LIBRARY = re.compile(r"-packages/|node_modules/|/lib/(?:python|ruby)|/go/src/|/pkg/mod/|/rustc/|/gems/")


@dataclass(frozen=True)
class Place:
    file: FileStatements
    lines: range
    wants_callers: bool = False
    """It failed or was changed, so what leads to it matters."""

    @property
    def statements(self) -> list[Statement]:
        return self.file.within(self.lines[0], self.lines[-1])

    @property
    def function(self) -> Definition | None:
        """The innermost that holds all its lines."""
        functions = (one for one in self.file.definitions.values() if one.kind in FUNCTION_KINDS)
        holding = (
            one for one in functions if one.start_line <= self.lines[0] <= self.lines[-1] <= one.end_line
        )
        return max(holding, key=lambda one: one.start_line, default=None)

    def passage(self, most_chars: int = 0) -> Passage:
        """With as much of its function around it as fits, and never blank."""
        lines, function = self.file.lines, self.function
        core = range(self.lines[0] - 1, self.lines[-1])
        while not lines[core.stop - 1].strip() and core.stop < len(lines):
            core = range(core.start, core.stop + 1)
        bounds = range(function.start_line - 1, min(function.end_line, len(lines))) if function else None
        shown = around(lines, core, most_chars if function else min(most_chars, LATER_CHARS), bounds)
        filled = [line for line in shown if line in core or lines[line].strip()]
        text = tuple(line[:MOST_CHARS] for line in lines[filled[0] : filled[-1] + 1])
        symbols = {one.symbol for one in self.file.within(filled[0] + 1, filled[-1] + 1)}
        symbols = {".".join([*function.scope, function.name])} if function else symbols
        return Passage(self.file.file, filled[0] + 1, text, symbols.pop() if len(symbols) == 1 else None)


def places_of(view: View, query: Query) -> tuple[list[Place], list[Notice]]:
    """Of a trace, the innermost first."""
    every = {frame: _read(view, frame) for frame in query.frames}
    outer = [frame for frame in every if frame.function and every[frame][0]][MOST_OF_A_TRACE:]
    read, is_trace = (
        [every[frame] for frame in every if frame not in outer],
        any(one.function for one in every),
    )
    if is_trace:
        read = [one for one in read if one[0]] or read[:1]
    named = [place for places, _ in read for place in places]
    said = [Place(one.file, range(one.start, one.end + 1), True) for one in producers(view, query)]
    places = [*named, *(one for one in said if not any(_meet(one, other) for other in named))]
    if is_trace and len(named) > 1:
        places = [replace(one, wants_callers=one not in named) for one in places]
    notices = list(dict.fromkeys(notice for _, notices in read[:MOST_PLACES] for notice in notices))
    if len(places) > MOST_PLACES:
        notices.append(f"Only the first {MOST_PLACES} of the {len(places):,} places named were read.")
    return places[:MOST_PLACES], list(map(Notice, notices))


def passages_of(places: Sequence[Place]) -> list[Passage]:
    """No line is in two of them."""
    passages: list[Passage] = []
    for place in places:
        new = place.passage(LATER_CHARS if passages else FIRST_CHARS)
        met = [one for one in passages if one.overlaps(new)]
        lines = {
            number: text for one in (*met, new) for number, text in zip(one.numbers, one.lines, strict=True)
        }
        new = replace(
            met[0] if met else new, start_line=min(lines), lines=tuple(map(lines.__getitem__, sorted(lines)))
        )
        at = passages.index(met[0]) if met else len(passages)
        passages[at:] = [new, *(one for one in passages[at:] if one not in met)]
    return passages


def with_places(pool: Pool, likelihoods: Likelihoods, places: Sequence[Place]) -> Likelihoods:
    """What surrounds the first place, and what leads to each, count for more than like words elsewhere."""
    found = {
        one: own * (SHARE_OF_THE_REST if is_only_of_places(pool.query) else 1)
        for one, own in likelihoods.items()
    }
    function = places[0].function
    for one in places[0].file.within(function.start_line, function.end_line) if function else ():
        distance = abs(one.start - places[0].lines[0])
        found[one] = max(found.get(one, 0), SHARE_OF_ITS_FUNCTION * CERTAIN / (1 + distance / 4))
    for place in filter(lambda place: place.wants_callers, places):
        found |= dict.fromkeys(list(_callers(pool, place))[:MOST_CALLERS], CERTAIN)
    return found


def is_only_of_places(query: Query) -> bool:
    return bool(query.material) or "\n" in query.text or len(query.text.split()) <= 6


def _callers(pool: Pool, place: Place) -> Iterator[Statement]:
    """Those of its function, or the users of the name that it defines."""
    corpus, function = pool.corpus, place.function
    if function:
        symbol = Symbol(corpus.row_at(place.file.number, function.line), place.file.file, function)
        edges = [edge for edge in graph.edges_in(corpus, symbol, ["call"]) if pool.view.searched[edge.row]]
        for edge in [edge for edge in edges if corpus.roles[edge.row] == Role.CODE] or edges[:1]:
            file = statements_of(corpus, int(corpus.snapshot.file_numbers[edge.row]))
            yield from file.within(edge.line, edge.line)
    elif name := next((one.sets for one in place.statements if one.sets), ""):
        yield from (one for one in pool.holders(name) if one.sets != name)


def _read(view: View, frame: Frame) -> tuple[list[Place], list[str]]:
    corpus, is_typed = view.corpus, not (frame.function or frame.is_changed)
    numbers = _files(corpus, frame)
    numbers = [n for n in numbers if is_typed or view.searched[corpus.snapshot.file_starts[n]]]
    if not numbers:
        is_a_file = language_of(frame.path) != "text" and not _OF_A_LIBRARY.search(frame.path)
        return [], [f"{frame.path} is not among the files that were searched."] * is_a_file
    found = [_located(statements_of(corpus, number), frame) for number in numbers[: 4 * MOST_PLACES]]
    fitting = [one for one in found if one[0] and not one[1]] or [one for one in found if one[0]] or found[:1]
    places, notices = [place for place, _ in fitting if place], [notice for _, notice in fitting if notice]
    if len(places) > 1:
        paths = joined([place.file.file.path for place in places], MOST_PLACES)
        notices = [f"{frame.path}:{frame.line} could be in {paths}. Name the folder to choose one."]
    return places, notices


def _files(corpus: Corpus, frame: Frame) -> list[int]:
    """A path from another machine may end as one of ours does, and still be a library's."""
    starts = [gap.end() for gap in re.finditer(r"^|[\s\"'`(:]", frame.lead)]
    spellings = [*(frame.lead[start:] + frame.path for start in starts), frame.path]
    if numbers := next(filter(None, (files_called(corpus, path) for path in spellings)), []):
        return _defining(corpus, numbers, frame) or numbers
    numbers, wanted = corpus.files_named(frame.path), frame.path.split("/")
    endings = {number: corpus.snapshot.files[number].path.split("/")[-2:] for number in numbers}
    alike = [number for number, ending in endings.items() if ending == wanted[-len(ending) :]]
    if _OF_A_LIBRARY.search(frame.path):
        return _defining(corpus, alike, frame) or [number for number in alike if len(endings[number]) > 1]
    return _defining(corpus, numbers, frame) or alike or ([] if frame.function else numbers)


def _defining(corpus: Corpus, numbers: list[int], frame: Frame) -> list[int]:
    if not frame.function:
        return []
    rows = corpus.snapshot.rows_with(Field.DEFINES, frame.function[-1])
    return [number for number in numbers if number in corpus.snapshot.file_numbers[rows]]


def _functions(file: FileStatements, frame: Frame) -> list[range]:
    """The lines of each that has the frame's name, and if any has, its owner's too."""
    *owners, name = frame.function or [""]
    named = [one for one in file.definitions.values() if one.name == name]
    owned = [one for one in named if owners and one.scope[-1:] == (owners[-1],)]
    return sorted((range(one.start_line, one.end_line + 1) for one in owned or named), key=min)


def _located(file: FileStatements, frame: Frame) -> tuple[Place | None, str]:
    """With what the user should know if it is not where the frame says."""
    written, functions = f"{file.file.path}:{frame.line}", _functions(file, frame)
    homes = sorted(functions, key=lambda lines: abs(lines[0] - frame.line)) or [range(1, len(file.lines) + 1)]
    alike = (line for line, text in enumerate(file.lines, 1) if frame.code and text.strip() == frame.code)
    quoted = [line for line in alike if any(line in lines for lines in homes)]
    line, notice = min(quoted, key=lambda line: abs(line - frame.line), default=frame.line), ""
    length = frame.last - frame.line + 1
    if line != frame.line:
        notice = "" if frame.is_changed else f"What was {written} is now line {line}."
    elif functions and not any(line in lines for lines in functions):
        line, length = homes[0][0], len(homes[0])
        notice = f"{written} is no longer in {frame.function[-1]}, so that was read, from line {line}."
    elif frame.code and not quoted:
        notice = f"{written} has changed since. What is there now was read."
    if not 0 < line <= len(file.lines):
        return None, f"There is no {written}: the file has {counted(len(file.lines), 'line')}."
    bounds = range(line - 1, min(line - 1 + length, len(file.lines)))
    most = MOST_CHARS // (4 if frame.function or frame.is_changed else 1)
    kept = around(file.lines, bounds[:1], most, bounds)
    if len(kept) < len(bounds) and not (frame.function or frame.is_changed):
        notice = f"{written}-{frame.last} is long, so it was read only to line {kept.stop}."
    return Place(file, range(line, kept.stop + 1), bool(frame.function) or frame.is_changed), notice


def _meet(one: Place, other: Place) -> bool:
    return one.file is other.file and not set(one.lines).isdisjoint(other.lines)
