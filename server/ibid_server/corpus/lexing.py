"""Tells code from its comments and strings, and keeps every character in its line and column.

A comment becomes spaces. A string becomes `HIDDEN` characters between double quotes.
"""

import re
from collections.abc import Callable, Iterable

from ibid_indexer.chunking.languages import MARKUP
from ibid_indexer.chunking.scripts import Span, expression_spans, script_spans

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
# Where `'` also marks a name or a type, it quotes one character at most.
_LONG_DOUBLE = r"""(?<!\\)"(?s:\\.|[^"\\])*+"|(?<!\w)'(?:\\.|[^'\\\n])'"""
_LEXERS = {
    **dict.fromkeys(("python", "starlark", "notebook", "bash", "makefile", "dockerfile"), _LIKE_PYTHON),
    **dict.fromkeys(("yaml", "toml", "ini", "r", "graphql"), _LIKE_PYTHON),
    **dict.fromkeys(("javascript", "typescript", "tsx"), _SCRIPT),
    **dict.fromkeys(("text", "xml"), _MIXED),
    "hcl": _lexer(rf"\#.*|{_SLASHES}", f"{_HEREDOC}|{_DOUBLE}"),
    "nix": _lexer(rf"\#.*|(?<!\S){_BLOCK}", f"(?s:''.*?(?:''|\\Z))|{_DOUBLE}"),
    "clojure": _lexer(r"(?<!\\);.*", _LONG_DOUBLE),
    "cmake": _lexer(_HASH, _LONG_DOUBLE),
    "elixir": _lexer(rf"@(?:module|type)?doc (?:~[sS])?{_TRIPLE}|(?<!\?){_HASH}", f"{_TRIPLE}|{_QUOTES}"),
    "erlang": _lexer(r"(?<!\$)%.*", _QUOTES),
    "fortran": _lexer("!.*", _QUOTES),
    "haskell": _lexer(r"--(?![>|*]).*|(?s:\{-.*?(?:-\}|\Z))", _LONG_DOUBLE),
    "julia": _lexer(rf"(?s:\#=.*?(?:=\#|\Z))|{_HASH}", f"(?P<long>{_TRIPLE})|{_LONG_DOUBLE}"),
    "lua": _lexer(r"(?s:--\[\[.*?(?:\]\]|\Z))|--.*", rf"(?s:\[\[.*?(?:\]\]|\Z))|{_QUOTES}"),
    "ocaml": _lexer(r"(?s:\(\*(?!\)).*?(?:\*\)|\Z))", _LONG_DOUBLE),
    "perl": _lexer(rf"{_HASH}|(?ms:^=[a-z].*?(?:^=cut|\Z))", f"{_HEREDOC}|{_QUOTES}"),
    "powershell": _lexer(rf"(?s:<\#.*?(?:\#>|\Z))|{_HASH}", r"""'[^'\n]*+'|"(?:`.|[^"`\n])*+\""""),
    "sql": _lexer(f"--.*|{_BLOCK}", _SINGLE),
    "ruby": _lexer(rf"{_HASH}|(?ms:^=begin.*?(?:^=end|\Z))", f"{_HEREDOC}|{_REGEX}|{_QUOTES}"),
    "php": _lexer(rf"{_SLASHES}|\#(?!\[).*", f"{_HEREDOC}|{_QUOTES}"),
    "rust": _lexer(_SLASHES, rf"""{_RAW}|(?<!\\)"(?s:\\.|[^"\\])*+"|'(?:\\.|[^'\\\n])'"""),
}
_NOT_LINE_BREAK = re.compile(r"[^\n]")
_BEFORE_DOCSTRING = re.compile(r"(?:\A|\n)[ \tru]*\Z")
_BEFORE_FORMAT = re.compile(r"(?:\br?[fF]r?|\$)\Z")
_SHOWN = re.compile(rf'[^\n"{HIDDEN}]')
_SWIFT_EXPRESSION = re.compile(r"\\\((?:[^()]|\([^()]*+\))*+\)")
_SHELL_EXPRESSION = re.compile(r"\$\((?:[^()]|\([^()]*+\))*+\)")
_IN_BRACKETS = {
    "swift": _SWIFT_EXPRESSION,
    **dict.fromkeys(("bash", "powershell", "julia"), _SHELL_EXPRESSION),
}
_BEFORE_BRACES = {
    **dict.fromkeys(("ruby", "elixir"), "#"),
    **dict.fromkeys(("kotlin", "scala", "groovy", "dart", "hcl", "nix"), "$"),
}
_BRACES = re.compile(r"(?<!\{)\{(?!\{)(?:[^{}]|\{[^{}]*+\})*+\}")
_LOOKED_BACK = 120


def code_lines(text: str, language: str) -> tuple[list[str], set[int]]:
    """And which of them, counted from 0, belong to docstrings."""
    if language in MARKUP:
        scripts = list(script_spans(text, language))
        code = _laid_over(_markup(text, scripts), text, scripts, lambda script: _SCRIPT.sub(_blanked, script))
        return code.split("\n"), set()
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
    if language not in MARKUP:
        return _running(text, language).split("\n")
    scripts = list(script_spans(text, language))
    spans = sorted([*scripts, *expression_spans(text, language)])
    strings = _SHOWN.sub(" ", _markup(text, scripts))
    return _laid_over(strings, text, spans, lambda code: _running(code, "javascript")).split("\n")


def _markup(text: str, scripts: Iterable[Span]) -> str:
    return _MIXED.sub(
        _blanked, _laid_over(text, text, scripts, lambda script: _NOT_LINE_BREAK.sub(" ", script))
    )


def _laid_over(ground: str, text: str, spans: Iterable[Span], lexed: Callable[[str], str]) -> str:
    """`ground`, but for some spans, which show what `lexed` makes of the text there."""
    parts, done = [], 0
    for start, end in spans:
        if start >= done:
            parts += [ground[done:start], lexed(text[start:end])]
            done = end
    return "".join([*parts, ground[done:]])


def _running(text: str, language: str) -> str:
    lexer = _LEXERS.get(language, _LIKE_C)

    def opened(found: re.Match[str]) -> str:
        shown = list(_blanked(found))
        for start, end in _expressions(found, language) if shown[0] == '"' else ():
            shown[start:end] = lexer.sub(_blanked, found[0][start:end])
        return "".join(shown)

    return lexer.sub(opened, text)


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
    if language in _IN_BRACKETS and string[0] == '"':
        return [brackets.span() for brackets in _IN_BRACKETS[language].finditer(string)]
    if "{" not in string:
        return []
    spans = [braces.span() for braces in _BRACES.finditer(string)]
    if _follows(_BEFORE_FORMAT, found):
        return spans
    if language == "php":
        return [(start, end) for start, end in spans if string[start + 1] == "$" and string[0] != "'"]
    sign = _BEFORE_BRACES.get(language, "$")
    is_template = string[0] == "`" or language == "dart" or (language in _BEFORE_BRACES and string[0] != "'")
    return [(start, end) for start, end in spans if is_template and string[start - 1] == sign]
