"""Which of a note's links no longer lead to what they cite, and the text that would mend each."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ibid_indexer.history import commit_id
from ibid_server.anchors import Location, Locator, parse_anchor
from ibid_server.anchors.format import Anchor, Trait
from ibid_server.anchors.locating import NOT_FETCHED
from ibid_server.errors import IbidError, UsageError
from ibid_server.notes.format import file_of
from ibid_server.notes.links import Link, link_target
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
        try:
            now = self.locator.locate(anchor, self.locator.root_of(anchor, file))
        except IbidError:
            if Trait.REMOTE in anchor.traits:
                return None
            raise
        return None if now.reason == NOT_FETCHED else now

    def _plain(self, link: Link) -> Stale | None:
        file = link.file(self.note_file, self.root)
        inside = file.is_relative_to(self.root)
        if not inside and not file.is_relative_to(self.note_file.parent):
            return None  # `../../issues` is a page on GitHub.
        if not os.path.exists(file):  # noqa: PTH110 - Path.exists raises for a name that is too long
            return Stale(link, "gone", f"{link.path} does not exist. Correct the link, or remove it.")
        folder = self.root if inside else self.note_file.parent
        source = link.lines and self.locator.source(folder, file.relative_to(folder).as_posix())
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
