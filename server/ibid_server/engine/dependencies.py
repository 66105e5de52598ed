"""Indexes an installed package when a request is about it, as a source for that request alone."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from ibid_indexer.config import IndexConfig
from ibid_indexer.discovery import Scan
from ibid_indexer.discovery.roots import enclosing_repository
from ibid_indexer.store.snapshot import Part, Snapshot
from ibid_indexer.sync.index import Index
from ibid_indexer.system import shell_word
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.imported import imported_subjects
from ibid_server.engine.open_folders import OpenFolders
from ibid_server.errors import IbidError, Notice
from ibid_server.folders import cache_folder
from ibid_server.packages import Package, holds_packages, installed, manager_of
from ibid_server.query.filters import Filter
from ibid_server.query.parsing import Query
from ibid_server.ranking.search import View
from ibid_server.sources import WORKSPACE

MOST_FILES = 5000
MOST_KEPT = 4
MOST_PROJECTS = 50
_MANIFESTS = ("pyproject.toml", "requirements.txt", "package.json", "go.mod", "Cargo.lock")


@dataclass
class Consulted:
    parts: list[Part] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    """What each `source:` value stands for."""
    notices: list[Notice] = field(default_factory=list)
    modules: str = ""
    is_alone: bool = False
    """Whether the workspace has no part in the request."""

    def added_to(self, view: View) -> View:
        """Without search by meaning, which would favour the workspace."""
        if self.is_alone:
            return View(Corpus(Snapshot(self.parts)), notices=tuple(self.notices), implied=self.modules)
        if self.parts:
            view = replace(
                view, corpus=Corpus(Snapshot([*view.corpus.snapshot.parts, *self.parts])), vectors=None
            )
        return replace(view, notices=(*view.notices, *self.notices))

    def spelled_out(self, filters: Sequence[Filter]) -> list[Filter]:
        return [
            replace(one, value=self.labels.get(one.value, one.value).casefold())
            if one.key == "source"
            else one
            for one in filters
        ]


class Dependencies:
    def __init__(self, workspace: OpenFolders) -> None:
        self._workspace = workspace
        self._kept: dict[Package, tuple[Index, Scan]] = {}
        self._lock = threading.Lock()

    def consult(self, corpus: Corpus, filters: Sequence[Filter], question: Query | None) -> Consulted:
        """The packages that `source:` names, or else those that a question is about."""
        if named := {one.value for one in filters if one.key == "source" and not one.negated}:
            others = named - {WORKSPACE, *(source.name.casefold() for source in self._workspace.sources)}
            everything = list(self.installed(corpus)) if others else []
            found = self._read(
                {
                    name: _with_kin(one, everything)
                    for name in others
                    for one in everything[::-1]
                    if name in _names(one)
                }
            )
            if found.notices:
                raise found.notices[0].as_error()
            return replace(found, is_alone=found.labels.keys() == named)
        if question is None or any(one.key not in ("lang", "kind") for one in filters):
            return Consulted()
        return self._about(corpus, question)

    def installed(self, corpus: Corpus) -> Iterator[Package]:
        files = (corpus.snapshot.files[number] for name in _MANIFESTS for number in corpus.files_named(name))
        inner = sorted({(file.root / file.path).parent for file in files if not file.source}, key=_depth)
        outer = (folder for root in self._workspace.roots for folder in _upwards(root, root))
        return installed(
            list(dict.fromkeys([*outer, *inner[:MOST_PROJECTS]])), self._workspace.package_places
        )

    def may_read(self, package: Package) -> bool:
        """Links are resolved, since a clone can hold one to anywhere."""
        allowed = (*self._workspace.roots, *self._workspace.package_places)
        return any(_real(package.folder).is_relative_to(_real(place)) for place in allowed)

    def _about(self, corpus: Corpus, question: Query) -> Consulted:
        wanted, is_alone = dict[str, list[Package]](), False
        for subject in imported_subjects(corpus, question):
            if file := subject.importer:
                folders = _upwards((file.root / file.path).parent, file.root)
                known = list(installed(folders, self._workspace.package_places, manager_of(file.language)))
            else:
                known = list(self.installed(corpus))
            providers = [
                one
                for one in known
                if one.provides(subject.module) or subject.module.casefold() in _names(one)
            ]
            # Of Go's modules, one may lie inside another.
            best = max(providers, key=lambda one: len(one.module), default=None)
            if best and not self._is_indexed(corpus, best):
                wanted[best.label] = _with_kin(best, known)
                is_alone |= subject.is_whole_subject
        found = self._read(wanted)
        found.is_alone = is_alone and bool(found.parts)
        if labels := ", ".join(found.labels.values()):
            scope = f"Only {labels} was" if is_alone else f"{labels} was also"
            found.notices.append(Notice(f"{scope} searched, as installed. `source:workspace` leaves it out."))
        return found

    def _is_indexed(self, corpus: Corpus, package: Package) -> bool:
        """As a monorepo's own package is, which `node_modules` links to."""
        place = self._workspace.locate(_real(package.folder))
        inside = (file for file in corpus.snapshot.files if place and file.root == place[0])
        return place is not None and any(file.path.startswith(f"{place[1]}/") for file in inside)

    def _read(self, wanted: dict[str, list[Package]]) -> Consulted:
        found = Consulted()
        for name, package in ((name, one) for name, packages in wanted.items() for one in packages):
            try:
                found.parts += self._parts_of(package)
                found.labels[name] = package.label
                found.modules += f" {re.sub(r'/v[0-9]+$', '', package.module).rpartition('/')[2]}"
            except IbidError as error:
                found.notices.append(error.notice.after(f"{package.label} is not searched."))
        return replace(found, notices=list(dict.fromkeys(found.notices)))

    def _parts_of(self, package: Package) -> Sequence[Part]:
        """Nothing watches a package, so its files are held against the index on each use."""
        if not self.may_read(package):
            raise _outside(package)
        with self._lock:
            index, scan = self._kept.pop(package, (None, None))
            if index is None or scan is None or index.policy.scan() != scan:
                index, scan = _indexed(package)
            self._kept = dict([*self._kept.items(), (package, (index, scan))][-MOST_KEPT:])
            return index.snapshot.parts


