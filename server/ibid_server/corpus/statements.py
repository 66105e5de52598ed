"""A file as a tree of statements, read from its brackets and indentation, so in any language.

In prose, a statement is a paragraph, an item of a list or a row of a table, under its heading.
"""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from weakref import WeakValueDictionary

from ibid_indexer.chunking.org import HEADLINE
from ibid_indexer.terms import terms
from ibid_indexer.types import FUNCTION_KINDS, Definition, File
from ibid_server.corpus.catalog import remembered
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.lexing import HIDDEN, code_lines
from ibid_server.corpus.roles import is_prose
from ibid_server.corpus.symbols import symbols_in_row

MOST_LINES = 12
"""A longer statement, such as a large table, is a block whose entries are statements."""
FILES_KEPT = 100
MOST_COMMENT_LINES = 6
LONGEST_LINE = 2000
_OPENS_A_VALUE = re.compile(r"(?:[=(,:\[]|\breturn|\bdefault) ?\{$|[\w\]]\{$")
_GOES_ON = re.compile(r"(?:[\\=]|(?<!\+)\+| \?|&&|\|\|)$")
_CONTINUES = re.compile(r"\.\w|&&|\|\||[?+] |: |\{$|where\b")
_CLOSER = re.compile(r"(?:[)\]};,]|end\b|\s)+")
_IMPORT = re.compile(
    r"(?:import|from \S+ import|(?:pub )?use|using|package|require(?:_relative)?|#\s*include)\b(?! ?[=.])"
    r"|.*= (?:require|@import)\(|(?:open|alias) [A-Z]|[#@]import\b|@use\b|library\("
    r"|-(?:import|export|include)\("
)
_NAME = re.compile(r"[^\W\d]\w*")
_STRING = re.compile(r"""(?<!\\)(?:"((?:\\.|[^"\\\n])*+)"|'((?:\\.|[^'\\\n])*+)'|`([^`]*+)`)""")
_GUARD = re.compile(
    r"(?:\} ?)?(?:if|elif|elsif|else|unless|case|when|switch|match|except|catch|rescue|while|for|foreach)\b"
)
# `a.name = `, `name: Type = `, `"name": `, `table["name"] = `, `name => ` and the like.
_ASSIGNMENT = re.compile(
    r"""(?:[\w.@$&*<>\[\]: -]*?[ .@$>*&:\[])??["']?(?P<name>[^\W\d]\w*)["']?\]?\s*"""
    r"(?::[^=(){}]{0,60}?(?==))?(?:=>|(?:[:+-]|\|\|)?=(?!=)|:(?!:))\s*(?P<value>.*)",
    re.DOTALL,
)
_LITERAL = re.compile(r'\b\d|"|\b(?:true|false|True|False|None|nil|null)\b')
_ITEM = re.compile(r"\s*(?:[-+|]|\*+|\d+[.)])\s")
_HEADING = re.compile(r"(#{1,6})\s")
_FENCES = ("```", "~~~")
_UNDERLINE = re.compile(r"([=~^*-])\1{2,}\s*")


class Kind(Enum):
    CODE = auto()
    COMMENT = auto()
    IMPORT = auto()
    CLOSER = auto()
    """Only the end of a block."""
    PROSE = auto()
    HEADING = auto()


