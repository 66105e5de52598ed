"""What a file is for, judged by its path and by how it was read."""

import re
from enum import IntEnum
from functools import lru_cache

import numpy as np

from ibid_indexer.history import is_commit
from ibid_indexer.types import File
from ibid_server.corpus.catalog import column


class Role(IntEnum):
    CODE = 0
    NOTE = 1
    TEST = 2
    EXAMPLE = 3
    CHANGELOG = 4
    GENERATED = 5
    DATA = 6
    NOTEBOOK = 7
    COMMIT = 8


PROSE_ROLES = (Role.NOTE, Role.CHANGELOG, Role.COMMIT)
_BY_PATH = {
    Role.GENERATED: re.compile(
        r"(^|/)(vendor|_vendor|third_party|generated|dist)/|_pb2\w*\.py$|\.(pb\.\w+|g\.cs|designer\.cs|pot?|snap|svg)$"
        r"|[._]generated\.",
        re.IGNORECASE,
    ),
    Role.CHANGELOG: re.compile(
        r"((^|/)(change(s|log)|releases?|release[-_]?notes)|^news)(/.*)?\.(md|rst|txt)$"
        # Deeper down and in lower case, such a page may as well be about a feature of that name.
        r"|(^history|/(?-i:HISTORY|History|NEWS))\.(md|rst|txt)$"
        r"|(^|/)(?-i:CHANGES|CHANGELOG|ChangeLog|HISTORY|NEWS)$",
        re.IGNORECASE,
    ),
    Role.TEST: re.compile(
        r"(^|/)([Tt]ests?|testing|__tests__|spec|testdata|e2e)/|(^|/)(test_[^/]*|tests?\.\w+|conftest\.py)$"
        r"|([._-](tests?|spec)|[a-z]Tests?)\.\w+$"
    ),
    Role.EXAMPLE: re.compile(r"(^|/)_?(examples?|samples?|demos?|bench(es|marks?)?)/", re.IGNORECASE),
}
_NOTE = re.compile(
    r"\.(md|markdown|mdx|rst|txt|adoc|asciidoc|org|org_archive|canvas|excalidraw|pdf|docx)$|(^|/)readme$",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(r"\.(pdf|docx|ipynb|csv|tsv)$", re.IGNORECASE)
_DATA = re.compile(
    r"\.(json|jsonl|csv|tsv|xml|log|html?|css)$|(^|/)(licen[cs]e|authors|copying)(-\w+)?$", re.IGNORECASE
)


@lru_cache(maxsize=1 << 18)
def role_of(path: str) -> Role:
    if is_commit(path):
        return Role.COMMIT
    note = is_note(path)
    for role, pattern in _BY_PATH.items():
        # A page in docs/testing/ is about tests, and is not one.
        if pattern.search(path) and not (note and role is Role.TEST and re.match(r"docs?/", path)):
            return role
    if path.lower().endswith(".ipynb"):
        return Role.NOTEBOOK
    return Role.NOTE if note else Role.DATA if _DATA.search(path) else Role.CODE


def role_of_file(file: File) -> Role:
    role = role_of(file.path)
    return Role.NOTE if role is Role.DATA and _is_page(file) else role


file_roles = column(role_of_file, np.intp)


def kind_of(file: File) -> str:
    """As the filter `kind:` has it."""
    if (role := role_of(file.path)) in (Role.COMMIT, Role.TEST):
        return role.name.lower()
    if _DOCUMENT.search(file.path) or _is_page(file):
        return "document"
    return "note" if is_note(file.path) or role is Role.CHANGELOG else "code"


def is_note(path: str) -> bool:
    """Whether the path alone shows it to be prose."""
    return is_commit(path) or bool(_NOTE.search(path))


def is_prose(file: File) -> bool:
    return is_note(file.path) or _is_page(file)


def _is_page(file: File) -> bool:
    """A web page that was read as a document, and not as a template."""
    return file.language == "webpage"


_OLD_FOLDER = re.compile(r"(.*/)?(deprecated|legacy|compat|v(\d{1,3}))/(.+)")


def superseded_files(paths: dict[int, str]) -> dict[int, str]:
    """A numbered folder counts when the next number exists, or the same file stands outside it."""
    matches = {number: found for number, path in paths.items() if (found := _OLD_FOLDER.fullmatch(path))}
    folders, everything = {(found[1], found[2]) for found in matches.values()}, set(paths.values())
    return {
        number: found[2]
        for number, found in matches.items()
        if not found[3]
        or (found[1], f"v{int(found[3]) + 1}") in folders
        or (found[1] or "") + found[4] in everything
    }
