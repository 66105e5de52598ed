"""What a type declares, and what a table holds."""

import posixpath
from collections.abc import Iterator

from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.corpus.statements import Statement
from ibid_server.corpus.symbols import Symbol
from ibid_server.corpus.uses import files_holding
from ibid_server.evidence.exact.facts import Fact, Item, defining, definitions_of, listed
from ibid_server.evidence.exact.source import Source
from ibid_server.evidence.exact.values import settings
from ibid_server.markdown import code_span, counted
from ibid_server.query.parsing import Name
from ibid_server.ranking.search import View

MOST_NAMESAKES = 4
MOST_NAMED = 60
_WITH_MEMBERS_ELSEWHERE = ("go", "rust", "cpp", "ruby", "csharp")
_CONSTRUCTORS = {
    "python": ("__init__", "self."),
    "javascript": ("constructor", "this."),
    "ruby": ("initialize", "@"),
}


def members(view: View, name: Name, kind: str) -> Iterator[Fact]:
    """`kind` is `method`, `field`, or empty for all."""
    symbols = [one for one in definitions_of(view.corpus, name) if view.searched[one.row]]
    holders = [one for one in symbols if not graph.is_function(one)]
    for symbol in holders if len(holders) <= MOST_NAMESAKES else ():
        title = code_span(symbol.qualified_name)
        if len(holders) > 1:
            title += f" of {code_span(symbol.file.path)}"
        is_table = symbol.definition.kind in ("variable", "constant", "field", "property")
        if is_table and not kind and (table := _of_table(view, symbol, title)):
            yield table
        elif not is_table and (items := list(_declared(view, symbol, kind))):
            names = dict.fromkeys(item.name for item in items)
            bases = _bases(view.corpus, symbol)
            yield Fact(
                f"{title} declares {counted(len(names), kind or 'member')}: {listed(names, MOST_NAMED)}.",
                list({item.passage: item for item in items}.values()),
                [f"What it inherits from {listed(bases)} is not listed."] if bases else (),
            )


def _of_table(view: View, symbol: Symbol, title: str) -> Fact | None:
    head, definition = defining(view.corpus, symbol).statement, symbol.definition
    entries = Source.of(head.file, definition.line, definition.end_line).entries()
    if not entries:
        return None
    changes = [one for one in settings(view, Name(definition.name, 1)) if one.use.statement is not head]
    count = f"{len(entries):,} {'entry' if len(entries) == 1 else 'entries'}"
    return Fact(
        f"{title} is written with {count}: {listed(entries, MOST_NAMED)}.",
        [Item("", one) for one in (head, *head.children)],
        [f"It is set or changed on {counted(len(changes), 'other line')}."] if changes else (),
    )


def _bases(corpus: Corpus, symbol: Symbol) -> list[str]:
    """Also those that the workspace does not define."""
    references = (one for one in corpus.snapshot.references(symbol.row) if one.kind == "base")
    return [one.name for one in references if graph.holder(corpus, symbol.row, one.line) == symbol]


def _declared(view: View, symbol: Symbol, kind: str) -> Iterator[Item]:
    corpus, name = view.corpus, symbol.definition.name
    for number in _homes(view, symbol):
        for row in corpus.snapshot.rows_of_file(number):
            for definition in corpus.snapshot.definitions(row):
                member = Symbol(row, corpus.snapshot.files[number], definition)
                is_own = definition.scope[-1:] == (name,) or _is_go_constant_of(corpus, member, name)
                if is_own and (not kind or graph.is_function(member) == (kind == "method")):
                    yield Item(definition.name, defining(corpus, member).statement, line=definition.line)
    if kind != "method" and symbol.file.language in _CONSTRUCTORS:
        yield from _attributes(defining(corpus, symbol).statement)


def _homes(view: View, symbol: Symbol) -> list[int]:
    """The files that may declare a type's members."""
    corpus, name = view.corpus, symbol.definition.name
    others = []
    if symbol.file.language in _WITH_MEMBERS_ELSEWHERE:
        others = files_holding(corpus, name, view.searched & (corpus.roles == Role.CODE))
    has_namesake = sum(map(graph.is_container, definitions_of(corpus, Name(name, 1)))) > 1
    if symbol.file.language == "go":
        folder = posixpath.dirname(symbol.file.path)
        others = [one for one in others if posixpath.dirname(corpus.snapshot.files[one].path) == folder]
    elif has_namesake:
        others = []
    return list(dict.fromkeys([int(corpus.snapshot.file_numbers[symbol.row]), *others]))


def _attributes(head: Statement) -> Iterator[Item]:
    """Those that a class's constructor sets, in the languages that declare none."""
    constructor, receiver = _CONSTRUCTORS[head.file.file.language]
    for method in head.children:
        for one in method.block if method.sets == constructor else ():
            if one.assignment and one.code.startswith(receiver + one.sets):
                yield Item(one.sets, one, line=one.start)


def _is_go_constant_of(corpus: Corpus, member: Symbol, name: str) -> bool:
    """In a group, a constant without a value has the type of the one before."""
    if member.file.language != "go" or member.definition.kind != "constant":
        return False
    code = defining(corpus, member).statement.file.code
    earlier = (code[line] for line in reversed(range(member.definition.line)))
    valued = next((line for line in earlier if "=" in line), "")
    return valued.partition("=")[0].split()[-1:] == [name]
