"""What an exact answer is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.passage import Passage
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import Kind, Statement, statements_of
from ibid_server.corpus.symbols import Symbol, is_member_of, narrowed_to, symbols_named
from ibid_server.corpus.uses import files_holding
from ibid_server.markdown import code_span, joined
from ibid_server.query.parsing import Name

MOST_ITEMS = 60


@dataclass(frozen=True)
class Item:
    name: str
    """What it is, as the workspace spells it. It may be empty."""
    statement: Statement
    remark: str = ""
    line: int = 0
    """The one line of the statement that matters, if not all do."""

    @property
    def passage(self) -> Passage:
        one = self.statement
        start, end = (self.line, self.line) if self.line else (one.start, one.end)
        return Passage(one.file.file, start, tuple(one.file.lines[start - 1 : end]), one.symbol)


@dataclass(frozen=True)
class Fact:
    sentence: str
    """In Markdown. It says nothing that its items do not show."""
    items: Sequence[Item] = ()
    caveats: Sequence[str] = ()
    """What could not be seen."""
    is_section: bool = False
    """Its items follow it at once, and not after all the sentences."""
    contradicts: bool = False
    """Its items are lines that it shows to be untrue."""


def defining(corpus: Corpus, symbol: Symbol) -> Item:
    file, line = statements_of(corpus, int(corpus.snapshot.file_numbers[symbol.row])), symbol.definition.line
    # A definition that only the parser sees, inside what reads as a comment, has no statement of its own.
    statement = next(iter(file.within(line, line)), Statement(file, 0, Kind.CODE, line, line))
    return Item(symbol.qualified_name, statement, line=line)


def definitions_of(corpus: Corpus, name: Name) -> list[Symbol]:
    """Those of the main code, if it holds the name at all. A constructor goes by its class."""
    found = [
        one
        for one in symbols_named(corpus, name.text, owner=name.qualifier)
        if not (one.definition.kind == "constructor" and one.definition.scope[-1:] == (name.text,))
        and (not name.qualifier or _is_in(one, name.qualifier))
    ]
    found = narrowed_to(found, name.qualifier)
    main = [one for one in found if corpus.roles[one.row] == Role.CODE]
    if main or name.qualifier or not found:
        return main or found
    return (
        [] if files_holding(corpus, name.text, corpus.snapshot.live & (corpus.roles == Role.CODE)) else found
    )


def listed(names: Iterable[str], most: int = 30) -> str:
    return joined([code_span(name) for name in dict.fromkeys(names)], most)


def _is_in(symbol: Symbol, qualifier: str) -> bool:
    is_in_package = not symbol.definition.scope and qualifier in symbol.file.path.split("/")[-2:-1]
    return is_member_of(symbol, qualifier) or is_in_package