def _indexed(package: Package) -> tuple[Index, Scan]:
    """Terms and symbols only: vectors would hold the question up for minutes."""
    config = IndexConfig(exclude=package.patterns, max_files=MOST_FILES, max_commits=0)
    with closing(Index(package.folder, config, cache_folder(), None, package.label)) as index:
        try:
            scan = index.policy.scan()
        except IbidError as error:
            cure = f"`ibid source add NAME FOLDER` attaches a part of {package.folder}."
            raise IbidError(f"It has over {MOST_FILES:,} files. {cure}", "unknown-source") from error
        index.sync()
    if not index.snapshot.live.any():
        raise IbidError("It is installed without readable source.")
    return index, scan


def _outside(package: Package) -> IbidError:
    folder = _real(package.folder)
    if (
        place := next(filter(holds_packages, [_real(package.place), *folder.parents]), None)
    ) and place in folder.parents:
        command = f"ibid source add {_source_name(place)} {shell_word(str(place))}"
        return IbidError(
            f"It is installed outside the workspace. `{command}` allows reading it.", "unknown-source"
        )
    cure = f"`ibid source add NAME {shell_word(str(folder))}` attaches it."
    return IbidError(f"It is a link to a folder outside the workspace. {cure}", "unknown-source")


def _source_name(place: Path) -> str:
    """Go's and Cargo's caches serve every project."""
    shared = {"mod": "--everywhere go-modules", "registry": "--everywhere crates"}
    return shared.get(place.name, "node_modules" if place.name == "node_modules" else "python-packages")


def _with_kin(package: Package, known: Sequence[Package]) -> list[Package]:
    """With the other modules that were installed with it, as `_pytest` is with `pytest`."""
    kin = {package.folder: package}
    for one in known:
        if (one.label, one.place) == (package.label, package.place):
            kin.setdefault(one.folder, one)
    return list(kin.values())[:MOST_KEPT]


def _names(package: Package) -> set[str]:
    spellings = (package.name, package.name.replace("_", "-"), package.label, package.module)
    return {name.casefold() for name in spellings}


def _upwards(folder: Path, root: Path) -> list[Path]:
    """A project's manifest may lie above the workspace, up to the top of its repository."""
    top = enclosing_repository(root) or root
    return [one for one in (folder, *folder.parents) if one.is_relative_to(top)]


def _depth(folder: Path) -> tuple[int, Path]:
    return len(folder.parts), folder


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
