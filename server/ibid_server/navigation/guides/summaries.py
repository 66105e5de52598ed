"""The sentence in which a note, a file of code or a symbol says what it is."""

import re
from collections.abc import Iterable
from itertools import takewhile

from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.statements import FileStatements, Kind, Statement, statements_of
from ibid_server.corpus.symbols import Symbol
from ibid_server.navigation.guides.guide import Entry

MOST_CHARS, LEAST_CHARS, LONGEST_QUIP = 240, 12, 35
OPENING_ROWS = 4
_COMMENT_MARKS = re.compile(r"""^\s*(?:r?\"{3}|'{3}|/\*[*!]?|//[/!]?|#+|--|\*(?!/))|(?:"{3}|'{3}|\*/)\s*$""")
_MARKUP = re.compile(r"[<|:!=+@{$#~-]|\.\. |\[!|```|[*\d]\.? |\[[^]]*\]: |\w+::? \S+$|import .* from |\w+ = ")
_BOILERPLATE = re.compile(
    r"copyright|licen[cs]e|spdx|go:build|\+build|coding[:=]|noqa|frozen_string|generated|\btodo\b"
    r"|(?:es|py)lint|(?:type|mypy|ruff|pyright): ",
    re.IGNORECASE,
)
# "To start, you need:" says nothing without its list.
_LEAD_IN = re.compile(r"[^.!?\n]*:\n")
_LINK = re.compile(r"!?\[(?:\[(?:[^][|]*\|)?([^][]*)\]|([^][]*))\](?:\([^()]*\)|\[[^][]*\])?")
_TARGET = re.compile(r" <[^<>]*>(?=`)|(?<=`)_+(?!\w)|(?<=`)[~.]+(?=\w)|\*\*|(?::\w+)+:(?=`)")
_END = re.compile(r"(?<!\b[a-z]\.[a-z]\.)(?<=[.!?])\s+(?![a-z])|(?<=。)")


def of_file(corpus: Corpus, number: int, sentences: int = 1) -> Entry | None:
    """A note's first paragraph, or the comment at the top of some code."""
    file = _opening(corpus, number)
    if file.is_prose:
        paragraphs = (one for one in file.statements if one.kind is Kind.PROSE and not one.text[0].isspace())
        return _first((one for one in paragraphs if not _LEAD_IN.match(one.text)), sentences)
    top = takewhile(
        lambda one: one.kind is Kind.COMMENT or one.code.startswith("#") or one.parent, file.statements
    )
    comments = (one for one in top if one.kind is Kind.COMMENT and not _is_of_next_line(one))
    return _first((one for one in comments if not _BOILERPLATE.search(one.text)), sentences)


def of_symbol(corpus: Corpus, symbol: Symbol) -> Entry | None:
    """A type that says nothing has its base's sentence, if that has its name."""
    if not symbol.definition.doc and symbol.definition.signature.count(symbol.definition.name) > 1:
        namesakes = (one for one in graph.bases_of(corpus, symbol) if one.definition.doc)
        symbol = next((one for one in namesakes if one.definition.name == symbol.definition.name), symbol)
    if not symbol.definition.doc or not (statement := statement_of(corpus, symbol)):
        return None
    above = statement.file.within(symbol.definition.start_line, statement.start - 1)
    docstrings = filter(statement.file.is_docstring, statement.children[:1])
    return _first([one for one in (*docstrings, *above) if one.kind is Kind.COMMENT][:1], 1)


def introduced(label: str, symbol: Symbol, sentence: str) -> str:
    """A sentence that opens with the symbol's name, as Go's do, has the label in its place."""
    first, _, rest = sentence.partition(" ")
    return f"{label} {rest}" if first == symbol.definition.name else f"{label}: {sentence}"


def statement_of(corpus: Corpus, symbol: Symbol) -> Statement | None:
    file, line = statements_of(corpus, int(corpus.snapshot.file_numbers[symbol.row])), symbol.definition.line
    return next(iter(file.within(line, line)), None)


def line_of(corpus: Corpus, number: int, line: int, symbol: str | None = None) -> Passage:
    passage = Passage.of_row(corpus, corpus.row_at(number, line))
    return Passage(passage.file, line, passage.lines[line - passage.start_line :][:1], symbol)


def first_line(corpus: Corpus, number: int) -> Passage:
    return line_of(corpus, number, int(corpus.snapshot.start_lines[corpus.snapshot.file_starts[number]]))


def defining_line(corpus: Corpus, symbol: Symbol) -> Passage:
    number = int(corpus.snapshot.file_numbers[symbol.row])
    return line_of(corpus, number, symbol.definition.line, symbol.qualified_name)


def _opening(corpus: Corpus, number: int) -> FileStatements:
    snapshot = corpus.snapshot
    last = snapshot.chunk(snapshot.rows_of_file(number)[:OPENING_ROWS][-1]).end_line
    lines = snapshot.lines(number)[:last]
    if lines[0] == "---" and "---" in lines[1:]:
        end = lines.index("---", 1) + 1
        lines[:end] = [""] * end
    if any(line.startswith('"""') for line in lines):
        # A licence right above a docstring would read as one comment with it.
        lines = ["" if line.startswith("#") else line for line in lines]
    return FileStatements(snapshot.files[number], number, lines)


def _is_of_next_line(comment: Statement) -> bool:
    following = "".join(comment.file.code[comment.end : comment.end + 1]).strip()
    is_of_file = comment.file.is_docstring(comment) or comment.text.startswith("//!")
    return bool(following) and not is_of_file and not following.startswith(("package ", "import "))


def _first(statements: Iterable[Statement], sentences: int) -> Entry | None:
    for one in statements:
        lines = one.text.split("\n")
        words = [line.strip("> \t") if one.file.is_prose else _uncommented(line) for line in lines]
        whole = " ".join(filter(None, words))[: 4 * MOST_CHARS]
        if len(whole) < LEAST_CHARS or _MARKUP.match(whole) or (one.file.is_prose and not _is_said(whole)):
            continue
        kept = _opening_sentences(whole, sentences, one.file.is_prose)
        count = next(
            n for n in range(1, len(words) + 1) if len(" ".join(filter(None, words[:n]))) >= len(kept) - 1
        )
        text = _TARGET.sub("", _LINK.sub(lambda link: link[1] or link[2] or "", kept)).rstrip(": ")
        if len(text) > MOST_CHARS * sentences:
            text = text[: MOST_CHARS * sentences].rsplit(" ", 1)[0] + " ..."
        return Entry(text, [Passage(one.file.file, one.start, tuple(lines[:count]), one.symbol)])
    return None


def _opening_sentences(text: str, count: int, is_prose: bool) -> str:
    """A page often opens with a question or a quip, which only leads to what it says."""
    sentences = _END.split(text)
    kept = " ".join(sentences[:count])
    leads_on = is_prose and (kept.endswith("?") or len(kept) < LONGEST_QUIP)
    return " ".join(sentences[: count + leads_on])


def _is_said(paragraph: str) -> bool:
    """A row of links, or a lone label, is not."""
    rest = _LINK.sub("", paragraph)
    return len(rest) >= LEAST_CHARS and (len(rest.split()) > 3 or not rest.isascii())


def _uncommented(line: str) -> str:
    return _COMMENT_MARKS.sub("", line).strip()
