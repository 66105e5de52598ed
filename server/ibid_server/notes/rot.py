"""Which of the files, lines and names in a note's prose are gone.

Docs also name the reader's files and other projects' functions, and an alarm fails a build. So a thing that
is missing counts only when something ties it to this workspace.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from ibid_server.corpus.roles import Role, role_of
from ibid_server.corpus.vocabulary import Vocabulary
from ibid_server.markdown import code_span
from ibid_server.notes.format import Prose
from ibid_server.notes.holdings import Holdings
from ibid_server.notes.mentions import Mention, Page, read_page
from ibid_server.notes.past import Written, holders_when_written
from ibid_server.query.words import is_code_shaped

LIKENESS_OF_A_RENAME = 0.85
SMALLEST_FAMILY = 5
# Of a page's mentions, the share that must be source files for all of it to be about the code's insides.
LEAST_SHARE_OF_FILES = 0.15
_OF_ANOTHER_TIME = re.compile(
    r"migrat(?:ion|ing)|upgrad|deprecat|announce|whats-?new|(?:^|/)news\.|roadmap|todo|\d{4}-\d\d"
    r"|(?:^|/)_?(?:adrs?|decisions|rfcs?|proposals?|plans?|blog|posts|archived?|changelog[^/]*)/",
    re.IGNORECASE,
)
_NOT_NOW = re.compile(
    r"\b(?:was|were|had|used to|no longer|removed|renamed|replace[sd]|deprecated|previous(?:ly)?|formerly|old"
    r"|legacy|todo|planned|version(?:added|changed)|exists?|not in)\b",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(r"\b(?:examples?|e\.g|such as|like|instance|say|suppose|imagine|no|not|never)\b", re.I)
_ADVICE = re.compile(
    r"\b(?:your?|we|our|let's|if|would|could|might|should|will|instead|create[sd]?|add|put|save[sd]?|named?"
    r"|called|generate[sd]?|writes?|written|produces?|define|implement|provide)\b",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"(?:^|[_/])(?:(?i:my(?!sql|py)|your)|(?i:foo|bar|some|example|xxx)(?![a-z]))|[a-z]_[A-Z]+$"
    r"|path/to|^\.\./|^(?i:[a-z]|file|filename|name|script)\.\w+$"
)
_KIND = r"(?:function|method|class|struct|constant|variable|setting)"
_OPENS_SENTENCE = re.compile(rf"[\s>*+|-]*(?:\d+\.\s+)?(?:The\s+)?(?P<kind>{_KIND}\s+)?")
_NAMED_KIND = re.compile(rf"\s+{_KIND}\b")
_PLACED = re.compile(r"\b(?:lives?|defined|implemented|declared|handled)\s+in\s+(?:the\s+)?(?:file\s+)?$")


@dataclass(frozen=True)
class Gone:
    mention: Mention
    message: str


@dataclass(frozen=True)
class Rot:
    holdings: Holdings
    prose: Prose
    note_file: Path
    root: Path

    def gone(self) -> list[Gone]:
        inside = self.note_file.is_relative_to(self.root)
        path = self.note_file.relative_to(self.root).as_posix() if inside else self.note_file.name
        if role_of(path) is Role.CHANGELOG or _OF_ANOTHER_TIME.search(path):
            return []
        meant = [one for one in self._page.mentions if not self._is_excused(one)]
        missing = [one for one in meant if self.is_missing(one)]
        tied = {one for one in missing if self._is_tied(one)}
        tied.update(self._once_held([one for one in missing if one not in tied]))
        messages = ((one, self._absence(one) if one in tied else self._overrun(one)) for one in meant)
        return [Gone(one, message) for one, message in messages if message]

    def is_missing(self, mention: Mention) -> bool:
        if self._is_file(mention):
            return not self.holdings.files_ending(mention.name)
        *owners, name = _parts(mention)
        is_symbol = "/" not in mention.name and not mention.last_line and len(name.strip("_")) > 2
        if not (is_symbol and (is_code_shaped(name) or mention.is_call)) or self.holdings.has_name(name):
            return False
        # A setting's variable may be made of a prefix and its name.
        rest = name.partition("_")[2]
        is_derived = name.isupper() and "_" in rest and self.holdings.has_name(rest)
        return not is_derived and (not owners or self._is_own(owners[-1]))

    def _is_file(self, mention: Mention) -> bool:
        return mention.may_be_file and PurePosixPath(mention.name).suffix in self.holdings.suffixes

    def _is_own(self, owner: str) -> bool:
        return self.holdings.defines(owner) and not owner.islower()

    def _is_excused(self, mention: Mention) -> bool:
        return bool(
            _PLACEHOLDER.search(mention.name)
            or _NOT_NOW.search(f"{mention.before} {mention.after}")
            or self._key(mention).rpartition("/")[2] in self._page.excused
        )

    def _key(self, mention: Mention) -> str:
        return mention.name if self._is_file(mention) else _parts(mention)[-1]

    def _is_tied(self, mention: Mention) -> bool:
        is_shown = self._key(mention).rpartition("/")[2] in self._page.examples
        if is_shown or _is_hedged(mention):
            return False
        is_inside = mention.section in self._sections_on_the_code
        if self._is_file(mention):
            is_told = is_inside or mention.last_line or _PLACED.search(mention.before)
            is_source = self.holdings.is_source(mention.name)
            return bool(is_told and is_source) or self.holdings.would_hold(mention.name)
        name, opening = self._key(mention), _OPENS_SENTENCE.fullmatch(mention.before)
        is_subject = opening and (opening["kind"] or _NAMED_KIND.match(mention.after) or mention.is_call)
        return bool(
            is_inside
            or (is_subject and is_code_shaped(name))
            or (
                not self.holdings.has_heading(name)
                and self._vocabulary.closest_names(name, LIKENESS_OF_A_RENAME)
            )
            or (name.isupper() and len(self.holdings.family_of(name)) >= SMALLEST_FAMILY)
        )

    @cached_property
    def _sections_on_the_code(self) -> set[int]:
        """Those that name its source files. A manual for users seldom does."""
        mentions, holdings = self._page.mentions, self.holdings
        sources = (one for one in mentions if one.may_be_file and holdings.is_source(one.name))
        named = (one for one in sources if not _is_hedged(one))
        sections = Counter(
            one.section for one in named if holdings.source_files(one.name) or holdings.would_hold(one.name)
        )
        is_whole = sections.total() >= LEAST_SHARE_OF_FILES * len(mentions)
        return {one.section for one in mentions} if is_whole else set(sections)

    def _once_held(self, mentions: list[Mention]) -> Iterator[Mention]:
        """Those that the code had when their line of the note was written."""
        written = {one: Written(self._key(one), self.prose.line_around(one.offset)) for one in mentions}
        holders = holders_when_written(self.note_file, written.values()) if written else ()
        held = {
            one
            for one, file in holders
            if self.holdings.is_source(file.name) and not self.holdings.is_ignored(file)
        }
        return (one for one in mentions if written[one] in held)

    def _absence(self, mention: Mention) -> str:
        if self._is_file(mention):
            files = self.holdings.corpus.snapshot.files
            closest = [files[number].path for number in self.holdings.corpus.files_named(mention.name)[:3]]
        else:
            closest = self._vocabulary.closest_names(self._key(mention))
        hint = f" Closest: {', '.join(map(code_span, closest))}." if closest else ""
        return f"There is no {code_span(self._key(mention))} in this workspace.{hint}"

    def _overrun(self, mention: Mention) -> str | None:
        if not mention.last_line or _EXAMPLE.search(mention.before):
            return None
        snapshot, files = self.holdings.corpus.snapshot, self.holdings.files_ending(mention.name)
        named = (n for n in self.holdings.corpus.files_named(mention.name) if files)
        ends = [len(snapshot.lines(n)) for n in named if not snapshot.files[n].metadata.extracted]
        if not ends or len(ends) < len(files) or mention.last_line <= max(ends):
            return None
        return f"{mention.name} ends at line {max(ends)}, before {mention.last_line}."

    @cached_property
    def _page(self) -> Page:
        return read_page(self.prose.text)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.holdings.corpus)


def _is_hedged(mention: Mention) -> bool:
    is_example = _EXAMPLE.search(mention.before) or re.search(r"for (?:example|instance)", mention.after)
    return bool(is_example or _ADVICE.search(mention.before))


def _parts(mention: Mention) -> list[str]:
    return re.split(r"\.|::|#", mention.name)
