"""What `ibid setup` does, as steps that any front end can show, ask about and run."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from filelock import FileLock, Timeout

from ibid_server.config import Settings
from ibid_server.cross_encoders import judge
from ibid_server.errors import IbidError, ModelError
from ibid_server.folders import config_file, data_folder
from ibid_server.models.api import MissingModelError, RefusedError, one_line
from ibid_server.models.catalogue import (
    FALLBACK_REPOS,
    FIRST_UNSUPPORTED_VERSION,
    FIRST_VERSION_WITHOUT_CONVERTER,
    OLDEST_VERSION,
    SUPPORTED_VERSIONS,
    download_bytes,
    suited_fallback,
    suited_model,
)
from ibid_server.models.conda import Packages, find_packages
from ibid_server.models.hugging_face import Repository, find_repository, ibid_converts, is_imported
from ibid_server.models.in_process import IN_PROCESS
from ibid_server.models.model_choice import chat_model, embedding_model, fallback_model
from ibid_server.models.ollama_server import OllamaServer, full_name, imported_name
from ibid_server.models.own_server import OwnOllama
from ibid_server.models.progress import Progress
from ibid_server.models.server_choice import (
    available_ollama,
    embedding_server,
    find_ollama,
    find_server,
    installed_program,
)

NO_GPU = "This build uses no GPU. If you have one, install Ollama from https://ollama.com instead."
# A setup that was just cancelled holds the lock until its next report.
SECONDS_FOR_OTHER = 1


@dataclass(frozen=True, slots=True)
class Step:
    title: str
    run: Callable[[Progress], object]
    download_bytes: int | None = 0
    """None when the size is unknown."""
    needs_consent: bool = False
    note: str = ""
    """What else to know before agreeing."""


@dataclass(frozen=True, slots=True)
class Ready:
    host: str
    own: bool
    model: str
    embedder: str
    notices: list[str]


class Setup:
    """Each step is planned once the one before has run, and only if its result is missing.

    So a second run does nothing, and an interrupted one goes on where it stopped.
    """

    def __init__(self, settings: Settings, repo: str | None = None, model: str | None = None) -> None:
        """`repo` is a Hugging Face repository to import, and `model` one to pull, in place of the usual.

        An empty `repo` means the fallback.
        """
        if settings.openai_url and repo is not None:
            raise ModelError("Only Ollama takes an import. Unset IBID_OPENAI_URL, or load the model there.")
        if repo == "":
            ollama = available_ollama(settings)
            model = fallback_model(ollama.model_names() if ollama else [])
        repo = repo or (None if settings.openai_url else FALLBACK_REPOS.get(model or settings.model))
        self._usual = settings
        self._settings = replace(settings, model=imported_name(repo) if repo else model or settings.model)
        self._repo = repo
        self._own = OwnOllama()
        self.notices: list[str] = []

    def steps(self) -> Generator[Step, None, None]:
        """Run each before taking the next. To decline one, close the iterator."""
        with _only_setup():
            if not self._needs_ollama():
                yield from self._embedder_steps(None)
                return
            if available_ollama(self._settings) is None:
                yield self._server_step()
            server = find_ollama(self._settings)
            self._check_version(server)
            yield from self._model_steps(server)
            yield from self._embedder_steps(server)

    def preview(self) -> list[Step]:
        """The steps that a run would take if none fails. They are to be shown, and not run."""
        if self._settings.openai_url:
            chat_model(find_server(self._settings), self._settings)  # No step can mend that server.
        if not self._needs_ollama():
            return list(self._embedder_steps(None))
        if server := available_ollama(self._settings):
            self._check_version(server)
            return [*self._model_steps(server), *self._embedder_steps(server)]
        return [self._server_step(), *self._model_steps(None), *self._embedder_steps(None)]

    def model(self) -> str:
        """The chat model that there will be after a run."""
        return self._settings.model or _in_use(self._usual) or suited_model()

    def needs_setting(self) -> bool:
        """Whether questions go to another model unless the `model` setting names this one."""
        return full_name(_in_use(self._usual) or "") != full_name(_in_use(self._settings) or self.model())

    def result(self) -> Ready:
        server = find_server(self._settings)
        model = chat_model(server, self._settings).name
        if embedder := self._settings.embedder.partition(":")[2]:
            embedding_model(embedding_server(self._settings), self._settings, embedder)
        notices = list(self.notices)
        if self.needs_setting():
            notices.append(f'To use it, set `model = "{model}"` in {config_file()}, or set IBID_MODEL.')
        return Ready(server.address, server.own, model, self._settings.embedder, notices)

    def _needs_ollama(self) -> bool:
        return not self._settings.openai_url or self._settings.embedder.startswith("ollama:")

    def _check_version(self, server: OllamaServer) -> None:
        """A newer Ollama is not refused, because it updates itself and most of ibid works with it."""
        version = server.version() or ""
        found = f"Ollama at {server.address} has version {version}, and ibid supports {SUPPORTED_VERSIONS}."
        if _numbers(version) >= _numbers(FIRST_UNSUPPORTED_VERSION):
            notice = f"{found} If answers fail, upgrade ibid."
            self.notices = list(dict.fromkeys([*self.notices, notice]))
        # A build from source calls itself 0.0.0.
        elif (0, 0, 0) < _numbers(version) < _numbers(OLDEST_VERSION):
            raise ModelError(f"{found} Upgrade it, then run `ibid setup` again.", "not-set-up")
        cannot_convert = _numbers(version) >= _numbers(FIRST_VERSION_WITHOUT_CONVERTER)
        if (
            self._repo
            and cannot_convert
            and not (ibid_converts(self._repo) or is_imported(server, self._repo))
        ):
            raise ModelError(
                f"Ollama {version} cannot convert {one_line(self._repo)}. "
                "Find a GGUF build of it, and run `ibid setup --model hf.co/USER/REPOSITORY`.",
                "not-set-up",
            )

    def _server_step(self) -> Step:
        if program := installed_program():
            return Step(f"Start {program}", lambda _: self._own.adopt(program, private=False))
        packages = find_packages()
        title = f"Install Ollama from conda-forge into {self._own.prefix}"
        note = NO_GPU if packages.build.startswith("cpu") else ""
        return Step(title, partial(self._install, packages), packages.download_bytes, True, note)

    def _install(self, packages: Packages, progress: Progress) -> None:
        self._own.adopt(packages.install(self._own.prefix, progress), private=True)

    def _model_steps(self, server: OllamaServer | None) -> Iterator[Step]:
        if self._settings.openai_url:
            return
        if self._repo:
            if not (server and is_imported(server, self._repo)):
                yield self._import_step(self._repo)
        elif server is None or _lacks(lambda: chat_model(server, self._settings)):
            if self._settings.model:
                yield self._pull_step(self._settings.model)
            else:
                yield from self._suited_model_steps()
        elif (repo := FALLBACK_REPOS.get(chat_model(server, self._settings).name)) and not is_imported(
            server, repo
        ):
            yield self._import_step(repo)

    def _suited_model_steps(self) -> Iterator[Step]:
        name, refusals = suited_model(), list[str]()
        yield self._pull_step(name, refusals)
        if refusals:
            step = self._import_step(FALLBACK_REPOS[suited_fallback()])
            why = f"It stands in for {name}, which cannot be pulled: {refusals[0]}."
            yield replace(step, note=f"{why} {step.note}")
            self.notices.append(f"For better answers, run `ibid setup --model {name}` later.")

    def _pull_step(self, name: str, refusals: list[str] | None = None) -> Step:
        """With `refusals`, Ollama's reason for refusing the pull goes there, and is no error."""

        def run(progress: Progress) -> None:
            try:
                find_ollama(self._settings).pull(name, partial(progress, f"Pulling {name}", in_bytes=True))
            except RefusedError as error:
                if refusals is None:
                    raise ModelError(
                        f"{one_line(name)} cannot be pulled: {error.reason}. "
                        "Check its name and the network, then run `ibid setup` again.",
                        "not-set-up",
                    ) from error
                refusals.append(error.reason)

        server = available_ollama(self._settings)
        title = f"Pull the model {name}" + (f" into Ollama at {server.address}" if server else "")
        return Step(title, run, download_bytes(full_name(name)), needs_consent=True)

    def _import_step(self, name: str) -> Step:
        repository = find_repository(name)
        # ibid's quantised file and its upload, or else Ollama's copy and two conversions.
        factor = 2 * (repository.bits + 1) / 16 if ibid_converts(name) else 2.4
        note = f"Importing it needs about {repository.total_bytes * factor / 1e9:.1f} GB of disk for a while."
        run = partial(self._import, repository)
        return Step(f"Import {name} from Hugging Face", run, repository.download_bytes, True, note)

    def _import(self, repository: Repository, progress: Progress) -> None:
        server = find_ollama(self._settings)
        repository.import_into(server, progress)
        if ibid_converts(repository.name):
            return
        # Only Ollama knows which files of its store are in use, and it spares those of the last hour.
        restart = (
            "run `ibid setup --stop`" if server.own and self._own.is_private() else "restart your Ollama"
        )
        self.notices.append(f"To free the disk space that the import used, {restart} in an hour or later.")

    def _embedder_steps(self, server: OllamaServer | None) -> Iterator[Step]:
        kind, _, name = self._settings.embedder.partition(":")
        if kind == "ollama" and (not server or _lacks(lambda: embedding_model(server, self._settings, name))):
            yield self._pull_step(name)
        elif kind in IN_PROCESS:
            title, size, make = IN_PROCESS[kind]
            if _lacks(lambda: make(False).embed_query("x"), IbidError):
                yield Step(f"Fetch the embedder, {title}", lambda _: make(True).embed_query("x"), size)
        if judge.judge_of(self._settings) and not judge.MODEL.is_fetched:
            yield Step(
                "Fetch the judge of claims, DeBERTa", lambda _: judge.MODEL.load(), judge.DOWNLOAD_BYTES
            )


def _in_use(settings: Settings) -> str | None:
    try:
        return chat_model(find_server(settings), settings).name
    except ModelError:
        return None


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("[0-9]{1,9}", version)[:3]))


def _lacks(find: Callable[[], object], sign: type[IbidError] = MissingModelError) -> bool:
    try:
        find()
    except sign:
        return True
    return False


@contextmanager
def _only_setup() -> Iterator[None]:
    """Two setups would install into one folder, and stop each other's server."""
    lock = FileLock(data_folder() / "setup.lock", timeout=SECONDS_FOR_OTHER, thread_local=False)
    try:
        data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise ModelError("Another `ibid setup` is running. Wait for it to finish.", "not-set-up") from error
    except OSError as error:
        raise ModelError(f"ibid cannot write to {data_folder()}: {error}. Set IBID_HOME.") from error
    try:
        yield
    finally:
        lock.release()
