"""Divides files into parts, and finds which part uses which."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ibid_indexer.chunking.languages import ECMA
from ibid_indexer.terms import Field
from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imports import Import, imports_of, is_module_of, may_hold, module_name
from ibid_server.corpus.symbols import USES, Symbol
from ibid_server.navigation.starters import public_symbols, renown, standing

LEAST_PARTS = 6
LARGEST_SHARE = 0.6
FILES_READ = 8
SYMBOLS_TRIED = 20
SUBJECTS_SHARE = 0.3
# In the others, a file can use another without importing it.
_IMPORTING = ("python", "rust", *ECMA)
_OUTERMOST_IMPORT = re.compile(r"^(?:from|import) [^\n(]*(?:\([^)]*)?", re.MULTILINE)
_ROOT_MODULES = ("crate", "super", "@", "~", "$lib")


@dataclass(eq=False)
class Part:
    corpus: Corpus
    path: str
    """A folder's ends in a slash."""
    numbers: list[int]

    @property
    def is_folder(self) -> bool:
        return not self.path or self.path.endswith("/")

    @cached_property
    def name(self) -> str:
        last = posixpath.basename(self.path.rstrip("/"))
        return last if self.is_folder else posixpath.splitext(last)[0]

    @cached_property
    def size(self) -> int:
        return int(self.corpus.snapshot.file_sizes[self.numbers].sum())

    @cached_property
    def main_files(self) -> list[int]:
        """Only these are read, so a large part costs no more than a small one."""
        files = self.corpus.snapshot.files
        order = {n: (module_name(files[n]) != self.name, standing(self.corpus, n)) for n in self.numbers}
        return sorted(order, key=order.__getitem__)[:FILES_READ]

    @cached_property
    def symbols(self) -> dict[Symbol, float]:
        """Its outermost ones, each with its weight, the weightiest first."""
        found = (one for number in self.main_files for one in public_symbols(self.corpus, number))
        scores = {one: self.weight(one) for one in found if _is_outermost(one)}
        return dict(sorted(scores.items(), key=lambda pair: -pair[1]))

    @cached_property
    def subject(self) -> Symbol | None:
        """What has its name or, in a file, the type whose own and members' lines are much of it."""
        best = next(iter(self.symbols), None)
        if best and best.definition.name.lower() == self.name:
            return best
        if self.is_folder:
            return None
        found = list(public_symbols(self.corpus, self.numbers[0]))
        lines = Counter[str]()
        for one in (symbol.definition for symbol in found):
            lines[(*one.scope, one.name)[0]] += one.end_line - one.start_line + 1
        types = (one for one in self.symbols if graph.is_container(one))
        return next(
            (one for one in types if lines[one.definition.name] > SUBJECTS_SHARE * lines.total()), None
        )

    def children(self) -> list["Part"]:
        inside = defaultdict(list)
        for number in self.numbers:
            name, slash, _ = self.corpus.snapshot.files[number].path[len(self.path) :].partition("/")
            inside[self.path + name + slash].append(number)
        return [Part(self.corpus, path, numbers) for path, numbers in sorted(inside.items())]

    def file(self, *names: str) -> int | None:
        """The first of these that lies directly in it, even if it is not among its numbers."""
        snapshot = self.corpus.snapshot
        found = (snapshot.find_file(snapshot.files[self.numbers[0]].root, self.path + name) for name in names)
        return next((number for number in found if number is not None), None)

    def weight(self, symbol: Symbol) -> float:
        """What matters is used widely, public, explained at length, and often has its part's name."""
        one = symbol.definition
        is_namesake = self.name.replace("_", "").lower() in (one.name.lower(), f"{one.name.lower()}s")
        explained = math.log(5 + max(one.line - one.start_line, len(one.doc) / 60))
        return renown(self.corpus, symbol) * explained * (1 + 2 * is_namesake) / (1 + 9 * is_hidden(symbol))


def is_hidden(symbol: Symbol) -> bool:
    one, language = symbol.definition, symbol.file.language
    if language == "go":
        return one.name[0].islower()
    return "pub " not in one.signature if language == "rust" else one.name.startswith("_")


