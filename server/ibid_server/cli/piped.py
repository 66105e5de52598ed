"""What comes on standard input beside a question, or in its place."""

import queue
import sys
import threading
import time

from ibid_server.cli.terminal import complain, has_terminal
from ibid_server.errors import UsageError
from ibid_server.limits import MOST_PIPED_BYTES

# A program that starts ibid often leaves it a pipe, and never writes to that or closes it.
SECONDS_FOR_FIRST, SECONDS_FOR_MORE, SECONDS_FOR_ALL = 2, 10, 60
TO_WAIT = "Put - before the question to wait for its end."


class Pipe:
    """It is read from now on, while the engine starts."""

    def __init__(self) -> None:
        self._pieces: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._began = time.monotonic()
        # In `while read line; do ibid ask "$line"; done < file`, the rest of the file is the loop's.
        if sys.stdin is None or has_terminal() or (sys.stdin.seekable() and sys.stdin.buffer.tell()):
            self._pieces.put(b"")
        else:
            threading.Thread(target=self._read, daemon=True).start()

    def text(self, first_seconds: float | None = SECONDS_FOR_FIRST) -> str:
        """What has come when the pipe closes or falls silent. With None, only when it closes."""
        from ibid_indexer.errors import SkippedError
        from ibid_indexer.text import decode

        data, deadline = bytearray(), self._began + (first_seconds or 0)
        try:
            while piece := self._pieces.get(timeout=first_seconds and max(deadline - time.monotonic(), 0.05)):
                data += piece
                deadline = min(time.monotonic() + SECONDS_FOR_MORE, self._began + SECONDS_FOR_ALL)
                if len(data) > MOST_PIPED_BYTES:
                    raise UsageError(
                        f"Standard input is over {MOST_PIPED_BYTES // 10**6} MB long. "
                        "Pipe the part that matters, as with `tail -n 1000`."
                    )
        except queue.Empty:
            left = "only what had come was read" if data else "nothing came, so it was left out"
            complain(f"Standard input stayed open and {left}. {TO_WAIT}")
        try:
            return decode(bytes(data)) if data else ""
        except SkippedError:
            raise UsageError("Standard input is not text. Pipe a log, a diff or other text.") from None

    def _read(self) -> None:
        # Python cannot exit while a thread waits inside the buffered stream.
        stream, size = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer), 0
        try:
            while size <= MOST_PIPED_BYTES and (piece := stream.read(1 << 16)):
                self._pieces.put(piece)
                size += len(piece)
        except (OSError, ValueError):  # It is closed, or not for reading, as under nohup.
            pass
        self._pieces.put(b"")
