"""The real `ibid lsp` process, and a client that talks to it as an editor does."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from ibid_indexer.system import program_name

IBID = str(Path(sys.executable).with_name(program_name("ibid")))
PATIENCE = 120


class ReplyError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]
        self.data = error.get("data")


class Editor:
    def __init__(self, roots, capabilities=None, options=None, **environment):
        self.process = subprocess.Popen(
            [IBID, "lsp"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "IBID_EMBEDDER": "none", **environment},
        )
        self.messages = []
        self._incoming = queue.Queue()
        self._last_id = 0
        threading.Thread(target=self._read, daemon=True).start()
        params = {
            "processId": None,
            "rootUri": None,
            "workspaceFolders": [{"uri": root.as_uri(), "name": root.name} for root in roots],
            "capabilities": capabilities or {},
            "initializationOptions": options,
        }
        self.capabilities = self.request("initialize", params)["capabilities"]
        self.notify("initialized", {})

    def request(self, method, params=None):
        return self.reply(self.begin(method, params))

    def begin(self, method, params=None):
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, **({} if params is None else {"params": params})})
        return self._last_id

    def reply(self, request_id):
        message = self.wait_for(lambda message: "method" not in message and message["id"] == request_id)
        self.messages.remove(message)
        if "error" in message:
            raise ReplyError(message["error"])
        return message["result"]

    def notify(self, method, params):
        self._send({"method": method, "params": params})

    def open(self, file, text=None):
        document = {
            "uri": file.as_uri(),
            "languageId": "",
            "version": 1,
            "text": text or file.read_text("utf-8"),
        }
        self.notify("textDocument/didOpen", {"textDocument": document})

    def hover(self, file, line, character):
        position = {"line": line, "character": character}
        found = self.request(
            "textDocument/hover", {"textDocument": {"uri": file.as_uri()}, "position": position}
        )
        return found and found["contents"]["value"]

    def paths(self, query):
        return sorted({hit["path"] for hit in self.request("ibid/search", {"query": query})["hits"]})

    def notified(self, method):
        return [message["params"] for message in self.messages if message.get("method") == method]

    def wait_for(self, wanted):
        while (found := next(filter(wanted, self.messages), None)) is None:
            message = self._incoming.get(timeout=PATIENCE)
            assert message is not None, "the server closed its output"
            if "method" in message and "id" in message:
                self._send({"id": message["id"], "result": None})
            self.messages.append(message)
        return found

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def close(self):
        self.process.kill()
        self.process.wait()

    def _send(self, message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def _read(self):
        length = 0
        while line := self.process.stdout.readline():
            if line.startswith(b"Content-Length:"):
                length = int(line.split(b":")[1])
            elif line == b"\r\n":
                self._incoming.put(json.loads(self.process.stdout.read(length)))
        self._incoming.put(None)


def eventually(observe, expected):
    """For a change that the server learns of from the file system, which tells the test nothing."""
    deadline = time.monotonic() + PATIENCE
    while (seen := observe()) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    assert seen == expected


@pytest.fixture
def editor():
    opened = []

    def start(*roots, **options):
        opened.append(Editor(roots, **options))
        return opened[-1]

    yield start
    for client in opened:
        client.close()
