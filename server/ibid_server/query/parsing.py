"""Reads a question: what it asks for, its words, and the names, strings, paths and stack frames in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ibid_indexer.terms import terms, word_terms, words
from ibid_server.errors import Notice
from ibid_server.query.filters import Filter
from ibid_server.query.frames import Frame, frames_in
from ibid_server.query.intent import Intent, intent_of
from ibid_server.query.periods import Period, period_in
from ibid_server.query.words import (
    STOP_WORDS,
    content_terms,
    foreign_language,
    grammar_words,
    is_code_shaped,
    own_words,
)

_DOTTED = re.compile(r"[^\W\d]\w*(?:(?:\.|::|->|#)[^\W\d]\w*)*")
_SEPARATOR = re.compile(r"\.|::|->|#")
_BACKTICKED = re.compile(r"`+([^`]+)`+")
_QUOTED = re.compile(r"\"([^\"\n]{3,})\"|“([^”\n]{3,})”|(?<!\w)'([^'\n]{3,})'(?!\w)")
_PATH = re.compile(r"(?<![\w./\\@-])[\w./\\@-]{0,300}[\w-]\.[A-Za-z]\w{0,5}\b")
_AT = re.compile(r"(?<!\S)@")
_MENTIONED = re.compile(r'"([^"\n]+)"|([^\s"(]+?)(?:\(\))?(?:[\'\u2019]s)?[?.,;:!]*(?!\S)')
_KINDS = (
    "class|struct|function|method|trait|interface|enum|macro|type|module|decorator|fixture|property|constant"
)
_CALLED_A_SYMBOL = re.compile(rf"\b(\w+)(?:'s)? (?:{_KINDS})\b|\b(?:{_KINDS}) (\w+)")
_IN_A_CALL = re.compile(
    r"\b(?:(?:who|what) (?:calls|invokes)|(?:callers?|call sites) of) (?P<callee>\w+)(?![\w ]*\w)"
    r"|\b(?:when|where|is|does) (?P<called>\w+) (?:(?:is |gets? )?(?:called|invoked)\b|call\W*$)",
    re.IGNORECASE,
)
_ANY_DOING = frozenset(
    terms(
        "happen write wrote written note log journal diary entry entries work list all say said day summarize"
    )
)


@dataclass(frozen=True)
class Name:
    """A word that may name a symbol."""

    text: str
    certainty: float
    """1 where it is written as code, less where it could be a plain word."""
    qualifier: str = ""


@dataclass(frozen=True)
class Query:
    text: str
    terms: dict[str, float]
    """Each term with its weight."""
    names: tuple[Name, ...] = ()
    called: frozenset[str] = frozenset()
    """The plain words that the wording shows to be functions, as `refund` in "who calls refund?"."""
    intent: Intent = Intent.NONE
    filters: tuple[Filter, ...] = ()
    period: Period | None = None
    language: str = ""
    """Its English name in lower case, if it is known to be another."""
    phrases: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    frames: tuple[Frame, ...] = ()
    """The lines that it names. Those of a stack trace have the innermost first."""
    mentions: tuple[str, ...] = ()
    """What follows each `@`."""
    background: str = ""
    """Earlier questions, or the selected code. They give the subject, and `text` alone says what is asked."""
    material: str = ""
    """The part that matters of the log or the diff that came with it."""
    notices: tuple[Notice, ...] = ()
    """How it was read, where the asker may have meant otherwise."""

    @property
    def whole(self) -> str:
        return f"{self.text} {self.background}".rstrip()

    @property
    def is_plainly_english(self) -> bool:
        return not self.language and len(STOP_WORDS.intersection(words(self.text[:1000].lower()))) > 1

    @property
    def asks_only_when(self) -> bool:
        """As "what did I do yesterday?" does, which has no topic but its days."""
        rest = self.text.replace(self.period.written, "") if self.period else ""
        return self.period is not None and _ANY_DOING.issuperset(content_terms(rest))


def parse_query(text: str, filters: Sequence[Filter] = ()) -> Query:
    language = foreign_language(text)
    topical = " ".join(word for word in words(text) if word.lower() not in grammar_words(language))
    return Query(
        text=text,
        language=language,
        terms=dict.fromkeys(
            content_terms(topical) or (term for word in words(text) for term in word_terms(word)), 1.0
        ),
        names=_names(text),
        called=frozenset(found["callee"] or found["called"] for found in _IN_A_CALL.finditer(text)),
        intent=intent_of(text),
        filters=tuple(filters),
        period=period_in(own_words(text[:1000]), date.today()),
        phrases=tuple(dict.fromkeys("".join(groups) for groups in _QUOTED.findall(text))),
        paths=tuple(dict.fromkeys(path.replace("\\", "/") for path in _PATH.findall(text))),
        frames=frames_in(text),
        mentions=_mentions(text),
    )


def _names(text: str) -> tuple[Name, ...]:
    marked = {word for code in _BACKTICKED.findall(text) for word in words(code)}
    labelled = {before or after for before, after in _CALLED_A_SYMBOL.findall(text)}
    names: dict[str, Name] = {}
    for match in _DOTTED.finditer(text):
        pieces = _SEPARATOR.split(match[0])
        as_code = len(pieces) > 1 or text.startswith("(", match.end()) or match[0] == text.strip()
        for qualifier, word in zip(["", *pieces], pieces, strict=False):
            if (as_code and len(word) > 1) or word in marked or is_code_shaped(word):
                certainty = 1.0
            elif word.lower() in STOP_WORDS:
                continue
            else:
                certainty = 0.7 if word in labelled or (word[0].isupper() and match.start()) else 0.2
            if word not in names or (certainty, bool(qualifier)) > (names[word].certainty, False):
                names[word] = Name(word, certainty, qualifier)
    return tuple(names.values())


def _mentions(text: str) -> tuple[str, ...]:
    signs = _AT.finditer(own_words(text)) if "@" in text else ()
    found = filter(None, (_MENTIONED.match(text, sign.end()) for sign in signs))
    return tuple(dict.fromkeys(match[1] or match[2] for match in found))
