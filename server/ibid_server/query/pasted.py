"""Tells the asker's own words from the code, quotations and errors that are pasted among them."""

import re

_ENCLOSED = (
    r"(?s:```.*?(?:```|\Z))|`[^`\n]+`",
    r"\"[^\"\n]*\"|“[^“”\n]*”|(?<!\w)'[^'\n]*'(?!\w)",
    r"\([^()]*\)|\{[^{}]*\}|\[[^][]*\]",
)
_PASTED_LINES = (
    r"^(?:\t| {2}|>).*",
    r"^.{0,200}?(?:(?:Error|Exception|Warning|\berror|\bwarning|\bpanic|\bfatal):|\b(?:ERROR|WARN|INFO)\b).*",
    r"^@.*(?=\n\s*(?:@|(?:async|def|class|export|public|private|protected|fun|func|void)\b))",
)
_IN_ONE_LINE = re.compile("|".join(_ENCLOSED))
_IN_SEVERAL = re.compile("|".join([*_PASTED_LINES, *_ENCLOSED]), re.MULTILINE)


def own_words(text: str) -> str:
    """The text, of the same length, with all that is pasted or quoted blotted out."""
    pattern = _IN_SEVERAL if "\n" in text else _IN_ONE_LINE
    return pattern.sub(lambda pasted: "\0" * len(pasted[0]), text)
