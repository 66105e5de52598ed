"""Answers from `git log`: which commits, and when something was added, removed or last changed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from ibid_indexer.history.log import Entry, Log, Revision
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.mentions import files_in_folder
from ibid_server.corpus.passage import Passage
from ibid_server.errors import IbidError, UsageError
from ibid_server.evidence.subjects import files_called, lines_defining
from ibid_server.markdown import code_span, escaped, joined
from ibid_server.query.filters import day_of, is_name_of
from ibid_server.query.lookups import ME, Lookup
from ibid_server.query.periods import Period, period_in
from ibid_server.query.words import is_code_shaped
from ibid_server.types import SHORT_HASH

_LAST_RELEASE = re.compile(r"the (?:last|latest) \w+", re.IGNORECASE)


class UnknownRevisionError(IbidError):
    """A changelog may still tell of it."""


@dataclass(frozen=True)
class Subject:
    """At most one of `path`, `text` and `words` is set, but a name has the `lines` that define it too."""

    path: str = ""
    text: str = ""
    lines: Passage | None = None
    words: Sequence[str] = ()

    @property
    def label(self) -> str:
        name = (
            self.lines.symbol if self.lines and self.lines.symbol and self.text in self.lines.symbol else ""
        )
        return code_span(self.path or name or self.text) if self.path or self.text else ""


@dataclass(frozen=True)
class Commits:
    entries: list[Entry]
    """In the order in which they are to be shown."""
    sentence: str = ""
    """The answer about an event. A list has `scope` instead."""
    scope: list[str] = field(default_factory=list)


def subject_of(log: Log, corpus: Corpus, root: Path, written: str) -> Subject:
    text, files = written.strip("`").removeprefix("@").removesuffix("()"), corpus.snapshot.files
    if not text:
        return Subject()
    paths = [files[number].path for number in files_called(corpus, text) if files[number].root == root]
    defined = [one for one in lines_defining(corpus, text) if one.file.root == root]
    if not paths and not defined:
        paths = _other_paths(log, corpus, root, text)
    if len(paths) > 1:
        raise UsageError(f"{text} could mean {joined(sorted(paths), 8)}. Name one of them.")
    if paths:
        return Subject(path=paths[0])
    if defined:
        return Subject(
            text=re.split(r"\.|::|->|#", text)[-1], lines=defined[0] if len(defined) == 1 else None
        )
    is_literal = " " not in text and (is_code_shaped(text) or text.isupper() or text.startswith("-"))
    return Subject(text=text) if is_literal or written.startswith("`") else Subject(words=text.split())


def _other_paths(log: Log, corpus: Corpus, root: Path, text: str) -> list[str]:
    """A folder, a file without its extension, or one that was deleted. A vague word means none."""
    files, folder = corpus.snapshot.files, f"/{text.removeprefix('./').strip('/')}/"
    inside = (files[number] for number in files_in_folder(corpus, folder[1:]))
    paths = {(f"/{one.path}".partition(folder)[0] + folder)[1:] for one in inside if one.root == root}
    paths = paths or {files[n].path for n in files_called(corpus, text, bare=True) if files[n].root == root}
    if re.fullmatch(r"\S*[./]\S*", text):
        return list(paths) or log.paths_named(text)
    return list(paths) if len(paths) == 1 else []


def event(log: Log, corpus: Corpus, lookup: Lookup, subject: Subject, place: Subject) -> Commits | None:
    """None if the history does not show it."""
    if subject.words:
        entries = log.entries(log.head, place.path, words=subject.words)
        entries = [one for one in entries if _has_words(one.message, subject.words)]
        return (
            Commits(entries[:: -1 if lookup.event == "added" else 1], scope=_scope(subject))
            if entries
            else None
        )
    if lookup.event == "added":
        entry = _origin(log, corpus, subject, place.path)
    elif lookup.event == "changed":
        entry = next(iter(_touching(log, corpus, subject, log.head, 1)), None)
    elif log.holds(subject.path) if subject.path else _is_held(log, subject.text, place.path):
        return None
    else:
        within = [place.path] if place.path else []
        found = (
            log.entries(log.head, subject.path)
            if subject.path
            else log.changes_to(subject.text, log.head, within)
        )
        entry = next(iter(found), None)
    if entry is None:
        return None
    commit = code_span(entry.commit[:SHORT_HASH])
    if entry.commit in log.shallow:
        return Commits(
            [entry], f"{subject.label} was already there in {commit}, where this clone's history ends."
        )
    tag, verb = log.first_tag(entry.commit), "last changed" if lookup.event == "changed" else lookup.event
    released = f" The first tag with that commit is {code_span(tag)}." if tag else ""
    who = escaped(entry.author)
    return Commits([entry], f"{subject.label} was {verb} on {entry.date} by {who}, in {commit}.{released}")


def listing(
    log: Log, corpus: Corpus, lookup: Lookup, subject: Subject, period: Period | None, most: int
) -> Commits | None:
    """None if the question may be about something else. `most` are enough unless some are left out here."""
    span, days, scope = _span(log, lookup)
    if period and not days:
        days, scope = period, [*scope, period.in_words]
    is_narrowed = days or lookup.author or lookup.oldest or subject.words
    entries = _touching(log, corpus, subject, span, -1 if is_narrowed else most)
    if lookup.author:
        names = log.user() if lookup.author.lower() == ME else [lookup.author]
        authors = {one.author for one in log.entries(log.head) if _is_by(one, names)}
        if not authors and not lookup.is_surely_of_git:
            return None
        entries = [one for one in entries if one.author in authors]
        scope = [f"by {escaped(' or '.join(sorted(authors) or names[:1] or ['you']))}", *scope]
    entries = [one for one in entries if not days or days.holds(date.fromisoformat(one.date))]
    entries = [one for one in entries if _has_words(one.message, subject.words)]
    if subject.words and not (entries and (scope or lookup.is_surely_of_git)):
        return None
    return Commits(entries[:: -1 if lookup.oldest else 1], scope=[*scope, *_scope(subject)])


def _span(log: Log, lookup: Lookup) -> tuple[str, Period | None, list[str]]:
    """The commits as git takes them, the days that they must lie in, and both in words."""
    if lookup.release:
        end = _revision(log, lookup.release)
        start = log.last_tag(f"{end.commit}^")
        return f"{start.commit}..{end.commit}" if start else end.commit, None, _between(start, end)
    if not lookup.start:
        return log.head, None, []
    with suppress(UsageError):
        if not log.revision(lookup.start):
            days = Period(
                "", day_meant(lookup.start), day_meant(lookup.end, last=True) if lookup.end else date.max
            )
            return log.head, days, [days.in_words if lookup.end else f"since {days.first}"]
    start, end = _revision(log, lookup.start), _revision(log, lookup.end or "HEAD")
    if lookup.end and not log.entries(f"{start.commit}..{end.commit}", most=1):
        start, end = end, start
    scope = _between(start, end) if lookup.end else [f"since {code_span(start.name)}"]
    return f"{start.commit}..{end.commit}", None, scope


def day_meant(written: str, last: bool = False) -> date:
    today = date.today()
    if period := period_in(written, today) or period_in(f"last {written}", today):
        return period.last if last else period.first
    return day_of(written, last)


def revision_meant(log: Log, written: str) -> Revision | None:
    return log.last_tag(log.head) if _LAST_RELEASE.fullmatch(written) else log.revision(written)


def _revision(log: Log, written: str) -> Revision:
    if found := revision_meant(log, written):
        return found
    raise UnknownRevisionError(
        f"Git knows no tag, branch or commit for “{written}”, so the answer is from a search. "
        "`git fetch --tags` may bring it."
    )


def _between(start: Revision | None, end: Revision) -> list[str]:
    return [*([f"after {code_span(start.name)}"] if start else []), f"up to {code_span(end.name)}"]


def _touching(log: Log, corpus: Corpus, subject: Subject, span: str, most: int) -> list[Entry]:
    if (passage := subject.lines) and (
        number := corpus.snapshot.find_file(passage.file.root, passage.file.path)
    ) is not None:
        now, end = corpus.snapshot.lines(number), span.rpartition("..")[2]
        if lines := log.committed_lines(passage.file.path, now, passage.numbers, end):
            return log.entries(span, passage.file.path, lines, most=most)
    if subject.text:
        return log.edits_of(subject.text, span, most)
    return log.entries(span, subject.path, words=subject.words, most=most)


def _origin(log: Log, corpus: Corpus, subject: Subject, path: str) -> Entry | None:
    """A member's name, such as `close`, may be much older than the member."""
    if subject.path or (
        subject.lines and "." in (subject.lines.symbol or "").removeprefix(subject.text) and not path
    ):
        return next(reversed(_touching(log, corpus, subject, log.head, -1)), None)
    return log.origin(subject.text, path)


def _is_held(log: Log, text: str, path: str) -> bool:
    """A changelog goes on naming what is gone."""
    holders = (one for one in log.holders(text, log.head) if one.startswith(path))
    return any(not re.search(r"(?i)\.(?:md|rst|txt)$|change|news", one) for one in holders)


def _is_by(entry: Entry, names: Sequence[str]) -> bool:
    known = (entry.author, entry.signed_as, entry.email, entry.email.partition("@")[0])
    return any(is_name_of(name, one) for name in names for one in known)


def _has_words(message: str, words: Sequence[str]) -> bool:
    return all(re.search(rf"(?<!\w){re.escape(word)}", message, re.IGNORECASE) for word in words)


def _scope(subject: Subject) -> list[str]:
    if subject.words:
        return [f"with {joined([code_span(word) for word in subject.words])} in the message"]
    return [f"that changed {subject.label}"] if subject.label else []
