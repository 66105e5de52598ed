"""What is known to hold where a statement runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ibid_server.corpus.statements import Kind, Statement

MOST_EARLIER = 12
_IF = re.compile(r"(?:\} ?)?(?:else ?|el|els)?(if|unless|while)\b(.*)")
_ELSE = re.compile(r"(?:\} ?)?(?:else|elif|elsif)\b")
_CASE = re.compile(r"(?:\} ?)?(?:except|catch|rescue|case|when|default)\b|.* =>(?: \{)?$")
_EXIT = re.compile(r"(?:return|raise|throw|continue|break|next|panic)\b")
_NEGATIVE = re.compile(
    r"""(?<![\w)])!(?!=)|!=|(?:[=!]=|\bis(?: not)?) ?(?:0\b|""|'')"""
    r"""|\b(?:not|None|null|nil|nullptr|NULL|undefined|[Ff]alse)\b"""
    r"|[eE]mpty|is_none|isUndefined"
)
_NOT_ZERO = re.compile(r"""(?:!=|\bis not) ?(?:0\b|""|'')""")
_JOINT = re.compile(r" (and|or|&&|\|\|) ")
_FALLBACK = re.compile(r"(?P<start>(?:return|.*?[^=!<>]=) )(?P<test>.+) (?:\|\||\?\?|\?:|or) (?P<no>.+)")
_BRANCHING = [
    re.compile(pattern)
    for pattern in (
        r"(?P<start>(?:return|.*?[^=!<>]=|\w+:) )?(?P<test>[^?]+) \? (?P<yes>.+?) : (?P<no>.+)",
        r"(?P<start>(?:return|.*?[^=!<>]=) )(?P<yes>.+?) if (?P<test>.+?) else (?P<no>.+)",
        r"(?P<start>)(?:\} )?(?:else )?if \((?P<test>.+?)\) \{? ?(?P<yes>[\w$][^{]*;) ?\}?(?P<no>)",
        r"(?P<start>)(?P<yes>(?:(?! for ).)+?) (?:if|(?P<denied>unless)) (?P<test>.+)(?P<no>)",
    )
]


@dataclass(frozen=True)
class Guard:
    """One side of an `and` or an `or`."""

    statement: Statement
    text: str
    is_met: bool | None
    """Whether what it names is there or true. None where the code has no yes or no, as in a `catch`."""
    joint: str = ""
    is_passed: bool = False
    """It belongs to an earlier branch, which was not taken."""


def guards_of(one: Statement) -> Iterator[Guard]:
    """The nearest first."""
    for inner in (one, *one.ancestors()):
        if inner.is_function:
            return
        if inner is not one and (found := _IF.match(text_of(inner))):
            yield from sides(inner, found[2], found[1] != "unless")
        elif inner is not one and (_CASE.match(inner.code) or inner.is_guard):
            yield Guard(inner, text_of(inner), None)
        yield from _passed(inner)


def branches_of(one: Statement) -> Iterator[tuple[str, list[Guard]]]:
    """A statement that chooses within itself, as `a ? b : c` does, is two."""
    text = text_of(one)
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _BRANCHING)), None)
    if not found or one.children or not re.search(r" \? |\b(?:if|unless)\b", one.code):
        yield text, []
        if fallback := _FALLBACK.fullmatch(text):
            yield fallback["start"] + fallback["no"], sides(one, fallback["test"], False)
        return
    is_true = not found.groupdict().get("denied")
    for branch, outcome in (("yes", is_true), ("no", not is_true)):
        if found[branch]:
            yield (found["start"] or "") + found[branch], sides(one, found["test"], outcome)


def sides(one: Statement, test: str, outcome: bool, is_passed: bool = False) -> list[Guard]:
    pieces = _JOINT.split(test)
    joints = {"and" if joint in ("and", "&&") else "or" for joint in pieces[1::2]}
    joint = joints.pop() if len(joints) == 1 else ""
    joint = joint if outcome or not joint else {"and": "or", "or": "and"}[joint]
    return [Guard(one, side, _is_positive(side) == outcome, joint, is_passed) for side in pieces[::2]]


def text_of(one: Statement) -> str:
    """On one line, and without a comment at a line's end."""
    lines = range(one.start - 1, one.end)
    return " ".join(" ".join(one.file.lines[n][: len(one.file.code[n].rstrip())] for n in lines).split())[
        :600
    ]


def _is_positive(test: str) -> bool:
    return (len(_NEGATIVE.findall(test)) + len(_NOT_ZERO.findall(test))) % 2 == 0


def _passed(one: Statement) -> Iterator[Guard]:
    """The earlier branches of its `if`, and the earlier tests that would have left the block."""
    siblings = one.parent.children if one.parent else []
    earlier = [other for other in siblings if other.place < one.place and other.kind is Kind.CODE]
    in_else = bool(_ELSE.match(one.code))
    for other in reversed(earlier[-MOST_EARLIER:]):
        if other.children and (found := _IF.match(text_of(other))):
            if in_else or _EXIT.match(other.children[-1].code):
                yield from sides(other, found[2], found[1] == "unless", not in_else)
        else:
            text, guards = next(branches_of(other))
            yield from (
                Guard(other, own.text, not own.is_met, "", True) for own in guards if _EXIT.match(text)
            )
        in_else = in_else and bool(_ELSE.match(other.code))
