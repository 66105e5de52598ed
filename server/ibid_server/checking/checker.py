"""Judges a text, claim by claim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ibid_server.anchors.citations import Citations
from ibid_server.checking.alignment import Alignment, align
from ibid_server.checking.blocks import check_block
from ibid_server.checking.claims import split_claims
from ibid_server.checking.closeness import closeness_doubt
from ibid_server.checking.conditions import condition_doubt
from ibid_server.checking.contradictions import contradiction, unknown_name
from ibid_server.checking.grammar import subject_of
from ibid_server.checking.markup import code_in, prose_in
from ibid_server.checking.past import Changes, is_about_the_past
from ibid_server.checking.polarity import polarity_doubt
from ibid_server.checking.region_finder import RegionFinder
from ibid_server.checking.regions import Finding, Region
from ibid_server.checking.relations import relation_doubt
from ibid_server.checking.restatement import leans_back, restatement_doubt
from ibid_server.checking.statement import Kind, Statement, read
from ibid_server.checking.subject import Subject
from ibid_server.checking.support import absence_doubt, missing_facts, share
from ibid_server.checking.values import confirmations, value_doubt
from ibid_server.corpus.decisions import retirement
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.roles import Role, role_of
from ibid_server.corpus.vocabulary import commit_files
from ibid_server.ranking.search import View
from ibid_server.types import Checked, Claim

HITS = 6
EVIDENCE_BONUS = 0.2
PREVIOUS_BONUS = 0.1
SUBJECT_BONUS = 0.25
CONFIRMATION_BONUS = 1.0
CLOSE_SECOND = 0.2
MOST_NAMES = 6
LONGEST_SENTENCE = 1500
LEAST_SHARE_TO_CITE = 0.3


class Checker:
    """Judges one text, claim by claim in order. `evidence` is what its writer was given, if known."""

    def __init__(
        self,
        view: View,
        question: str = "",
        evidence: Sequence[Passage] = (),
        exclude: tuple[Path, str] | None = None,
        citations: Citations | None = None,
    ) -> None:
        self.citations = citations or Citations(view.corpus)
        self._finder = RegionFinder(view, exclude)
        self._commit_finder = RegionFinder(view, exclude, commits=True)
        self._commits = [r for r in map(self._commit_finder.region_for, evidence) if r and r.source.is_commit]
        self._is_history = exclude is not None and role_of(exclude[1]) is Role.CHANGELOG
        self._is_generated = bool(evidence)
        self._question = read(question)
        self._evidence = [region for region in map(self._finder.region_for, evidence) if region]
        if question.strip() and not evidence:
            self._evidence = self._finder.search(question, HITS)
        self._changes = Changes(self._finder, self._evidence)
        self._previous: list[Region] = []
        self._doubted_last = False
        self._topic = next(iter(self._question.names), None)

    def claim(self, text: str) -> Claim:
        finding = self._judge(text)
        self._doubted_last = finding.verdict in ("unverified", "contradicted")
        cited = [self.citations.cite(region.passage()).id for region in finding.lines]
        return Claim(text=text, citations=cited, verdict=finding.verdict, reason=finding.reason)

    def _judge(self, text: str) -> Finding:
        if (code := code_in(text)) is not None:
            return check_block(self._finder, code, (r.source for r in self._previous + self._evidence))
        if len(text.strip()) > LONGEST_SENTENCE and not text.lstrip().startswith(("<!--", "---")):
            return Finding("unverified", "This is too long to check as one claim. Break it into sentences.")
        statement = read(prose_in(text))
        if not statement.content:
            return Finding("none")
        subject = self._subject_of(statement)
        ruled_out = contradiction(self._finder, statement, subject) or self._unknown(statement, subject)
        finding = ruled_out or self._weigh(statement, subject)
        if finding.verdict != "supported" and (not ruled_out or is_about_the_past(statement)):
            finding = self._from_commits(statement) or finding
        is_outdated = self._is_history and finding.verdict == "contradicted"
        return replace(finding, verdict="unverified") if is_outdated else finding

    def _unknown(self, statement: Statement, subject: Subject | None) -> Finding | None:
        """Only some of a remote source is at hand, so a name's absence from it proves nothing."""
        finding = unknown_name(self._finder, statement, subject)
        is_partial = finding and any(region.source.file.remote for region in finding.lines)
        return replace(finding, verdict="unverified") if finding and is_partial else finding

    def _from_commits(self, statement: Statement) -> Finding | None:
        """A commit's message bears out what happened then, and what is so now only while its change lasts."""
        if not (commits := commit_files(self._commit_finder.corpus)).any():
            return None
        others = self._commit_finder.sharing_words(statement.text, HITS, commits)
        candidates = dict.fromkeys(others, 0.0) | dict.fromkeys(self._commits, EVIDENCE_BONUS)
        best = next(iter(align(self._commit_finder.corpus, statement, candidates)), None)
        if best is None or self._doubt(statement, None, best):
            return None
        if not is_about_the_past(statement) and (doubt := self._changes.doubt(statement, best.region)):
            return Finding("unverified", doubt, best.lines[:1])
        return Finding(
            "supported", f"Matches {best.label}, of {best.region.source.file.metadata.date}.", best.lines
        )

    def _subject_of(self, statement: Statement) -> Subject | None:
        word = subject_of(statement)
        if word and word.kind is Kind.NAME:
            self._topic = word
        if word is None or self._topic is None:
            return None
        return Subject(word, self._topic, tuple(self._finder.definitions(self._topic)))

    def _weigh(self, statement: Statement, subject: Subject | None) -> Finding:
        candidates = {region: self._bonus(region, subject) for region in self._regions(statement, subject)}
        candidates |= dict.fromkeys(confirmations(self._finder, statement), CONFIRMATION_BONUS)
        alignments = align(self._finder.corpus, statement, candidates)
        if not alignments or share(self._finder, statement.content, alignments[0]) < LEAST_SHARE_TO_CITE:
            return Finding("unverified", "Nothing in the workspace says this.")
        close = (found for found in alignments if found.score >= alignments[0].score - CLOSE_SECOND)
        best = next((a for a in close if not missing_facts(self._finder, statement, a)), alignments[0])
        doubt = self._doubt(statement, subject, best)
        self._previous = [best.region]
        if doubt:
            return Finding("unverified", doubt, best.lines[:1])
        retired = retirement(self._finder.corpus, best.region.source.file)
        return Finding(
            "supported", f"Matches {best.label}{f', which is {retired}' * bool(retired)}.", best.lines
        )

    def _doubt(self, statement: Statement, subject: Subject | None, alignment: Alignment) -> str | None:
        doubt = (
            absence_doubt(self._finder, statement, alignment)
            or value_doubt(statement, alignment)
            or polarity_doubt(statement, alignment)
            or relation_doubt(statement, subject, alignment)
            or condition_doubt(statement, alignment)
        )
        is_astray = self._is_astray(alignment.region)
        if not doubt and is_astray and len(statement.content) == len(statement.names) == 1:
            return f"{alignment.label} has this name, but is far from the question."
        if not doubt and (self._is_generated or is_astray):
            doubt = closeness_doubt(self._finder, statement, subject, alignment)
        if not doubt and self._is_generated:
            if self._doubted_last and leans_back(statement):
                return "This builds on the sentence before it, which is not supported."
            return restatement_doubt(self._finder, statement, alignment)
        return doubt

    def _is_astray(self, region: Region) -> bool:
        """Far from the question, some lines of a large workspace match a sentence by chance."""
        near = self._evidence + self._previous + self._commits
        return bool(self._evidence or self._commits) and all(
            other.source is not region.source for other in near
        )

    def _regions(self, statement: Statement, subject: Subject | None) -> Iterator[Region]:
        yield from self._previous
        for found in [*self._evidence, *self._finder.sharing_words(statement.text, HITS)]:
            yield from found.source.around(found.start, found.end)
        for name in [*statement.names[:MOST_NAMES], *self._question.names[:MOST_NAMES]]:
            yield from (defined.body for defined in self._finder.definitions(name))
        yield from (defined.body for defined in (subject.definitions if subject else ()))

    def _bonus(self, region: Region, subject: Subject | None) -> float:
        """How likely the sentence is to be about a region, whatever its words."""
        read_by_writer = (
            EVIDENCE_BONUS * (1 if region.overlaps(given) else 0.5) / (1 + place / 3)
            for place, given in enumerate(self._evidence)
            if given.source is region.source
        )
        return (
            max(read_by_writer, default=0)
            + PREVIOUS_BONUS * any(map(region.overlaps, self._previous))
            + SUBJECT_BONUS * bool(subject and subject.defined_at(region))
        )


def check_text(
    view: View, text: str, question: str = "", *, exclude: tuple[Path, str] | None = None
) -> Checked:
    """`exclude` is the folder and path of the file that the text comes from, which is no evidence for it."""
    checker = Checker(view, question, exclude=exclude)
    return Checked(claims=list(map(checker.claim, split_claims(text))), citations=checker.citations.all())
