"""Reads a question: its words, and the names, strings, paths and stack frames in it."""

import re
from dataclasses import dataclass

from ibid_indexer.terms import terms, word_terms, words
from ibid_server.query.pasted import own_words

STOP_WORDS = frozenset(
    """
    a about after again also am an and any are as at be because been being between both but by can could
    did do does doing done during each either for from had has have having he her here him his how i if
    in into is it its itself me my of on onto or our out please s she should so some such t than that
    the their them then there these they this those through to too up us very via was we were what whats
    when where whether which while who whom whose why will with within would you your explain describe
    tell show
    """.split()  # noqa: SIM905
)
_DOTTED = re.compile(r"[^\W\d]\w*(?:(?:\.|::|->|#)[^\W\d]\w*)*")
_SEPARATOR = re.compile(r"\.|::|->|#")
_BACKTICKED = re.compile(r"`+([^`]+)`+")
_QUOTED = re.compile(r"\"([^\"\n]{3,})\"|“([^”\n]{3,})”|(?<!\w)'([^'\n]{3,})'(?!\w)")
_PATH = re.compile(r"(?<![\w./\\@-])[\w./\\@-]{0,300}[\w-]\.[A-Za-z]\w{0,5}\b")
_FRAME = re.compile(
    r'File "([^"\n]+)", line (\d+)|(?<![\w./\\@-])([\w./\\@-]+\.[A-Za-z]\w{0,5})(?::line |[:(])(\d+)'
)
_AT = re.compile(r"(?<!\S)@")
_MENTIONED = re.compile(r'"([^"\n]+)"|([^\s"(]+?)(?:\(\))?(?:[\'\u2019]s)?[?.,;:!]*(?!\S)')
_CODE_SHAPED = re.compile(r"_|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_KINDS = (
    "class|struct|function|method|trait|interface|enum|macro|type|module|decorator|fixture|property|constant"
)
_CALLED_A_SYMBOL = re.compile(rf"\b(\w+)(?:'s)? (?:{_KINDS})\b|\b(?:{_KINDS}) (\w+)")
_WHOLES = "project repo repository codebase workspace library app application package program tool"
# "The repository" and "Repository" may well be a class.
_THE_WHOLE = re.compile(
    rf"\b([Tt]his|[Oo]ur|[Mm]y) ({_WHOLES.replace(' ', '|')})\b"
    r"|\bthe (project|repo|codebase)\b|\b[Oo]verview\b"
)
_OVERVIEW_WORDS = (
    f"{_WHOLES} overview code purpose work summary summarize summarise give brief short main all used"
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
    phrases: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    frames: tuple[tuple[str, int], ...] = ()
    """The path and line of each frame of a stack trace, innermost first."""
    mentions: tuple[str, ...] = ()
    """What follows each `@`."""
    background: str = ""
    """Earlier questions, or the selected code. They give the subject, and `text` alone says what is asked."""

    @property
    def whole(self) -> str:
        return f"{self.text} {self.background}".rstrip()


def parse_query(text: str) -> Query:
    return Query(
        text=text,
        terms=dict.fromkeys(
            content_terms(text) or (term for word in words(text) for term in word_terms(word)), 1.0
        ),
        names=_names(text),
        phrases=tuple(dict.fromkeys("".join(groups) for groups in _QUOTED.findall(text))),
        paths=tuple(dict.fromkeys(path.replace("\\", "/") for path in _PATH.findall(text))),
        frames=_frames(text),
        mentions=_mentions(text),
    )


def content_terms(text: str) -> list[str]:
    return [term for word in words(text) if word.lower() not in STOP_WORDS for term in word_terms(word)]


def asks_for_overview(query: Query) -> bool:
    """As in "what does this project do?", which has no word that the answer would hold."""
    return bool(_THE_WHOLE.search(query.text)) and set(content_terms(query.text)) <= set(
        terms(_OVERVIEW_WORDS)
    )


def is_code_shaped(word: str) -> bool:
    return bool(_CODE_SHAPED.search(word))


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


def _frames(text: str) -> tuple[tuple[str, int], ...]:
    found = [((a or c).replace("\\", "/"), int((b or d)[:9])) for a, b, c, d in _FRAME.findall(text)]
    innermost_last = 'File "' in text
    return tuple(dict.fromkeys(reversed(found) if innermost_last else found))


def _mentions(text: str) -> tuple[str, ...]:
    signs = _AT.finditer(own_words(text)) if "@" in text else ()
    found = filter(None, (_MENTIONED.match(text, sign.end()) for sign in signs))
    return tuple(dict.fromkeys(match[1] or match[2] for match in found))
