"""The direct callers that `impact` finds for random functions, against those of a language server.

Usage: callers.py FOLDER EXTENSION SEED SERVER..., as in `callers.py httpx py 0 pyright-langserver --stdio`
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ibid_server.corpus import graph
from ibid_server.corpus.corpus import Corpus
from ibid_server.corpus.roles import Role
from ibid_server.corpus.symbols import Symbol
from ibid_server.engine import Engine
from ibid_server.evidence.exact.relations import BY_NAME, users_of

FUNCTIONS = 100
LANGUAGES = {"py": "python", "go": "go", "ts": "typescript"}
Caller = tuple[str, int]


class Server:
    def __init__(self, command: list[str], root: Path) -> None:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process: Any = subprocess.Popen(command, cwd=root, **pipes)
        folders = [{"uri": root.as_uri(), "name": root.name}]
        able: Any = {"textDocument": {"callHierarchy": {}}}
        self.ask(
            "initialize", processId=None, rootUri=root.as_uri(), workspaceFolders=folders, capabilities=able
        )
        self.send(method="initialized", params={})
        self.send(method="workspace/didChangeConfiguration", params={"settings": {}})

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method: str, **params: object) -> Any:
        self.send(id=method, method=method, params=params)
        while True:
            headers = dict(line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
            message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            if "method" not in message:
                return message.get("result") or []
            if "id" in message:
                self.send(id=message["id"], result=None)

    def calls(self, symbol: Symbol) -> list[tuple[Path, int]]:
        file, line = symbol.file.root / symbol.file.path, symbol.definition.line - 1
        text = file.read_text("utf-8")
        own = re.search(
            rf"(?<![\w$]){re.escape(symbol.definition.name)}(?![\w$])(?!\))", text.split("\n")[line]
        )
        document = {
            "uri": file.as_uri(),
            "languageId": LANGUAGES[file.suffix[1:]],
            "version": 1,
            "text": text,
        }
        self.send(method="textDocument/didOpen", params={"textDocument": document})
        position = {"line": line, "character": own.start() if own else 0}
        items = self.ask(
            "textDocument/prepareCallHierarchy", textDocument={"uri": file.as_uri()}, position=position
        )
        return [
            (Path(unquote(call["from"]["uri"].removeprefix("file://"))), place["start"]["line"] + 1)
            for item in items[:1]
            for call in self.ask("callHierarchy/incomingCalls", item=item)
            for place in call["fromRanges"]
        ]


def functions(corpus: Corpus, extension: str) -> list[Symbol]:
    """Those of the main code that are called by their names, in a fixed order."""
    snapshot = corpus.snapshot
    rows = [row for row in range(len(snapshot)) if snapshot.live[row] and corpus.roles[row] == Role.CODE]
    symbols = (Symbol(row, snapshot.file(row), one) for row in rows for one in snapshot.definitions(row))
    named = (
        one
        for one in symbols
        if graph.is_function(one) and not one.definition.name.startswith(("__", "constructor"))
    )
    return sorted(
        (one for one in named if one.file.path.endswith(f".{extension}")),
        key=lambda one: (one.file.path, one.definition.line),
    )


def caller_at(corpus: Corpus, root: Path, path: str, line: int) -> Caller:
    number = corpus.snapshot.find_file(root, path)
    holder = None if number is None else graph.holder(corpus, corpus.row_at(number, line), line)
    return path, holder.definition.line if holder else 0


def main(folder: str, extension: str, seed: str, *command: str) -> None:
    root = Path(folder).resolve()
    server, true, found, sure = Server(list(command), root), set[Any](), set[Any](), set[Any]()
    with Engine([root]) as engine:
        engine.update()
        view = engine.workspace.view()
        for symbol in random.Random(seed).sample(functions(view.corpus, extension), FUNCTIONS):
            name = f"{symbol.file.path}:{symbol.qualified_name}"
            calls = (
                (file.relative_to(root).as_posix(), line)
                for file, line in server.calls(symbol)
                if file.is_relative_to(root)
            )
            true |= {(name, caller_at(view.corpus, root, *call)) for call in calls}
            for item in users_of(view, symbol):
                pair = name, caller_at(view.corpus, root, item.statement.file.file.path, item.line)
                found |= {pair} if item.remark in ("", BY_NAME) else set()
                sure |= set() if item.remark else {pair}
    server.process.kill()
    for title, pairs in (("all", found), ("not by name alone", sure)):
        recall, precision = (
            f"{len(pairs & true) / len(whole):.2f} of {len(whole)}" for whole in (true, pairs)
        )
        print(f"{title}: recall {recall}, precision {precision}")
    for title, pairs in (
        ("missed", true - found),
        ("by name alone", true & found - sure),
        ("false", found - true),
    ):
        print(title, Counter(name for name, _ in pairs).most_common(6))


if __name__ == "__main__":
    main(*sys.argv[1:])
