"""Reads a sentence: the names, numbers, literals and words that lines have to bear out."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

from ibid_indexer.terms import terms, word_parts, words
from ibid_server.query import english
from ibid_server.query.words import is_code_shaped

LONGEST_TEXT = 2000
_EXTENSIONS = (
    "c|cc|cfg|cpp|cs|css|go|h|hpp|html|ini|java|js|json|jsx|kt|lock|md|mjs|php|py|rb|rs|rst|sh|sql|toml|ts|tsx"
    "|txt|xml|yaml|yml"
)
_PATH = re.compile(rf"(?:[\w.-]+/)*[\w-][\w.-]*\.(?:{_EXTENSIONS})(?![\w(]|\.\w)")
NUMBER = re.compile(r"(?<![\w.])(?:0[xX][\da-fA-F]+|\d{1,3}(?:,\d{3})+(?!\d)|\d[\d_]*(?:\.\d+)*)")
_TOKEN = re.compile(
    r"`(?P<code>[^`]+)`|[\"\u201c](?P<quoted>[^\"\u201d]+)[\"\u201d]|(?<!\w)['\u2018](?P<single>[^']+)'(?!\w)"
    rf"|(?P<path>(?<![\w./-]){_PATH.pattern})(?::\d+(?:-\d+)?)?|(?P<number>{NUMBER.pattern})"
    r"|(?P<literal>(?<!\S)(?:(?:\.|--)[a-z][\w-]*|~?/[\w/-]+|-\d+)|\b[A-Z][A-Za-z]*(?:-[A-Z\d]\w*)+)"
    r"|(?P<negation>\b\w+n't|\bnon-|\b(?:other|rather) than\b|\binstead of\b)"
    r"|\b(?:e\.g|i\.e|in turn|one of|per second|in which case|re(?=-)|only(?= when| if| after| then))\b|'s\b"
    r"|(?P<word>[^\W\d]\w*(?:(?:\.|::|->|#)[^\W\d]\w*)*(?:\(\))?)|(?P<pause>[,;:|()\u2014]| - )"
)
_IDENTIFIER = re.compile(r"(?<!\w)[^\W\d]\w*")
_DOTTED = re.compile(r"[@.$&*:]*(\w+(?:(?:\.|::|->|#)\$?\w+)*)[!?]?(?:[(<\[].*| ?[=:].*)?")
_CAPITALISED_NAME = re.compile(r"^\s*[A-Z][a-z0-9]+(?:_[a-z0-9]+)+\b")
"""A writer gives even `load_cache` a capital at the start of a sentence."""
_ACRONYM = re.compile(r"[A-Z]+v\d|[A-Z]+s")
_LEADING_NAME = re.compile(r"^[A-Z][a-z]+(?= [a-z]+s\b)")
TRUTHS, NOTHINGS = frozenset({"true", "false"}), frozenset({"none", "null", "nil", "undefined"})


class Kind(Enum):
    WORD = auto()
    PROPER = auto()
    """A word with a capital in the middle of a sentence: JSON, Windows, or a class."""
    NAME = auto()
    NUMBER = auto()
    CONSTANT = auto()
    """True, false or null."""
    LITERAL = auto()
    PATH = auto()
    PAUSE = auto()


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str

    @cached_property
    def word(self) -> str:
        """In lower case; empty for anything but a word."""
        return self.text.lower() if self.kind is Kind.WORD else ""

    @cached_property
    def stem(self) -> str:
        return english.stem(self.word)

    @property
    def symbol(self) -> str:
        """`send` for `Session.send(request)`; empty for a command or an expression."""
        return "".join(self._dotted[-1:])

    @property
    def owner(self) -> str:
        return "".join(self._dotted[-2:-1])

    @cached_property
    def _dotted(self) -> list[str]:
        found = _DOTTED.fullmatch(self.text) if self.kind in (Kind.NAME, Kind.PROPER) else None
        return _IDENTIFIER.findall(found[1]) if found else []

    @cached_property
    def is_exact(self) -> bool:
        """Whether no paraphrase could have brought it in."""
        return self.kind not in (Kind.WORD, Kind.PAUSE)

    @cached_property
    def is_content(self) -> bool:
        return self.is_exact or (self.kind is Kind.WORD and english.is_content(self.text))

    @property
    def is_value(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.CONSTANT, Kind.LITERAL)

    @cached_property
    def needs(self) -> list[frozenset[str]]:
        """The token is in some lines when they hold one term of each of these sets."""
        numbers = [frozenset({number_term(number)}) for number in NUMBER.findall(self.text)]
        match self.kind:
            case Kind.NAME:
                names = [name for name in _IDENTIFIER.findall(self.text) if name not in ("self", "prototype")]
                return [frozenset({exact(name), exact(name.removesuffix("s"))}) for name in names] + numbers
            case Kind.NUMBER:
                return numbers
            case Kind.CONSTANT:
                return [frozenset({exact(self.text)})]
            case Kind.LITERAL | Kind.PATH | Kind.PROPER:
                return [
                    frozenset({english.stem(part)}) for word in words(self.text) for part in word_parts(word)
                ]
            case _:
                return [english.forms(self.word)]

    def is_in(self, held: frozenset[str]) -> bool:
        return all(not need.isdisjoint(held) for need in self.needs)


@dataclass(frozen=True)
class Sentence:
    text: str
    tokens: tuple[Token, ...]

    @cached_property
    def content(self) -> list[Token]:
        return list(dict.fromkeys(token for token in self.tokens if token.is_content))

    @cached_property
    def names(self) -> list[Token]:
        return [token for token in self.content if token.kind is Kind.NAME]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(token.word for token in self.tokens)

    @property
    def is_hedged(self) -> bool:
        return bool(self.words & english.HEDGES)


def read(prose: str, is_defined: Callable[[str], bool] = lambda _: False) -> Sentence:
    spelled = _CAPITALISED_NAME.sub(lambda name: name[0].lower(), prose)
    spelled = re.sub(
        r"\b(?:base|parent) class\b", "superclass", spelled.replace("whether or not", "regardless")
    )
    spelled = _LEADING_NAME.sub(lambda name: f"`{name[0]}`" if is_defined(name[0]) else name[0], spelled)
    return Sentence(prose, tuple(token for found in _TOKEN.finditer(spelled) for token in _tokens(found)))


def text_of(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens).replace(" ,", ",")


def exact(name: str) -> str:
    """The term for a name as it is spelled, which no stem can equal."""
    lower = name.lower()
    return "=none" if lower in NOTHINGS else f"={lower if lower in TRUTHS else name}"


def number_term(number: str) -> str:
    digits = number.replace(",", "").replace("_", "").lower()
    return f"#{int(digits[:40], 16) if digits.startswith('0x') else re.sub(r'[.]0+$', '', digits)}"


@lru_cache(maxsize=1 << 14)
def terms_of(text: str) -> frozenset[str]:
    text = text[:LONGEST_TEXT]
    return frozenset([*terms(text), *map(exact, words(text)), *map(number_term, NUMBER.findall(text))])


def _tokens(found: re.Match[str]) -> Iterator[Token]:
    kind = found.lastgroup
    text = found[kind] if kind else ""
    if kind in ("code", "quoted", "single"):
        yield _marked(text, kind == "code")
    elif kind == "word":
        yield _unmarked(text, is_first=not any(map(str.isalnum, found.string[: found.start()])))
    elif kind == "negation":
        yield Token(Kind.WORD, "not")
    elif kind:
        yield Token(Kind[kind.upper()], text)


def _unmarked(text: str, is_first: bool) -> Token:
    if text.lower() in TRUTHS | NOTHINGS and text != "none":
        return Token(Kind.CONSTANT, text)
    if text.isascii() and ((is_code_shaped(text) and not _ACRONYM.fullmatch(text)) or not text.isalnum()):
        return Token(Kind.NAME, text)
    is_plain = text[1:] == text[1:].lower() and (is_first or text[0] == text[0].lower() or text == "I")
    return Token(Kind.WORD if is_plain and text.isalpha() else Kind.PROPER, text)


def _marked(text: str, as_code: bool) -> Token:
    if NUMBER.fullmatch(text):
        return Token(Kind.NUMBER, text)
    if as_code and text.lower() in TRUTHS | NOTHINGS:
        return Token(Kind.CONSTANT, text)
    if as_code and _PATH.fullmatch(path := re.sub(r":\d+(-\d+)?$", "", text)):
        return Token(Kind.PATH, path)
    if (
        as_code
        and text[0] not in "\"'-."
        and _IDENTIFIER.search(text)
        and not re.fullmatch(r"[\w -]+[ -]\w+", text)
    ):
        return Token(Kind.NAME, text)
    return Token(Kind.LITERAL, text.strip("\"'") if as_code else text.rstrip(".,") or text)
