"""What a function's own code says of a name: whether it is a local variable, and of which type."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ibid_server.corpus.symbols import qualifier_before

LONGEST_LINE = 500
_TYPE_FIRST = ("java", "c", "cpp", "csharp", "objc", "dart", "groovy", "solidity")
_UNDECLARED = ("python", "notebook", "ruby")
# In these `(name` opens a call, even on a function's first line.
_WITHOUT_PARAMETER_LISTS = ("clojure", "haskell", "ocaml", "nix", "powershell", "cmake", "graphql")
_SUPER = re.compile(r"\b(?:super(?:\([\w, ]*\))?\.|parent::)\Z")
_JUST_MADE = re.compile(r"\b([A-Z]\w*)(?:\.new)?\([^()]*\)\.\Z")
_MODULE_PATH = re.compile(r"\b(?:crate|super|self)::\Z")
_OTHER_DOTS = {
    language: re.compile(rf"([\w-]+){sign}\Z")
    for language, sign in {"erlang": ":", "lua": ":", "clojure": "/"}.items()
}
_TYPE = r"(?:\w+(?:\.|::))?([A-Z]\w*[a-z]\w*)"


def receiver_before(line: str, column: int, language: str) -> str:
    """Like `qualifier_before`, but it knows `super().name`, `Type().name` and `crate::name`."""
    start = max(column - 100, 0)
    if language in _OTHER_DOTS and (owner := _OTHER_DOTS[language].search(line, start, column)):
        return owner[1]
    if not line.endswith((".", "::", "->"), 0, column) or line.endswith("...", 0, column):
        return ""
    if _SUPER.search(line, start, column):
        return "super"
    if made := _JUST_MADE.search(line, start, column):
        return made[1]
    return "" if _MODULE_PATH.search(line, start, column) else qualifier_before(line, column)


@lru_cache(maxsize=1 << 12)
def binds(line: str, name: str, language: str) -> bool:
    """Whether a line inside a function makes a variable of that name."""
    own = rf"(?<![\w.$@]){re.escape(name)}\b"
    forms = [
        rf"\b(?:let|const|var|val|for|lambda)\b(?:(?! in | of )[\w\s,(\[{{])*{own}(?![.(])",
        rf"{own}[\w, ]*:=|{own}[\w, ]*\)? ?=>|[({{o] ?\|[\w, &]*{own}[\w, ]*\|",
    ]
    if language in _UNDECLARED:
        forms.append(rf"^\s*(?:\w+, )*{own}(?:, \w+)*(?:: [^=]+)? =(?!=)|\bas {own}")
    if language in _TYPE_FIRST:
        forms.append(rf"(?:^|[(,])\s*(?!return|else|throw)(?:[\w<>\[\]]+ )+\**{own} ?[=;:]")
    return bool(re.search("|".join(forms), line[:LONGEST_LINE]))


def is_local(lines: Sequence[str], name: str, language: str) -> bool:
    """`lines` are a function's code, from its signature to the line that uses the name."""
    if (name[0].isupper() and language != "go") or language in _WITHOUT_PARAMETER_LISTS:
        return False
    own = re.escape(name)
    if any(re.match(rf"\s*global\b.*\b{own}\b", line) for line in lines if "global" in line):
        return False
    if language in _TYPE_FIRST:
        parameter = rf"[\w>\]] [*&]*{own}\s*[,)=\[]"
    else:
        parameter = rf"[(,{{]\s*(?:[*&.]{{1,3}}|mut )?{own}\b(?![.(\[])"
    if name[0].islower() and re.search(parameter, _signature(lines)):
        return True
    earlier = lines[:-1] if language in _UNDECLARED else _in_open_blocks(lines)
    return any(binds(line, name, language) for line in earlier if name in line)


def declared_type(lines: Sequence[str], variable: str, language: str) -> str:
    """By the last of the lines that declares the variable or assigns to it."""
    own = rf"(?<![\w.]){re.escape(variable)}\b"
    forms = [
        rf"{own}: &?(?:mut |dyn )*{_TYPE}",
        rf"\b{_TYPE} [$*&]?{own} ?[,)=;]",
        rf"{own} :?= (?:new |&)?{_TYPE}(?: ?\{{|\.new\b|::new\b)",
        rf"{own} = new {_TYPE}",
    ]
    if language == "go":
        forms.append(rf"(?:[(,] ?|var ){own} \*?(?:\w+\.)?(\w+)")
    else:
        forms.append(rf"{own} = {_TYPE}\([^()]*\)(?!\.)")
    pattern = re.compile("|".join([*forms, rf"{own} :?= "]))
    for line in reversed(lines):
        if variable in line and (found := pattern.search(line[:LONGEST_LINE])):
            return next(filter(None, found.groups()), "")
    return ""


def _signature(lines: Sequence[str]) -> str:
    """Up to the line on which its brackets close, without a body that starts there."""
    text = ""
    for line in lines[:40]:
        text += line[:LONGEST_LINE]
        if text.count("(") <= text.count(")"):
            break
    return re.split(r"\)(?::| ?\{| ?=>| ->)", text)[0] + ")"


def _in_open_blocks(lines: Sequence[str]) -> Iterator[str]:
    """Those before the last, but for the blocks that have ended."""
    depth = len(lines[-1]) - len(lines[-1].lstrip())
    for line in reversed(lines[:-1]):
        own = len(line) - len(line.lstrip())
        if line.strip() and own <= depth:
            if own < depth or not line.rstrip().endswith("{"):
                yield line
            depth = own
