"""The places that some lines are tied to by the names that they define and the strings that they hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from ibid_indexer.store.segment import Mask
from ibid_indexer.terms import Field, words
from ibid_server.corpus.corpus import Corpus, idf
from ibid_server.corpus.passage import Passage
from ibid_server.navigation.following import followed_quickly
from ibid_server.navigation.message_keys import is_distinctive, key_at
from ibid_server.navigation.narrowing import around
from ibid_server.navigation.occurrences import Wanted, likely_rows
from ibid_server.navigation.references import role_in
from ibid_server.query.words import is_code_shaped

MOST_THREADS = 12
MOST_ROWS = 2000
MOST_ROWS_OF_A_WORD = 60
FEW_LINES = 3
POINTED_AT, OUTERMOST = 10.0, 3.0
# What each earlier place in the same folder, and in the same file, leaves of a place's worth.
SAME_FOLDER, SAME_FILE = 0.7, 0.7
_STANDINGS = {None: 1.0, "template": 1.0, "config": 0.9, "test": 0.8, "doc": 0.7}
_ONLY_IMPORTS = re.compile(r"\s*(?:(?:from \S+ )?import |(?:pub )?use |\w+,$)")
_STRING = re.compile(r"\"([^\"\n\\]{4,200})\"|(?<!\w)'([^'\n\\]{4,200})'")


def tied_to(corpus: Corpus, passage: Passage, name: str, searched: Mask, limit: int) -> list[Passage]:
    """The best first, and varied: a field's migration and form come before its twentieth translation."""
    worth, lines = defaultdict[int, float](float), dict[int, int]()
    for wanted, weight in _threads(corpus, passage, name).items():
        found = followed_quickly(corpus, wanted, searched)
        telling = (one for one in found if not _ONLY_IMPORTS.match(one.found.string))
        outside = [one for one in telling if not _is_in(corpus, passage, one.row, one.line)]
        rows = {one.row: one.line for one in reversed(outside)}
        for row in rows:
            worth[row] += weight * idf(len(rows), corpus.chunk_count)
        lines = rows | lines
    return [around(corpus, row, lines[row], passage) for row in _varied(corpus, worth)[:limit]]


def _threads(corpus: Corpus, passage: Passage, name: str) -> dict[Wanted, float]:
    pointed = [name] if name in words(passage.text) and _is_a_name(corpus, name) else []
    defined = list(_defined(corpus, passage))
    threads = {Wanted.of(one): POINTED_AT for one in pointed}
    for wanted in dict.fromkeys([*map(Wanted.of, defined), *_mentioned(corpus, passage)]):
        if len(threads) < MOST_THREADS and _is_rare(corpus, wanted):
            threads.setdefault(wanted, OUTERMOST if wanted.text in defined[:1] else 1.0)
    return threads


def _is_a_name(corpus: Corpus, word: str) -> bool:
    return is_code_shaped(word) or len(corpus.snapshot.rows_with(Field.DEFINES, word)) > 0


def _is_rare(corpus: Corpus, wanted: Wanted) -> bool:
    most = MOST_ROWS if is_distinctive(wanted.text) else MOST_ROWS_OF_A_WORD
    return int(likely_rows(corpus, wanted.text).sum()) <= most


def _defined(corpus: Corpus, passage: Passage) -> Iterator[str]:
    for row in passage.rows_in(corpus)[:MOST_THREADS]:
        yield from (one.name for one in corpus.snapshot.definitions(row) if one.line in passage.numbers)


def _mentioned(corpus: Corpus, passage: Passage) -> Iterator[Wanted]:
    """In a line or two, every identifier is the subject."""
    if len(passage.lines) <= FEW_LINES:
        rows = passage.rows_in(corpus)[:1]
        yield from filter(None, (key_at(corpus, row, passage.start_line) for row in rows))
        yield from map(Wanted.of, filter(is_code_shaped, words(passage.text)))
    strings = ("".join(groups).strip() for groups in _STRING.findall(passage.text))
    yield from map(Wanted.of, filter(is_distinctive, strings))


def _is_in(corpus: Corpus, passage: Passage, row: int, line: int) -> bool:
    file = corpus.snapshot.file(row)
    return line in passage.numbers and (file.root, file.path) == (passage.file.root, passage.file.path)


def _varied(corpus: Corpus, worth: dict[int, float]) -> list[int]:
    files = {row: corpus.snapshot.file(row) for row in worth}
    scores = {row: worth[row] * _STANDINGS[role_in(file)] for row, file in files.items()}
    earlier = Counter[object]()

    def order(row: int) -> tuple[float, str, int]:
        return -scores[row], files[row].path, row

    for row in sorted(scores, key=order):
        file = files[row]
        # Each language's catalog may have a folder of its own.
        folder = "config" if role_in(file) == "config" else (file.path.rpartition("/")[0], role_in(file))
        scores[row] *= SAME_FOLDER ** earlier[folder] * SAME_FILE ** earlier[file]
        earlier.update([folder, file])
    return sorted(scores, key=order)