def _is_outermost(symbol: Symbol) -> bool:
    return symbol.definition.kind not in ("module", "namespace") and (
        not symbol.definition.scope or graph.is_container(symbol)
    )


def part_of(corpus: Corpus, numbers: list[int]) -> Part:
    """The innermost folder that holds them all."""
    folder = posixpath.commonpath([posixpath.dirname(corpus.snapshot.files[n].path) for n in numbers])
    return Part(corpus, folder and f"{folder}/", numbers)


def divided(whole: Part, into_files: bool = True) -> list[Part]:
    """The largest first. A folder that holds most of the whole, as `src/` does, is opened."""
    parts = whole.children()
    while folders := [part for part in parts if part.is_folder]:
        largest = max(folders, key=lambda part: len(part.numbers))
        if len(largest.numbers) <= len(whole.numbers) * (
            LARGEST_SHARE if len(parts) >= LEAST_PARTS else 1 / 3
        ):
            break
        inside = largest.children()
        if not into_files and not any(part.is_folder for part in inside):
            break
        parts = [*(part for part in parts if part is not largest), *inside]
    return sorted(parts, key=lambda part: (-part.size, part.path))


def dependencies(parts: Sequence[Part]) -> Counter[tuple[Part, Part]]:
    """How many names each part takes from each other."""
    pairs = (*_by_imports(parts), *_by_names(parts))
    return Counter((user, used) for user, used in pairs if user is not used)


def _by_imports(parts: Sequence[Part]) -> Iterator[tuple[Part, Part]]:
    for user in parts:
        imports = Counter(one for n in user.main_files for one in _needed(user.corpus, n))
        for one, count in imports.items():
            names = re.split(r"[./\\:]+", f"{one.module}/{one.name}".replace("-", "_"))
            if used := next((part for part in parts if _is_imported(part, one, names)), None):
                yield from [(user, used)] * count


def _needed(corpus: Corpus, number: int) -> list[Import]:
    """Python indents an import that is only for types, or that runs against the layers."""
    imports = imports_of(corpus, number)
    if corpus.snapshot.files[number].language != "python":
        return list(imports.values())
    outermost = " ".join(_OUTERMOST_IMPORT.findall("\n".join(corpus.snapshot.lines(number))))
    names = set(re.findall(r"\w+", outermost))
    return [one for name, one in imports.items() if name.partition(".")[0] in names]


def _is_imported(part: Part, imported: Import, names: list[str]) -> bool:
    if (name := part.name.replace("-", "_")) not in names:
        return False
    corpus, file = part.corpus, part.corpus.snapshot.files[part.main_files[0]]
    folder = posixpath.dirname(f"/{part.path.rstrip('/')}").rstrip("/")
    if imported.module.startswith("/"):
        return f"{imported.module.rstrip('/')}/{imported.name}/".startswith(f"{folder}/{part.name}/")
    if not (place := names.index(name)):
        return may_hold(corpus, imported.module, file)
    outer = (posixpath.basename(folder) or file.root.name).replace("-", "_")
    return names[place - 1] in (outer, *_ROOT_MODULES) or is_module_of(corpus, imported.module, file)


def _by_names(parts: Sequence[Part]) -> Iterator[tuple[Part, Part]]:
    """Only a name with one definition shows which part is meant."""
    homes = {number: part for part in parts for number in part.numbers}
    for used in parts:
        snapshot = used.corpus.snapshot
        for symbol in list(used.symbols)[:SYMBOLS_TRIED]:
            name, language = symbol.definition.name, symbol.file.language
            if language in _IMPORTING or len(snapshot.rows_with(Field.DEFINES, name)) > 1:
                continue
            rows = np.concatenate([snapshot.rows_with(use, name) for use in USES])
            for number in snapshot.file_numbers[rows].tolist():
                paths = (snapshot.files[number].path, symbol.file.path)
                is_visible = language != "go" or len({*map(posixpath.dirname, paths)}) == 1
                if number in homes and is_visible:
                    yield homes[number], used
