"""Cuts parameters and types out of the text of a declaration."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

LONGEST = 4000
TYPE_FIRST = ("java", "c", "cpp", "csharp", "objc", "dart", "groovy", "solidity", "php")
_SIGN = re.compile(r"=>|->|<-|[()\[\]{}<>,;:=|&?\n]")
_MODIFIERS = r"(?:@\w+(?:\([^()]*\))?\s+|(?:public|private|protected|readonly|override|mut|val|var|_) )*"
_NAME_FIRST = re.compile(rf"\s*{_MODIFIERS}(?P<rest>\*{{1,2}}|\.\.\.)?&?(?P<name>[\w$]+|(?=[{{\[]))")
_NAME_LAST = re.compile(r"\s*(?:final |const )?(?P<type>[^=]*?)[\s*&]*(?P<name>[\w$]+)(?:\[\])?\s*(?:=|\Z)")
_IN_GO = re.compile(r"\s*(?P<name>(?!chan\b)\w+)(?:\s+(?P<type>\S.*)|\s*\Z)", re.DOTALL)
_BEFORE_A_RESULT = re.compile(r"\s*(?:->|:|=>)\s*")
_GOES_ON = ("|", "&", "=>", "?", ":")


@dataclass(frozen=True)
class Parameter:
    start: int
    """Of its name or its pattern, within the list."""
    annotation: str


def outermost(text: str) -> Iterator[tuple[int, str]]:
    """The signs that lie in no bracket, with their places. It ends with a bracket that was not opened."""
    opened: list[str] = []
    for found in _SIGN.finditer(text, 0, LONGEST):
        sign = found[0]
        if not opened:
            yield found.start(), sign
        if sign in "([{" or (sign == "<" and text[found.start() - 1 : found.start()] != " "):
            opened.append(sign)
        elif sign == ">" and opened[-1:] == ["<"]:
            opened.pop()
        elif sign in ")]}":
            while opened and opened.pop() == "<":
                pass


def split(text: str, separators: str = ",") -> list[str]:
    cuts = [-1, *(place for place, sign in outermost(text) if len(sign) == 1 and sign in separators)]
    return [text[start + 1 : end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def bracketed(text: str) -> tuple[str, str]:
    """What the bracket that starts a text holds, and what follows it."""
    end = next((place + 1 for place, sign in outermost(text[1:]) if sign in ")]}>"), len(text))
    return text[1:end], text[end + 1 :]


def leading_type(text: str) -> str:
    """The type that a text starts with."""
    for place, sign in outermost(text):
        before = text[:place].rstrip()
        goes_on = not before or before.endswith(_GOES_ON)
        if sign == "\n":
            is_end = not goes_on and not text[place : place + 80].lstrip().startswith(("|", "&"))
        elif sign == "{":
            is_end = not goes_on and text[place - 1] == " "
        else:
            is_end = not before.endswith(")") if sign == "=>" else sign in ",;:=)]}>"
        if is_end:
            return before.strip()
    return text[:LONGEST].strip()


def result_type(text: str, language: str) -> str:
    """`text` follows a list of parameters."""
    if language == "go":
        return "" if text.lstrip(" ").startswith(("{", "\n")) else leading_type(text)
    sign = _BEFORE_A_RESULT.match(text)
    is_body = sign and language in ("python", "notebook") and "->" not in sign[0]
    return leading_type(text[sign.end() :]) if sign and not is_body else ""


@lru_cache(maxsize=1 << 10)
def parameters(text: str, language: str) -> list[Parameter]:
    """`text` is what the brackets hold."""
    found, start = [], 0
    for piece in split(text):
        if piece.strip():
            place, annotation = _parameter(piece, language)
            found.append(Parameter(start + place, annotation))
        start += len(piece) + 1
    return _with_shared_types(text, found) if language == "go" else found


def _parameter(piece: str, language: str) -> tuple[int, str]:
    if language == "go" or language in TYPE_FIRST:
        found = (_IN_GO if language == "go" else _NAME_LAST).match(piece)
        return (found.start("name"), (found["type"] or "").strip()) if found else (0, "")
    if not (found := _NAME_FIRST.match(piece)):
        return 0, ""
    sign = next(((place, sign) for place, sign in outermost(piece) if sign in (":", "=")), (0, ""))
    annotation = leading_type(piece[sign[0] + 1 :]) if sign[1] == ":" else ""
    is_spread = found["rest"] and found["rest"] != "..."
    return found.start("name"), f"list[{annotation}]" if is_spread else annotation


def _with_shared_types(text: str, found: list[Parameter]) -> list[Parameter]:
    """In `a, b int` both are integers, and `(int, error)` has no names."""
    if not any(one.annotation for one in found):
        return [Parameter(-1, piece.strip()) for piece in split(text) if piece.strip()]
    types = [one.annotation for one in found]
    return [Parameter(one.start, next(filter(None, types[n:]), "")) for n, one in enumerate(found)]
