"""A language server's answers, kept on disk so that only the first run waits for them."""

import json
import re
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

LANGUAGES = {".py": "python", ".go": "go", ".ts": "typescript"}
Line = tuple[str, int]
Request = Callable[["Server", str, int, str], list[Line] | None]


class Server:
    def __init__(self, command: Sequence[str], root: Path) -> None:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process: Any = subprocess.Popen(command, cwd=root, **pipes)
        self.root, self.opened = root, set[Path]()
        self.ask(
            "initialize",
            processId=None,
            rootUri=root.as_uri(),
            workspaceFolders=[{"uri": root.as_uri(), "name": root.name}],
            capabilities={"textDocument": {"callHierarchy": {}}},
            # Otherwise TypeScript answers from one file alone while it loads the project.
            initializationOptions={"tsserver": {"useSyntaxServer": "never"}},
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

    def open(self, file: Path) -> None:
        if file not in self.opened:
            self.opened.add(file)
            document = {"uri": file.as_uri(), "languageId": LANGUAGES[file.suffix], "version": 1}
            text = file.read_text("utf-8")
            self.send(method="textDocument/didOpen", params={"textDocument": {**document, "text": text}})

    def calls(self, path: str, line: int, name: str) -> list[Line] | None:
        """None if the server does not take it for a function, as in a file for another platform."""
        if not (items := self._ask_at("textDocument/prepareCallHierarchy", path, line, name)):
            return None
        return [
            (caller, place["start"]["line"] + 1)
            for call in self.ask("callHierarchy/incomingCalls", item=items[0])
            if not (caller := self._path(call["from"]["uri"])).startswith("/")
            for place in call["fromRanges"]
        ]

    def definitions(self, path: str, line: int, name: str) -> list[Line]:
        found = self._ask_at("textDocument/definition", path, line, name)
        return [(self._path(one["uri"]), one["range"]["start"]["line"] + 1) for one in found]

    def _ask_at(self, method: str, path: str, line: int, name: str) -> Any:
        file, word = self.root / path, rf"(?<![\w$]){re.escape(name)}(?![\w$])"
        self.open(file)
        text = file.read_text("utf-8").split("\n")[line - 1]
        found = re.search(rf"{word}(?=[(<])", text) or re.search(word, text)
        position = {"line": line - 1, "character": found.start() if found else 0}
        return self.ask(method, textDocument={"uri": file.as_uri()}, position=position)

    def _path(self, uri: str) -> str:
        """It is absolute outside the folder."""
        return unquote(uri).removeprefix("file://").removeprefix(f"{self.root}/")

    def close(self) -> None:
        self.ask("shutdown")
        self.send(method="exit")
        self.process.wait()


class Reference:
    """It starts the server only for an answer that `FOLDER.calls.json`, beside the folder, lacks."""

    def __init__(self, command: Sequence[str], root: Path) -> None:
        self.command, self.root, self.store = command, root, root.with_name(f"{root.name}.calls.json")
        self.known = json.loads(self.store.read_bytes()) if self.store.exists() else {}
        self.server: Server | None = None

    def ask(self, request: Request, path: str, line: int, name: str) -> list[Line] | None:
        if (key := f"{request.__name__}:{path}:{line}:{name}") not in self.known:
            if self.server is None:
                self.server = Server(self.command, self.root)
                # Pyright gives its first answer before it has listed the project's files.
                request(self.server, path, line, name)
            self.known[key] = request(self.server, path, line, name)
        return None if self.known[key] is None else [(path, line) for path, line in self.known[key]]

    def close(self) -> None:
        if self.server:
            self.store.write_text(json.dumps(self.known))
            self.server.close()
