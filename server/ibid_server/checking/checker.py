"""Judges a text, claim by claim."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from ibid_server.anchors.citations import Citations
from ibid_server.checking.blocks import check_block
from ibid_server.checking.claims import split_claims
from ibid_server.checking.contradictions import contradiction
from ibid_server.checking.facts import Clause, clauses_of, shape_of
from ibid_server.checking.grounds import by_code, by_prose
from ibid_server.checking.markup import code_in, prose_in
from ibid_server.checking.names import line_past_the_end, misnamed, unknown_name
from ibid_server.checking.past import Changes, is_about_the_past
from ibid_server.checking.program import Reading, reading_of
from ibid_server.checking.prose import premises_for
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.regions import Finding, Region
from ibid_server.checking.sentence import Sentence, Token, read
from ibid_server.checking.sites import sites_of
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.roles import PROSE_ROLES, Role, role_of, role_of_file
from ibid_server.corpus.statements import Statement
from ibid_server.cross_encoders.judge import Judge
from ibid_server.errors import IbidError
from ibid_server.ranking.search import View
from ibid_server.types import Checked, Claim

HITS, PREMISES_TRIED, MOST_READ = 6, 2, 200
EVIDENCE_BONUS, NAMED_BONUS, PREVIOUS_BONUS = 0.1, 0.1, 0.05
SITES_KEPT = 5000
LONGEST_SENTENCE = 1500
LEAST_SHARE_TO_CITE = 0.3
_LEANS_BACK = re.compile(r"(?:This|That) \w+s\b|(?:So|Thus|Therefore|Hence)\b")
NOTHING = Finding("unverified", "Nothing in the workspace says this.")

log = logging.getLogger(__name__)


class Checker:
    """Judges one text, claim by claim in order. `evidence` says where to look first, and changes no rule."""

    def __init__(
        self,
        view: View,
        question: str = "",
        evidence: Sequence[Passage] = (),
        exclude: tuple[Path, str] | None = None,
        citations: Citations | None = None,
        judge: Judge | None = None,
    ) -> None:
        self.citations = citations or Citations(view.corpus)
        self._finder, self._commit_finder = (
            RegionFinder(view, exclude),
            RegionFinder(view, exclude, commits=True),
        )
        self._judge = judge
        self._sites_in = lru_cache(SITES_KEPT)(lambda one: list(sites_of(self._finder, one)))
        self._is_history = exclude is not None and role_of(exclude[1]) is Role.CHANGELOG
        given = [region for region in map(self._commit_finder.region_for, evidence) if region]
        self._commits = [region for region in given if role_of_file(region.file.file) is Role.COMMIT]
        self._evidence = [region for region in given if region not in self._commits]
        if question.strip() and not evidence:
            self._evidence = self._finder.search(question, HITS)
        self._changes = Changes(self._finder, self._evidence)
        self._previous: Sequence[Region] = ()
        self._is_in_doubt = False
        self._topic = next(iter(read(question).names), None)

    def claim(self, text: str) -> Claim:
        finding = self._finding(text)
        if self._is_history and finding.verdict == "contradicted":
            finding = replace(finding, verdict="unverified", grounds=None)
        self._previous = finding.lines or self._previous
        self._is_in_doubt = finding.verdict in ("unverified", "contradicted")
        cited = [self.citations.cite(region.passage(self._finder.corpus)).id for region in finding.lines]
        return Claim(
            text=text,
            citations=cited,
            verdict=finding.verdict,
            reason=finding.reason,
            grounds=finding.grounds,
        )

    def _finding(self, text: str) -> Finding:
        if (code := code_in(text)) is not None:
            return check_block(self._finder, code, (one.file for one in (*self._previous, *self._evidence)))
        if len(text.strip()) > LONGEST_SENTENCE and not text.lstrip().startswith(("<!--", "---")):
            return Finding("unverified", "This is too long to check as one claim. Break it into sentences.")
        sentence = read(prose_in(text), lambda word: bool(self._finder.definitions(word, "")))
        if not _asserts(sentence):
            return Finding("none")
        if misplaced := line_past_the_end(self._finder, sentence):
            return misplaced
        clauses = clauses_of(sentence, self._topic)
        self._topic = next((clause.facts[0].subject for clause in clauses[:1]), None) or self._topic
        finding = self._in_files(sentence, clauses)
        if finding.verdict == "supported" and self._is_in_doubt and _LEANS_BACK.match(sentence.text):
            return Finding(
                "unverified",
                "This builds on the sentence before it, which is not supported.",
                finding.lines[:1],
            )
        if finding.verdict == "unverified" or (
            finding.verdict == "contradicted" and is_about_the_past(sentence)
        ):
            return self._in_commits(sentence) or finding
        return finding

    def _in_files(self, sentence: Sentence, clauses: Sequence[Clause]) -> Finding:
        finder, facts = self._finder, [fact for clause in clauses for fact in clause.facts]
        for finding in () if sentence.is_hedged else filter(None, (misnamed(finder, fact) for fact in facts)):
            if finding.verdict == "contradicted" or len(facts) == 1:
                return finding
        places = self._places(sentence, [fact.subject for fact in facts if fact.subject])
        in_code = sorted((one for one in places if not one.file.is_prose), key=places.__getitem__)
        heads = {one.function or one: places[one] for one in in_code}
        reading, unknown = reading_of(finder, self._sites_in, clauses, heads), unknown_name(finder, sentence)
        if unknown and unknown.verdict == "contradicted":
            return unknown
        if reading and (ruled_out := contradiction(sentence, reading)):
            return ruled_out
        comments = {one: heads[head] for head in heads for one in (*head.comments, *head.block[:MOST_READ])}
        closest = self._closest(sentence, reading, comments | places)
        return (
            replace(unknown, lines=closest.lines) if unknown and closest.verdict != "supported" else closest
        )

    def _closest(
        self, sentence: Sentence, reading: Reading | None, places: dict[Statement, float]
    ) -> Finding:
        """What supports it, or else what holds most of its words."""
        found = [(reading.share, by_code(sentence, reading, self._entailment))] if reading else []
        if found and found[0][1].verdict == "supported":
            return found[0][1]
        for premise in premises_for(self._finder, sentence, places)[:PREMISES_TRIED]:
            # Where the code is about the same thing and does not show it, a comment's gist is not enough.
            judge = None if reading and reading.disputes(premise.share) else self._entailment
            finding = by_prose(self._finder.corpus, sentence, premise, judge)
            if finding.verdict == "supported":
                return finding
            found.append((premise.share, finding))
        return max(
            [(LEAST_SHARE_TO_CITE, NOTHING), *found[bool(reading) :], *found], key=lambda pair: pair[0]
        )[1]

    def _in_commits(self, sentence: Sentence) -> Finding | None:
        """A commit's message bears out what happened then, and what is so now only while its change lasts."""
        finder = self._commit_finder
        others = finder.sharing_words(sentence.text, HITS, finder.corpus.roles == Role.COMMIT)
        places = dict(_statements(others, 0)) | dict(_statements(self._commits, EVIDENCE_BONUS))
        for premise in premises_for(finder, sentence, places)[:1]:
            finding = by_prose(finder.corpus, sentence, premise, self._entailment)
            if finding.verdict == "supported":
                doubt = not is_about_the_past(sentence) and self._changes.doubt(sentence, finding.lines[0])
                return Finding("unverified", doubt, finding.lines[:1]) if doubt else finding
        return None

    def _places(self, sentence: Sentence, subjects: Sequence[Token]) -> dict[Statement, float]:
        """The statements that it may be about, each with a bonus for how likely that is."""
        finder, is_prose = self._finder, np.isin(self._finder.corpus.roles, PROSE_ROLES)
        hits = [
            hit
            for among in (is_prose, finder.corpus.roles == Role.CODE, None)
            for hit in finder.sharing_words(sentence.text, HITS, among)
        ]
        names = [token for token in (*sentence.content, *subjects) if token.symbol]
        hits += [
            hit
            for name in names[:HITS]
            for hit in finder.sharing_words(name.symbol, 3, finder.corpus.roles == Role.CODE)
        ]
        return {
            **dict(_statements(hits, 0)),
            **dict(_statements(self._previous, PREVIOUS_BONUS)),
            **dict(_statements(self._evidence, EVIDENCE_BONUS)),
            **{head: NAMED_BONUS for name in names for head in finder.definitions(name.symbol, name.owner)},
        }

    def _entailment(self, premise: str, sentence: str) -> float:
        """Without its model, the judge vouches for nothing."""
        try:
            return self._judge(premise, sentence) if self._judge else 0
        except IbidError as error:
            log.warning("Claims are checked without the judge. %s", error)
            self._judge = None
            return 0


def check_text(
    view: View,
    text: str,
    question: str = "",
    *,
    exclude: tuple[Path, str] | None = None,
    judge: Judge | None = None,
) -> Checked:
    """`exclude` is the folder and path of the file that the text comes from, which is no evidence for it."""
    checker = Checker(view, question, exclude=exclude, judge=judge)
    return Checked(claims=list(map(checker.claim, split_claims(text))), citations=checker.citations.all())


def _asserts(sentence: Sentence) -> bool:
    """Neither "OK." does, nor a lead-in such as "From client.py, send:", nor the stump of a sentence."""
    shape = shape_of(sentence.tokens)
    is_whole = (
        len(sentence.content) > 1
        and not sentence.text.endswith(":")
        and sentence.tokens[0].word[:1] != sentence.text[0]
    )
    return bool(sentence.content) and (is_whole or bool(re.search("[vs].", shape[1:])))


def _statements(regions: Sequence[Region], bonus: float) -> Iterator[tuple[Statement, float]]:
    return ((one, bonus) for region in regions for one in region.statements)
