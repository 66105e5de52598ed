"""The files or the lines that a name stands for, when their history is asked for."""

import re

from ibid_indexer.history import is_commit
from ibid_server.corpus.catalog import Labels
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.evidence.exact.facts import Item, definitions_of
from ibid_server.evidence.exact.values import settings
from ibid_server.query.parsing import Name
from ibid_server.ranking.search import View

_STEMS = Labels(lambda file: [] if is_commit(file.path) else [file.path.rpartition("/")[2].partition(".")[0]])


def files_called(corpus: Corpus, path: str, bare: bool = False) -> list[int]:
    """Those whose paths end so, or the one whose whole path it is. A `bare` name lacks its extension."""
    path, files = path.replace("\\", "/").removeprefix("./"), corpus.snapshot.files
    if bare:
        return [number for number in _STEMS.numbers(corpus.snapshot, path) if not files[number].remote]
    local = [n for n in corpus.files_named(path) if not (files[n].remote or is_commit(files[n].path))]
    exact = [n for n in local if path in (files[n].path, (files[n].root / files[n].path).as_posix())]
    return exact or [number for number in local if files[number].path.endswith(f"/{path}")]


def lines_defining(corpus: Corpus, dotted: str) -> list[Passage]:
    """Each definition of `name` or `Owner.name` with its comments, or else where it is given a value."""
    *owners, last = re.split(r"\.|::|->|#", dotted)
    if not re.fullmatch(r"[\w$]+[?!]?", last):
        return []
    name, found = Name(last, 1, "".join(owners[-1:])), list[Passage]()
    for symbol in definitions_of(corpus, name):
        start, end = symbol.definition.start_line, symbol.definition.end_line
        lines = corpus.snapshot.lines(int(corpus.snapshot.file_numbers[symbol.row]))
        found.append(Passage(symbol.file, start, tuple(lines[start - 1 : end]), symbol.qualified_name))
    found = found or [
        Item("", one.use.statement).passage for one in settings(View(corpus), name) if one.value
    ]
    return [one for one in found if not one.file.remote]
