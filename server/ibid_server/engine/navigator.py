"""Ways into the workspace other than a question: hovers, completions, symbols and related passages."""

from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from ibid_server.answering.cache import Explanations
from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.links import linked_file, wikilink_at
from ibid_server.corpus.roles import is_note
from ibid_server.corpus.symbols import Symbol, symbols_called
from ibid_server.engine.context import selected_passage
from ibid_server.engine.relating import related_to
from ibid_server.engine.workspace import Workspace
from ibid_server.errors import UsageError
from ibid_server.limits import DEFAULT_HITS
from ibid_server.navigation.cards import Word, card_for, symbols_at, word_at
from ibid_server.navigation.completion import completions
from ibid_server.navigation.diagrams import neighbourhood
from ibid_server.navigation.note_links import preview
from ibid_server.navigation.outline import found_symbol, symbols_like
from ibid_server.navigation.starters import starters
from ibid_server.types import Completion, Diagram, Found, FoundSymbol, NoteLink, Selection, SymbolCard

SECONDS_WHILE_TYPING = 0.02
CODE_LINES = 12
CODE_COLUMNS = 160


class Navigator:
    """A column counts characters from 0, in a `line_text` that may be unsaved."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def line_of(self, file: Path, line: int) -> str:
        """A line as the index has it; empty when it has none."""
        corpus = self._at_hand()
        number = self._workspace.number_of(file, corpus)
        return "" if number is None else "".join(corpus.snapshot.lines(number)[line - 1 : line])

    def describe(self, file: Path, line: int, line_text: str, column: int) -> SymbolCard | None:
        if (word := word_at(line_text, column)) is None:
            return None
        corpus = self._at_hand()
        if not (symbols := self._symbols_at(corpus, file, line, word)):
            return None
        best = symbols[0].definition
        lines = corpus.snapshot.lines(int(corpus.snapshot.file_numbers[symbols[0].row]))
        explanations = Explanations(self._workspace.index_folder())
        return replace(
            card_for(corpus, symbols, self._workspace.number_of(file, corpus)),
            explanation=explanations.get(lines[best.start_line - 1 : best.end_line]),
            code=_opening(lines[best.line - 1 : best.end_line]) if is_note(file.name) else None,
        )

    def linked_note(self, file: Path, line_text: str, column: int) -> NoteLink | None:
        """The note that the wikilink at a column leads to."""
        if not is_note(file.name) or (link := wikilink_at(line_text, column)) is None:
            return None
        corpus = self._at_hand()
        if (origin := self._workspace.number_of(file, corpus)) is None:
            return None
        number = linked_file(corpus, corpus.snapshot.files[origin], link[0]) if link[0] else origin
        return None if number is None else preview(corpus, number, link[1])

    def complete(self, word: str) -> list[Completion]:
        return completions(self._at_hand(), word, self._workspace.sources)

    def starters(self) -> list[str]:
        return starters(self._workspace.view().corpus)

    def symbols(self, query: str, limit: int) -> list[FoundSymbol]:
        """By `name` or `Owner.name`, or a part of the name, the best first."""
        return list(map(found_symbol, symbols_like(self._at_hand(), query, limit))) if query.strip() else []

    def connections_of(self, name: str) -> Diagram:
        corpus = self._workspace.view().corpus
        name = name.strip().removeprefix("@").removesuffix("()")
        if symbols := symbols_called(corpus, name):
            return neighbourhood(corpus, symbols[0])
        similar = [f"`{symbol.qualified_name}`" for symbol in symbols_like(corpus, name, 3)] if name else []
        cure = f"Did you mean {' or '.join(similar)}?" if similar else "Name a function or a class."
        raise UsageError(f"This workspace defines no symbol `{name[:100]}`. {cure}")

    def connections_at(self, file: Path, line: int, line_text: str, column: int) -> Diagram:
        """Of the symbol at a column, or else of the definition around the line."""
        corpus = self._workspace.view().corpus
        if symbols := self._symbols_at(corpus, file, line, word_at(line_text, column)):
            return neighbourhood(corpus, symbols[0])
        number = self._workspace.number_of(file, corpus)
        if number is not None and (around := graph.holder(corpus, corpus.row_at(number, line), line)):
            return neighbourhood(corpus, around)
        raise UsageError("No symbol of this workspace is there. Put the cursor on a function or a class.")

    def related(self, selection: Selection, limit: int = DEFAULT_HITS, name: str = "") -> Found:
        """The passages that go with some lines, and above all with the `name` in them."""
        view = self._workspace.view()
        return related_to(view, selected_passage(self._workspace, view.corpus, selection), name, limit)

    def _at_hand(self) -> Corpus:
        return self._workspace.corpus_so_far(SECONDS_WHILE_TYPING)

    def _symbols_at(self, corpus: Corpus, file: Path, line: int, word: Word | None) -> list[Symbol]:
        place = self._workspace.locate(file)
        return symbols_at(corpus, corpus.snapshot.find_file(*place), line, word) if word and place else []


def _opening(code: list[str]) -> str:
    shown = dedent("\n".join(line[:CODE_COLUMNS] for line in code[:CODE_LINES])).rstrip()
    return f"{shown}\n..." if len(code) > CODE_LINES else shown
