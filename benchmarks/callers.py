"""The direct callers that `impact` lists for random functions, against those of a language server.

Usage: callers.py FOLDER EXTENSION SEED SERVER..., as in `callers.py httpx py 0 pyright-langserver --stdio`
"""

import argparse
import random
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from call_hierarchy import Line, Reference, Server

from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.corpus.symbols import Symbol
from ibid_server.engine import Engine
from ibid_server.evidence.exact.facts import Item
from ibid_server.evidence.exact.relations import BY_NAME, PASSED, RELATED, users_of

FUNCTIONS = 100
REMARKS = ("", RELATED, PASSED, BY_NAME)
"""The surest first."""


class Caller(NamedTuple):
    function: Symbol
    path: str
    first_line: int
    """Of the definition around the call. It is 0 outside any."""


def functions(corpus: Corpus, extension: str) -> list[Symbol]:
    """Those of the main code that are called by their names, in a fixed order. Overloads count once."""
    snapshot = corpus.snapshot
    rows = [row for row in range(len(snapshot)) if snapshot.live[row] and corpus.roles[row] == Role.CODE]
    symbols = (Symbol(row, snapshot.file(row), one) for row in rows for one in snapshot.definitions(row))
    found: dict[tuple[str, str], Symbol] = {}
    for one in filter(graph.is_function, symbols):
        if one.file.path.endswith(f".{extension}") and not one.definition.name.startswith(
            ("__", "constructor")
        ):
            found.setdefault((one.file.path, one.qualified_name), one)
    return [found[key] for key in sorted(found)]


def sample(symbols: list[Symbol], seed: str, reference: Reference) -> Iterator[tuple[Symbol, list[Line]]]:
    for one in random.Random(seed).sample(symbols, len(symbols)):
        calls = reference.ask(Server.calls, one.file.path, one.definition.line, one.definition.name)
        if calls is not None:
            yield one, calls


def caller(corpus: Corpus, symbol: Symbol, path: str, line: int) -> Caller:
    number = corpus.snapshot.find_file(symbol.file.root, path)
    holder = None if number is None else graph.holder(corpus, corpus.row_at(number, line), line)
    return Caller(symbol, path, holder.definition.line if holder else 0)


def report(title: str, true: Collection[Caller], listed: Collection[Caller]) -> None:
    right = len({*true} & {*listed})
    print(f"{title}: recall {right / len(true):.2f} of {len(true)},", end=" ")
    print(f"precision {right / len(listed):.2f} of {len(listed)}")


def leads_to(reference: Reference, one: Caller, line: int) -> str:
    """Where the server's own "go to definition" leads from a call on which it and ibid differ."""
    function = one.function
    found = reference.ask(Server.definitions, one.path, line, function.definition.name)
    if not found:
        return "nowhere"
    return "to the function" if (function.file.path, function.definition.line) in found else "to another"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="print each missed and each extra caller")
    for name in ("folder", "extension", "seed"):
        parser.add_argument(name)
    parser.add_argument("server", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    root, true, listed = Path(args.folder).resolve(), dict[Caller, int](), dict[Caller, Item]()
    doubtful = set[Caller]()
    with Engine([root]) as engine, closing(Reference(args.server, root)) as reference:
        engine.update()
        view = engine.workspace.view()
        for symbol, calls in islice(
            sample(functions(view.corpus, args.extension), args.seed, reference), FUNCTIONS
        ):
            true |= {caller(view.corpus, symbol, path, line): line for path, line in calls}
            users = users_of(view, symbol)
            doubtful |= {
                caller(view.corpus, symbol, it.statement.file.file.path, it.line) for it in users.doubtful
            }
            for item in sorted(users.items, key=lambda item: REMARKS.index(item.remark)):
                one = caller(view.corpus, symbol, item.statement.file.file.path, item.line)
                # Servers differ on whether passing a function calls it, so such a line is never an extra.
                if item.remark != PASSED or one in true:
                    listed.setdefault(one, item)
        errors = [("missed", one, line) for one, line in true.items() if one not in listed]
        errors += [
            (f"extra {item.remark}".strip(), one, item.line)
            for one, item in listed.items()
            if one not in true
        ]
        kinds = [f"{kind}, leading {leads_to(reference, one, line)}" for kind, one, line in errors]
    report("Listed as used directly", true, listed)
    report("Without those marked", true, [one for one, item in listed.items() if item.remark in ("", PASSED)])
    report("With the doubtful lines", true, {*listed, *doubtful})
    for kind, count in sorted(Counter(kinds).items()):
        print(f"{count:5} {kind}")
    for kind, (_, one, line) in zip(kinds, errors, strict=True) if args.errors else ():
        print(f"{kind}\t{one.function.file.path}:{one.function.qualified_name}\t{one.path}:{line}")


if __name__ == "__main__":
    main()
