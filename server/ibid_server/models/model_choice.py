"""Which chat models there are to choose from, which one a name means, and whether it may do the job."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from ibid_server.config import Settings
from ibid_server.errors import ModelError, Notice
from ibid_server.folders import config_file
from ibid_server.models.api import Json, Server, one_line
from ibid_server.models.catalogue import (
    DEFAULT_MODEL,
    FALLBACKS,
    OFFERS,
    Offer,
    suited_fallback,
    suited_model,
)
from ibid_server.models.server_choice import available_server, find_server

_IMPORTED = "ibid-"


class MissingModelError(ModelError):
    """The server does not have the model."""


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    digest: str
    capabilities: frozenset[str]
    """Empty when the server is too old to say."""
    context_tokens: int | None
    dimensions: int | None

    def context_within(self, limit: int) -> int:
        return min(limit, self.context_tokens or limit)


def full_name(name: str) -> str:
    """One spelling for all the names that Ollama takes to mean the same model."""
    name = name.strip().lower().removeprefix("registry.ollama.ai/").removeprefix("library/")
    return name if ":" in name.rpartition("/")[2] else f"{name}:latest"


def imported_name(repo: str) -> str:
    return _IMPORTED + repo.rpartition("/")[2].lower()


def listed_models(server: Server) -> dict[str, Json]:
    """By full name, the newest first."""
    entries = server.request("GET", "/api/tags").get("models") or []
    return {full_name(entry["name"]): entry for entry in entries}


def chat_model(server: Server, settings: Settings) -> Model:
    model = _described(server, settings, settings.model or _installed_by_setup(server, settings))
    if model.capabilities and "completion" not in model.capabilities:
        kind = "an embedding model" if "embedding" in model.capabilities else "not a chat model"
        raise ModelError(
            f"{model.name} is {kind} and cannot write answers. "
            f"Set `model` to a chat model, such as {DEFAULT_MODEL}.",
            "not-a-chat-model",
        )
    return model


def embedding_model(server: Server, settings: Settings, name: str) -> Model:
    """Ollama returns vectors from some chat models without complaint, and they are poor ones."""
    model = _described(server, settings, name)
    if model.capabilities and "embedding" not in model.capabilities:
        raise ModelError(
            f"{model.name} is a chat model, not an embedding model. "
            'Set `embedder` to "minilm", or to one such as "ollama:nomic-embed-text".',
            "not-an-embedder",
        )
    return model


def _installed_by_setup(server: Server, settings: Settings) -> str:
    listed = listed_models(server)
    for name in (suited_model(), *(offer.name for offer in OFFERS)):
        if full_name(name) in listed:
            return name
    for name in listed:
        if name.startswith(_IMPORTED) and "embedding" not in _described(server, settings, name).capabilities:
            return name
    raise MissingModelError(
        f"Ollama at {server.address} does not have the model {suited_model()}. "
        "Run `ibid setup`, or set `model` to one that it has.",
        "model-missing",
    )


def _described(server: Server, settings: Settings, name: str) -> Model:
    name, shown = full_name(name), one_line(name)
    entry = listed_models(server).get(name)
    if name.endswith((":cloud", "-cloud")) or (entry and entry.get("remote_host")):
        _require_remote_allowed(shown, settings)
    if entry is None:
        raise MissingModelError(
            f"Ollama at {server.address} does not have the model {shown}. Run `ibid setup` to download it.",
            "model-missing",
        )
    details = server.request("POST", "/api/show", {"model": entry["name"]})
    if details.get("remote_host"):
        _require_remote_allowed(shown, settings)
    return Model(
        name=one_line(entry["name"]).removesuffix(":latest"),
        digest=entry.get("digest", ""),
        capabilities=frozenset(details.get("capabilities") or ()),
        context_tokens=_size(details, "context_length"),
        dimensions=_size(details, "embedding_length"),
    )


def _size(details: Json, key: str) -> int | None:
    info = details.get("model_info") or {}
    size = info.get(f"{info.get('general.architecture')}.{key}")
    return size if isinstance(size, int) and size > 0 else None


def _require_remote_allowed(name: str, settings: Settings) -> None:
    if not settings.allow_remote_model:
        raise ModelError(
            f"{name} is a remote model, which would send your files to another machine. "
            f"Choose a local one, or set `allow_remote_model = true` in {config_file()}."
        )


@dataclass(frozen=True)
class InstalledModel:
    name: str
    bytes: int


@dataclass(frozen=True)
class Models:
    models: list[InstalledModel] = field(default_factory=list)
    current: str | None = None
    error: str | None = None
    problems: list[Notice] = field(default_factory=list)


@dataclass(frozen=True)
class Choice(Offer):
    recommended: bool
    installed: bool


def installed_models(settings: Settings) -> Models:
    models: list[InstalledModel] = []
    try:
        server = find_server(settings)
        for name, entry in listed_models(server).items():
            with suppress(ModelError):
                model = chat_model(server, replace(settings, model=name))
                models.append(InstalledModel(model.name, entry.get("size", 0)))
        return Models(models, chat_model(server, settings).name)
    except ModelError as error:
        return Models(models, error=str(error), problems=[error.notice] if error.code else [])


def fallback_model(server: Server | None) -> str:
    """One that is installed spares a download of several GB."""
    listed = listed_models(server) if server else {}
    return next((offer.name for offer in FALLBACKS if full_name(offer.name) in listed), suited_fallback())


def choices(settings: Settings) -> list[Choice]:
    """The last is the one to fall back to."""
    server, suited = available_server(settings), suited_model()
    listed = listed_models(server) if server else {}
    fallback = fallback_model(server)
    return [
        Choice(**asdict(offer), recommended=offer.name == suited, installed=full_name(offer.name) in listed)
        for offer in sorted(OFFERS, key=lambda offer: offer.name == fallback)
    ]
