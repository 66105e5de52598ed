"""What a note's markup marks, in each of its languages: code and comments, and links."""

import posixpath
import re
from collections.abc import Iterable
from urllib.parse import unquote

_FENCED = r"^[ \t>]*+(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+).*?(?:^[ \t>]*+(?P=fence)[`~]*[ \t]*$|\Z)"
_INDENTED = r"(?<=\n\n)(?:(?: {4}|\t)(?![ \t]*(?:[-*+]|\d+\.) )[^\n]*\n?)++"
_HIDDEN = r"<!--.*?(?:-->|\Z)|<(?:style|script)\b.*?(?:</s\w+>|\Z)"
_LITERAL = r"^(?P<indent> *+)(?:\.\. code[^\n]*|(?!\.\. )[^\n]*+(?<=::))\n(?:(?:(?P=indent) [^\n]*)?\n)++"
_CODE = {
    "markdown": rf"{_FENCED}|{_INDENTED}|{_HIDDEN}|``[^\n]{{1,200}}?``|`[^`\n]*+`",
    "org": r"(?i:^[ \t]*+#\+begin_(?P<block>src|example|export|comment)\b.*?(?:#\+end_(?P=block)|\Z))",
    "rst": rf"{_LITERAL}|``[^`\n]*+``",
    "asciidoc": r"^(?P<fence>-{4,}+|\.{4,}+|/{4,}+|```)\w*\n.*?(?:^(?P=fence)$|\Z)|^//[^\n]*|`[^`\n]*+`",
}
_PATTERNS = {language: re.compile(pattern, re.DOTALL | re.MULTILINE) for language, pattern in _CODE.items()}
_WIKILINK = re.compile(r"\[\[([^\[\]|#^\n\\]{1,200}+)[^\[\]\n]{0,400}+\]\]")
_MARKDOWN = (
    r"\]\(\s*<([^<>\n]+)>|\]\(\s*((?:[^()\s]|\([^()\s]*+\))++)|^ {0,3}\[[^\]^\n]++\]:[ \t]*<?([^\s>]+)"
)
_TARGETS = {
    "markdown": re.compile(_MARKDOWN, re.MULTILINE),
    "org": re.compile(r"\[\[(?:file:|(?=\.\.?/))([^\[\]:\n]{1,300}+)"),
    "rst": re.compile(r"<([^<>\s]++)>`_|:doc:`(?:[^`<]*+<)?(?!/)([^`<>]++)"),
    "asciidoc": re.compile(r"\b(?:xref:|link:|include::)([^\s\[]{1,300}+)\[|<<([^\s<>,#]+(?:\.adoc|#))"),
}
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//|\{|\$")
_WIKIS = ("markdown", "org")
_NO_PAGE = re.compile(r"\w+:\S|[*.~/]")
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".mp4")

NOTES = frozenset(_CODE)


def without_code(text: str, language: str) -> str:
    """In code, `#name` is no tag and `[[0]]` no link."""
    return _PATTERNS[language].sub(lambda code: "\n" * code[0].count("\n") or "…", text)


def links_in(path: str, text: str, language: str) -> list[str]:
    """Each is a wikilink's name, or a relative link's path from the workspace folder."""
    # In AsciiDoc, `[[name]]` makes an anchor.
    names = [" ".join(name.split()) for name in _WIKILINK.findall(text)] if language in _WIKIS else []
    names = [name for name in names if language != "org" or not _NO_PAGE.match(name)]
    targets = (found[found.lastindex or 0] for found in _TARGETS[language].finditer(text))
    return [*(name for name in names if not name.lower().endswith(_MEDIA)), *resolved_paths(path, targets)]


def resolved_paths(path: str, targets: Iterable[str]) -> tuple[str, ...]:
    """Without those that leave the workspace, stay in the file or show a picture."""
    files = (unquote(re.split("[#?]", each)[0].strip()) for each in targets if not _ELSEWHERE.match(each))
    joined = (posixpath.normpath(posixpath.join(posixpath.dirname(path), file)) for file in files if file)
    inside = (each.lstrip("/") for each in joined if each.partition("/")[0] not in ("..", "."))
    return tuple(
        dict.fromkeys(each for each in inside if each not in ("", path) and not each.lower().endswith(_MEDIA))
    )
