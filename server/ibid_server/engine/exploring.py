"""Ways into the workspace other than a question: completions, symbols, connections and related passages."""

import heapq
from dataclasses import dataclass, replace
from pathlib import Path

from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.spans import span
from ibid_server.corpus.symbols import Symbol, symbols_called
from ibid_server.engine.facade import Engine
from ibid_server.engine.hovering import symbols_under
from ibid_server.engine.selection import selected_passage
from ibid_server.errors import UsageError
from ibid_server.limits import DEFAULT_HITS, MOST_HITS
from ibid_server.navigation.completion import Item, completions
from ibid_server.navigation.diagrams import neighbourhood
from ibid_server.navigation.outline import symbols_like
from ibid_server.navigation.starters import starters
from ibid_server.query.query import Query, parse_query
from ibid_server.types import Diagram, Found, Selection, Span

SECONDS_WHILE_TYPING = 0.02
RELATED_CHARS = 2000
RELATED_TERMS = 24


@dataclass(frozen=True, kw_only=True)
class FoundSymbol(Span):
    name: str
    kind: str
    container: str
    """The enclosing symbols, joined by dots."""
    line: int
    """The line that holds the name."""


def complete(engine: Engine, word: str) -> list[Item]:
    return completions(_at_hand(engine), word, engine.workspace.sources)


def starter_questions(engine: Engine) -> list[str]:
    return starters(engine.retriever().corpus)


def find_symbols(engine: Engine, query: str, limit: int) -> list[FoundSymbol]:
    """By `name` or `Owner.name`, or a part of the name, the best first."""
    return (
        [_found(symbol) for symbol in symbols_like(_at_hand(engine), query, limit)] if query.strip() else []
    )


def connections_of(engine: Engine, name: str) -> Diagram:
    corpus = engine.retriever().corpus
    name = name.strip().removeprefix("@").removesuffix("()")
    if symbols := symbols_called(corpus, name):
        return neighbourhood(corpus, symbols[0])
    similar = [f"`{symbol.qualified_name}`" for symbol in symbols_like(corpus, name, 3)] if name else []
    cure = f"Did you mean {' or '.join(similar)}?" if similar else "Name a function or a class."
    raise UsageError(f"This workspace defines no symbol `{name[:100]}`. {cure}")


def connections_at(engine: Engine, file: Path, line: int, line_text: str, column: int) -> Diagram:
    """Of the symbol at a column, counted in characters from 0, or else of the definition around the line."""
    corpus = engine.retriever().corpus
    if symbols := symbols_under(engine.workspace, corpus, file, line, line_text, column):
        return neighbourhood(corpus, symbols[0])
    number = corpus.snapshot.find_file(*place) if (place := engine.place_of(file)) else None
    if number is not None and (around := graph.holder(corpus, corpus.row_at(number, line), line)):
        return neighbourhood(corpus, around)
    raise UsageError("No symbol of this workspace is there. Put the cursor on a function or a class.")


def related(
    engine: Engine,
    file: Path,
    start_line: int,
    end_line: int,
    limit: int = DEFAULT_HITS,
    text: str | None = None,
) -> Found:
    """Passages elsewhere that are like some lines. `text` is the editor's own, which may be unsaved."""
    retriever = engine.retriever()
    corpus = retriever.corpus
    selection = Selection(file, start_line, end_line, text, whole_lines=text is not None)
    passage = selected_passage(engine.workspace, corpus, selection)
    retriever.allowed = corpus.snapshot.live.copy()
    if (number := corpus.snapshot.find_file(passage.file.root, passage.file.path)) is not None:
        first, last = (corpus.row_at(number, line) for line in (passage.start_line, passage.end_line))
        retriever.allowed[first : last + 1] = False
    query = _likeness(corpus, passage.text[:RELATED_CHARS], passage.symbol or "")
    hits = [corpus.hit(hit.row, hit.score) for hit in retriever.search(query, min(limit, MOST_HITS))]
    return Found(hits=hits, complete=retriever.complete, notices=retriever.notices)


def _likeness(corpus: Corpus, text: str, symbol: str) -> Query:
    """The rarest words of a text. It is background, so that nothing in it is read as a question."""
    whole, own = parse_query(text), parse_query(symbol.rpartition(".")[2]).terms
    rarest = heapq.nlargest(RELATED_TERMS, whole.terms, key=corpus.rarity)
    names = tuple(replace(name, certainty=name.certainty / 2) for name in whole.names[: 2 * RELATED_TERMS])
    return Query("", dict.fromkeys(rarest, 1.0) | dict.fromkeys(own, 2.0), names, background=text)


def _at_hand(engine: Engine) -> Corpus:
    return engine.workspace.corpus_so_far(SECONDS_WHILE_TYPING)


def _found(symbol: Symbol) -> FoundSymbol:
    one = symbol.definition
    place = vars(span(symbol.file, one.start_line, one.end_line))
    return FoundSymbol(**place, name=one.name, kind=one.kind, container=".".join(one.scope), line=one.line)
