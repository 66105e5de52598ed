"""Everything that `ibid check` finds in one file."""

from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from ibid_indexer.text import split_lines
from ibid_server.engine.citations import CitationTracker
from ibid_server.notes.files import NoteFile
from ibid_server.notes.format import Prose
from ibid_server.notes.links import find_links
from ibid_server.notes.review import Review, Stale, Staleness
from ibid_server.types import Checked, Claim, Verdict


@dataclass(frozen=True, kw_only=True)
class StaleLink:
    line: int
    state: Staleness
    message: str
    path: str | None = None
    """With the two lines, where the cited text is now."""
    start_line: int | None = None
    end_line: int | None = None


@dataclass(frozen=True, kw_only=True)
class Doubt:
    """A claim that is not supported."""

    line: int
    verdict: Verdict
    reason: str | None
    words: str


@dataclass(frozen=True, kw_only=True)
class CheckedNote(Checked):
    file: str
    doubts: list[Doubt]
    stale: list[StaleLink]
    fixed: list[StaleLink]


def check_note(
    tracker: CitationTracker, root: Path, note: NoteFile, file: Path | None, fix: bool
) -> CheckedNote:
    """Without a `file`, links are relative to the root."""
    prose, review = Prose(note.text), tracker.review(file or root / "-")
    stale = _stale(review, note.text)
    moved = [found for found in stale if fix and found.state == "moved"]
    fixed = [_record(note.text, found) for found in moved]
    if moved:
        text = note.text
        for found in reversed(moved):
            if link := review.mended(found):
                text = text[: found.link.start] + link + text[found.link.stop :]
        note = note.rewrite(text)
        prose, stale = Prose(note.text), _stale(review, note.text)
    checked = tracker.check(prose, file)
    return CheckedNote(
        claims=prose.restored(checked.claims),
        citations=checked.citations,
        file=note.name,
        doubts=_doubts(note.text, prose, checked.claims),
        stale=[_record(note.text, found) for found in stale],
        fixed=fixed,
    )


def _stale(review: Review, text: str) -> list[Stale]:
    return list(filter(None, map(review.stale, find_links(text))))


def _doubts(whole: str, prose: Prose, claims: list[Claim]) -> list[Doubt]:
    ends = accumulate(len(claim.text) for claim in claims)
    return [
        Doubt(
            line=_line_at(whole, prose.origin(end - len(claim.text.lstrip()))),
            verdict=claim.verdict,
            reason=claim.reason,
            words=claim.text.strip(),
        )
        for claim, end in zip(claims, ends, strict=True)
        if claim.verdict in ("unverified", "contradicted")
    ]


def _record(text: str, stale: Stale) -> StaleLink:
    now = stale.now
    return StaleLink(
        line=_line_at(text, stale.link.start),
        state=stale.state,
        message=stale.message,
        path=now.source.path if now and now.source else None,
        start_line=now.start_line if now else None,
        end_line=now.end_line if now else None,
    )


def _line_at(text: str, offset: int) -> int:
    return len(split_lines(text[:offset]))
