"""Reads a value, or the entries of a table, from the text of a statement."""

import re
from dataclasses import dataclass

from ibid_server.corpus.lexing import HIDDEN
from ibid_server.corpus.statements import FileStatements

LONGEST_VALUE = 200
LONGEST = 20_000
_SPACING = re.compile(r"\s\s+|[^\S ]")
_PUNCTUATION = re.compile(r"[][(){},;]")
_OPENS_A_TABLE = re.compile(
    r"= ?(?:&?(?:[\w.]*\[\w*\])?[\w.]*\{|(?:[\w.]*(?:Dict|[sS]et|freeze)\()?\s*[{\[(])"
)
_ENDS_A_TABLE = re.compile(r"[])}\s,]*(?:as const|\.freeze)?;?\s*")
_COMPUTED = re.compile(r"\bfor\b|\.\.\.|(?:\A|,)\s*\*")
_KEY = re.compile(r"""("[^"]*"|'[^']*'|[\w.:-]{1,200}?) ?(?::(?!:)|=>|=(?!=))""")


def can_be_shown(value: str) -> bool:
    return len(value) <= LONGEST_VALUE and HIDDEN not in value


@dataclass(frozen=True)
class Source:
    text: str
    """Without comments. The spacing inside a string that an answer would lose is `HIDDEN`."""
    code: str
    """The same, with nothing inside its strings."""

    @staticmethod
    def of(file: FileStatements, start: int, end: int) -> "Source":
        text = "\n".join(file.lines[start - 1 : end])[:LONGEST]
        code = "\n".join(file.code[start - 1 : end])[:LONGEST]
        kept = (" " if seen == " " else written for written, seen in zip(text, code, strict=True))

        def marked(gap: re.Match[str]) -> str:
            return HIDDEN * len(gap[0]) if HIDDEN in code[gap.start() : gap.end() + 1] else gap[0]

        return Source(_SPACING.sub(marked, "".join(kept)), code)

    def after(self, offset: int) -> "Source":
        return Source(self.text[offset:], self.code[offset:])

    def pieces(self) -> list[str]:
        """What stands between commas. It is empty if a bracket stays open."""
        ends = self._ends()
        pieces = (self.text[start + 1 : end] for start, end in zip([-1, *ends], ends, strict=False))
        return [" ".join(piece.split()) for piece in pieces if piece.strip()]

    def entries(self) -> list[str]:
        """The keys or the items of the table that is assigned, if all of them are written out."""
        opening = _OPENS_A_TABLE.search(self.code)
        if not opening or opening.start() != self.code.find("="):
            return []
        inside = self.after(opening.end())
        ends = inside._ends()
        if not ends or _COMPUTED.search(inside.code) or not _ENDS_A_TABLE.fullmatch(inside.code, ends[-1]):
            return []
        entries = [key[1] if (key := _KEY.match(piece)) else piece for piece in inside.pieces()]
        return entries if all(map(can_be_shown, entries)) else []

    def _ends(self) -> list[int]:
        """Each comma, and last a semicolon, a bracket that was opened before, or the end."""
        ends, depth = list[int](), 0
        for found in _PUNCTUATION.finditer(self.code):
            depth += (found[0] in "([{") - (found[0] in ")]}")
            if depth < 0 or (depth == 0 and found[0] == ";"):
                return [*ends, found.start()]
            if depth == 0 and found[0] == ",":
                ends.append(found.start())
        return [] if depth or len(self.code) == LONGEST else [*ends, len(self.code)]
