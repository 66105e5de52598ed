"""Which chat models there are to choose from, and whether a model may do a job."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field

from ibid_server.config import Settings
from ibid_server.errors import ModelError, Notice
from ibid_server.models.api import Model, Server
from ibid_server.models.catalogue import (
    DEFAULT_MODEL,
    FALLBACKS,
    OFFERS,
    Offer,
    suited_fallback,
    suited_model,
)
from ibid_server.models.ollama_server import full_name
from ibid_server.models.server_choice import available_ollama, find_server
from ibid_server.models.track_record import TrackRecord


def chat_model(server: Server, settings: Settings) -> Model:
    allowed = settings.allow_remote_model
    return _for_chat(server.model(settings.model or server.usual_model(allowed), allowed))


def _for_chat(model: Model) -> Model:
    if model.capabilities - {"tools"} and "completion" not in model.capabilities:
        kind = "an embedding model" if "embedding" in model.capabilities else "not a chat model"
        raise ModelError(
            f"{model.name} is {kind} and cannot write answers. "
            f"Set `model` to a chat model, such as {DEFAULT_MODEL}.",
            "not-a-chat-model",
        )
    return model


def embedding_model(server: Server, settings: Settings, name: str) -> Model:
    """A server may return vectors from a chat model without complaint, and they are poor ones."""
    model = server.model(name, settings.allow_remote_model)
    if model.capabilities and "embedding" not in model.capabilities:
        raise ModelError(
            f"{model.name} is a chat model, not an embedding model. "
            'Set `embedder` to "minilm", or to one such as "ollama:nomic-embed-text".',
            "not-an-embedder",
        )
    return model


@dataclass(frozen=True)
class InstalledModel:
    name: str
    bytes: int
    """Zero when the server does not say."""
    reading_speed: float | None
    writing_speed: float | None
    thinks: bool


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
        for model in server.models(settings.allow_remote_model):
            with suppress(ModelError):
                models.append(_installed(server, _for_chat(model)))
        return Models(models, chat_model(server, settings).name)
    except ModelError as error:
        return Models(models, error=str(error), problems=[error.notice] if error.code else [])


def _installed(server: Server, model: Model) -> InstalledModel:
    record = TrackRecord(server, model)
    speeds = record.reading_speed(), record.writing_speed()
    return InstalledModel(model.name, model.bytes, *speeds, record.thinks())


def fallback_model(listed: list[str]) -> str:
    """One that Ollama has spares a download of several GB."""
    return next((offer.name for offer in FALLBACKS if full_name(offer.name) in listed), suited_fallback())


def choices(settings: Settings) -> list[Choice]:
    """The last is the one to fall back to. Only Ollama takes a download."""
    if settings.openai_url:
        return []
    server, suited = available_ollama(settings), suited_model()
    listed = server.model_names() if server else []
    fallback = fallback_model(listed)
    return [
        Choice(**asdict(offer), recommended=offer.name == suited, installed=full_name(offer.name) in listed)
        for offer in sorted(OFFERS, key=lambda offer: offer.name == fallback)
    ]
