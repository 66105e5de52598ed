"""A file's text, or the reason why it is not worth indexing."""

import errno
import os
import re
import stat
from pathlib import Path, PurePath

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery.disk import read_start
from ibid_indexer.discovery.names import SECRET, may_hold_pictures, size_limit, size_reason, too_large
from ibid_indexer.discovery.pictures import without_pictures
from ibid_indexer.errors import SkippedError
from ibid_indexer.system import is_link
from ibid_indexer.text import decode, split_lines

LINK = "symbolic link"
LINKED_FOLDER = "a link to a folder outside the workspace"
SPECIAL = "not a regular file"
UNREADABLE = "unreadable"
VANISHED = "deleted while it was being read"

_LONG_LINE = 1_000
_MIN_DENSE_CHARACTERS = 3_000
_MAX_DENSE_SHARE = 0.9
_ENOUGH_ORDINARY_LINES = 50
_ENCODED_LINE = 60
_MIN_SPACE_SHARE = 0.01
_MAX_PUNCTUATION_SHARE = 0.08
_MIN_STATEMENT_SHARE = 0.002
_NOTES = frozenset({".md", ".markdown", ".mdx", ".txt", ".rst", ".adoc", ".asciidoc", ".org", ".tex"})
_TABLES = frozenset({".csv", ".tsv", ".tab", ".psv"})
_BUNDLES = frozenset({".js", ".mjs", ".cjs", ".css"})
_DATA = frozenset({".json", ".geojson", ".svg", ".xml"})
_KEY_LIKE = frozenset(
    {"", ".pem", ".key", ".asc", ".gpg", ".crt", ".cer", ".priv", ".rsa", ".bak", ".old", ".txt"}
    | {".json", ".yaml", ".yml", ".toml", ".ini", ".conf", ".cfg", ".properties", ".ovpn"}
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:\s|\\[rn]|[A-Za-z-]{1,20}: [^\n\\]{0,100}){0,80}+[A-Za-z0-9+/]{40}"
)
_ENCODED = re.compile(r"[A-Za-z0-9+/=_-]+")
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+(?:ext-|oid |\Z)")
_PUNCTUATION = '{}[]();=<>":,'


def read_text(root: Path, path: str, config: IndexConfig) -> str:
    """Raises SkippedError with the reason, or FileNotFoundError if the file is gone."""
    return worth_indexing(path, legible_text(path, decode(read_bytes(root, path, config)), config), config)


def legible_text(path: str, text: str, config: IndexConfig) -> str:
    """Without the data of pictures. Raises SkippedError if too much is left."""
    if not may_hold_pictures(path):
        return text
    if len(text := without_pictures(text)) > config.max_file_bytes:
        raise SkippedError(too_large(config.max_file_bytes, "max_file_bytes"))
    return text


def worth_indexing(path: str, text: str, config: IndexConfig) -> str:
    """The text itself, or else SkippedError with the reason."""
    suffix = PurePath(path).suffix.lower()
    if not config.index_secrets and suffix in _KEY_LIKE and _PRIVATE_KEY.search(text):
        raise SkippedError(SECRET)
    if _is_machine_written(text, suffix):
        raise SkippedError("minified or generated content")
    return text


def read_bytes(root: Path, path: str, config: IndexConfig) -> bytes:
    """Raises like `read_text`."""
    try:
        reason = size_reason(path, _regular_file(root, path).st_size, config)
        data = b"" if reason else read_start(root / path, size_limit(path, config)[0] + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(root / path)) from None
    except OSError as error:
        raise SkippedError(unreadable(error)) from None
    if reason := reason or size_reason(path, len(data), config):
        raise SkippedError(reason)
    if _LFS_POINTER.match(data):
        raise SkippedError("a Git LFS pointer; run `git lfs pull` to index it")
    return data


def unreadable(error: OSError) -> str:
    return f"{UNREADABLE}: {error.strerror or error}"


def _regular_file(root: Path, path: str) -> os.stat_result:
    relative = PurePath(path)
    if relative.anchor or ".." in relative.parts or "\0" in path or not relative.parts:
        raise SkippedError("not a file of the workspace")
    for part in relative.parts:
        root /= part
        info = root.lstat()
        if is_link(info):
            raise SkippedError(LINK)
    if not stat.S_ISREG(info.st_mode):
        raise SkippedError(SPECIAL)
    return info


def _is_machine_written(text: str, suffix: str) -> bool:
    """One long literal or embedded image does not make a file so, if people wrote the rest."""
    if len(text) < _MIN_DENSE_CHARACTERS or suffix in _TABLES:
        return False
    lines = list(filter(None, split_lines(text)))
    dense = [line for line in lines if len(line) >= _ENCODED_LINE and _is_dense(line, suffix)]
    if sum(map(len, dense)) <= _MAX_DENSE_SHARE * sum(map(len, lines)):
        return False
    if suffix in _BUNDLES and _is_packed_code("".join(dense)):
        return True
    if suffix in _DATA and len(lines) - len(dense) < _ENOUGH_ORDINARY_LINES:
        return True
    return len(dense) > _MAX_DENSE_SHARE * len(lines)


def _is_dense(line: str, suffix: str) -> bool:
    if len(line) < _LONG_LINE:
        return " " not in line and bool(_ENCODED.fullmatch(line))
    if line.isascii() and line.count(" ") < len(line) * _MIN_SPACE_SHARE:
        return True
    return suffix not in _NOTES and sum(map(line.count, _PUNCTUATION)) > len(line) * _MAX_PUNCTUATION_SHARE


def _is_packed_code(text: str) -> bool:
    """Whether it is made of statements, as a long literal is not."""
    return sum(map(text.count, (";", "function", "=>"))) > len(text) * _MIN_STATEMENT_SHARE
