"""Words for people, and workspace text put into Markdown so that it stays text."""

import re
from collections.abc import Sequence

_PUNCTUATION = re.compile(r"[\\`*_{}\[\]()<>#+\-!|~&$:@=]|(?<=www)\.")
_CODE_SPAN = re.compile(r"(?::[\w:]+:)?(`{1,2})([^`\n]+)\1")


def escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def unescaped(text: str) -> str:
    """For a terminal. A code span has no escapes."""
    return re.sub(rf"(`[^`\n]+`)|\\({_PUNCTUATION.pattern})", lambda found: found[1] or found[2], text)


def prose(text: str) -> str:
    """Documentation or a model's words: paragraphs and code spans survive, all other markup is shown."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return "\n\n".join(map(_paragraph, filter(None, paragraphs)))


def _paragraph(text: str) -> str:
    pieces = _CODE_SPAN.split(text)
    codes = [code_span(code) for code in pieces[2::3]]
    # Two spans that touched would read as one longer run of backticks.
    plain = [
        escaped(piece) or (" " if 0 < place < len(codes) else "") for place, piece in enumerate(pieces[::3])
    ]
    return "".join(words + code for words, code in zip(plain, [*codes, ""], strict=True))


def code_span(text: str) -> str:
    text = " ".join(text.split())
    ticks, padding = _longer_ticks(text, 1), " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def fenced(text: str, language: str = "") -> str:
    ticks = _longer_ticks(text, 3)
    return f"{ticks}{language}\n{text}\n{ticks}"


def _longer_ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(words: Sequence[str], most: int = 12) -> str:
    """As in "a, b and c"."""
    shown = [*words[:most], f"{len(words) - most:,} more"] if len(words) > most else words
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
