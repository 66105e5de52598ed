"""Where some lines of an indexed file are, for a client to open."""

import hashlib
import os
import re
from bisect import bisect_right
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from ibid_indexer.history import commit_folder, commit_id, commit_path
from ibid_indexer.types import File
from ibid_server.errors import UsageError
from ibid_server.types import SHORT_HASH, Span

SCHEME = "ibid:"
_NO_COMMIT = "-"
# All of it is path, which editors leave as it is. The last part becomes the title of the tab.
_SPELLINGS = (
    re.compile(r"/(?P<kind>document)/(?P<owner>\w+)/(?P<path>.+)\.txt", re.DOTALL),
    re.compile(r"/(?P<kind>commit)/(?P<owner>\w+)/(?P<path>(?:.+/)?)(?P<commit>\w+)/\w+\.diff", re.DOTALL),
    re.compile(r"/(?P<kind>remote)/(?P<owner>[^/]+)/(?P<commit>[^/]+)/(?P<path>.+)", re.DOTALL),
)


class Address(NamedTuple):
    """What an `ibid:` URI says."""

    kind: Literal["document", "commit", "remote"]
    owner: str
    """A remote source's name, or a folder's `folder_key`."""
    path: str
    commit: str


def span(file: File, start_line: int, end_line: int) -> Span:
    text, commit = text_uri(file), "" if file.remote else commit_id(file.path)
    return Span(
        path=commit_path(commit, commit_folder(file.path)) if commit else file.path,
        uri=text if text and (commit or file.remote) else _file_uri(file),
        start_line=start_line,
        end_line=end_line,
        page=bisect_right(file.metadata.pages, start_line) or None,
        source=file.source or None,
        commit=commit or file.commit or None,
        text_uri=text,
        author=file.metadata.author if commit else None,
        date=file.metadata.date if commit else None,
    )


def text_uri(file: File) -> str | None:
    if file.remote:
        path = f"remote/{file.source}/{file.commit or _NO_COMMIT}/{file.path}"
    elif commit := commit_id(file.path):
        path = f"commit/{folder_key(file.root)}/{commit_folder(file.path)}{commit}/{commit[:SHORT_HASH]}.diff"
    elif file.metadata.extracted:
        path = f"document/{folder_key(file.root)}/{file.path}.txt"
    else:
        return None
    return f"{SCHEME}/{quote(path)}"


def address_of(uri: str) -> Address:
    path = unquote(uri.removeprefix(SCHEME).partition("#")[0].removeprefix("//"))
    found = next(filter(None, (spelling.fullmatch(path) for spelling in _SPELLINGS)), None)
    if not uri.startswith(SCHEME) or not found or ".." in re.split(r"[/\\]", path) or "\0" in path:
        raise UsageError("That URI names no text of ibid's. Send a span's `textUri` as ibid gave it.")
    owner, path, commit = found["owner"], found["path"], found.groupdict().get("commit", "")
    if found["kind"] == "commit":
        return Address("commit", owner, commit_path(commit, path.lstrip("/")), commit)
    return Address("remote" if commit else "document", owner, path, commit.replace(_NO_COMMIT, ""))


def folder_key(root: Path) -> str:
    """A URI can name only a folder that is open, and does not show where that is."""
    return hashlib.sha256(os.fsencode(root)).hexdigest()[:8]


def _file_uri(file: File) -> str:
    return f"{_folder_uri(file.root)}/{quote(file.path)}"


@cache
def _folder_uri(root: Path) -> str:
    return root.as_uri().removesuffix("/")
