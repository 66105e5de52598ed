"""What `@file`, `@folder/` and `@Symbol.name` in a question stand for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ibid_indexer.history import is_commit
from ibid_indexer.store.segment import Rows
from ibid_indexer.types import File
from ibid_server.corpus import graph
from ibid_server.corpus.catalog import Labels
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.symbols import symbols_called
from ibid_server.query.parsing import Query

MOST_MENTIONS = 8
MOST_NAMESAKES = 3


@dataclass(frozen=True)
class Mention:
    word: str
    rows: Rows
    is_symbol: bool = False


def folders_of(file: File) -> Iterator[str]:
    """Each with its closing slash."""
    if not is_commit(file.path):
        yield from (file.path[: place + 1] for place, character in enumerate(file.path) if character == "/")


FOLDERS = Labels(folders_of)


def mentioned(corpus: Corpus, query: Query) -> list[Mention]:
    """Those that exist. Any other, such as a library's decorator, is an ordinary word."""
    found = (_mention(corpus, word) for word in query.mentions[:MOST_MENTIONS])
    return [mention for mention in found if len(mention.rows)]


def _mention(corpus: Corpus, word: str) -> Mention:
    path = word.replace("\\", "/").removeprefix("./")
    files = [n for n in corpus.files_named(path) if f"/{corpus.snapshot.files[n].path}".endswith(f"/{path}")]
    if not files and (symbols := symbols_called(corpus, word)):
        peers = [s for s in symbols[:MOST_NAMESAKES] if corpus.roles[s.row] == corpus.roles[symbols[0].row]]
        return Mention(word, np.array([row for s in peers for row in graph.rows_of(corpus, s)]), True)
    exact = [number for number in files if corpus.snapshot.files[number].path == path]
    numbers = exact or files or files_in_folder(corpus, path.rstrip("/") + "/")
    return Mention(word, np.flatnonzero(np.isin(corpus.snapshot.file_numbers, numbers)))


def files_in_folder(corpus: Corpus, folder: str) -> list[int]:
    return FOLDERS.numbers(corpus.snapshot, folder) or list(
        np.flatnonzero(FOLDERS.mask(corpus.snapshot, lambda other: other.endswith(f"/{folder}")))
    )
