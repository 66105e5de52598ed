"""Filters such as `lang:python` and `-kind:test`, which narrow a search before it is ranked.

A file passes if it has one of the values given for each key, and none of the negated ones.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import PurePosixPath

import numpy as np

from ibid_indexer.chunking.languages import language_named
from ibid_indexer.discovery.ignore import translate
from ibid_indexer.history import is_commit
from ibid_indexer.store.snapshot import Mask, Snapshot
from ibid_indexer.types import File
from ibid_server.corpus.catalog import Labels
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.dates import file_days
from ibid_server.corpus.roles import kind_of
from ibid_server.errors import Notice, UsageError
from ibid_server.query.filters import (
    KINDS,
    Filter,
    as_written,
    folded,
    is_name_of,
    unknown_value,
)
from ibid_server.sources import WORKSPACE, Source

_DIALECTS = {"typescript": "tsx", "html": "webpage"}


def filter_notices(
    corpus: Corpus, filters: Sequence[Filter], sources: Sequence[Source], complete: bool
) -> Iterator[Notice]:
    """Refuses a value that no file has, if all the files are known."""
    # A remote source's files, and those that are still being indexed, may have any value.
    all_seen = complete and not any(one.remote and wants_source(filters, one.name) for one in sources)
    for one in filters:
        if _is_unknown(corpus.snapshot, one, sources):
            message = unknown_value(one.key, one.value, known_values(corpus.snapshot, one.key, sources))
            if all_seen or one.key == "source":
                raise UsageError(message)
            yield Notice(message)
    if not allowed_files(corpus, filters).any():
        yield Notice(f"No file passes the filters {' '.join(as_written(filters))[:200]}.")


def allowed_files(corpus: Corpus, filters: Sequence[Filter]) -> Mask:
    snapshot = corpus.snapshot
    allowed = snapshot.live_files.copy()
    for key in {one.key for one in filters}:
        wanted = [one.value for one in filters if one.key == key and not one.negated]
        unwanted = [one.value for one in filters if one.key == key and one.negated]
        allowed &= _passing(snapshot, key, wanted, unwanted)
    return allowed


def allowed_rows(corpus: Corpus, filters: Sequence[Filter]) -> Mask | None:
    return allowed_files(corpus, filters)[corpus.snapshot.file_numbers] if filters else None


def wants_source(filters: Sequence[Filter], name: str) -> bool:
    named = [one for one in filters if one.key == "source"]
    wanted = [one.value for one in named if not one.negated] or [name.casefold()]
    return name.casefold() in wanted and Filter("source", name.casefold(), negated=True) not in named


def known_values(snapshot: Snapshot, key: str, sources: Sequence[Source]) -> list[str]:
    """The commonest first. Of paths, those at the top."""
    if key == "source":
        return [WORKSPACE, *(source.name for source in sources)]
    return list(_LISTED[key].counts(snapshot) if key in _LISTED else KINDS if key == "kind" else ())


def _is_unknown(snapshot: Snapshot, one: Filter, sources: Sequence[Source]) -> bool:
    if one.key == "source":
        return one.value not in map(str.casefold, known_values(snapshot, "source", sources))
    return one.key in _LISTED and not _LABELS[one.key].mask(snapshot, _test(one.key, [one.value])).any()


def _passing(snapshot: Snapshot, key: str, wanted: list[str], unwanted: list[str]) -> Mask:
    if key == "since":
        days = file_days(snapshot)
        return (days >= _earliest(wanted, 0)) & (days < _earliest(unwanted, np.inf))
    if key == "until":
        days = file_days(snapshot)
        return (days <= _latest(wanted, np.inf)) & (days > _latest(unwanted, 0))
    labels, is_wanted, is_unwanted = _LABELS[key], _test(key, wanted), _test(key, unwanted)
    if not unwanted:
        return labels.mask(snapshot, is_wanted)
    if key == "path":
        # A commit stays while any file that it touched does.
        return labels.mask(snapshot, lambda path: (not wanted or is_wanted(path)) and not is_unwanted(path))
    return (labels.mask(snapshot, is_wanted) | (not wanted)) & ~labels.mask(snapshot, is_unwanted)


def _earliest(days: list[str], default: float) -> float:
    return min((date.fromisoformat(day).toordinal() for day in days), default=default)


def _latest(days: list[str], default: float) -> float:
    return max((date.fromisoformat(day).toordinal() for day in days), default=default)


def _test(key: str, values: list[str]) -> Callable[[str], object]:
    if key == "path":
        return re.compile("|".join(map(_path_pattern, values)) or "(?!)", re.DOTALL).match
    if key == "author":
        return lambda author: any(is_name_of(value, author) for value in values)
    if key == "lang":
        return {name for value in values for name in _languages_meant(value)}.__contains__
    return lambda label: any(label == value or label.startswith(f"{value}/") for value in values)


def _path_pattern(value: str) -> str:
    """Whole names at any depth, or from the top after `./`. An extension may be left out."""
    depth = "" if value.startswith(("/", "./")) else "(?:.*/)?"
    glob = value.removeprefix("./").strip("/")
    if glob in ("", "."):
        return ".*"
    ending = "/" if value.endswith("/") else r"(?:/|(?:\.[^/]*)?\Z)"
    # Brackets may be a class of characters, or a part of the name, as in `pages/[id].tsx`.
    return f"{depth}(?:{re.escape(glob)}|{translate(glob)}){ending}"


def _languages_meant(value: str) -> set[str]:
    value = value.removeprefix(".")
    language = language_named(value)
    return {value, language, _DIALECTS.get(language, language)}


def _paths(file: File) -> list[str]:
    paths = file.metadata.touched if is_commit(file.path) else [file.path]
    return [folded(path) for path in paths] or [""]


def _top(file: File) -> list[str]:
    return [] if is_commit(file.path) else ["".join(file.path.partition("/")[:2])]


_LABELS = {
    "path": Labels(_paths),
    "lang": Labels(lambda file: [file.language, PurePosixPath(file.path).suffix[1:].casefold()]),
    "kind": Labels(lambda file: [kind_of(file)]),
    "source": Labels(lambda file: [file.source.casefold() or WORKSPACE]),
    "tag": Labels(lambda file: map(folded, file.metadata.tags)),
    "author": Labels(lambda file: filter(None, [file.metadata.author])),
}
_LISTED = {
    "path": Labels(_top),
    "lang": Labels(lambda file: [file.language]),
    **{key: _LABELS[key] for key in ("tag", "author")},
}
