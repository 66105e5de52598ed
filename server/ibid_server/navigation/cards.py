"""What the index knows about the symbol at a place in a file."""

import re
from dataclasses import dataclass
from itertools import islice

from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.decisions import is_decision
from ibid_server.corpus.graph import edges_in
from ibid_server.corpus.roles import is_prose
from ibid_server.corpus.spans import span
from ibid_server.corpus.symbols import USES, Symbol, qualifier_before, resolve
from ibid_server.navigation.note_links import note_link, notes_naming
from ibid_server.query.words import is_code_shaped
from ibid_server.types import Span, SymbolCard

MOST_LINKS = 3
_NAME = re.compile(r"[\w$]+")


@dataclass(frozen=True)
class Word:
    text: str
    qualifier: str
    marked_as_code: bool


def word_at(line: str, column: int) -> Word | None:
    match = next((match for match in _NAME.finditer(line) if match.start() <= column <= match.end()), None)
    if match is None:
        return None
    before = line[max(match.start() - 200, 0) : match.start()]
    marked = before.count("`") % 2 == 1 or before.endswith("`") or line.startswith("(", match.end())
    return Word(match[0], qualifier_before(line, match.start()), marked)


def symbols_at(corpus: Corpus, number: int | None, line: int, word: Word) -> list[Symbol]:
    """Nothing for a local variable or a plain word that happens to be some symbol's name."""
    symbols = resolve(corpus, word.text, number, line, word.qualifier)
    if not symbols or is_code_shaped(word.text) or word.marked_as_code or number is None:
        return symbols
    snapshot, best = corpus.snapshot, symbols[0]
    if is_prose(snapshot.files[number]):
        return symbols if word.text[0].isupper() and not best.definition.scope else []
    in_reach = best.file is snapshot.files[number] and (
        not best.definition.scope or best.definition.line == line
    )
    used_here = any(
        (snapshot.file_numbers[snapshot.rows_with(use, word.text)] == number).any() for use in USES
    )
    return symbols if in_reach or used_here or word.qualifier or word.text[0].isupper() else []


def card_for(corpus: Corpus, symbols: list[Symbol], here: int | None = None) -> SymbolCard:
    """`here` is the file that the cursor is in, which needs no link."""
    best, *others = symbols
    named_in = notes_naming(corpus, best, 2 * MOST_LINKS)
    mentions = [(row, line) for row, line in named_in if corpus.snapshot.file_numbers[row] != here]
    decided = [(row, line) for row, line in mentions if is_decision(corpus.snapshot.file(row))]
    uses = edges_in(corpus, best, ["call", "base", "type"])
    return SymbolCard(
        name=best.qualified_name,
        language=best.file.language,
        signature=best.definition.signature,
        doc=best.definition.doc,
        definition=best.span,
        other_definitions=[other.span for other in others[:MOST_LINKS]],
        callers=[_line(corpus, edge.row, edge.line) for edge in islice(uses, MOST_LINKS)],
        notes=[_line(corpus, row, line) for row, line in mentions if (row, line) not in decided][:MOST_LINKS],
        decisions=tuple(note_link(corpus, row, line) for row, line in decided[:MOST_LINKS]),
    )


def _line(corpus: Corpus, row: int, line: int) -> Span:
    return span(corpus.snapshot.file(row), line, line)