@dataclass(eq=False)
class Statement:
    """Of a block, only the lines that open it."""

    file: "FileStatements" = field(repr=False)
    place: int
    """Among its file's statements."""
    kind: Kind
    start: int
    end: int
    parent: "Statement | None" = None
    children: list["Statement"] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return "\n".join(self.file.lines[self.start - 1 : self.end])

    @cached_property
    def code(self) -> str:
        """On one line, without comments, and with nothing inside its strings."""
        return " ".join(" ".join(self.file.code[self.start - 1 : self.end]).split())

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text[: MOST_LINES * LONGEST_LINE]))

    @cached_property
    def names(self) -> frozenset[str]:
        """With the strings that could be keys."""
        return frozenset([*_NAME.findall(self.code), *filter(str.isidentifier, self.strings)])

    @cached_property
    def strings(self) -> list[str]:
        return ["".join(found) for found in _STRING.findall(self.text)] if '"' in self.code else []

    @cached_property
    def is_guard(self) -> bool:
        return bool(_GUARD.match(self.code))

    @cached_property
    def has_literal(self) -> bool:
        return not self.is_function and bool(_LITERAL.search(self.code))

    @cached_property
    def assignment(self) -> tuple[str, str] | None:
        """The name that it gives a value, and that value as it is written."""
        is_plain = self.kind is Kind.CODE and not self.is_guard and not self.code.startswith("return")
        found = _ASSIGNMENT.match(self.text.strip()[:LONGEST_LINE]) if is_plain else None
        return (found["name"], found["value"]) if found else None

    @cached_property
    def sets(self) -> str:
        """The name that it defines or assigns to, if any."""
        return self.definition.name if self.definition else self.assignment[0] if self.assignment else ""

    @cached_property
    def definition(self) -> Definition | None:
        """What it defines."""
        found = (self.file.definitions.get(line) for line in range(self.start, self.end + 1))
        return next(filter(None, found), None)

    @property
    def is_function(self) -> bool:
        return self.definition is not None and self.definition.kind in FUNCTION_KINDS

    @cached_property
    def function(self) -> "Statement | None":
        """The innermost function that it opens or lies in."""
        if self.is_function:
            return self
        return next((one for one in self.ancestors() if one.is_function), None)

    @cached_property
    def block(self) -> list["Statement"]:
        """Itself, and all that it holds."""
        last = self
        while last.children:
            last = last.children[-1]
        return self.file.statements[self.place : last.place + 1]

    @cached_property
    def block_terms(self) -> frozenset[str]:
        return frozenset[str]().union(*(one.terms for one in self.block))

    @cached_property
    def symbol(self) -> str | None:
        """The definition or the headings that hold it."""
        holders = [one for one in (self, *self.ancestors()) if one.definition or one.kind is Kind.HEADING]
        if holders and (inner := holders[0].definition):
            return ".".join([*inner.scope, inner.name])
        return " > ".join(one.text.split("\n")[0].strip("# ") for one in reversed(holders)) or None

    @cached_property
    def subject(self) -> "Statement":
        """What a comment speaks of: the definition that it is the docstring of, or the code after it."""
        if self.kind is not Kind.COMMENT:
            return self
        if self.parent and self.parent.definition and self.file.is_docstring(self):
            return self.parent
        for one in self.file.statements[self.place + 1 : self.place + 40]:
            if one.kind is not Kind.COMMENT and not one.code.startswith(("@", "#[")):
                return one if one.parent is self.parent else self
        return self

    @cached_property
    def comments(self) -> list["Statement"]:
        """Those that speak of it."""
        near = [*self.file.statements[max(self.place - 20, 0) : self.place], *self.children[:20]]
        return [one for one in near if one.kind is Kind.COMMENT and one.subject is self]

    def neighbours(self, before: int, after: int) -> list["Statement"]:
        """The others near it in its function."""
        near = self.file.statements[max(self.place - before, 0) : self.place + after + 1]
        return [one for one in near if one is not self and one.function is self.function]

    def ancestors(self) -> Iterator["Statement"]:
        """The innermost first."""
        parent = self.parent
        while parent:
            yield parent
            parent = parent.parent


