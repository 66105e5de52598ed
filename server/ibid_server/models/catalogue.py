"""The versions of Ollama and the chat models that setup offers, and which model suits this machine."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

OLDEST_VERSION = "0.17.1"
"""The first that runs the default model."""
FIRST_VERSION_WITHOUT_CONVERTER = "0.34"
"""From here on, Ollama makes no GGUF file of safetensors, and quantises none."""
FIRST_UNSUPPORTED_VERSION = "1"
SUPPORTED_VERSIONS = f"{OLDEST_VERSION} or later, before {FIRST_UNSUPPORTED_VERSION}.0"
DEFAULT_MODEL = "qwen3.5:4b"
FALLBACK_REPOS = {
    "ibid-smollm3-3b": "HuggingFaceTB/SmolLM3-3B",
    "ibid-smollm2-1.7b-instruct": "HuggingFaceTB/SmolLM2-1.7B-Instruct",
}
GB = 1_000_000_000
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


@dataclass(frozen=True)
class Offer:
    name: str
    download_bytes: int
    """Ollama tells a model's size only once the pull has begun, so this is its library's figure."""
    memory_bytes: int
    """The machine's memory that leaves room for an editor and a browser beside the model."""
    description: str


# The memory figures lie below the usual sizes, of which a system reports a little less.
_PULLED = (
    Offer("qwen3.5:9b", 6_600_000_000, 22 * GB, "The largest. Slow without a GPU."),
    Offer(DEFAULT_MODEL, 3_400_000_000, 11 * GB, "The usual choice."),
    Offer("qwen3.5:2b", 2_700_000_000, 7 * GB, "Smaller and quicker."),
    Offer("qwen3.5:0.8b", 1_000_000_000, 3 * GB, "For a machine with little memory."),
)
FALLBACKS = (
    Offer(
        "ibid-smollm3-3b", 6_200_000_000, 7 * GB, "From Hugging Face, for when Ollama's library is blocked."
    ),
    Offer("ibid-smollm2-1.7b-instruct", 3_400_000_000, 5 * GB, "From Hugging Face too. Smaller and quicker."),
)
OFFERS = (*_PULLED, *FALLBACKS)


def suited_model() -> str:
    """Never the largest: reading the prompt is most of the wait, and memory does not speed that up."""
    return _first_that_fits(_PULLED[1:])


def suited_fallback() -> str:
    return _first_that_fits(FALLBACKS)


def _first_that_fits(offers: Sequence[Offer]) -> str:
    return next((offer for offer in offers if offer.memory_bytes <= machine_memory()), offers[-1]).name


def machine_memory() -> int:
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(total, int(_CONTAINER_LIMIT.read_text("ascii")))
    return total


def download_bytes(name: str) -> int | None:
    return next((offer.download_bytes for offer in OFFERS if offer.name == name), None)
