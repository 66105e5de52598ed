"""The editor's input for pygls to read. On its own, pygls would hold a message of any size."""

import io
import json
import re

from ibid_server.config import Settings, load_settings
from ibid_server.errors import ConfigError, IbidError
from ibid_server.lsp.early_reply import Streams

_PIECE_BYTES = 1 << 16
_LENGTH = re.compile(rb"content-length: *(\d{1,15})\s*$", re.IGNORECASE)
_ID = rb'"id"\s*:\s*(-?\d{1,18}|"[\w.:-]*")'
_OTHER_FIELDS = rb'(?:[\s,]|"(?:jsonrpc|method)"\s*:\s*"[^"]*")*+'
_ID_FIRST = re.compile(rb"\s*\{" + _OTHER_FIELDS + _ID)
_ID_LAST = re.compile(_ID + _OTHER_FIELDS + rb"\}\s*$")


class TooLongError(IbidError):
    def __init__(self, request_id: int | str | None, most: int) -> None:
        super().__init__(
            f"A message is over {most:,} bytes long. Send less, or raise `max_message_bytes`.",
            "message-too-long",
        )
        self.request_id = request_id


class LimitedInput:
    def __init__(self, streams: Streams) -> None:
        self._first, self._rest = io.BytesIO(streams.first), streams.incoming
        try:
            self._most = load_settings().max_message_bytes
        except ConfigError:
            self._most = Settings().max_message_bytes  # The first request reports the fault.

    def readline(self) -> bytes:
        """pygls knows the header in one spelling, and misses it behind the rest of a miscounted message."""
        line = self._first.readline() or self._rest.readline(_PIECE_BYTES)
        return b"Content-Length: %s\r\n" % found[1] if (found := _LENGTH.search(line)) else line

    def read(self, n: int) -> bytes:
        if n > self._most:
            raise TooLongError(self._pass_over(n), self._most)
        return self._take(n)

    def _take(self, length: int) -> bytes:
        return self._first.read(length) or self._rest.read(length)

    def _pass_over(self, length: int) -> int | str | None:
        """Returns the message's id, if it stands before or after the params."""
        first = last = b""
        while length and (piece := self._take(min(length, _PIECE_BYTES))):
            first, last, length = first or piece, (last + piece)[-1000:], length - len(piece)
        found = _ID_FIRST.match(first) or _ID_LAST.search(last)
        return json.loads(found[1]) if found else None
