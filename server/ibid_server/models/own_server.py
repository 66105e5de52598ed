"""The Ollama server that ibid starts itself, and that all of a user's ibid processes share."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from ibid_indexer.system import detached
from ibid_server.errors import ModelError
from ibid_server.folders import data_folder
from ibid_server.models.access import DEFAULT_PORT
from ibid_server.models.ollama_server import OllamaServer
from ibid_server.record_folder import read_record, write_record

START_SECONDS = 90
STOP_SECONDS = 10
PACKAGES_FOLDER = "packages"


@dataclass(frozen=True, slots=True)
class _State:
    program: str
    private: bool
    """Whether the models are in ibid's folder. An Ollama that the user installed keeps the user's."""
    port: int = 0
    pid: int = 0

    @property
    def server(self) -> OllamaServer:
        return OllamaServer(f"http://127.0.0.1:{self.port}", own=True)


class OwnOllama:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "ollama"
        self.prefix = self.folder / "program"
        self.store = self.folder / "models"
        self.log = self.folder / "server.log"
        self._file = self.folder / "server.json"

    def is_set_up(self) -> bool:
        state = self._read()
        return state is not None and Path(state.program).is_file()

    def is_private(self) -> bool:
        state = self._read()
        return state is not None and state.private

    def files(self) -> list[Path]:
        """What ibid put in the folder, which under IBID_HOME can hold someone else's Ollama too."""
        state = self._read()
        found = [self._file, self.log, self.folder / "server.lock"] if state else []
        if state and state.private:
            found += [self.prefix, self.store, self.folder / ".ollama"]
        if (self.folder / PACKAGES_FOLDER / ".cache.lock").exists():  # an installation was cut short
            found += [self.prefix, self.folder / PACKAGES_FOLDER]
        return [path for path in dict.fromkeys(found) if path.exists()]

    def adopt(self, program: Path, *, private: bool) -> None:
        """From now on, `start` runs this program."""
        self.stop()
        with self._locked():
            self._write(_State(str(program), private))

    def start(self) -> OllamaServer:
        """The running server, which is started first if need be."""
        with self._locked():
            state = self._read()
            if state is None:
                raise ModelError("ibid's own Ollama is not set up. Run `ibid setup`.", "not-set-up")
            if _process(state) is None:
                state = self._spawn(replace(state, port=_free_port()))
                self._write(state)
            return self._when_ready(state)

    def stop(self) -> bool:
        """Whether there was a server to stop."""
        if self._read() is None:
            return False
        with self._locked():
            state = self._read()
            process = _process(state) if state else None
            if process:
                _end(process)
            return process is not None

    def _spawn(self, state: _State) -> _State:
        with self.log.open("wb") as log:
            child = subprocess.Popen(
                [state.program, "serve"],
                env=self._environment(state),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **detached(),
            )
        threading.Thread(target=child.wait, name="ollama-reaper", daemon=True).start()
        return replace(state, pid=child.pid)

    def _environment(self, state: _State) -> dict[str, str]:
        # Ollama prunes its store on starting, which would break a download by the user's other server.
        shared = {"OLLAMA_NOPRUNE": "1"}
        home = str(self.folder)
        private = {"OLLAMA_MODELS": str(self.store), "HOME": home, "USERPROFILE": home}
        return {
            "OLLAMA_KEEP_ALIVE": "30m",
            **os.environ,
            **(private if state.private else shared),
            "OLLAMA_HOST": state.server.address,
            "OLLAMA_NO_CLOUD": "1",
        }

    def _when_ready(self, state: _State) -> OllamaServer:
        deadline = time.monotonic() + START_SECONDS
        while _alive(state.pid) and time.monotonic() < deadline:
            if state.server.version():
                return state.server
            time.sleep(0.05)
        if _alive(state.pid):
            _end(psutil.Process(state.pid))
        raise ModelError(f"ibid's own Ollama did not start. See why in {self.log}, then try again.")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "server.lock", timeout=2 * START_SECONDS):
                yield
        except Timeout as error:
            raise ModelError("Another ibid is still starting Ollama. Try again later.") from error
        except OSError as error:
            raise ModelError(
                f"ibid's own Ollama cannot run: {error}. Run `ibid doctor`.", "unexplained"
            ) from error

    def _read(self) -> _State | None:
        record = read_record(self._file) or {}
        match record if record.get("version") == 1 else None:
            case {"program": str(program), "private": bool(private), "port": int(port), "pid": int(pid)}:
                return _State(program, private, port, pid)
        return None

    def _write(self, state: _State) -> None:
        write_record(self._file, {"version": 1, **asdict(state)})


def _process(state: _State) -> psutil.Process | None:
    """After a reboot the recorded pid and port can be anyone's, so the process must prove itself."""
    with suppress(psutil.Error, OSError, ValueError):
        process = psutil.Process(state.pid)
        listens_there = process.environ().get("OLLAMA_HOST") == state.server.address
        if listens_there and process.cmdline()[-1:] == ["serve"]:
            return process
    return None


def _alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _end(process: psutil.Process) -> None:
    """Ends the server's model runners too, which hold the memory."""
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while _alive(process.pid) and time.monotonic() < deadline:
            time.sleep(0.02)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port: int = listener.getsockname()[1]
        return _free_port() if port == DEFAULT_PORT else port
