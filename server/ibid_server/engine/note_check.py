"""Everything that `ibid check` finds in one file."""

import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from ibid_indexer.discovery import Policy
from ibid_indexer.text import split_lines
from ibid_server.anchors import parse_anchor
from ibid_server.engine.citations import CitationTracker
from ibid_server.engine.note_claims import NoteClaims
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import IbidError
from ibid_server.notes.files import NoteFile
from ibid_server.notes.format import Prose, stop_at
from ibid_server.notes.links import find_links
from ibid_server.notes.past import cited_lines
from ibid_server.notes.review import Review, Stale, Staleness
from ibid_server.notes.rot import Gone, Rot
from ibid_server.types import Checked, Claim, Verdict

_NOTES = (".md", ".markdown", ".mdx", ".rst")


@dataclass(frozen=True, kw_only=True)
class StaleLink:
    """A link, or a place or a name in the prose, that no longer leads to what it meant."""

    line: int
    state: Staleness
    message: str
    path: str | None = None
    """With the two lines, where the cited text is now."""
    start_line: int | None = None
    end_line: int | None = None
    diff: str | None = None
    """How changed lines differ from those that were cited, if git or the note has those."""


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
    notices: list[str]


def notes_in(workspace: Workspace, folder: Path) -> list[Path]:
    """Without those that are ignored."""
    if place := workspace.locate(folder.absolute()):
        under = "" if place[1] == "." else place[1]
        scan = workspace.folders[place[0]].index.policy.scan(under)
    else:
        under, scan = "", Policy(folder.absolute(), workspace.settings.index_config()).scan()
    paths = (path for path in [*scan.files, *scan.skipped] if path.lower().endswith(_NOTES))
    files = (folder / Path(path).relative_to(under) for path in sorted(paths))
    if notes := [file for file in files if file.is_file() and not file.is_symlink()]:
        return notes
    raise IbidError(f"{folder} has no Markdown or reStructuredText that is not ignored. Name a file in it.")


def check_note(
    workspace: Workspace, note: NoteFile, file: Path | None, mend: Collection[Staleness]
) -> CheckedNote:
    """Links in the states `mend` are rewritten. Without a `file`, links are relative to the first folder."""
    review = CitationTracker(workspace).review(file or workspace.roots[0] / "-")
    prose, stale = Prose(note.text), _stale(review, note.text)
    mended = [found for found in stale if found.state in mend]
    fixed = [_record(note.text, found) for found in mended]
    if mended:
        note = note.rewrite(_mended(review, note.text, mended))
        prose, stale = Prose(note.text), _stale(review, note.text)
    judge = NoteClaims(workspace, prose, file)
    checked = judge.check()
    rot = Rot(review.holdings(), prose, review.note_file, review.root)
    gone = [one for one in rot.gone() if not judge.may_be_elsewhere(rot, one.mention)]
    claims = [_as_in_a_guide(one) if prose.is_guide else one for one in checked.claims]
    claims = list(_without_support(claims, gone))
    records = [_record(note.text, found) for found in stale] + [_gone(note.text, prose, one) for one in gone]
    return CheckedNote(
        claims=prose.restored(claims),
        citations=checked.citations,
        file=note.name,
        doubts=_doubts(note.text, prose, claims),
        stale=sorted(dict.fromkeys(records), key=lambda record: record.line),
        fixed=fixed,
        notices=list(judge.faults),
    )


def _stale(review: Review, text: str) -> list[Stale]:
    is_markdown = review.note_file.suffix.lower() != ".rst"
    return list(filter(None, map(review.stale, find_links(text) if is_markdown else ())))


def _mended(review: Review, text: str, stale: list[Stale]) -> str:
    for found in reversed(stale):
        if link := review.mended(found):
            text = text[: found.link.start] + link + text[found.link.stop :]
    return text


def _as_in_a_guide(claim: Claim) -> Claim:
    """The index made its lines, and their anchors hold them. Doubts of its wording would bury a stale one."""
    is_doubted = claim.verdict == "unverified"
    return Claim(text=claim.text, citations=[], verdict="none") if is_doubted else claim


def _without_support(claims: list[Claim], gone: list[Gone]) -> Iterator[Claim]:
    """A claim about what is gone is not supported, whatever its other words match."""
    for claim, end in zip(claims, accumulate(len(claim.text) for claim in claims), strict=True):
        reason = next(
            (one.message for one in gone if end - len(claim.text) <= one.mention.offset < end), None
        )
        is_open = claim.verdict in ("supported", "unverified")
        yield (
            replace(claim, verdict="unverified", reason=reason, grounds=None) if reason and is_open else claim
        )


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


def _gone(text: str, prose: Prose, gone: Gone) -> StaleLink:
    return StaleLink(
        line=_line_at(text, prose.origin(gone.mention.offset)), state="gone", message=gone.message
    )


def _record(text: str, stale: Stale) -> StaleLink:
    now = stale.now
    return StaleLink(
        line=_line_at(text, stale.link.start),
        state=stale.state,
        message=", ".join(filter(None, [stop_at(text, stale.link.start), stale.message])),
        path=now.source.path if now and now.source else None,
        start_line=now.start_line if now else None,
        end_line=now.end_line if now else None,
        diff=_diff(text, stale) if stale.state == "changed" else None,
    )


def _diff(text: str, stale: Stale) -> str | None:
    assert stale.now and stale.now.source and stale.link.anchor
    old = cited_lines(stale.now.source.root, parse_anchor(stale.link.anchor), text)
    lines = list(difflib.unified_diff(old, stale.now.lines, lineterm=""))[3:] if old else []
    return "\n".join("..." if line.startswith("@@") else line for line in lines) or None


def _line_at(text: str, offset: int) -> int:
    return len(split_lines(text[:offset]))
