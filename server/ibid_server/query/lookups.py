"""Reads a question that git can answer: some commits, or the one that added, removed or changed a thing."""

import re
from dataclasses import dataclass
from typing import Literal

from ibid_indexer.terms import terms, words
from ibid_server.query import english
from ibid_server.query.intent import Intent
from ibid_server.query.parsing import Query
from ibid_server.query.words import content_terms

Event = Literal["added", "removed", "changed"]
ME = "i"
USUAL_COUNT, MOST_SUBJECT_WORDS = 10, 3
MOST_QUESTION_CHARS = 300
_EVENTS: dict[Event, str] = {
    "added": "add|added|introduced?|created?|wrote|written|appear",
    "removed": "removed?|deleted?|drop|dropped|disappear",
    "changed": "changed?|modify|modified|edit|edited|updated?|touch|touched",
}
_VERB = rf"(?:first |last |originally )?(?P<verb>{'|'.join(_EVENTS.values())})"
_WHICH = r"(?:in )?(?:which|what) (?:commit|version|release)"
_OF_AN_EVENT = (
    rf"(?:who|(?:when|{_WHICH}) did (?:we|i|you|they|someone)|{_WHICH}) {_VERB} (?P<subject>.+?)(?: last)?",
    rf"(?:when|{_WHICH}) (?:was|were|did) (?P<subject>.+?) (?:get )?{_VERB}(?: last)?"
    r"(?: (?:to|from|in) (?P<place>.+?))?",
    r"since (?:when|which version) (?:has|have|does|do) (?P<subject>.+?) (?:exist(?:ed)?|been there)",
)
_AND_BY_WHOM = r"(?:,? and (?:by whom|when|who \w+ it|in which \w+))?"
_POINT = (
    r"(?:(?:the )?(?:version|release|tag|commit) )?`?"
    r"(?P<{}>the (?:last|latest) (?:release|tag|version)|[\w/+@~^-]+(?:\.[\w/+@~^-]+)*)`?"
)
_START, _END = _POINT.format("start"), _POINT.format("end")
_NUMBER = rf"\d{{1,6}}|{'|'.join(english.COUNTS)}|few"
_AUTHOR = r"(?P<author>[\w.@'-]+(?: [\w.'-]+){0,2}?)"
_PARTS = (
    (
        rf"\b(?:between|from) {_START} (?:and|to|until) {_END}",
        rf"(?<!\S){_START}\.\.\.?{_END}",
        rf"\b(?:since|after) (?!last|this|(?:{_NUMBER}) (?:day|week|month|year)){_START}",
        r"\b(?:in|of|for|into) (?:(?:the )?(?:version|release|tag) )?"
        r"(?P<release>the (?:last|latest) (?:release|version)|v?\d+(?:\.\d+)+(?:-?[a-z]+\.?\d*)?)",
    ),
    (
        rf"\b(?:(?:in|over|during|since) )?(?:the )?(?:last|past|since) "
        rf"(?P<age>(?:{_NUMBER}) (?:day|week|month|year))s?(?: ago)?",
        r"\bsince (?P<since>(?:last|this) \w+)",
    ),
    (
        rf"\b(?:(?P<before>{_NUMBER}) )?(?:(?P<oldest>first|oldest|earliest|initial)|last|latest|newest"
        rf"|(?:most )?recent)(?: (?P<count>{_NUMBER}))? (?:commit|change(?=s))(?P<plural>s)?\b",
    ),
    (
        rf"\b(?:did|has|have|is|was) {_AUTHOR} (?:been )?(?:work(?:ed|ing)? on|commit(?:ted)?"
        r"|contributed?|changed?|do|done|ma[kd]e)\b",
        rf"\b(?:by|from) (?!default|the |an? ){_AUTHOR}"
        r"(?= (?:in|to|on|since|between|about|last|this|that)\b| *[?.!]*$|  )",
        r"\b(?P<author>(?:(?-i:[A-Z])\w+ )??[\w.-]+)(?<!what)(?<!who)"
        r"['\u2019]s(?= +(?:commits|changes|\W*$))",
        r"\b(?P<mine>my)\b",
    ),
)
_OF_HISTORY = re.compile(
    r"\b(?:commits?|committed|changed|changes|happened|history|new|work(?:ed|ing)? on|contributed?)\b"
    r"|\b(?:did|has) .+ (?:change|do|done)\b|\bgit log\b|\bwent into\b|\bwas (?:added|fixed)\b",
    re.IGNORECASE,
)
_BEFORE_A_SUBJECT = (
    r"\b(?:to|in|of|on|for|about|under|log|has|did|chang(?:ed|ing)|touch\w*|mention\w*) (?:the )?"
)
_SURELY_OF_GIT = re.compile(r"\bcommit(?:s|ted)\b|\bgit\b|\b(?:last|latest|first|did \w+) commit\b", re.I)
_ASKS_MORE = re.compile(r"\b(?:why|how(?! many| has| did)|should|would|not|never|affects?|breaks?)\b", re.I)
_KINDS = frozenset(terms(" ".join(english.KINDS) + " file folder directory module support feature"))
_IDLE = _KINDS | frozenset(
    terms(
        """commit committed change happen history new work contribute git log list give summarize summarise
        summary all many made make recent recently lately project repo repository codebase code branch went
        add added fixed mention touch message author wrote"""
    )
)


