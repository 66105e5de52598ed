"""Whether a sentence is about the past, and whether what a commit said still holds."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ibid_indexer.discovery.names import name_reason
from ibid_indexer.errors import GitError
from ibid_indexer.history.lineage import squeezed
from ibid_indexer.history.patches import patches_of
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.regions import Region
from ibid_server.checking.sentence import Sentence, Token, terms_of
from ibid_server.corpus.statements import FileStatements, statements_of
from ibid_server.query.intent import PAST_TENSE

LEAST_SHARE_LEFT = 0.6
SHORTEST_TELLING_LINE = 6
_PAST = re.compile(PAST_TENSE, re.IGNORECASE)
_REASON = re.compile(r"\b(?:because|since|so that|after|as|which|that (?!commit))\b|;", re.IGNORECASE)


def is_about_the_past(sentence: Sentence) -> bool:
    """Only its main clause counts: "it retries because the bank was slow" says how things are."""
    return bool(_PAST.search(_REASON.split(sentence.text)[0]))


class Remains(NamedTuple):
    """The lines that a commit added, by whether the workspace still has them."""

    left: list[str]
    lost: list[str]


class Changes:
    def __init__(self, finder: RegionFinder, evidence: Sequence[Region]) -> None:
        self._finder = finder
        self._at_issue = {squeezed(line) for region in evidence[:1] for line in region.lines}
        self._remains: dict[FileStatements, Remains] = {}

    def doubt(self, sentence: Sentence, region: Region) -> str | None:
        """Why a commit's message may not be true of today's code."""
        commit = region.file
        if commit not in self._remains:
            self._remains[commit] = self._remains_of(commit)
        left, lost = self._remains[commit]
        only = f"Only {region.label}, of {commit.file.metadata.date}, says this"
        if not left and not lost:
            return f"{only}, and nothing shows that it still holds."
        now, then = (frozenset[str]().union(*map(terms_of, lines)) for lines in (left, lost))
        outdated = any(t.is_in(then) and not t.is_in(now) and self._is_telling(t) for t in sentence.content)
        is_mostly_lost = len(left) < LEAST_SHARE_LEFT * (len(left) + len(lost))
        if outdated or (is_mostly_lost and self._at_issue.isdisjoint(map(squeezed, left))):
            return f"{only}, and what it wrote has changed since."
        return None

    def _is_telling(self, token: Token) -> bool:
        """An everyday word is in some lost line of any large commit."""
        return token.is_exact or not token.text.islower() or not self._finder.mentions(token.word)

    def _remains_of(self, commit: FileStatements) -> Remains:
        remains, root = Remains([], []), commit.file.root

        def counts(path: str) -> bool:
            """Nothing is known of a file that is there and is not indexed."""
            is_indexed = self._finder.corpus.snapshot.find_file(root, path) is not None
            return is_indexed or not (os.path.lexists(root / path) or name_reason(path, index_secrets=False))

        try:
            patches = patches_of(root, commit.file.path, counts)
        except GitError:
            return remains
        for patch in patches or ():
            added = [line for line in patch.lines("+") if len(squeezed(line)) >= SHORTEST_TELLING_LINE]
            today = self._today(commit, patch.path, added)
            for line in added:
                (remains.left if squeezed(line) in today else remains.lost).append(line)
        return remains

    def _today(self, commit: FileStatements, path: str, added: list[str]) -> str:
        """The file as it is now, and those that its lines may have moved to, without their layout."""
        own = self._finder.corpus.snapshot.find_file(commit.file.root, path)
        near = self._finder.sharing_words(max(added, key=len), 2) if added else []
        sources = {*(region.file for region in near if not region.file.is_prose)}
        sources |= set() if own is None else {statements_of(self._finder.corpus, own)}
        return "\n".join("".join(map(squeezed, source.lines)) for source in sources)
