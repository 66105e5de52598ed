"""The edges between notes and code: the notes that name a symbol, and what to show of a note."""

import re

import numpy as np

from ibid_indexer.chunking.front_matter import front_matter_end
from ibid_indexer.terms import Field, word_terms
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.decisions import decision_files, retired, retirement
from ibid_server.corpus.links import title_of
from ibid_server.corpus.roles import Role
from ibid_server.corpus.spans import span
from ibid_server.corpus.symbols import Symbol, is_member_of, qualifier_before, symbols_named
from ibid_server.query.words import is_code_shaped
from ibid_server.types import NoteLink

MOST_NOTE_ROWS = 200
OPENING_CHARS = 400
OPENING_ROWS = 3
_HEADING = re.compile(r"^#+ .*|^.+\n[=~^-]{3,}$", re.MULTILINE)


def notes_naming(corpus: Corpus, symbol: Symbol, most: int) -> list[tuple[int, int]]:
    """The row and line of the first mention in each of a few notes. Decisions that hold come first."""
    snapshot, pattern = corpus.snapshot, _mention_pattern(symbol.definition.name)
    rivals = [
        s for s in symbols_named(corpus, symbol.definition.name) if s.qualified_name != symbol.qualified_name
    ]
    found: dict[int, tuple[int, int]] = {}
    for row in _note_rows(corpus, symbol.definition.name)[:MOST_NOTE_ROWS]:
        if len(found) < most and (number := int(snapshot.file_numbers[row])) not in found:
            text = snapshot.text(row)
            for mention in pattern.finditer(text):
                if _may_mean(symbol, rivals, qualifier_before(text, mention.start())):
                    found[number] = row, int(snapshot.start_lines[row]) + text.count("\n", 0, mention.start())
                    break
    return list(found.values())


def note_link(corpus: Corpus, row: int, line: int, opening: str | None = None) -> NoteLink:
    file = corpus.snapshot.file(row)
    return NoteLink(
        **vars(span(file, line, line)),
        title=title_of(file),
        status=file.metadata.status or None,
        retirement=retirement(corpus, file),
        opening=opening,
    )


def preview(corpus: Corpus, number: int, heading: str) -> NoteLink:
    """A note with its first words, or with those under a heading."""
    snapshot, rows = corpus.snapshot, corpus.snapshot.rows_of_file(number)
    under = (
        row for row in rows if heading and heading.casefold() in map(str.casefold, snapshot.chunk(row).scope)
    )
    first = next(under, rows.start)
    text = "\n\n".join(map(snapshot.text, range(first, rows.stop)[:OPENING_ROWS]))
    opening = _HEADING.sub("", text[front_matter_end(text) :]).strip()[:OPENING_CHARS]
    return note_link(corpus, first, int(snapshot.start_lines[first]), opening or None)


def _note_rows(corpus: Corpus, name: str) -> list[int]:
    snapshot = corpus.snapshot
    rows = snapshot.rows_with(Field.BODY, "".join(word_terms(name)[-1:]))
    rows = rows[np.isin(corpus.roles[rows], (Role.NOTE, Role.CHANGELOG))]
    numbers = snapshot.file_numbers[rows]
    keys = (corpus.roles[rows], np.isin(numbers, list(retired(corpus))), ~decision_files(snapshot)[numbers])
    return list(rows[np.lexsort(keys)].tolist())


def _mention_pattern(name: str) -> re.Pattern[str]:
    """A name that is also a plain word counts only where a note writes it as code."""
    whole = rf"{re.escape(name)}(?<![\w$].{{{len(name)}}})(?![\w$])"
    if is_code_shaped(name) or name[0].isupper():
        return re.compile(whole)
    return re.compile(rf"{whole}(?:(?<=`.{{{len(name)}}})|(?=[`(]))")


def _may_mean(symbol: Symbol, rivals: list[Symbol], qualifier: str) -> bool:
    """`Bank.refund` is no mention of `Shop.refund`."""
    return is_member_of(symbol, qualifier) or not any(is_member_of(rival, qualifier) for rival in rivals)
