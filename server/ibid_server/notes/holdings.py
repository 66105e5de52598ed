"""Whether the workspace has a file or a name. Where that cannot be told, it has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np

from ibid_indexer.terms import Field
from ibid_indexer.types import FUNCTION_KINDS
from ibid_server.corpus.catalog import remembered
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import PROSE_ROLES, Role, role_of
from ibid_server.query.english import stem

MOST_ROWS_READ = 200


@dataclass(frozen=True)
class Holdings:
    corpus: Corpus
    skipped: Sequence[Path]
    is_ignored: Callable[[Path], bool]

    def files_ending(self, path: str) -> list[Path]:
        """Indexed or not."""
        indexed = (self.corpus.snapshot.files[number] for number in self.corpus.files_named(path))
        files, ending = [*(one.root / one.path for one in indexed), *self.skipped], f"/{path.lstrip('/')}"
        return [file for file in files if file.as_posix().endswith(ending)]

    def source_files(self, path: str) -> list[int]:
        """Those of the main code."""
        files = self.corpus.snapshot.files
        found = (n for n in self.corpus.files_named(path) if f"/{files[n].path}".endswith(f"/{path}"))
        return [n for n in found if role_of(files[n].path) is Role.CODE and self.is_source(path)]

    def is_source(self, path: str) -> bool:
        """Whether it is in a language of the main code, and so no setting, script or page."""
        return PurePosixPath(path).suffix in _source_suffixes(self.corpus)

    @cached_property
    def suffixes(self) -> set[str]:
        return _suffixes(self.corpus) | {file.suffix for file in self.skipped}

    def would_hold(self, path: str) -> bool:
        """Whether the path leads into a folder of the workspace that has files of its kind."""
        wanted = PurePosixPath(path)
        if not wanted.parent.name:
            return False
        kin = [file for file in self.corpus.snapshot.files if file.path.endswith(wanted.suffix)]
        places = {file.root / path for file in kin if file.path.startswith(f"{wanted.parts[0]}/")}
        beside = (file for file in kin if f"/{file.path.rpartition('/')[0]}".endswith(f"/{wanted.parent}"))
        places |= {
            (one.root / one.path).with_name(wanted.name) for one in beside if role_of(one.path) is Role.CODE
        }
        return any(not self.is_ignored(place) and not place.exists() for place in places)

    def has_name(self, name: str) -> bool:
        """Outside prose, in any case and with any separators, since code often derives one from another."""
        rows, wanted = self._code_rows(Field.BODY, name), _folded(name)
        return (
            len(rows) > MOST_ROWS_READ
            or any(wanted in _folded(self.corpus.snapshot.text(row)) for row in rows)
            or bool(self._code_rows(Field.PATH, name))
        )

    def has_heading(self, name: str) -> bool:
        """Docs coin names of their own, as for the shape of an argument."""
        rows = self.corpus.snapshot.rows_with(Field.TITLE, stem(name))
        return bool((self.corpus.roles[rows] == Role.NOTE).any())

    def defines(self, name: str) -> bool:
        rows = self.corpus.snapshot.rows_with(Field.DEFINES, name)
        return bool((self.corpus.roles[rows] == Role.CODE).any())

    def family_of(self, name: str) -> set[str]:
        """The main code's constants and variables that have the same prefix, such as `APP_`."""
        prefix, snapshot = name.partition("_")[0], self.corpus.snapshot
        rows = [row for row in self._code_rows(Field.BODY, prefix) if self.corpus.roles[row] == Role.CODE]
        text = "\n".join(map(snapshot.text, rows[:MOST_ROWS_READ]))
        return set(re.findall(rf"\b{re.escape(prefix)}_[A-Z0-9_]+\b", text))

    def _code_rows(self, field: Field, word: str) -> list[int]:
        rows = self.corpus.snapshot.rows_with(field, stem(word))
        return list(rows[~np.isin(self.corpus.roles[rows], PROSE_ROLES)].tolist())


@remembered
def _suffixes(corpus: Corpus) -> set[str]:
    return {PurePosixPath(file.path).suffix for file in corpus.snapshot.files}


@remembered
def _source_suffixes(corpus: Corpus) -> set[str]:
    snapshot, suffixes = corpus.snapshot, set[str]()
    for number, file in enumerate(snapshot.files):
        if role_of(file.path) is Role.CODE and (suffix := PurePosixPath(file.path).suffix) not in suffixes:
            kinds = (one.kind for row in snapshot.rows_of_file(number) for one in snapshot.definitions(row))
            suffixes |= set() if FUNCTION_KINDS.isdisjoint(kinds) else {suffix}
    return suffixes


def _folded(text: str) -> str:
    return text.lower().replace("_", "")
