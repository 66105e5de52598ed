"""A store's place, a folder or an S3 prefix, with each of its failures as a line of cause and cure."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ibid_indexer.errors import IbidError
from ibid_indexer.share.options import checked_options, s3_settings
from ibid_indexer.store.lance import lancedb

CATALOG = "catalog"
# Named, so that a teammate with an older LanceDB can read what a newer one writes.
LANCE_FILE_VERSION = "2.1"
_S3_URL = re.compile(r"s3://[a-z0-9][\w.-]*(/[^?#%\\\x00-\x1f]*)?", re.ASCII)
_DENIED = re.compile(
    r"status( code)?: 40[13]\b|necessary privileges|[Pp]ermission denied|ExpiredToken|InvalidToken"
)
_UNREACHABLE = re.compile(r"HttpError|error sending request|timed out|status( code)?: 5\d\d")
_NO_CREDENTIALS = re.compile(r"Failed to get AWS credentials|no providers in chain")
_FULL = re.compile(r"no space left|quota|read-only file system", re.IGNORECASE)


class DeniedError(IbidError):
    """The storage refuses the user's credentials."""


def is_store(location: str | Path) -> bool:
    """Whether it names published repositories, and not a folder to index. It asks no server."""
    return str(location).startswith("s3://") or Path(location, f"{CATALOG}.lance", "_versions").is_dir()


class Storage:
    def __init__(self, location: str, options: Iterable[tuple[str, str]] = ()) -> None:
        """Checks the spelling only."""
        self.options = dict(checked_options(options))
        self.on_s3 = bool(_S3_URL.fullmatch(location))
        if not self.on_s3 and (not location.strip() or "://" in location or "\0" in location):
            raise IbidError("That is no store's address. Give a folder, or s3://BUCKET/PREFIX.")
        if not self.on_s3 and (unused := sorted(self.options.keys() - {"timeout"})):
            raise IbidError(f"The option `{unused[0]}` does nothing for a folder. Leave it out.")
        self.url = location.rstrip("/") if self.on_s3 else str(Path(location).expanduser().absolute())

    @contextmanager
    def opened(self, session: Any = None, writing: bool = False) -> Iterator[Any]:
        """A LanceDB connection. Nothing is remembered between two, unless they share a `session`."""
        settings = s3_settings(self.options) if self.on_s3 else {}
        try:
            # Connecting makes the folder, which would hide a typing error or a disk that is not mounted.
            if not (self.on_s3 or writing or Path(self.url).is_dir()):
                raise IbidError(f"There is no folder {self.url}. Check the path, or mount it.")
            settings["new_table_data_storage_version"] = LANCE_FILE_VERSION
            yield lancedb().connect(self.url, storage_options=settings, session=session)
        except IbidError:
            raise
        except Exception as error:  # another machine wrote the store, so anything may come of reading it
            raise self._explained(str(error), "write to" if writing else "read") from error

    def _explained(self, fault: str, action: str) -> IbidError:
        if _DENIED.search(fault):
            cure = "Check your keys, or ask for access" if self.on_s3 else "Ask for access"
            return DeniedError(f"You may not {action} {self.url}. {cure}.")
        if _NO_CREDENTIALS.search(fault):
            return IbidError(f"AWS's chain has no credentials for {self.url}. Log in, or set AWS_PROFILE.")
        if "NoSuchBucket" in fault:
            return IbidError(f"The bucket of {self.url} does not exist. Check its name, or create it.")
        if _UNREACHABLE.search(fault):
            return IbidError(
                f"{self.url} cannot be reached. Check the network, the endpoint and its certificate."
            )
        if full := _FULL.search(fault):
            return IbidError(
                f"{self.url} cannot be written: {full[0].lower()}. Make room, or choose another."
            )
        words = " ".join("".join(c if c.isprintable() else " " for c in fault).split())[:200].rstrip(".")
        return IbidError(
            f"{self.url} cannot be used: {words}. If it is damaged, delete it and fill it again."
        )
