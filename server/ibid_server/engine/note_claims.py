"""Judges a note's claims against the workspace and its remote sources."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ibid_server.checking.checker import check_text
from ibid_server.checking.claims import split_claims
from ibid_server.cross_encoders.judge import judge_of
from ibid_server.engine.workspace import Workspace
from ibid_server.notes.format import Prose
from ibid_server.notes.mentions import Mention
from ibid_server.notes.rot import Rot
from ibid_server.query.parsing import parse_query
from ibid_server.ranking.search import View
from ibid_server.types import Checked, Citation, Claim

# A query fetches only a few files of a remote source, so a note is looked up a few sentences at a time.
CHARS_A_QUERY = 400


class NoteClaims:
    def __init__(self, workspace: Workspace, prose: Prose, note_file: Path | None) -> None:
        self._workspace, self.prose, self._question = workspace, prose, parse_query(prose.question)
        self._own_place = workspace.locate(note_file) if note_file else None
        self._has_remotes = any(source.remote for source in workspace.sources)
        self.faults: dict[str, None] = {}
        """Why remote sources gave less than they could."""

    def check(self) -> Checked:
        """Verdicts on `prose.text`. The note is no evidence for itself."""
        whole, question = self.prose.text, self.prose.question
        if not whole.strip():
            return Checked(claims=[], citations=[])
        claims: list[Claim] = []
        cited: dict[Citation, int] = {}
        for text in _pieces(whole) if self._has_remotes else [whole]:
            view, judge = self._view(f"{question} {text}"), judge_of(self._workspace.settings)
            checked = check_text(view, text, question, exclude=self._own_place, judge=judge)
            ids = {one.id: cited.setdefault(replace(one, id=0), len(cited) + 1) for one in checked.citations}
            claims += (replace(one, citations=[ids[old] for old in one.citations]) for one in checked.claims)
        return Checked(claims=claims, citations=[replace(one, id=number) for one, number in cited.items()])

    def may_be_elsewhere(self, rot: Rot, mention: Mention) -> bool:
        """In a package that its question is about, or in a remote source, which may be out of reach."""
        if not rot.is_missing(mention):
            return False
        fetched = replace(rot, holdings=replace(rot.holdings, corpus=self._view(mention.name).corpus))
        return any("was not searched" in fault for fault in self.faults) or not fetched.is_missing(mention)

    def _view(self, query: str) -> View:
        local = self._workspace.view(question=self._question)
        if not self._has_remotes:
            return local
        view = self._workspace.view(query[: 2 * CHARS_A_QUERY], question=self._question)
        self.faults |= dict.fromkeys(one.text for one in view.notices if one not in local.notices)
        return view


def _pieces(text: str) -> Iterator[str]:
    piece = ""
    for claim in split_claims(text):
        if piece and len(piece) + len(claim) > CHARS_A_QUERY:
            yield piece
            piece = ""
        piece += claim
    yield piece
