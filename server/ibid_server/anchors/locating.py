"""Follows an anchor to where its text is now."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from ibid_indexer.discovery.names import may_hold_pictures
from ibid_indexer.discovery.pictures import without_pictures
from ibid_indexer.history import is_commit, is_in_history
from ibid_indexer.store.snapshot import Snapshot
from ibid_server.anchors.cited_file import LEADER, CitedFile
from ibid_server.anchors.copies import Copy, copies_in, pick_anywhere, pick_at_home
from ibid_server.anchors.edits import Remains, remains_in
from ibid_server.anchors.format import Anchor, Context, Trait, short_hash
from ibid_server.anchors.index_lookup import derived_source, files_with, kind_of, of_same_kind
from ibid_server.anchors.making import anchor_in, read_source
from ibid_server.anchors.wording import wording
from ibid_server.corpus.spans import span
from ibid_server.types import Span

MOST_FILES_READ = 40
MOST_FILES_WITH_REMAINS = 4
# An anchor begins with its version and the hash of its text, which stay the same when it is renewed.
_STABLE_PREFIX = 10
EDITED = "The cited lines were edited."
AMBIGUOUS = "The cited text is in several places, and nothing shows which was meant."
ONLY_TWINS = "The cited lines are gone; the same text elsewhere is other code, or may be."
GONE = "The cited lines are gone."
REWRITTEN = "The commit is no longer in this branch's history."
NOT_FETCHED = "This clone does not have the commit."

State = Literal["current", "moved", "changed", "gone"]
Place = tuple[Path, str]
ReadRemote = Callable[[Anchor], CitedFile | None]


@dataclass(frozen=True)
class Location:
    state: State
    source: CitedFile | None = None
    start_line: int = 0
    lines: Sequence[str] = ()
    reformatted: bool = False
    reason: str | None = None

    @property
    def end_line(self) -> int:
        return self.start_line + len(self.lines) - 1

    @property
    def span(self) -> Span:
        assert self.source
        return span(self.source.file, self.start_line, self.end_line)


class Locator:
    """Reads each file once, so it serves one request. The index only suggests which files to read."""

    def __init__(
        self,
        roots: Sequence[Path],
        snapshot: Callable[[], Snapshot],
        unsaved: Mapping[Place, Sequence[str]],
        names: Mapping[Path, str] | None = None,
        read_remote: ReadRemote = lambda _: None,
        packages: Callable[[], Mapping[Path, str]] = dict,
    ) -> None:
        """`names` has those of the roots that are extra sources, and `packages` those of installed ones."""
        self._roots, self._take_snapshot, self._unsaved = roots, snapshot, unsaved
        self._names, self._read_remote = dict(names or {}), read_remote
        self._packages = cache(packages)
        self._sources: dict[tuple[Path, str, bool], CitedFile | None] = {}

    def locate(self, anchor: Anchor, root: Path | None = None) -> Location:
        """`root` is the folder that the anchor's path is relative to, if that is known."""
        home = self._read_remote(anchor) if Trait.REMOTE in anchor.traits else self._home(anchor, root)
        found = self._from(anchor, home)
        if found.state != "gone" or home or not is_commit(anchor.path):
            return found
        is_known = any(is_in_history(one, anchor.path) is False for one in self._folders(anchor, root))
        return Location("gone", reason=REWRITTEN if is_known else NOT_FETCHED)

    def root_of(self, anchor: Anchor, file: Path) -> Path | None:
        """The workspace folder in which the anchor's path names this file."""
        folders = chain(self._roots, self._packages_named(anchor))
        return next((root for root in folders if root / anchor.path == file), None)

    def renewed(self, location: Location) -> str:
        """A fresh anchor for lines that were found."""
        assert location.source
        return anchor_in(self._snapshot, location.source, location.start_line, location.lines)

    def source(self, root: Path, path: str, derived: bool = False) -> CitedFile | None:
        if (root, path, derived) not in self._sources:
            found = self._read(root, path, derived)
            if found and (name := self._names.get(root)):
                found = CitedFile(root, found.path, found.lines, replace(found.file, source=name))
            self._sources[root, path, derived] = found
        return self._sources[root, path, derived]

    @cached_property
    def _snapshot(self) -> Snapshot:
        return self._take_snapshot()

    def _read(self, root: Path, path: str, derived: bool) -> CitedFile | None:
        if derived:
            return derived_source(self._snapshot, root, path)
        lines = self._unsaved.get((root, path))
        if lines is not None and may_hold_pictures(path):
            lines = without_pictures("\n".join(lines)).split("\n")
        return read_source(root, path) if lines is None else CitedFile(root, path, lines)

    def _folders(self, anchor: Anchor, root: Path | None) -> Sequence[Path]:
        named = [root for root in self._roots if short_hash(root.name) == anchor.folder]
        return [root] if root else named or list(self._packages_named(anchor)) or self._roots

    def _packages_named(self, anchor: Anchor) -> Iterator[Path]:
        """Listing them takes a moment, so it waits until no root has the anchor's folder's name."""
        if all(short_hash(root.name) != anchor.folder for root in self._roots):
            for folder, name in self._packages().items():
                if short_hash(folder.name) == anchor.folder:
                    self._names[folder] = name
                    yield folder

    def _home(self, anchor: Anchor, root: Path | None) -> CitedFile | None:
        derived = Trait.DERIVED in anchor.traits
        sources = (self.source(folder, anchor.path, derived) for folder in self._folders(anchor, root))
        found = list(filter(None, sources))
        # Of several folders that have the path, none is the home: their files compete as any others do.
        return found[0] if len(found) == 1 else None

    def _from(self, anchor: Anchor, home: CitedFile | None) -> Location:
        if home and home.digest == anchor.file and not anchor.traits & (Trait.PIECE | Trait.UNSAVED):
            lines = home.lines[anchor.start_line - 1 : anchor.end_line]
            if short_hash("\n".join(lines).strip()) == anchor.spelling:
                return Location("current", home, anchor.start_line, lines)
        copies = copies_in(home, anchor) if home else []
        picked = pick_at_home(anchor, copies)
        if picked and Context.ALL_AT_ONCE in picked.context:
            return _intact(anchor, picked, home)
        remains = remains_in(home, anchor, copies) if home else []
        if edited := next((found for found in remains if _outranks(anchor, found, picked)), None):
            return _changed(edited, EDITED)
        return _intact(anchor, picked, home) if picked else self._search(anchor, home, copies, remains)

    def _search(
        self, anchor: Anchor, home: CitedFile | None, copies: list[Copy], remains: list[Remains]
    ) -> Location:
        elsewhere = [] if Trait.REMOTE in anchor.traits else self._candidates(anchor)
        others = [source for source in elsewhere if source is not home]
        away = [copy for source in others for copy in copies_in(source, anchor)]
        if picked := pick_anywhere(anchor, copies, away):
            return _intact(anchor, picked, home)
        if edited := next((found for found in remains if found.is_recognisable(anchor)), None):
            return _changed(edited, EDITED)
        if len(copies) > anchor.twins_at_home and (len(copies) > 1 or copies[0].context):
            return _changed(max(copies, key=lambda copy: copy.context.bit_count()), AMBIGUOUS)
        if copies or away:
            return Location("gone", reason=ONLY_TWINS)
        moved = (
            found for source in others[:MOST_FILES_WITH_REMAINS] for found in remains_in(source, anchor, [])
        )
        edited = next((r for r in moved if r.is_recognisable(anchor) and _may_have_moved(anchor, r)), None)
        return _changed(edited, EDITED) if edited else Location("gone", reason=GONE)

    def _candidates(self, anchor: Anchor) -> list[CitedFile]:
        snapshot = self._snapshot
        votes = Counter(number for term in anchor.terms for number in files_with(snapshot, term))
        name = anchor.path.rpartition("/")[2]
        ranked = sorted(votes, key=lambda n: (-votes[n], not snapshot.files[n].path.endswith(name), n))
        files = (snapshot.files[number] for number in of_same_kind(snapshot, ranked, anchor.path))
        places = [(file.root, file.path) for file in islice(files, MOST_FILES_READ)]
        unsaved = (place for place in self._unsaved if place[0] in self._roots)
        places += [place for place in unsaved if kind_of(place[1]) == kind_of(anchor.path)]
        derived = Trait.DERIVED in anchor.traits
        sources = filter(None, (self.source(*place, derived) for place in dict.fromkeys(places)))
        # A note that cites the text may quote it too.
        link = str(anchor)[:_STABLE_PREFIX]
        return [source for source in sources if link not in source.squeezed]


