"""Reads an expression such as `(await shop.carts[0]).total()` as the steps that lead to its value."""

import re
from enum import Enum, auto
from typing import NamedTuple

from ibid_indexer.chunking.languages import ECMA
from ibid_server.corpus.resolution.signatures import leading_type, split
from ibid_server.corpus.resolution.source import NEAR, Site, Source

MOST_STEPS, DEEPEST = 60, 6
_PREFIX = re.compile(r"\s*(?:(?P<wait>await )|(?P<new>new )|[&*]+(?:mut )?|async |try )*")
_NAME = re.compile(r"[^\W\d][\w$]*|\$[\w$]*")
_LITERAL = re.compile(r'[a-z]{0,2}"[^"]*"|\d[\w]*')
_MEMBER = re.compile(r"[!?]?\s*(?:\?\.|\.|::|->)\s*(#?[^\W\d][\w$]*|\$[\w$]*)")
_ARGUMENTS = re.compile(r"(?:!|\?\.|(?:::)?<[^()\n;]{1,200}>)?\(")
_INDEX = re.compile(r"(?:!|\?\.)?\[")
_PLACE = re.compile(r"\d{1,9}")
_FUNCTION = re.compile(r"function\b[^(]{0,80}(?=\()|func(?=\()|(?:<[^()]{1,200}>)?(?=\()")
_ARROW = re.compile(r"\s*(?::[^;{}=]{1,200})?=>")
_CONVERSION = re.compile(r"(?:\w+\.)?cast\(|(?:make|new)\(")
_CHOICE = re.compile(r"\s+(?:\?|&&|and)\s")
_CAST = re.compile(r"!? as (?!const\b)(?:unknown as |any as )?")
_OPERATOR = re.compile(r" (?:[-+*/%<>]|[=!]=|in |is |instanceof )")
_LAST_NAME = re.compile(r"[\w$]+\Z")
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)(?:::)?<[^()\n;]{1,200}>\Z|(?:!|\?\.)\Z")
_KEYWORDS = ("return", "await", "yield", "in", "not", "and", "or", "if", "else", "typeof")


class Action(Enum):
    NAME = auto()
    TYPE = auto()
    """Its text is the type of all that came before."""
    LITERAL = auto()
    OBJECT = auto()
    FUNCTION = auto()
    """An anonymous one, at its parameters."""
    MEMBER = auto()
    CALL = auto()
    ITEM = auto()
    """Of a collection."""
    PART = auto()
    """Of a tuple. Its text is the place."""
    OPEN = auto()
    """`await` or `with`."""


class Step(NamedTuple):
    action: Action
    offset: int = 0
    text: str = ""


def steps_from(site: Site, stop: int | None = None, depth: int = 0) -> tuple[list[Step], int]:
    """And where they end. There are none if it cannot be read."""
    source, text = site.source, site.source.text
    prefix = _PREFIX.match(text, site.offset)
    if not prefix or depth > DEEPEST:
        return [], site.offset
    steps, end = _first(site.at(prefix.end()), bool(prefix["new"]), depth)
    while steps and len(steps) < MOST_STEPS and (stop is None or end < stop):
        if not (following := _following(source, end)):
            break
        steps, end = steps + following[0], following[1]
    steps += [Step(Action.OPEN)] * bool(steps and prefix["wait"])
    if stop is not None:
        return steps if end >= stop else [], end
    if choice := _CHOICE.match(text, end):
        return steps_from(site.at(choice.end()), None, depth + 1)
    if source.language in ECMA and (cast := _CAST.match(text, end)):
        return [Step(Action.TYPE, end, leading_type(text[cast.end() : cast.end() + NEAR]))], end
    return [] if _OPERATOR.match(text, end) else steps, end


def steps_before(site: Site) -> list[Step]:
    """Of the expression that ends at a site."""
    return steps_from(site.at(start_before(site)), site.offset)[0]


