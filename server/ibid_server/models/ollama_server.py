"""Ollama as a model server: what its names mean, and its form of a chat."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from ibid_server.errors import ModelError
from ibid_server.models.api import (
    SAMPLING,
    Ending,
    Json,
    MissingModelError,
    Model,
    Piece,
    RefusedError,
    Request,
    count,
    likeliest_first,
    one_line,
    refuse_remote,
)
from ibid_server.models.catalogue import OFFERS, suited_model
from ibid_server.models.ollama_api import OllamaApi

_IMPORTED = "ibid-"


def full_name(name: str) -> str:
    """One spelling for all the names that Ollama takes to mean the same model."""
    name = name.strip().lower().removeprefix("registry.ollama.ai/").removeprefix("library/")
    return name if ":" in name.rpartition("/")[2] else f"{name}:latest"


def imported_name(repo: str) -> str:
    return _IMPORTED + repo.rpartition("/")[2].lower()


class OllamaServer(OllamaApi):
    def model_names(self) -> list[str]:
        """Full names, the newest first."""
        return list(self._entries())

    def models(self, allow_remote: bool) -> list[Model]:
        models = []
        for name in self.model_names():
            with suppress(ModelError):
                models.append(self.model(name, allow_remote))
        return models

    def usual_model(self, allow_remote: bool) -> str:
        """One that setup installed."""
        listed = self.model_names()
        for name in (suited_model(), *(offer.name for offer in OFFERS)):
            if full_name(name) in listed:
                return name
        for name in listed:
            if name.startswith(_IMPORTED) and "embedding" not in self.model(name, allow_remote).capabilities:
                return name
        raise self._missing(suited_model(), "Run `ibid setup`, or set `model` to one that it has")

    def model(self, name: str, allow_remote: bool) -> Model:
        entry = self._entries().get(full_name(name), {})
        if not allow_remote:
            refuse_remote(name.strip(), entry)
        if not entry:
            raise self._missing(name, "Run `ibid setup` to download it")
        details = self.request("POST", "/api/show", {"model": entry["name"]})
        if not allow_remote:
            refuse_remote(name, details)
        info = details.get("model_info") or {}
        architecture = info.get("general.architecture")
        return Model(
            name=one_line(entry["name"]).removesuffix(":latest"),
            digest=entry.get("digest", ""),
            capabilities=frozenset(details.get("capabilities") or ()),
            context_tokens=count(info.get(f"{architecture}.context_length")),
            dimensions=count(info.get(f"{architecture}.embedding_length")),
            bytes=entry.get("size", 0),
            rereads_prompts=any(".ssm." in key or ".shortconv." in key for key in info),
        )

    def still_has(self, model: Model) -> bool:
        return self._entries().get(full_name(model.name), {}).get("digest") == model.digest

    def share_on_gpu(self, name: str) -> float | None:
        """None unless the model is loaded."""
        for entry in self.request("GET", "/api/ps").get("models") or ():
            if full_name(entry["name"]) == full_name(name) and entry.get("size"):
                return float(entry.get("size_vram", 0) / entry["size"])
        return None

    async def chat(self, request: Request) -> AsyncGenerator[Piece | Ending, None]:
        try:
            async with aclosing(self.chat_events(_body(request))) as events:
                async for event in events:
                    yield _piece(event)
                    if event.get("done"):
                        yield _ending(event)
                        return
        except RefusedError as error:
            if error.status != 404:
                raise
            raise ModelError(
                f"Ollama no longer has the model {request.model}. Run `ibid setup` to download it.",
                "model-missing",
            ) from error
        raise self.broke_off()

    def _entries(self) -> dict[str, Json]:
        entries = self.request("GET", "/api/tags").get("models") or []
        return {full_name(entry["name"]): entry for entry in entries}

    def _missing(self, name: str, cure: str) -> MissingModelError:
        return MissingModelError(
            f"Ollama at {self.address} does not have the model {one_line(name)}. {cure}.", "model-missing"
        )


def _body(request: Request) -> Json:
    return {
        "model": request.model,
        "messages": request.messages,
        # gpt-oss ignores `false`, and takes only a level.
        "think": "low" if "gpt-oss" in request.model else False,
        # Ollama would otherwise drop the start of a long prompt without a word.
        "truncate": False,
        "shift": False,
        "options": {"num_ctx": request.context_tokens, "num_predict": request.max_tokens, **SAMPLING},
        **({"format": request.schema} if request.schema else {}),
        **({"logprobs": True, "top_logprobs": request.likeliest_words} if request.likeliest_words else {}),
    }


def _piece(event: Json) -> Piece:
    message = event.get("message") or {}
    likeliest = likeliest_first(event.get("logprobs"))
    return Piece(message.get("content") or "", message.get("thinking") or "", likeliest)


def _ending(event: Json) -> Ending:
    return Ending(
        cut_short=event.get("done_reason") == "length",
        prompt_tokens=event.get("prompt_eval_count") or 0,
        cached_tokens=event.get("prompt_eval_cached_count"),
        reading_seconds=(event.get("prompt_eval_duration") or 0) / 1e9,
        written_tokens=event.get("eval_count") or 0,
        writing_seconds=(event.get("eval_duration") or 0) / 1e9,
    )
