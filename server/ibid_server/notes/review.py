"""Which of a note's links no longer lead to what they cite, and the text that would mend each."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ibid_indexer.history import commit_id
from ibid_server.anchors import Location, Locator, parse_anchor
from ibid_server.anchors.format import Anchor, Trait, short_hash
from ibid_server.anchors.locating import NOT_FETCHED
from ibid_server.errors import IbidError, UsageError
from ibid_server.notes.format import file_of
from ibid_server.notes.holdings import Holdings
from ibid_server.notes.links import Link, link_target
from ibid_server.notes.routes import exists, leads_somewhere
from ibid_server.types import SHORT_HASH, Span

Staleness = Literal["moved", "changed", "gone", "invalid"]


@dataclass(frozen=True)
class Stale:
    link: Link
    state: Staleness
    message: str
    now: Location | None = None


@dataclass(frozen=True)
class Review:
    locator: Locator
    note_file: Path
    root: Path
    """The note's own folder of the workspace, or else the first."""
    roots: Sequence[Path]
    holdings: Callable[[], Holdings]

    def stale(self, link: Link) -> Stale | None:
        return self._plain(link) if link.anchor is None else self._anchored(link, link.anchor)

    def mended(self, stale: Stale) -> str | None:
        """A link to where the lines are, with an anchor for them as they are."""
        if not (now := stale.now) or not now.source:
            return None
        target = link_target(file_of(now.span), now.span, self.note_file)
        return stale.link.pointed_at(now.span, target, self.locator.renewed(now))

    def _anchored(self, link: Link, spelled: str) -> Stale | None:
        try:
            anchor = parse_anchor(spelled)
        except UsageError as error:
            return Stale(link, "invalid", str(error))
        file, was = link.file(self.note_file, self.root), _cited(anchor)
        if (now := self._located(anchor, file)) is None:
            return None
        if now.source is None:
            return Stale(link, "gone", f"{was}: {now.reason} Rewrite the claim, or remove it.")
        if now.state == "changed":
            return Stale(
                link, "changed", f"{was}: {now.reason} Check the claim against {now.span.label}.", now
            )
        if _leads_to(link, file, now):
            return None
        if now.state == "current":
            return Stale(link, "moved", f"The link does not lead to the cited lines, {now.span.label}.", now)
        return Stale(link, "moved", f"{was} is now at {now.span.label}.", now)

    def _located(self, anchor: Anchor, file: Path) -> Location | None:
        """None where this machine cannot tell, which is no fault of the note's."""
        root = self.locator.root_of(anchor, file) or self._outer_root(anchor, file)
        if root and not exists(root):
            return None
        try:
            now = self.locator.locate(anchor, root)
        except IbidError:
            if Trait.REMOTE in anchor.traits:
                return None
            raise
        return None if now.reason == NOT_FETCHED else now

    def _outer_root(self, anchor: Anchor, file: Path) -> Path | None:
        """The folder that was cited, if the link leads into it and it is no part of this workspace."""
        if not file.as_posix().endswith(f"/{anchor.path}"):
            return None
        root = file.parents[anchor.path.count("/")]
        is_open = any(short_hash(one.name) == anchor.folder for one in self.roots)
        return root if exists(file) or (short_hash(root.name) == anchor.folder and not is_open) else None

    def _plain(self, link: Link) -> Stale | None:
        first = link.file(self.note_file, self.root)
        # A note that is kept apart from the code may count from the code's top.
        apart = [
            link.file(root / "-", root) for root in self.roots if not self.note_file.is_relative_to(root)
        ]
        if (file := next(filter(exists, [first, *apart]), None)) is None:
            if not any(map(first.is_relative_to, [*self.roots, self.note_file.parent])):
                return None  # `../../issues` is a page on GitHub.
            if leads_somewhere(link.path, self.note_file, self.root, self.holdings()):
                return None
            return Stale(link, "gone", f"{link.path} does not exist. Correct the link, or remove it.")
        folder = next(filter(file.is_relative_to, [self.root, *self.roots, self.note_file.parent]), None)
        source = link.lines and folder and self.locator.source(folder, file.relative_to(folder).as_posix())
        if link.lines and source and max(link.lines) > (last := len(source.lines) - (not source.lines[-1])):
            return Stale(
                link, "gone", f"{link.path} ends at line {last}, before {max(link.lines)}. Correct the link."
            )
        return None


def _cited(anchor: Anchor) -> str:
    if commit := commit_id(anchor.path):
        return f"commit {commit[:SHORT_HASH]}"
    place = Span(path=anchor.path, uri="", start_line=anchor.start_line, end_line=anchor.end_line)
    return anchor.path if Trait.DERIVED in anchor.traits else place.label


def _leads_to(link: Link, file: Path, now: Location) -> bool:
    place = now.span
    has_lines = link.lines == (place.start_line, place.end_line)
    if (target := file_of(place)) is None:
        return has_lines and (now.state == "current" or not place.is_commit)
    return _same(file, target) and (link.page in (None, place.page) if place.text_uri else has_lines)


def _same(first: Path, second: Path) -> bool:
    return first == second or ("\0" not in str(first) and os.path.realpath(first) == os.path.realpath(second))
