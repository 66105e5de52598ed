"""Follows citations and reviews notes. One `CitationTracker` serves one request, and its methods block."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ibid_indexer.history import is_commit
from ibid_indexer.store.snapshot import Snapshot
from ibid_server.anchors import Anchor, Location, Locator, parse_anchor
from ibid_server.anchors.cited_file import CitedFile
from ibid_server.anchors.format import Trait, short_hash
from ibid_server.anchors.locating import State
from ibid_server.corpus.corpus import Corpus
from ibid_server.engine.texts import remote_file
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import IbidError
from ibid_server.notes import note_text
from ibid_server.notes.format import file_of
from ibid_server.notes.holdings import Holdings
from ibid_server.notes.review import Review
from ibid_server.types import Answer, Citation


class CitationTracker:
    def __init__(self, workspace: Workspace, open_files: Mapping[Path, Sequence[str]] | None = None) -> None:
        """`open_files` holds the editor's own lines, which count instead of those on disk."""
        workspace.refresh()
        attached = ((root, workspace.source_name(root)) for root in workspace.folders)
        self._names = {root: name for root, name in attached if name}
        self._workspace, self._roots = workspace, [*workspace.roots, *self._names]
        opened = (open_files or {}).items()
        self._unsaved = {workspace.locate(file) or (file.parent, file.name): lines for file, lines in opened}
        self._locator = self._new_locator()
        self._rescanned = False

    def locate(self, anchor: str, hint: Path | None = None) -> Location:
        """`hint` is the cited file, or any file in the workspace folder that it belongs to."""
        return self._follow(parse_anchor(anchor), hint)

    def note(self, question: str, answer: Answer, note_file: Path) -> str:
        """The answer as a note whose links lead to where the cited lines are now."""
        cited = [self._relocated(citation) for citation in answer.citations]
        nearest = [self._relocated(source)[0] for source in answer.sources if answer.kind == "abstained"]
        answer = replace(
            answer,
            claims=[replace(claim, text=_relabelled(claim.text, answer, cited)) for claim in answer.claims],
            citations=[citation for citation, _ in cited],
            sources=nearest,
        )
        stale = {citation.id: state for citation, state in cited if state in ("changed", "gone")}
        return note_text(question, answer, note_file, stale)

    def review(self, note_file: Path) -> Review:
        place = self._workspace.locate(note_file)
        root = place[0] if place else [*self._roots, note_file.parent][0]
        return Review(self._locator, note_file, root, self._roots, cache(self._holdings))

    def _holdings(self) -> Holdings:
        folders = self._workspace.folders.items()
        skipped = [root / path for root, folder in folders for path in folder.index.skipped]
        return Holdings(self._workspace.corpus_so_far(0), skipped, self._is_ignored)

    def _is_ignored(self, file: Path) -> bool:
        if "\0" in str(file) or (place := self._workspace.locate(file)) is None:
            return False
        parent, _, name = place[1].rpartition("/")
        rules = self._workspace.folders[place[0]].index.policy.tree.folder(parent)
        return rules is None or rules.hides(name, is_folder=not file.suffix)

    def _follow(self, anchor: Anchor, hint: Path | None) -> Location:
        for root in self._roots if Trait.DERIVED in anchor.traits and not is_commit(anchor.path) else ():
            self._workspace.saved(root / anchor.path)  # Its text comes from the index, which may lag.
        found = self._locator.locate(anchor, self._root_for(anchor, hint))
        in_its_file = found.source and found.source.path == anchor.path and found.state != "changed"
        if in_its_file or self._rescanned or Trait.REMOTE in anchor.traits:
            return found
        # The file that the lines went to may be too new for the watcher to have reported it.
        self._workspace.rescan()
        self._locator, self._rescanned = self._new_locator(), True
        return self._locator.locate(anchor, self._root_for(anchor, hint))

    def _root_for(self, anchor: Anchor, hint: Path | None) -> Path | None:
        if hint is None:
            return None
        if place := self._workspace.locate(hint):
            return self._locator.root_of(anchor, hint) or place[0]
        return hint.parent if hint.name == anchor.path else None

    def _new_locator(self) -> Locator:
        return Locator(self._roots, self._snapshot, self._unsaved, self._names, self._remote, self._packages)

    def _packages(self) -> dict[Path, str]:
        dependencies = self._workspace.dependencies
        readable = filter(dependencies.may_read, dependencies.installed(Corpus(self._snapshot())))
        return {package.folder: package.label for package in readable}

    def _remote(self, anchor: Anchor) -> CitedFile | None:
        """Raises where there is no telling: the source is not attached, is out of reach or denies access."""
        remote = (one.name for one in self._workspace.sources if one.remote)
        names = (name for name in remote if short_hash(name) == anchor.folder)
        if (name := next(names, None)) is None:
            raise IbidError(
                f"{anchor.path} is in a remote source that is not attached. See `ibid source add`.",
                "unknown-source",
            )
        found = remote_file(self._workspace, name, anchor.path)
        return CitedFile(found.file.root, found.file.path, found.lines, found.file) if found else None

    def _relocated(self, citation: Citation) -> tuple[Citation, State]:
        anchor = parse_anchor(citation.anchor)
        if Trait.REMOTE in anchor.traits:
            return citation, "current"  # Saving a note does not wait for the network.
        found = self._follow(anchor, file_of(citation))
        if found.source is None:
            return citation, found.state
        # Changed lines keep their old anchor, so that the note goes on saying that they changed.
        renewed = citation.anchor if found.state == "changed" else self._locator.renewed(found)
        return replace(citation, **vars(found.span), anchor=renewed), found.state

    def _snapshot(self) -> Snapshot:
        try:
            return self._workspace.view().corpus.snapshot
        except IbidError:
            if self._workspace.status().state == "error":
                raise
            return Snapshot()  # The last file may be the one that is gone.


def _relabelled(text: str, answer: Answer, cited: Sequence[tuple[Citation, State]]) -> str:
    """A quoted passage begins with its place."""
    for old, (new, _) in zip(answer.citations, cited, strict=True):
        if text.startswith(f"`{old.label}`"):
            return text.replace(old.label, new.label, 1)
    return text
