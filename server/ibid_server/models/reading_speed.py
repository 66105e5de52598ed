"""Remembers how fast a model reads a prompt on this machine."""

import hashlib
import statistics
import zlib
from contextlib import suppress

from ibid_server.folders import cache_folder
from ibid_server.record_folder import read_record, write_record

SAMPLES = 5
PROMPTS = 4
BLOCK_BYTES = 128
LEAST_TOKENS = 48
LEAST_FRESH_SHARE = 0.4


class Speedometer:
    """Ollama counts a prompt's cached prefix among the tokens read, although it takes no time.

    So the last few prompts of every ibid process are kept, as checksums of their prefixes,
    and only the part of a prompt that none of them shares counts as read.
    """

    def __init__(self, host: str, digest: str) -> None:
        key = hashlib.sha256(f"{host} {digest}".encode()).hexdigest()[:16]
        self._file = cache_folder() / "speed" / f"{key}.json"

    def speed(self) -> float | None:
        samples, _ = self._read()
        return statistics.median(samples) if samples else None

    def begin(self, prompt: str) -> float:
        """Notes a prompt about to be sent, and returns the share of it that Ollama cannot have cached."""
        samples, seen = self._read()
        prefixes = _prefix_checksums(prompt)
        self._write(samples, [*seen, prefixes])
        shared = max((sum(a == b for a, b in zip(prefixes, old, strict=False)) for old in seen), default=0)
        return 1 - shared / max(len(prefixes), 1)

    def end(self, fresh_share: float, tokens: int, seconds: float) -> float | None:
        """Notes Ollama's figures for that prompt, and returns the speed."""
        if fresh_share >= LEAST_FRESH_SHARE and tokens * fresh_share >= LEAST_TOKENS and seconds > 0:
            samples, seen = self._read()
            self._write([*samples, tokens * fresh_share / seconds], seen)
        return self.speed()

    def _read(self) -> tuple[list[float], list[list[int]]]:
        match read_record(self._file):
            case {"version": 1, "samples": list(samples), "prompts": list(prompts)}:
                valid = [sample for sample in samples if isinstance(sample, float) and sample > 0]
                return valid, [prompt for prompt in prompts if isinstance(prompt, list)]
        return [], []

    def _write(self, samples: list[float], prompts: list[list[int]]) -> None:
        record = {"version": 1, "samples": samples[-SAMPLES:], "prompts": prompts[-PROMPTS:]}
        # A full or read-only disk is no reason to withhold an answer.
        with suppress(OSError):
            write_record(self._file, record)


def _prefix_checksums(prompt: str) -> list[int]:
    data = prompt.encode(errors="replace")
    checksums = [0]
    for start in range(0, len(data), BLOCK_BYTES):
        checksums.append(zlib.crc32(data[start : start + BLOCK_BYTES], checksums[-1]))
    return checksums[1:]
