"""Answers `initialize` before pygls and the engine are imported.

This reply takes 0.1 s from the start, and importing pygls alone takes 0.3 s more. pygls is given the same
message afterwards, and its own reply is dropped. A test holds the two replies equal.
"""

import json
import os
import re
from dataclasses import dataclass
from typing import Any, BinaryIO

from ibid_indexer.system import take_standard_input
from ibid_server import __version__
from ibid_server.lsp.client import Client

_HEADERS = re.compile(rb"(?:Content-Type:.*\r\n)?Content-Length: (\d{1,6})\r\n(?:Content-Type:.*\r\n)?\r\n")
_ENCODINGS = ("utf-8", "utf-16", "utf-32")
_COMMANDS = ("ibid.ask", "ibid.search", "ibid.explain", "ibid.explainError", "ibid.why", "ibid.related")


@dataclass
class Streams:
    incoming: BinaryIO
    outgoing: BinaryIO
    first: bytes = b""
    """The message that has been taken from `incoming` already, with its headers."""
    replied: bool = False

    def write(self, message: bytes) -> None:
        """Takes whole messages. After an early reply, pygls's own matters only if it refuses."""
        repeated, self.replied = self.replied and b'"error": {' not in message, False
        if not repeated:
            self.outgoing.write(message)
            self.outgoing.flush()

    def close(self) -> None:
        self.outgoing.close()


def reply_early() -> Streams:
    """Takes over standard input and output. Anything unusual as a first message is left to pygls."""
    incoming = take_standard_input()
    streams = Streams(incoming, os.fdopen(os.dup(1), "wb"))
    # Whatever a library prints must not land in the stream of messages.
    os.dup2(2, 1)
    if headers := _HEADERS.match(incoming.peek()):
        streams.first = incoming.read(headers.end() + int(headers[1]))
        if reply := reply_to(streams.first[headers.end() :]):
            body = json.dumps(reply).encode()
            streams.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            streams.replied = True
    return streams


def reply_to(body: bytes) -> dict[str, Any] | None:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return None
    match message:
        case {"jsonrpc": "2.0", "id": int() | str(), "method": "initialize", "params": {"capabilities": {}}}:
            about = {"name": "ibid", "version": __version__}
            result = {"capabilities": _capabilities(message["params"]), "serverInfo": about}
            return {"jsonrpc": "2.0", "id": message["id"], "result": result}
    return None


def _capabilities(params: dict[str, Any]) -> dict[str, Any]:
    always = {
        "positionEncoding": _encoding(params["capabilities"]),
        "textDocumentSync": {"openClose": True, "change": 1, "save": True},
        "hoverProvider": True,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
    }
    for_other_editors = {
        "definitionProvider": True,
        "workspaceSymbolProvider": {"resolveProvider": False},
        "executeCommandProvider": {"commands": _COMMANDS},
    }
    return (
        always if Client.of(params.get("initializationOptions")).has_commands else always | for_other_editors
    )


def _encoding(capabilities: dict[str, Any]) -> str:
    match capabilities:
        case {"general": {"positionEncodings": list(wanted)}}:
            return next((encoding for encoding in wanted if encoding in _ENCODINGS), "utf-16")
    return "utf-16"