@dataclass(frozen=True)
class Lookup:
    event: Event | None = None
    """None for a list of commits."""
    subject: str = ""
    """A path, a name, a quoted text or some words, as written."""
    place: str = ""
    """What the subject was added to or removed from."""
    count: int = 0
    oldest: bool = False
    start: str = ""
    end: str = ""
    """Each a revision or a day."""
    release: str = ""
    author: str = ""
    is_surely_of_git: bool = False
    """Otherwise notes may answer it too, as they may "what did Ada work on?"."""


def lookup_of(query: Query) -> Lookup | None:
    text = " ".join(query.text.split()).rstrip("?.! ")
    if len(text) > MOST_QUESTION_CHARS or query.material:
        return None
    for form in _OF_AN_EVENT:
        if found := re.fullmatch(rf"(?:and |so )?{form}{_AND_BY_WHOM}", text, re.IGNORECASE):
            parts = found.groupdict("")
            verb = parts.get("verb", "add").lower()
            event = next(event for event, verbs in _EVENTS.items() if re.fullmatch(verbs, verb))
            return Lookup(event, _topical(parts["subject"], _KINDS), _topical(parts.get("place", ""), _KINDS))
    return _listing(query, text) if _OF_HISTORY.search(text) and not _ASKS_MORE.search(text) else None


def _listing(query: Query, text: str) -> Lookup | None:
    rest, parts = text, dict[str, str]()
    for forms in _PARTS:
        if found := next(filter(None, (re.search(form, rest, re.IGNORECASE) for form in forms)), None):
            parts |= {key: value for key, value in found.groupdict("").items() if value}
            parts |= {"counted": "yes"} if "plural" in found.groupdict() else {}
            rest = rest.replace(found[0], "  ")
    rest = rest.replace(query.period.written, " ") if query.period else rest
    count = _number(parts.get("count") or parts.get("before") or "") or USUAL_COUNT
    is_news = not parts and Intent.RECENT_CHANGES in query.intent
    number, _, unit = parts.get("age", "").partition(" ")
    lookup = Lookup(
        subject=_topical(rest, _IDLE),
        count=(count if "plural" in parts else 1) if "counted" in parts else USUAL_COUNT * is_news,
        oldest="oldest" in parts,
        start=parts.get("start")
        or parts.get("since")
        or (f"{_number(number) or 3}{unit[0]}" if unit else ""),
        end=parts.get("end", ""),
        release=parts.get("release", ""),
        author=ME
        if "mine" in parts
        else ""
        if parts.get("author", "").lower() == "we"
        else parts.get("author", ""),
        is_surely_of_git=bool(_SURELY_OF_GIT.search(text)),
    )
    is_of_changes = re.search(
        r"(?i)\b(?:what(?: has|'s)? changed|history (?:of|for)|commits|git log)\b", text
    )
    is_of_notes = query.asks_only_when or (lookup.author.lower() == ME and not lookup.is_surely_of_git)
    # In "which commits are indexed?", the other words are no subject.
    opening = re.escape(lookup.subject.strip("`").partition(" ")[0])
    is_whole = not opening or bool(re.search(rf"{_BEFORE_A_SUBJECT}\W*{opening}", text, re.IGNORECASE))
    # Nor is a word a branch in "what changes after login?".
    is_whole = is_whole and (bool(is_of_changes) or not lookup.start.isalpha())
    is_brief = len(lookup.subject.split()) <= MOST_SUBJECT_WORDS or lookup.subject.startswith("`")
    return lookup if (parts or is_of_changes) and is_whole and is_brief and not is_of_notes else None


def _topical(text: str, idle: frozenset[str]) -> str:
    """What is quoted, or else the words that say something."""
    if quoted := re.search(r"`[^`]+`|\"[^\"]+\"|(?<!\w)'[^']+'(?!\w)", text):
        return f"`{quoted[0][1:-1]}`"
    kept = (word.strip(",;:?") for word in text.split() if words(word))
    return " ".join(word for word in kept if not idle.issuperset(content_terms(word)) or "/" in word)


def _number(written: str) -> int:
    return int(written) if written.isdecimal() else english.COUNTS.get(written.lower(), 0)
