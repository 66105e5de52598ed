"""Tells code from its comments and strings, and keeps every character in its line and column.

A comment becomes spaces. A string becomes `HIDDEN` characters between double quotes.
"""

import re

HIDDEN = "\0"
_DOUBLE = r'(?<!\\)"(?:\\.|[^"\\\n])*+"'
_SINGLE = r"(?<![&<\\])'(?:\\.|[^'\\\n])*+'(?!\w)"
_QUOTES = f"{_DOUBLE}|{_SINGLE}"
_TRIPLE = r"(?s:\"\"\".*?\"\"\"|'''.*?''')"
_HASH = r"(?<![$\w{])\#.*"
_BLOCK = r"(?s:/\*.*?(?:\*/|\Z))"
_SLASHES = rf"(?<![\\:])//.*|{_BLOCK}"
_TEMPLATE = r"(?<!\\)`(?:\\.|\$\{(?:[^{}]|\{[^{}]*+\})*+\}|[^`\\])*+`"
_REGEX = r"(?:(?<=[(=,:!])|(?<=[(=,:&|?] )|(?<=return ))/(?![>*])(?:\\.|\[[^]\n]{0,80}\]|[^/\\\n]){1,300}+/"
_HEREDOC = r"<<[~<-]['\"]?(?P<mark>[A-Z_]{2,30})\b.*+(?s:.*?)(?:\n[ \t]*(?P=mark)\b|\Z)"
_RAW = r'\br(?P<hashes>\#{0,9})"(?s:.*?)(?:"(?P=hashes)|\Z)'


def _lexer(comments: str, strings: str) -> re.Pattern[str]:
    return re.compile(f"(?P<comment>{comments})|{strings}")


_LIKE_C = _lexer(_SLASHES, f"{_TRIPLE}|`[^`]*+`|{_QUOTES}")
_LIKE_PYTHON = _lexer(_HASH, f"(?P<long>{_TRIPLE})|{_QUOTES}")
_SCRIPT = _lexer(_SLASHES, f"{_TEMPLATE}|{_REGEX}|{_QUOTES}")
_MIXED = _lexer(
    rf"(?<!\S)(?://|\# ).*|(?<![\w/*.]){_BLOCK}|(?s:<!--.*?(?:-->|\Z))", rf"{_DOUBLE}|(?<!\w){_SINGLE}"
)
_LEXERS = {
    **dict.fromkeys(("python", "notebook", "bash", "makefile", "dockerfile"), _LIKE_PYTHON),
    **dict.fromkeys(("yaml", "toml", "ini"), _LIKE_PYTHON),
    **dict.fromkeys(("javascript", "typescript", "tsx"), _SCRIPT),
    **dict.fromkeys(("sql", "lua"), _lexer(f"--.*|{_BLOCK}", _QUOTES)),
    **dict.fromkeys(("text", "html", "vue", "xml", "cmake"), _MIXED),
    "ruby": _lexer(rf"{_HASH}|(?ms:^=begin.*?(?:^=end|\Z))", f"{_HEREDOC}|{_REGEX}|{_QUOTES}"),
    "php": _lexer(rf"{_SLASHES}|\#(?!\[).*", f"{_HEREDOC}|{_QUOTES}"),
    "rust": _lexer(_SLASHES, rf"""{_RAW}|(?<!\\)"(?s:\\.|[^"\\])*+"|'(?:\\.|[^'\\\n])'"""),
}
_NOT_LINE_BREAK = re.compile(r"[^\n]")
_BEFORE_DOCSTRING = re.compile(r"(?:\A|\n)[ \tru]*\Z")
_BEFORE_FORMAT = re.compile(r"(?:\br?[fF]r?|\$|=)\Z")
_BEFORE_EXPRESSION = re.compile(r"\s(?:[:@]|v-)[\w.:-]*=\Z")
_BRACES = re.compile(r"(?<!\{)\{(?!\{)(?:[^{}]|\{[^{}]*+\})*+\}")
_LOOKED_BACK = 120


def code_lines(text: str, language: str) -> tuple[list[str], set[int]]:
    """And which of them, counted from 0, belong to docstrings."""
    docstrings, line, counted = set[int](), 0, 0

    def blanked(found: re.Match[str]) -> str:
        nonlocal line, counted
        if _is_docstring(found):
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            docstrings.update(range(line, line + found[0].count("\n") + 1))
        return _blanked(found)

    return _LEXERS.get(language, _LIKE_C).sub(blanked, text).split("\n"), docstrings


def running_lines(text: str, language: str) -> list[str]:
    """Like `code_lines`, but with the expressions that strings hold, as in `f"{total(cart)}"`."""
    lexer = _LEXERS.get(language, _LIKE_C)

    def opened(found: re.Match[str]) -> str:
        shown = list(_blanked(found))
        for start, end in _expressions(found, language) if shown[0] == '"' else ():
            shown[start:end] = lexer.sub(_blanked, found[0][start:end])
        return "".join(shown)

    return lexer.sub(opened, text).split("\n")


def _blanked(found: re.Match[str]) -> str:
    if found["comment"] or _is_docstring(found):
        return _NOT_LINE_BREAK.sub(" ", found[0])
    closing = "\n" if found[0].endswith("\n") else '"'
    return '"' + _NOT_LINE_BREAK.sub(HIDDEN, found[0][1:-1]) + closing


def _is_docstring(found: re.Match[str]) -> bool:
    return found.lastgroup == "long" and _follows(_BEFORE_DOCSTRING, found)


def _follows(before: re.Pattern[str], found: re.Match[str]) -> bool:
    return bool(before.search(found.string, max(found.start() - _LOOKED_BACK, 0), found.start()))


def _expressions(found: re.Match[str], language: str) -> list[tuple[int, int]]:
    string = found[0]
    if language == "vue" and _follows(_BEFORE_EXPRESSION, found):
        return [(1, len(string) - 1)]
    if "{" not in string:
        return []
    spans = [braces.span() for braces in _BRACES.finditer(string)]
    # Svelte's attributes hold expressions after a mere `=`, and Python's keywords do not.
    if _follows(_BEFORE_FORMAT, found) and (language == "text" or found.string[found.start() - 1] != "="):
        return spans
    if language == "php":
        return [(start, end) for start, end in spans if string[start + 1] == "$" and string[0] != "'"]
    sign = "#" if language == "ruby" else "$"
    is_template = string[0] == "`" or (language in ("ruby", "kotlin") and string[0] != "'")
    return [(start, end) for start, end in spans if is_template and string[start - 1] == sign]
