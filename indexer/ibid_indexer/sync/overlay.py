"""Unsaved text laid over an index. It is parsed on demand, and lives only in memory."""

import threading
from collections.abc import Mapping

from ibid_indexer.discovery import Policy
from ibid_indexer.discovery.names import size_limit
from ibid_indexer.documents import is_slow
from ibid_indexer.store.schema import chunks_table
from ibid_indexer.store.segment import Segment
from ibid_indexer.store.snapshot import Part, Snapshot
from ibid_indexer.store.store import Store
from ibid_indexer.sync.pool import Pool
from ibid_indexer.sync.worker import Job


class Overlay:
    def __init__(self, store: Store, pool: Pool, policy: Policy, source: str) -> None:
        self._store, self._pool, self._policy, self._source = store, pool, policy, source
        self._parsed: dict[str, tuple[str, Segment | None]] = {}
        self._last: tuple[object, tuple[Part, ...]] = (None, ())
        self._lock = threading.Lock()

    def parts(self, unsaved: Mapping[str, str]) -> tuple[Part, ...]:
        """The index's parts with these texts for these paths. The same parts until either changes."""
        with self._lock:
            stored = self._store.snapshot.parts
            if self._last[0] != (stored, unsaved):
                shown = {path: text for path, text in unsaved.items() if self._is_indexable(path, text)}
                self._parsed = {path: (text, self._segment(path, text)) for path, text in shown.items()}
                self._last = ((stored, dict(unsaved)), self._laid_over(stored))
            return self._last[1]

    def alone(self, texts: Mapping[str, str]) -> Snapshot:
        """Some texts by themselves, such as the files of an earlier commit."""
        segments = (
            self._segment(path, text) for path, text in texts.items() if self._is_indexable(path, text)
        )
        return Snapshot([Part.of(segment) for segment in segments if segment])

    def _is_indexable(self, path: str, text: str) -> bool:
        return (
            len(text) <= size_limit(path, self._policy.config)[0]
            and not is_slow(path)
            and self._policy.includes(path)
        )

    def _segment(self, path: str, text: str) -> Segment | None:
        if (parsed := self._parsed.get(path)) and parsed[0] == text:
            return parsed[1]
        extracted = self._pool.extract_now(Job(path, unsaved=text.encode("utf-8", "replace").decode()))
        chunks = chunks_table([(0, extracted)])
        return Segment(self._policy.root, chunks, self._source) if chunks else None

    def _laid_over(self, stored: tuple[Part, ...]) -> tuple[Part, ...]:
        segments = [segment for _, segment in self._parsed.values() if segment]
        new = [Part.of(segment, self._store.vectors) for segment in segments]
        return (*map(self._without_saved_versions, stored), *new)

    def _without_saved_versions(self, part: Part) -> Part:
        numbers = [part.find_file(self._policy.root, path) for path in self._parsed]
        if not (hidden := [number for number in numbers if number is not None]):
            return part
        live = part.live_files.copy()
        live[hidden] = False
        return Part(part.segment, live, part.vectors)
