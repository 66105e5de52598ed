"""The chat models that a user can pick from: those installed, and those that setup offers."""

from dataclasses import asdict, dataclass, field, replace

from ibid_server.config import Settings
from ibid_server.errors import ModelError, Notice
from ibid_server.models.api import Server
from ibid_server.models.catalogue import OFFERS, Offer, suited_model
from ibid_server.models.locate import available_server, find_server
from ibid_server.models.models import Model, chat_model, full_name, listed_models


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
            if model := _usable(server, settings, name):
                models.append(InstalledModel(model.name, entry.get("size", 0)))
        return Models(models, chat_model(server, settings).name)
    except ModelError as error:
        return Models(models, error=str(error), problems=[error.notice] if error.code else [])


def choices(settings: Settings) -> list[Choice]:
    server, suited = available_server(settings), suited_model()
    listed = listed_models(server) if server else {}
    return [
        Choice(**asdict(offer), recommended=offer.name == suited, installed=full_name(offer.name) in listed)
        for offer in OFFERS
    ]


def _usable(server: Server, settings: Settings, name: str) -> Model | None:
    try:
        return chat_model(server, replace(settings, model=name))
    except ModelError:
        return None
