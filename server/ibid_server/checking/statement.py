"""Reads a sentence: the names, numbers, literals and words that lines have to bear out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from ibid_indexer.terms import words
from ibid_server.query import english
from ibid_server.query.words import is_code_shaped

_EXTENSIONS = (
    "c|cc|cfg|cpp|cs|css|go|h|hpp|html|ini|java|js|json|jsx|kt|lock|md|mjs|php|py|rb|rs|rst|sh|sql|toml|ts|tsx"
    "|txt|xml|yaml|yml"
)
_PATH = re.compile(rf"(?:[\w.-]+/)*[\w-][\w.-]*\.(?:{_EXTENSIONS})(?![\w(]|\.\w)")
NUMBER = re.compile(r"(?<![\w.])(?:0[xX][\da-fA-F]+|\d{1,3}(?:,\d{3})+(?!\d)|\d[\d_]*(?:\.\d+)*)")
_TOKEN = re.compile(
    r"`(?P<code>[^`]+)`|[\"\u201c](?P<quoted>[^\"\u201d]+)[\"\u201d]|(?<!\w)['\u2018](?P<single>[^']+)'(?!\w)"
    rf"|(?P<path>(?<![\w./-]){_PATH.pattern})(?::\d+(?:-\d+)?)?|(?P<number>{NUMBER.pattern})"
    r"|(?P<negation>\b\w+n't)|\b(?:e\.g|i\.e)\b|'s\b"
    r"|(?P<word>[^\W\d]\w*(?:(?:\.|::|->)[^\W\d]\w*)*(?:\(\))?)|(?P<pause>[,;:|()\u2014]| - )"
)
_IDENTIFIER = re.compile(r"(?<!\w)[^\W\d]\w*")
_DOTTED = re.compile(r"[@.]?(\w+(?:(?:\.|::|->)\w+)*)!?(?:[(<\[].*| ?=.*)?")
_CAPITALISED_NAME = re.compile(r"^\s*[A-Z][a-z0-9]+(?:_[a-z0-9]+)+\b")
"""A writer gives even `load_cache` a capital at the start of a sentence."""
_CONSTANTS = frozenset({"true", "false", "none", "null", "nil"})


class Kind(Enum):
    WORD = auto()
    NAME = auto()
    NUMBER = auto()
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

    @property
    def stems(self) -> list[str]:
        return [english.stem(word) for word in words(self.text)]

    @cached_property
    def identifiers(self) -> list[str]:
        return _IDENTIFIER.findall(self.text) if self.kind is Kind.NAME else []

    @property
    def symbol(self) -> str:
        """`send` for `Session.send(request)`; empty for a command or an expression."""
        return "".join(self._dotted[-1:])

    @property
    def owner(self) -> str:
        return "".join(self._dotted[-2:-1])

    @property
    def _dotted(self) -> list[str]:
        found = _DOTTED.fullmatch(self.text) if self.kind is Kind.NAME else None
        return _IDENTIFIER.findall(found[1]) if found else []

    @property
    def is_exact(self) -> bool:
        return self.kind not in (Kind.WORD, Kind.PAUSE)

    @property
    def is_content(self) -> bool:
        return self.is_exact or (self.kind is Kind.WORD and english.is_content(self.text))

    @cached_property
    def needs(self) -> list[frozenset[str]]:
        """The token is in some lines when they hold one term of each of these sets."""
        match self.kind:
            case Kind.NAME:
                spelled = [
                    frozenset({exact(name), exact(name.removesuffix("s"))}) for name in self.identifiers
                ]
                return spelled + [frozenset({number_term(number)}) for number in NUMBER.findall(self.text)]
            case Kind.NUMBER:
                return [frozenset({number_term(self.text)})]
            case Kind.LITERAL | Kind.PATH:
                return [frozenset({stem}) for stem in self.stems if stem]
            case _:
                return [english.forms(self.word)]

    def is_in(self, terms: frozenset[str] | set[str]) -> bool:
        return all(not need.isdisjoint(terms) for need in self.needs)


@dataclass(frozen=True)
class Statement:
    text: str
    tokens: tuple[Token, ...]

    @cached_property
    def content(self) -> list[Token]:
        return list(dict.fromkeys(token for token in self.tokens if token.is_content))

    @cached_property
    def names(self) -> list[Token]:
        return self.of_kind(Kind.NAME)

    def of_kind(self, kind: Kind) -> list[Token]:
        return [token for token in self.content if token.kind is kind]

    @cached_property
    def clauses(self) -> list[list[Token]]:
        clauses: list[list[Token]] = [[]]
        for token in self.tokens:
            if token.kind is Kind.PAUSE or token.word in english.JOINTS:
                clauses.append([])
            if token.kind is not Kind.PAUSE:
                clauses[-1].append(token)
        return [clause for clause in clauses if clause]

    @property
    def is_flat(self) -> bool:
        """Whether it says how things are, with no condition or hedge."""
        return not any(token.word in english.CONDITIONS | english.HEDGES for token in self.tokens)


def read(prose: str) -> Statement:
    spelled = _CAPITALISED_NAME.sub(lambda name: name[0].lower(), prose)
    return Statement(prose, tuple(token for found in _TOKEN.finditer(spelled) for token in _tokens(found)))


def text_of(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens)


def exact(name: str) -> str:
    """The term for a name as it is spelled, which no stem can equal."""
    return f"={name.lower() if name.lower() in _CONSTANTS else name}"


def number_term(number: str) -> str:
    digits = number.replace(",", "").replace("_", "").lower()
    return f"#{int(digits[:40], 16) if digits.startswith('0x') else re.sub(r'[.]0+$', '', digits)}"


def _tokens(found: re.Match[str]) -> Iterator[Token]:
    kind = found.lastgroup
    text = found[kind] if kind else ""
    if kind in ("code", "quoted", "single"):
        yield _marked(text, kind == "code")
    elif kind == "word":
        as_code = is_code_shaped(text) or not text.isalnum() or text in ("True", "False", "None")
        yield Token(Kind.NAME if as_code and text.isascii() else Kind.WORD, text)
    elif kind == "negation":
        yield Token(Kind.WORD, "not")
    elif kind:
        yield Token(Kind[kind.upper()], text)


def _marked(text: str, as_code: bool) -> Token:
    if NUMBER.fullmatch(text):
        return Token(Kind.NUMBER, text)
    if as_code and _PATH.fullmatch(path := re.sub(r":\d+(-\d+)?$", "", text)):
        return Token(Kind.PATH, path)
    if as_code and text[0] not in "\"'-" and _IDENTIFIER.search(text):
        return Token(Kind.NAME, text)
    return Token(Kind.LITERAL, text.strip("\"'") if as_code else text.rstrip(".,") or text)
