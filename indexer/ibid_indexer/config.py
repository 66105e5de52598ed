"""What a user can decide about one folder's index, and whether a host that they name is this machine."""

import ipaddress
import os
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass(frozen=True, slots=True)
class IndexConfig:
    exclude: tuple[str, ...] = ()
    """Patterns in gitignore syntax, relative to the folder, on top of the ignore files."""
    max_file_bytes: int = 2_000_000
    """Larger files are skipped."""
    max_files: int = 200_000
    """A folder with more files to index is refused."""
    max_depth: int = 64
    """Folders that are nested deeper are skipped."""
    max_document_bytes: int = 50_000_000
    """Larger PDF, Word and notebook files, and notes with pasted pictures, are skipped."""
    max_commits: int = 10_000
    """How many of the newest commits are indexed; 0 turns history off."""
    index_secrets: bool = False
    """Whether `.env`, keys and credential files are indexed."""
    allow_broad_root: bool = False
    """Whether the home folder or a file system's root may be indexed."""


def is_loopback(url: str) -> bool:
    """Decided from the spelling alone, without asking DNS."""
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def patient(seconds: float) -> float:
    """A wait after which a request makes do. IBID_PATIENCE multiplies it, for a busy machine."""
    factor = os.environ.get("IBID_PATIENCE", "")
    return seconds * (int(factor) if factor.isdecimal() else 1)
