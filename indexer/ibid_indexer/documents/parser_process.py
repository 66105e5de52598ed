"""A child process that runs parsers, so that a parser's crash or hang costs only that process."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import TypeVar, cast

from ibid_indexer.cpu import collect_garbage_seldom
from ibid_indexer.system import lower_process_priority

# -P keeps the working directory, which may be a stranger's clone, off the import path.
COMMAND = [sys.executable, "-P", "-c", "from ibid_indexer.documents.parser_process import serve; serve()"]

_Result = TypeVar("_Result")


class ParserProcess:
    """It starts on the first call. `multiprocessing` would import the caller's main module into it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, call: Callable[[], _Result], seconds: float) -> _Result | None:
        """None when the process dies or takes too long. `call` and its result are pickled."""
        if self._process is None or self._process.poll() is not None:
            self.close()
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, cwd=sys.prefix)
        process = self._process
        assert process.stdin and process.stdout
        deadline = threading.Timer(seconds, process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            process.stdin.write(pickle.dumps(call))
            process.stdin.flush()
            return cast(_Result, pickle.load(process.stdout))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.close()
            return None
        finally:
            deadline.cancel()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()


def serve() -> None:
    """Answer each pickled call on standard input until the parent closes it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lower_process_priority()
    collect_garbage_seldom()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            replies.write(pickle.dumps(pickle.load(sys.stdin.buffer)()))
            replies.flush()
