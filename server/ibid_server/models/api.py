"""What ibid needs of a model server, whichever protocol it speaks."""

import re
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypedDict
from urllib.parse import urlsplit

from ibid_server.errors import ModelError
from ibid_server.folders import config_file

CONNECTING_SECONDS = 3
QUICK_SECONDS = 15
# A server sends nothing while a slow CPU loads the model and reads the prompt.
PATIENT_SECONDS = 900
# An answer copies names from its evidence, and each penalty steers a model away from what it has read.
SAMPLING = {"temperature": 0.1, "repeat_penalty": 1.0, "presence_penalty": 0.0, "frequency_penalty": 0.0}
_TOO_LONG = re.compile(
    r"(exceeds|(longer|larger|greater) than).*context|(maximum|overflows).*context length"
    r"|prompt too long|too large to process",
    re.IGNORECASE,
)

Json = dict[str, Any]


class Message(TypedDict):
    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    digest: str
    capabilities: frozenset[str] = frozenset()
    """In Ollama's words: `completion`, `embedding`, `tools`. Empty when the server does not say."""
    context_tokens: int | None = None
    dimensions: int | None = None
    bytes: int = 0
    rereads_prompts: bool = False
    """Recurrent layers cannot go back to the point at which a prompt departs from the one before."""

    def context_within(self, limit: int) -> int:
        return min(limit, self.context_tokens or limit)


@dataclass(frozen=True, slots=True)
class Request:
    model: str
    messages: Sequence[Message]
    context_tokens: int
    max_tokens: int
    schema: Json | None = None
    likeliest_words: int = 0


@dataclass(frozen=True, slots=True)
class Piece:
    """The next part of a reply."""

    text: str = ""
    thought: str = ""
    likeliest: Sequence[Json] = ()
    """Each `token` that could have begun it, with its `logprob`."""


@dataclass(frozen=True, slots=True)
class Ending:
    """The last of a whole reply."""

    cut_short: bool = False
    prompt_tokens: int = 0
    cached_tokens: int | None = None
    """Those of the prompt's that took no time. None when the server does not say."""
    reading_seconds: float = 0
    written_tokens: int = 0
    writing_seconds: float = 0


class Server(Protocol):
    @property
    def address(self) -> str: ...

    @property
    def own(self) -> bool: ...

    def models(self, allow_remote: bool) -> list[Model]:
        """Those that may be used."""

    def usual_model(self, allow_remote: bool) -> str:
        """The chat model to use when no setting names one."""

    def model(self, name: str, allow_remote: bool) -> Model: ...

    def still_has(self, model: Model) -> bool:
        """Quicker than asking for the model again."""

    def chat(self, request: Request) -> AsyncGenerator[Piece | Ending, None]:
        """Closing this closes the connection, which is how a server learns to stop."""

    def embed(self, model: str, texts: list[str]) -> Sequence[Sequence[float]]: ...


class MissingModelError(ModelError):
    """The server does not have the model."""


class RefusedError(ModelError):
    """The server is there, and answers with an error."""

    def __init__(self, reason: str, status: int | None = None, server: str = "Ollama") -> None:
        self.reason = one_line(reason).rstrip(".")
        self.status = status
        self.too_long = bool(_TOO_LONG.search(self.reason))
        short_of_memory = "memory" in self.reason.lower()
        cure = "Free some memory, or choose a smaller model" if short_of_memory else "Run `ibid doctor`"
        super().__init__(
            f"{server} failed: {self.reason}. {cure}.", "model-failed" if short_of_memory else "unexplained"
        )


@dataclass(frozen=True)
class Endpoint:
    """Where a server is, and the failures that are the same in every protocol."""

    url: str
    own: bool = False
    """Whether ibid starts and stops it."""
    token: str = field(default="", repr=False)
    ca_file: str = ""

    @property
    def address(self) -> str:
        """For messages, so without a password."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def kind(self) -> str:
        return "The server"

    def broke_off(self) -> ModelError:
        return ModelError(
            f"{self.kind} at {self.address} stopped before it finished. Try again, or run `ibid doctor`.",
            "unexplained",
        )

    def too_slow(self) -> ModelError:
        return ModelError(
            f"{self.kind} at {self.address} did not reply in time. Restart it, or choose a smaller model.",
            "model-failed",
        )

    def refusal(self, reason: str, status: int | None = None) -> RefusedError:
        # A proxy may quote the request's headers, and this message goes into the trace.
        return RefusedError(reason.replace(self.token, "…") if self.token else reason, status, self.kind)


def is_remote(name: str, entry: Json) -> bool:
    """Ollama passes a cloud model's prompts on. An alias of one shows only by `remote_host`."""
    return name.lower().endswith((":cloud", "-cloud")) or bool(entry.get("remote_host"))


def refuse_remote(name: str, entry: Json) -> None:
    if is_remote(name, entry):
        raise ModelError(
            f"{one_line(name)} is a remote model, which would send your files to another machine. "
            f"Choose a local one, or set `allow_remote_model = true` in {config_file()}."
        )


def likeliest_first(tokens: Sequence[Json] | None) -> Sequence[Json]:
    return (tokens[0].get("top_logprobs") or ()) if tokens else ()


def count(value: object) -> int | None:
    return value if isinstance(value, int) and value > 0 else None


def encodable(text: str) -> str:
    """An editor can send a lone surrogate, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def one_line(text: object) -> str:
    """Another program's words, made fit for an error message."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())[:300]
