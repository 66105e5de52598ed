"""Fetches, for one request, the files of remote sources that may answer it. None is kept afterwards."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, zip_longest
from typing import Any

from ibid_indexer.embedding import Matrix
from ibid_indexer.share.published_rows import query_terms
from ibid_indexer.share.reading import LateError, Match, Reader, RemoteFile, TimedRead, new_session
from ibid_indexer.share.storage import DeniedError, Storage
from ibid_indexer.share.threads import started
from ibid_indexer.store.snapshot import Part, Snapshot
from ibid_indexer.terms import terms
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.filters import allowed_files, wants_source
from ibid_server.errors import IbidError, Notice
from ibid_server.query.filters import Filter
from ibid_server.query.parsing import parse_query
from ibid_server.ranking.search import QueryVectors
from ibid_server.sources import Source
from ibid_server.types import Turn

Fetched = tuple[list[Part], list[Notice]]

CANDIDATES = 30
CANDIDATES_TO_FILTER = 300
MOST_FILES = 20
MOST_TERMS = 64
# Someone who is offline should not wait out the whole timeout with every search.
PATIENCE_AFTER_A_FAULT = 0.2


@dataclass(frozen=True)
class _Wanted:
    terms: list[str]
    filters: Sequence[Filter]
    embedder: str = ""
    vector: Matrix | None = None


class Remotes:
    def __init__(self) -> None:
        self._session: Any = None
        self._faults: dict[Source, BaseException] = {}
        """What went wrong with each source whose last read failed."""
        self._late: set[Source] = set()
        """The sources that still owe a reply. They are not asked again meanwhile."""

    def fetch(
        self, sources: Sequence[Source], query: str, filters: Sequence[Filter], vectors: QueryVectors | None
    ) -> Fetched:
        """The parts, and a notice for each source that gave less than it could."""
        sources = [source for source in sources if wants_source(filters, source.name)]
        if not sources:
            return [], []
        wanted = _wanted(query, filters, vectors)
        reads = [self._start_read(source, wanted) for source in sources]
        results = list(map(self._result, sources, reads))
        return [part for parts, _ in results for part in parts], [one for _, some in results for one in some]

    def permitted(self, history: tuple[Turn, ...], sources: Sequence[Source]) -> tuple[Turn, ...]:
        """Without the earlier answers if a source now refuses the user, since they may repeat its text."""
        if not any(isinstance(self._faults.get(source), DeniedError) for source in sources):
            return history
        return tuple(turn for turn in history if turn.role == "user")

    def _start_read(self, source: Source, wanted: _Wanted) -> TimedRead[Fetched] | None:
        if source in self._late:
            return None
        try:
            storage = Storage(source.location, source.options)
        except IbidError as error:
            self._note(source, error)
            return None
        session = self._session = self._session or new_session()
        return TimedRead(storage, session, lambda reader: _search(reader, source.name, wanted))

    def _result(self, source: Source, read: TimedRead[Fetched] | None) -> Fetched:
        fault = self._faults.get(source)
        try:
            if read:
                was_down = fault and not isinstance(fault, DeniedError)
                found = read.result(PATIENCE_AFTER_A_FAULT if was_down else 1.0)
                self._note(source, None)
                return found
        except LateError as error:
            assert read
            fault = self._faults.setdefault(source, error)
            self._late.add(source)
            read.when_over(lambda outcome: self._note(source, outcome))
        except IbidError as error:
            fault = error
            self._note(source, error)
        return [], [Notice(f"The source {source.name} was not searched. {fault or 'Try again.'}")]

    def _note(self, source: Source, error: BaseException | None) -> None:
        if error:
            self._faults[source] = error
        else:
            self._faults.pop(source, None)
        self._late.discard(source)


def read_remote(sources: Sequence[Source], name: str, path: str) -> RemoteFile | None:
    """A file as it is published now, or None if it no longer is."""
    source = next((one for one in sources if one.remote and one.name == name), None)
    if source is None:
        raise IbidError(
            f"No remote source is named {name!r}. Attach it with `ibid source add`.", "unknown-source"
        )
    storage = Storage(source.location, source.options)
    return TimedRead(storage, None, lambda reader: reader.file(path)).result()


def _wanted(query: str, filters: Sequence[Filter], vectors: QueryVectors | None) -> _Wanted:
    # Paths are among a chunk's terms, so a filter's words draw the files that pass it into the candidates.
    named = " ".join(
        one.written.partition(":")[2] for one in filters if one.key == "path" and not one.negated
    )
    words = query_terms(query, [*parse_query(query).terms, *terms(named)][:MOST_TERMS])[: 2 * MOST_TERMS]
    # An embedder that fails here fails for the local search too, which says so.
    with contextlib.suppress(IbidError):
        if vectors:
            return _Wanted(words, filters, vectors.embedder.identity(), vectors.of(query))
    return _Wanted(words, filters)


def _search(reader: Reader, source: str, wanted: _Wanted) -> Fetched:
    limit = CANDIDATES_TO_FILTER if wanted.filters else CANDIDATES
    by_terms = started(lambda: reader.by_terms(wanted.terms, limit))
    by_vector = [] if wanted.vector is None else reader.by_vector(wanted.vector, wanted.embedder, limit)
    in_turns = zip_longest(by_terms.result(), by_vector)
    matches = [match for pair in in_turns for match in pair if match]
    if wanted.filters and matches:
        matches = _passing(reader, source, matches, wanted.filters)[: 2 * CANDIDATES]
    files = list(dict.fromkeys(match.file for match in matches))[:MOST_FILES]
    parts = reader.parts(source, [match for match in matches if match.file in files], wanted.embedder)
    others = sorted({one.embedder for one in reader.publications} - {"", wanted.embedder})
    if not (others and wanted.embedder):
        return parts, []
    by_words = f"The source {source} was searched by words only where its embedder is “{others[0]}”."
    return parts, [Notice(by_words)]


def _passing(reader: Reader, source: str, matches: list[Match], filters: Sequence[Filter]) -> list[Match]:
    parts, files = reader.openings(source, matches)
    allowed = set(compress(files, allowed_files(Corpus(Snapshot(parts)), filters)))
    return [match for match in matches if match.file in allowed]