class FileStatements:
    def __init__(
        self, file: File, number: int, lines: Sequence[str], definitions: Sequence[Definition] = ()
    ) -> None:
        self.file, self.lines, self.is_prose, self.number = file, lines, is_prose(file), number
        self.definitions = {one.line: one for one in reversed(definitions)}
        self.code, self._docstrings = [""] * len(lines), set[int]()
        if lines and not self.is_prose:
            self.code, self._docstrings = code_lines("\n".join(lines), file.language)
        self.statements: list[Statement] = []
        open_blocks: list[tuple[int, Statement]] = []
        for kind, start, stop, depth in self._paragraphs() if self.is_prose else self._pieces():
            while open_blocks and open_blocks[-1][0] >= depth:
                open_blocks.pop()
            parent = open_blocks[-1][1] if open_blocks else None
            one = Statement(self, len(self.statements), kind, start + 1, stop, parent)
            self.statements.append(one)
            if parent:
                parent.children.append(one)
            if kind in (Kind.CODE, Kind.IMPORT, Kind.HEADING):
                open_blocks.append((depth, one))
        self._ends = [one.end for one in self.statements]

    def within(self, start: int, end: int) -> list[Statement]:
        """Those that hold any of some lines."""
        found = self.statements[bisect_right(self._ends, start - 1) : bisect_right(self._ends, end) + 1]
        return [one for one in found if one.start <= end]

    def is_docstring(self, comment: Statement) -> bool:
        return comment.start - 1 in self._docstrings

    def _pieces(self) -> Iterator[tuple[Kind, int, int, int]]:
        """Each with its lines, from 0 and without the last, and its indentation."""
        start, depth = 0, 0
        while start < len(self.lines):
            line, code = self.lines[start].expandtabs(4), self.code[start].strip()
            if not code and not _NAME.search(line):
                start += 1
                continue
            # A preprocessor's lines stand at the margin, and a comment's stars one column in.
            if not code.startswith(("#if", "#e")):
                depth = len(line) - len(line.lstrip()) - (not code and line.lstrip().startswith("*"))
            # What follows `) -> int:` at the end of a long signature is still inside the function.
            depth += code.startswith(")") and not _CLOSER.fullmatch(code)
            stop = self._statement_stop(start) if code else self._comment_stop(start)
            yield _kind(code), start, stop, depth
            start = stop

    def _statement_stop(self, start: int) -> int:
        depth = 0
        for line in range(start, min(start + MOST_LINES, len(self.lines))):
            code = self.code[line].strip()
            if code.endswith("{") and not _OPENS_A_VALUE.search(code):
                return line + 1
            depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
            following = "".join(self.code[line + 1 : line + 2]).strip()
            is_in_string = code.endswith(HIDDEN) or following.startswith(HIDDEN)
            if depth <= 0 and not (is_in_string or _GOES_ON.search(code) or _CONTINUES.match(following)):
                return line + 1
        return start + 1

    def _comment_stop(self, start: int) -> int:
        stop, most = start + 1, min(start + MOST_COMMENT_LINES, len(self.lines))
        while stop < most and not self.code[stop].strip() and _NAME.search(self.lines[stop]):
            stop += 1
        return stop

    def _paragraphs(self) -> Iterator[tuple[Kind, int, int, int]]:
        start, lines, below_headings = 0, [*self.lines, ""], 9
        fence_ends = [number for number, line in enumerate(lines) if line.strip() in _FENCES]
        while start < len(self.lines):
            stop = start + 1
            if heading := (HEADLINE if self.file.language == "org" else _HEADING).match(lines[start]):
                yield Kind.HEADING, start, stop, len(heading[1])
            elif lines[start].strip() and _UNDERLINE.fullmatch(lines[stop]):
                stop += 1
                yield Kind.HEADING, start, stop, 1 if lines[start + 1][0] == "=" else 2
            elif lines[start].lstrip().startswith(_FENCES):
                following = bisect_right(fence_ends, start)
                stop = fence_ends[following] + 1 if following < len(fence_ends) else stop
                for piece in range(start, stop, 2 * MOST_LINES):
                    yield Kind.PROSE, piece, min(piece + 2 * MOST_LINES, stop), below_headings
            elif lines[start].strip():
                while stop < start + MOST_LINES and lines[stop].strip() and not _starts_afresh(lines[stop]):
                    stop += 1
                yield Kind.PROSE, start, stop, below_headings
            start = stop


def _kind(code: str) -> Kind:
    if not code:
        return Kind.COMMENT
    if _CLOSER.fullmatch(code):
        return Kind.CLOSER
    return Kind.IMPORT if _IMPORT.match(code) else Kind.CODE


def _starts_afresh(line: str) -> bool:
    return bool(_ITEM.match(line) or _HEADING.match(line) or line.lstrip().startswith(_FENCES))


@remembered
def _read_files(_: Corpus) -> tuple[WeakValueDictionary[int, FileStatements], deque[FileStatements]]:
    """A file's statements stay the same objects while any is in use, and only the latest are held longer."""
    return WeakValueDictionary(), deque(maxlen=FILES_KEPT)


def statements_of(corpus: Corpus, number: int) -> FileStatements:
    snapshot, (in_use, latest) = corpus.snapshot, _read_files(corpus)
    if (file := in_use.get(number)) is None:
        definitions = [
            one.definition for row in snapshot.rows_of_file(number) for one in symbols_in_row(corpus, row)
        ]
        file = FileStatements(snapshot.files[number], number, snapshot.lines(number), definitions)
        latest.append(file := in_use.setdefault(number, file))
    return file


def statements_in(corpus: Corpus, row: int) -> list[Statement]:
    snapshot = corpus.snapshot
    start = int(snapshot.start_lines[row])
    file = statements_of(corpus, int(snapshot.file_numbers[row]))
    return file.within(start, start + snapshot.text(row).count("\n"))
