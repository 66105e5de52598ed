"""Questions to start from, about what is central to the workspace."""

import math
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ibid_indexer.terms import Field
from ibid_server.corpus import graph
from ibid_server.corpus.catalog import remembered
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.dates import file_days
from ibid_server.corpus.decisions import NOT_IN_FORCE, decision_files, retired
from ibid_server.corpus.links import linked_file
from ibid_server.corpus.roles import Role, file_roles
from ibid_server.corpus.symbols import USES, Symbol
from ibid_server.query.words import content_terms

MOST_QUESTIONS = 5
FILES_READ = 25
ROWS_READ = 150
FUNCTIONS_TRIED = 30
NOTES_READ = 2000
TITLE_CHARS = 70


@remembered
def starters(corpus: Corpus) -> list[str]:
    overview = ["What does this project do?"] if corpus.readmes else []
    notes = list(dict.fromkeys(_about_notes(corpus)))
    return [*[*overview, *_about_code(corpus)][: MOST_QUESTIONS - bool(notes)], *notes][:MOST_QUESTIONS]


def _about_code(corpus: Corpus) -> Iterator[str]:
    symbols = sorted(_candidates(corpus), key=lambda symbol: -renown(corpus, symbol))
    classes = [symbol for symbol in symbols if graph.is_container(symbol)]
    functions = list(filter(graph.is_function, symbols))
    if classes:
        yield f"What is `{classes[0].definition.name}` responsible for?"
    longest = sorted(functions, key=lambda symbol: symbol.definition.line - symbol.definition.end_line)
    hub = max(longest[:FUNCTIONS_TRIED], key=lambda symbol: _reach(corpus, symbol), default=None)
    if hub:
        yield f"What happens when `{_short(hub)}` is called?"
    used = (s for s in functions[:FUNCTIONS_TRIED] if s != hub and any(graph.edges_in(corpus, s, ["call"])))
    if popular := next(used, None):
        yield f"Where is `{_short(popular)}` used?"


def _candidates(corpus: Corpus) -> Iterator[Symbol]:
    """The public symbols of the files that are imported most."""
    snapshot = corpus.snapshot
    code = np.flatnonzero(snapshot.live_files & (file_roles(snapshot) == Role.CODE)).tolist()
    own = [number for number in code if not snapshot.files[number].source] or code
    for number in sorted(own, key=lambda number: standing(corpus, number))[:FILES_READ]:
        yield from public_symbols(corpus, number)


def standing(corpus: Corpus, number: int) -> tuple[float, str]:
    """Sorts the files that are large and often imported first."""
    snapshot, path = corpus.snapshot, corpus.snapshot.files[number].path
    importers = snapshot.rows_with(Field.IMPORT, path.rpartition("/")[2].partition(".")[0])
    return -math.log(2 + len(importers)) * math.log(1 + snapshot.file_sizes[number]), path


def public_symbols(corpus: Corpus, number: int) -> Iterator[Symbol]:
    snapshot = corpus.snapshot
    for row in snapshot.rows_of_file(number)[:ROWS_READ]:
        for definition in snapshot.definitions(row):
            names = [*definition.scope, definition.name]
            if len(names) < 3 and all(name.isidentifier() and name[0] != "_" for name in names):
                yield Symbol(row, snapshot.files[number], definition)


def renown(corpus: Corpus, symbol: Symbol) -> float:
    """Used in many files, under a name of its own, and with something to it."""
    snapshot, definition = corpus.snapshot, symbol.definition
    rows = np.concatenate([snapshot.rows_with(use, definition.name) for use in USES])
    defining = corpus.roles[snapshot.rows_with(Field.DEFINES, definition.name)]
    namesakes = max(int(np.count_nonzero(defining == Role.CODE)), 1)
    is_plain_method = bool(definition.scope) and definition.name.islower() and "_" not in definition.name
    files = len(np.union1d(snapshot.file_numbers[rows], snapshot.file_numbers[symbol.row]))
    users = files / namesakes**0.5 / (10 if is_plain_method else 1)
    return math.log1p(users) * math.log(2 + definition.end_line - definition.line)


def _reach(corpus: Corpus, symbol: Symbol) -> float:
    callees = {edge.target for edge in graph.edges_out(corpus, symbol, ["call"])}
    return len(callees) ** 0.5 * (1 + renown(corpus, symbol)) if callees else 0


def _short(symbol: Symbol) -> str:
    return ".".join([*symbol.definition.scope[-1:], symbol.definition.name])


def _about_notes(corpus: Corpus) -> Iterator[str]:
    """The newest decisions that hold, then the notes that most others link to."""
    snapshot, notes = corpus.snapshot, _notes_in_force(corpus)
    decisions = [number for number in notes if decision_files(snapshot)[number]]
    decisions.sort(key=lambda n: (file_days(snapshot)[n], snapshot.files[n].path), reverse=True)
    yield from (f"Why did we decide on “{title}”?" for n in decisions[:2] if (title := _title(corpus, n)))
    central = _most_linked_first(corpus, notes)[: 2 * MOST_QUESTIONS]
    titles = (_title(corpus, number) for number in central if number not in decisions)
    yield from (f"What do the notes say about “{title}”?" for title in titles if title)


def _notes_in_force(corpus: Corpus) -> list[int]:
    snapshot, others = corpus.snapshot, {*retired(corpus), *corpus.saved_answers, *corpus.readmes}
    notes = np.flatnonzero(snapshot.live_files & (file_roles(snapshot) == Role.NOTE)).tolist()
    return [n for n in notes if n not in others and snapshot.files[n].metadata.status not in NOT_IN_FORCE]


def _most_linked_first(corpus: Corpus, notes: list[int]) -> list[int]:
    files, sizes = corpus.snapshot.files, corpus.snapshot.file_sizes
    links = ((files[n], link) for n in notes[:NOTES_READ] for link in files[n].metadata.links[:20])
    linked = Counter(linked_file(corpus, file, link) for file, link in links)
    return sorted(notes, key=lambda n: (-linked[n], files[n].path.count("/"), -sizes[n], files[n].path))


def _title(corpus: Corpus, number: int) -> str:
    """Without a record's number."""
    file, first = corpus.snapshot.files[number], corpus.snapshot.rows_of_file(number).start
    title = file.metadata.title or "".join(corpus.snapshot.chunk(first).scope[:1])
    title = re.sub(r"(?i)^((adr|rfc)[- ]?\d+\W*|\d+[.:)] )", "", " ".join(title.split()))
    return title if len(title) <= TITLE_CHARS and content_terms(title) else ""
