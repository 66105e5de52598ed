"""Bounds on what a request may ask for."""

from typing import TYPE_CHECKING

from ibid_server.errors import UsageError

if TYPE_CHECKING:
    from ibid_server.config import Settings

DEFAULT_HITS = 10
MOST_HITS = 1000
MOST_CHECKED_CHARS = 500_000
MOST_PIPED_BYTES = 2_000_000


def checked_text(text: str, name: str) -> str:
    if not text.strip():
        raise UsageError(f"The {name} is empty. Write something in it.")
    return text.encode("utf-8", "replace").decode().strip()


def check_length(chars: int, name: str, settings: "Settings", setting: str, cure: str = "Shorten it") -> None:
    if chars > (most := getattr(settings, setting)):
        raise UsageError(f"The {name} is over {most:,} characters long. {cure}, or raise `{setting}`.")
