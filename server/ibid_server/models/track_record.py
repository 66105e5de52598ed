"""Remembers what a model has shown on this machine: how fast it reads and writes, and whether it thinks."""

import hashlib
import statistics
import zlib
from contextlib import suppress
from typing import Any

from ibid_server.folders import cache_folder
from ibid_server.models.api import Ending, Model, Server
from ibid_server.record_folder import read_record, write_record

VERSION = 1
SAMPLES = 5
PROMPTS = 4
BLOCK_BYTES = 128
LEAST_TOKENS_READ = 48
LEAST_TOKENS_WRITTEN = 8
LEAST_FRESH_SHARE = 0.4


class TrackRecord:
    """Speeds are in tokens a second, and None until there has been something to time.

    A prompt's cached prefix takes no time, and an older Ollama does not say how long that was. For such a
    server, the last few prompts of every ibid process are kept, as checksums of their prefixes.
    """

    def __init__(self, server: Server, model: Model) -> None:
        # The port of ibid's own server changes with each start, and its speed does not.
        host = "own" if server.own else server.address
        key = hashlib.sha256(f"{host} {model.digest}".encode()).hexdigest()[:16]
        self._file = cache_folder() / "speed" / f"{key}.json"
        self._model = model

    def reading_speed(self) -> float | None:
        return _median(self._values("samples", float))

    def writing_speed(self) -> float | None:
        return _median(self._values("writing", float))

    def thinks(self) -> bool:
        """Whether it thought before its last answer, although it was asked not to."""
        return self._read().get("thinks") is True

    def note_thinking(self, thinks: bool) -> None:
        if thinks != self.thinks():
            self._update(thinks=thinks)

    def begin(self, prompt: str) -> float:
        """Notes a prompt about to be sent, and returns the share of it that no server can have cached."""
        seen, prefixes = self._values("prompts", list), _prefix_checksums(prompt)
        self._update(prompts=[*seen, prefixes][-PROMPTS:])
        shared = max((sum(a == b for a, b in zip(prefixes, old, strict=False)) for old in seen), default=0)
        return 1 - shared / max(len(prefixes), 1)

    def end(self, fresh_share: float, ending: Ending) -> None:
        """Notes the server's figures for that prompt and its reply."""
        if (read := self._tokens_read(fresh_share, ending)) >= LEAST_TOKENS_READ:
            self._add("samples", read, ending.reading_seconds)
        if ending.written_tokens >= LEAST_TOKENS_WRITTEN:
            self._add("writing", ending.written_tokens, ending.writing_seconds)

    def _tokens_read(self, fresh_share: float, ending: Ending) -> float:
        if ending.cached_tokens is not None:
            return ending.prompt_tokens - ending.cached_tokens
        if fresh_share < LEAST_FRESH_SHARE:
            return 0
        return ending.prompt_tokens * (1 if self._model.rereads_prompts else fresh_share)

    def _add(self, key: str, tokens: float, seconds: float) -> None:
        if seconds > 0:
            self._update(**{key: [*self._values(key, float), tokens / seconds][-SAMPLES:]})

    def _values(self, key: str, kind: type) -> list[Any]:
        values = self._read().get(key)
        return [value for value in values if isinstance(value, kind)] if isinstance(values, list) else []

    def _read(self) -> dict[str, Any]:
        record = read_record(self._file) or {}
        return record if record.get("version") == VERSION else {"version": VERSION}

    def _update(self, **fields: object) -> None:
        # A full or read-only disk is no reason to withhold an answer.
        with suppress(OSError):
            write_record(self._file, self._read() | fields)


def _median(samples: list[float]) -> float | None:
    valid = [sample for sample in samples if sample > 0]
    return statistics.median(valid) if valid else None


def _prefix_checksums(prompt: str) -> list[int]:
    data = prompt.encode(errors="replace")
    checksums = [0]
    for start in range(0, len(data), BLOCK_BYTES):
        checksums.append(zlib.crc32(data[start : start + BLOCK_BYTES], checksums[-1]))
    return checksums[1:]
