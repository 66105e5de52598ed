"""Ignore files, with git's glob syntax and precedence.

A rule here judges one entry and never what lies below it; the walk prunes ignored folders. That is
how git does it, and it is what makes `!` behave the same.

pathspec (1.1.1) cannot do this job. It disagrees with `git ls-files` on `[[:digit:]]`, `[\\]]` and `d/***/b`,
raises on lines that git passes over, and without RE2 hangs on `*a*a*…*b`: see `test_ignore.py`.
"""

import re
import string
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ibid_indexer.errors import SkippedError
from ibid_indexer.text import decode

_WILDCARD = re.compile(r"[*?\[\\]")
_WITHOUT_TRAILING_SPACES = re.compile(r"(?:\\.?|[^\\ ]| ++(?!\Z))*+", re.DOTALL)
_NEVER = "(?!)"
_TOKEN = re.compile(r"\*+|\\.|\[[!^]?+\]?+(?:\[:[^\]]*:\]|\\.|[^\]\\])*+\]|.", re.DOTALL)
_MEMBER = re.compile(r"\[:([^\]]*):\]|(\\.|.)(?:-(\\.|.))?", re.DOTALL)
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": re.escape(string.punctuation),
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


@dataclass(frozen=True, slots=True)
class _Rule:
    glob: str
    negated: bool
    folders_only: bool
    anchored: bool


class Rules:
    """The rules of one ignore file."""

    def __init__(self, content: bytes, ignore_case: bool) -> None:
        self.rules = [rule for line in reversed(_lines(content)) if (rule := _parse(line))]
        self._ignore_case = ignore_case
        # Few entries match any rule. Most globs are `name` or `*.suffix`, which show that with no expression.
        loose = {rule.glob for rule in self.rules if not rule.anchored}
        names = {glob for glob in loose if not _WILDCARD.search(glob)}
        suffixes = {glob for glob in loose if glob.startswith("*") and not _WILDCARD.search(glob, 1)}
        self._names = {name.lower() for name in names}
        self._suffixes = tuple(glob[1:].lower() for glob in suffixes)
        self._others = _compile(loose - names - suffixes, ignore_case)
        self._paths = _compile([rule.glob for rule in self.rules if rule.anchored], ignore_case)

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether the last matching rule ignores the path; None if no rule matches."""
        if not path.isascii():
            # git matches bytes, so `?` is one byte of an accented letter.
            path = path.encode("utf-8", "surrogateescape").decode("latin-1")
        name = path.rpartition("/")[2]
        is_listed = name.lower() in self._names or name.lower().endswith(self._suffixes)
        if not (is_listed or self._others.fullmatch(name) or self._paths.fullmatch(path)):
            return None
        for rule, expression in self._compiled:
            if (is_folder or not rule.folders_only) and expression.fullmatch(path if rule.anchored else name):
                return not rule.negated
        return None

    @cached_property
    def _compiled(self) -> list[tuple[_Rule, re.Pattern[str]]]:
        return [(rule, _compile([rule.glob], self._ignore_case)) for rule in self.rules]


_parse_file = lru_cache(maxsize=1024)(Rules)


@dataclass(frozen=True, slots=True)
class RuleStack:
    """Ignore files, strongest first, each with the length of the folder's path that it is relative to."""

    layers: tuple[tuple[int, Rules], ...] = ()

    def push(self, folder: str, content: bytes, ignore_case: bool) -> "RuleStack":
        """Add an ignore file. `folder` is absolute and ends with a slash."""
        rules = _parse_file(content, ignore_case)
        return RuleStack(((len(folder), rules), *self.layers)) if rules.rules else self

    def ignores(self, location: str, is_folder: bool) -> bool:
        for start, rules in self.layers:
            verdict = rules.verdict(location[start:], is_folder)
            if verdict is not None:
                return verdict
        return False


def _lines(content: bytes) -> list[str]:
    """As UTF-8, a byte to a character. git passes over a file in UTF-16, but its writer meant it."""
    with suppress(SkippedError):
        content = decode(content).encode()
    text = content.decode("latin-1")
    # Among LFs a lone CR ends no line: `Icon\r` is the name of a file on macOS.
    return [line.removesuffix("\r") for line in text.split("\n" if "\n" in text else "\r")]


def _parse(line: str) -> _Rule | None:
    kept = _WITHOUT_TRAILING_SPACES.match(line)
    if not kept or line.startswith("#"):
        return None
    body = kept[0].removeprefix("!")
    glob = body.removesuffix("/")
    if not glob:
        return None
    return _Rule(
        glob.removeprefix("/"), line.startswith("!"), folders_only=glob != body, anchored="/" in glob
    )


def _compile(globs: Iterable[str], ignore_case: bool) -> re.Pattern[str]:
    flags = re.DOTALL | re.ASCII | (re.IGNORECASE if ignore_case else re.NOFLAG)
    return re.compile("|".join(map(translate, globs)) or _NEVER, flags)


def translate(glob: str) -> str:
    """A glob as an expression for `fullmatch`. A malformed glob matches nothing, as in git."""
    runs = [""]
    *folders, last = _segments(glob)
    for segment in folders:
        if _is_globstar(segment):
            runs.append("")
        else:
            runs[-1] += _segment(segment) + "/"
    runs[-1] += ".+" if _is_globstar(last) else _segment(last)
    return _join(runs, gap="(?:[^/]+/)*")


def _segments(glob: str) -> list[list[str]]:
    segments: list[list[str]] = [[]]
    for token in _TOKEN.findall(glob):
        if token in ("/", "\\/"):
            segments.append([])
        else:
            segments[-1].append(token)
    return segments


def _is_globstar(segment: list[str]) -> bool:
    return len(segment) == 1 and segment[0].startswith("**")


def _segment(tokens: list[str]) -> str:
    runs = [""]
    for token in tokens:
        if token.startswith("*"):
            runs.append("")
        else:
            runs[-1] += _character(token)
    return _join(runs, gap="[^/]*")


def _join(runs: list[str], gap: str) -> str:
    """Inner runs take their first match for good, so that `*a*a*a*a*b` cannot take exponential time."""
    if len(runs) == 1:
        return runs[0]
    inner = "".join(f"(?>{gap}?{run})" for run in runs[1:-1])
    return runs[0] + inner + gap + runs[-1]


def _character(token: str) -> str:
    if token == "?":
        return "[^/]"
    if token in ("[", "\\"):
        return _NEVER
    return _bracket(token[1:-1]) if token.startswith("[") else re.escape(token[-1])


def _bracket(body: str) -> str:
    negated = body.startswith(("!", "^"))
    members = ""
    for match in _MEMBER.finditer(body[negated:]):
        name, low, high = match.groups()
        if name is not None and name not in _CLASSES:
            return _NEVER
        members += _CLASSES[name] if name else _range(low[-1], (high or low)[-1])
    return f"[^/{members}]" if negated else f"(?!/)[{members}]"


def _range(low: str, high: str) -> str:
    return f"{re.escape(low)}-{re.escape(high)}" if low < high else re.escape(low)
