"""What anchors ask of the index: the files that may hold some text, and the texts that only it has.

A document's text differs from what its file holds, and no file holds a commit's.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path
from weakref import WeakKeyDictionary

from ibid_indexer.chunking import language_of
from ibid_indexer.config import IndexConfig
from ibid_indexer.documents import text_of
from ibid_indexer.errors import SkippedError
from ibid_indexer.history import (
    LANGUAGE,
    commit_folder,
    commit_id,
    commit_path,
    is_commit,
    is_in_history,
    read_commits,
)
from ibid_indexer.store.schema import chunks_table
from ibid_indexer.store.segment import Segment
from ibid_indexer.store.snapshot import Part, Snapshot
from ibid_indexer.terms import Field, term_id, terms
from ibid_indexer.text import split_lines
from ibid_indexer.types import File, Metadata
from ibid_server.anchors.cited_file import CitedFile

MOST_WEIGHED_TERMS = 24
MOST_KEPT_SOURCES = 64
_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}
_SOURCES: WeakKeyDictionary[Snapshot, dict[int, CitedFile]] = WeakKeyDictionary()


def indexed_source(snapshot: Snapshot, number: int) -> CitedFile:
    kept = _SOURCES.setdefault(snapshot, {})
    if (source := kept.get(number)) is None:
        if len(kept) >= MOST_KEPT_SOURCES:
            kept.clear()
        file = snapshot.files[number]
        source = kept[number] = CitedFile(file.root, file.path, snapshot.lines(number), file)
    return source


def rare_terms(snapshot: Snapshot, text: str) -> dict[int, set[int]]:
    """Ids of a text's terms, rarest first, each with the files that hold it."""
    longest = sorted(dict.fromkeys(terms(text)), key=len, reverse=True)
    ids = [term_id(Field.BODY, term) for term in islice(longest, MOST_WEIGHED_TERMS)]
    rarest = sorted(ids, key=lambda term: len(snapshot.postings_by_id(term)[0]))
    return {term: files_with(snapshot, term) for term in rarest[: MOST_WEIGHED_TERMS // 3]}


def files_with(snapshot: Snapshot, term: int) -> set[int]:
    return set(snapshot.file_numbers[snapshot.postings_by_id(term)[0]].tolist())


def of_same_kind(snapshot: Snapshot, numbers: Iterable[int], path: str) -> Iterable[int]:
    """Code does not move into a document that quotes it."""
    return (number for number in numbers if kind_of(snapshot.files[number].path) == kind_of(path))


@lru_cache(maxsize=4096)
def kind_of(path: str) -> str:
    language = LANGUAGE if is_commit(path) else language_of(path)
    return _FAMILIES.get(language, language)


def is_derived(file: File) -> bool:
    """A web page keeps its lines, but its markup is blanked."""
    return file.metadata.extracted or file.language == "webpage"


def derived_source(snapshot: Snapshot, root: Path, path: str) -> CitedFile | None:
    if is_commit(path):
        return _commit(snapshot, root, path)
    number = snapshot.find_file(root, path)
    return _not_yet_indexed(root, path) if number is None else indexed_source(snapshot, number)


def _commit(snapshot: Snapshot, root: Path, path: str) -> CitedFile | None:
    """Git keeps a rewritten commit for a while, but it is no longer part of the history."""
    if find_commit(snapshot, root, path) is None and is_in_history(root, path) is not False:
        snapshot = with_commits(Snapshot(), root, "", [path])
    number = find_commit(snapshot, root, path)
    return None if number is None else indexed_source(snapshot, number)


def _not_yet_indexed(root: Path, path: str) -> CitedFile | None:
    try:
        lines = split_lines(text_of(root, path, IndexConfig()))
    except (FileNotFoundError, SkippedError):
        return None
    return CitedFile(root, path, lines, File(root, path, "", 0, Metadata(extracted=True)))


def find_commit(snapshot: Snapshot, root: Path, path: str) -> int | None:
    """Deepening a shallow clone changes the path of its oldest commit."""
    spellings = (commit_path(commit_id(path), commit_folder(path), shallow) for shallow in (False, True))
    return next((number for one in spellings if (number := snapshot.find_file(root, one)) is not None), None)


def with_commits(snapshot: Snapshot, root: Path, source: str, paths: Iterable[str]) -> Snapshot:
    """The same snapshot, unless git has some of these commits and it has not."""
    missing = list(read_commits(root, [path for path in paths if find_commit(snapshot, root, path) is None]))
    if not missing:
        return snapshot
    return Snapshot(
        [*snapshot.parts, Part.of(Segment(root, chunks_table(list(enumerate(missing, 1))), source))]
    )