def receiver_end(site: Site) -> Site | None:
    """Where the expression ends whose member is named at a site."""
    text, offset = site.source.text, site.offset
    start = max(offset - NEAR, 0)
    last = text[start:offset].rstrip().removesuffix("#")
    if not last.endswith((".", "::", "->")) or last.endswith(".."):
        return None
    if last.endswith("->") and (text[offset - 1] != ">" or site.source.language in ("python", "rust")):
        return None
    owner = last[: -1 if last[-1] == "." else -2].rstrip()
    return site.at(start + len(owner.rstrip("!?")))


def start_before(site: Site) -> int:
    """Where the expression starts that ends at a site."""
    source, text, start = site.source, site.source.text, site.offset
    for _ in range(MOST_STEPS):
        if start and text[start - 1] in ")]}" and source.partner(start - 1) < start - 1:
            start = source.partner(start - 1)
            if extra := _TYPE_ARGUMENTS.search(text, max(start - NEAR, 0), start):
                start = extra.start()
            # Go asserts a type with `.(Type)`.
            start -= source.language == "go" and text.endswith(".", 0, start)
        elif text.endswith('"', 0, start):
            return max(text.rfind('"', 0, start - 1), 0)
        elif (name := _LAST_NAME.search(text, max(start - 80, 0), start)) and name[0] not in _KEYWORDS:
            if not (receiver := receiver_end(site.at(name.start()))):
                return name.start() - 4 * text.endswith("new ", 0, name.start())
            start = receiver.offset
        else:
            break
    return start


def _first(site: Site, is_made: bool, depth: int) -> tuple[list[Step], int]:
    source, text, start = site.source, site.source.text, site.offset
    if literal := _LITERAL.match(text, start):
        return [Step(Action.LITERAL)], literal.end()
    if (head := _FUNCTION.match(text, start)) and _is_function(source, head):
        return [Step(Action.FUNCTION, head.end())], start
    if (call := _CONVERSION.match(text, start)) and source.language not in ECMA:
        end = source.partner(call.end() - 1)
        return [Step(Action.TYPE, start, split(source.written[call.end() : end])[0])], end + 1
    if text.startswith(("(", "[", "{"), start):
        end = source.partner(start) + 1
        if text[start] == "(":
            return steps_from(site.at(start + 1), None, depth + 1)[0], end
        is_object = text[start] == "{" and source.language in ECMA
        return [Step(Action.OBJECT if is_object else Action.LITERAL, start)], end
    if not (name := _NAME.match(text, start)):
        return [], start
    if is_made and (made := re.compile(r"[\w$.]+").match(text, start)) and made[0] != "this":
        return [Step(Action.TYPE, start, made[0])], made.end()
    return [Step(Action.NAME, start, name[0])], name.end()


def _is_function(source: Source, head: re.Match[str]) -> bool:
    return head[0].startswith("func") or bool(_ARROW.match(source.text, source.partner(head.end()) + 1))


def _following(source: Source, start: int) -> tuple[list[Step], int] | None:
    text = source.text
    if member := _MEMBER.match(text, start):
        return [Step(Action.MEMBER, member.start(1), member[1])], member.end()
    if call := _ARGUMENTS.match(text, start):
        return [Step(Action.CALL, call.end() - 1)], source.partner(call.end() - 1) + 1
    if index := _INDEX.match(text, start):
        end = source.partner(index.end() - 1)
        inside = text[index.end() : end]
        step = Step(Action.PART, start, inside) if _PLACE.fullmatch(inside) else Step(Action.ITEM)
        return [] if ":" in inside else [step], end + 1
    if source.language == "go" and text.startswith(".(", start):
        end = source.partner(start + 1)
        return [Step(Action.TYPE, start, text[start + 2 : end])], end + 1
    if source.language == "go" and text.startswith("{", start):
        return [], source.partner(start) + 1
    return None
