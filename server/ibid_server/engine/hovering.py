"""What the index knows about the word under the cursor."""

from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from ibid_server.answering.explanations import Explanations
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.links import linked_file, wikilink_at
from ibid_server.corpus.roles import is_note
from ibid_server.corpus.symbols import Symbol
from ibid_server.engine.workspace import Workspace
from ibid_server.navigation.cards import card_for, symbols_at, word_at
from ibid_server.navigation.note_links import preview
from ibid_server.types import NoteLink, SymbolCard

SECONDS_FOR_CHANGES = 0.02
CODE_LINES = 12
CODE_COLUMNS = 160


def line_of(workspace: Workspace, file: Path, line: int) -> str:
    """A line as the index has it; empty when it has none."""
    corpus = workspace.corpus_so_far(SECONDS_FOR_CHANGES)
    number = _number(workspace, corpus, file)
    return "" if number is None else "".join(corpus.snapshot.lines(number)[line - 1 : line])


def describe(workspace: Workspace, file: Path, line: int, line_text: str, column: int) -> SymbolCard | None:
    """The symbol at a column, counted in characters from 0, of a line whose text may be unsaved."""
    if word_at(line_text, column) is None:
        return None
    corpus = workspace.corpus_so_far(SECONDS_FOR_CHANGES)
    if not (symbols := symbols_under(workspace, corpus, file, line, line_text, column)):
        return None
    best = symbols[0].definition
    lines = corpus.snapshot.lines(int(corpus.snapshot.file_numbers[symbols[0].row]))
    explanation = Explanations(workspace.index_folder()).get(lines[best.start_line - 1 : best.end_line])
    code = _opening(lines[best.line - 1 : best.end_line]) if is_note(file.name) else None
    return replace(
        card_for(corpus, symbols, _number(workspace, corpus, file)), explanation=explanation, code=code
    )


def linked_note(workspace: Workspace, file: Path, line_text: str, column: int) -> NoteLink | None:
    """The note that the wikilink at a column leads to."""
    if not is_note(file.name) or (link := wikilink_at(line_text, column)) is None:
        return None
    corpus = workspace.corpus_so_far(SECONDS_FOR_CHANGES)
    if (origin := _number(workspace, corpus, file)) is None:
        return None
    number = linked_file(corpus, corpus.snapshot.files[origin], link[0]) if link[0] else origin
    return None if number is None else preview(corpus, number, link[1])


def symbols_under(
    workspace: Workspace, corpus: Corpus, file: Path, line: int, line_text: str, column: int
) -> list[Symbol]:
    """What the word at a column may mean, the likeliest first."""
    word, place = word_at(line_text, column), workspace.locate(file)
    return symbols_at(corpus, corpus.snapshot.find_file(*place), line, word) if word and place else []


def _number(workspace: Workspace, corpus: Corpus, file: Path) -> int | None:
    return corpus.snapshot.find_file(*place) if (place := workspace.locate(file)) else None


def _opening(code: list[str]) -> str:
    shown = dedent("\n".join(line[:CODE_COLUMNS] for line in code[:CODE_LINES])).rstrip()
    return f"{shown}\n..." if len(code) > CODE_LINES else shown