def _outranks(anchor: Anchor, remains: Remains, intact: Copy | None) -> bool:
    """An intact copy may have been made before the original was edited."""
    return remains.is_in_place(anchor) and (
        intact is None or remains.context.bit_count() > intact.context.bit_count()
    )


def _may_have_moved(anchor: Anchor, remains: Remains) -> bool:
    return not anchor.has_twins_away and Context.SCOPE in remains.context


def _intact(anchor: Anchor, copy: Copy, home: CitedFile | None) -> Location:
    cut = copy.source.cut(copy.start, copy.stop)
    if wording(anchor.path, cut) != anchor.wording:
        return _changed(copy, EDITED)
    same_place = copy.source is home and (copy.start_line, copy.end_line) == (
        anchor.start_line,
        anchor.end_line,
    )
    if Trait.PIECE in anchor.traits:
        piece = [LEADER.sub("", cut[0]).lstrip(), *cut[1:]]
        return Location("current" if same_place else "moved", copy.source, copy.start_line, piece)
    lines = copy.source.lines[copy.start_line - 1 : copy.end_line]
    reformatted = short_hash("\n".join(lines).strip()) != anchor.spelling
    return Location("current" if same_place else "moved", copy.source, copy.start_line, lines, reformatted)


def _changed(copy: Copy, reason: str) -> Location:
    lines = copy.source.lines[copy.start_line - 1 : copy.end_line]
    return Location("changed", copy.source, copy.start_line, lines, reason=reason)
