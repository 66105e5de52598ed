"""llama.cpp, LM Studio, vLLM and their like as a model server, with what each tells beyond the protocol."""

import hashlib
import time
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
    encodable,
    is_remote,
    likeliest_first,
    one_line,
    refuse_remote,
)
from ibid_server.models.openai_api import OpenAIApi

NAMES_SHOWN = 5
# Each server has its own words for "no penalty" and "no thinking", and most ignore the others'.
_EXTENSIONS = {
    "repeat_penalty": 1.0,
    "repetition_penalty": 1.0,
    "chat_template_kwargs": {"enable_thinking": False},
    "reasoning_effort": "none",
}
_CONTEXT_KEYS = ("n_ctx", "loaded_context_length", "max_model_len", "context_length", "max_context_length")
_LLAMA_CPP, _LM_STUDIO = "llamacpp", "organization_owner"


class OpenAIServer(OpenAIApi):
    def models(self, allow_remote: bool) -> list[Model]:
        entries = self._entries()
        usable = [entry for name, entry in entries.items() if allow_remote or not is_remote(name, entry)]
        return [_described(self._completed(entry, entries)) for entry in usable]

    def usual_model(self, allow_remote: bool) -> str:
        """The only chat model, or the only one that is loaded. A guess could load one that does not fit."""
        chat = {name: entry for name, entry in self._entries().items() if not _embeds(entry)}
        match [name for name, entry in chat.items() if _is_loaded(entry)] or list(chat):
            case [name]:
                return name
            case []:
                raise MissingModelError(
                    f"The server at {self.address} has no chat model. Load one there.", "model-failed"
                )
            case names:
                raise self._missing("has several models", names)

    def model(self, name: str, allow_remote: bool) -> Model:
        entries = self._entries()
        entry = _named(name, entries)
        if not allow_remote:
            refuse_remote(entry.get("id", name), entry)
        if not entry:
            raise self._missing(f"does not have the model {one_line(name)}", list(entries))
        return _described(self._completed(entry, entries))

    def still_has(self, model: Model) -> bool:
        entry = self._entries().get(model.name)
        return entry is not None and _described(entry).digest == model.digest

    async def chat(self, request: Request) -> AsyncGenerator[Piece | Ending, None]:
        """No server lists the fields that it takes, so those that it refuses are left out."""
        body, optional = _required(request), _optional(request)
        while True:
            begun = False
            try:
                async with aclosing(self._reply(body | optional)) as parts:
                    async for part in parts:
                        begun = True
                        yield part
                return
            except RefusedError as error:
                if begun or error.too_long:
                    raise
                if "max_completion_tokens" in error.reason and "max_tokens" in body:
                    body["max_completion_tokens"] = body.pop("max_tokens")
                elif suspects := _suspects(error, set(optional)):
                    optional = {key: value for key, value in optional.items() if key not in suspects}
                else:
                    raise

    async def _reply(self, body: Json) -> AsyncGenerator[Piece | Ending, None]:
        sent, first_at, reason = time.monotonic(), None, None
        figures: Json = {}
        async with aclosing(self.chat_chunks(body)) as chunks:
            async for chunk in chunks:
                figures |= (chunk.get("usage") or {}) | (chunk.get("timings") or {})
                for choice in chunk.get("choices") or ():
                    reason = choice.get("finish_reason") or reason
                    if (piece := _piece(choice)) != Piece():
                        first_at = first_at or time.monotonic()
                        yield piece
        if reason is None:
            raise self.broke_off()
        now = time.monotonic()
        yield _ending(reason, figures, (first_at or now) - sent, now - (first_at or now))

    def _entries(self) -> dict[str, Json]:
        try:
            listed = _by("id", self.get("/models").get("data"))
        except RefusedError as error:
            raise self.unlike_the_api(error.status or 200) if error.status in (None, 404) else error from None
        owners = {entry.get("owned_by") for entry in listed.values()}
        if _LM_STUDIO in owners:
            more = _by("id", self._beside("/api/v0/models").get("data"))
        elif owners - {_LLAMA_CPP, "vllm"}:
            # It may be an Ollama, which tells only here that a model runs in a cloud.
            more = _by("name", self._beside("/api/tags").get("models"))
        else:
            more = {}
        return {name: more.get(name, {}) | (e.get("meta") or {}) | e for name, e in listed.items()}

    def _completed(self, entry: Json, entries: dict[str, Json]) -> Json:
        """A llama-server with several models would load one in order to tell its properties."""
        if entry.get("owned_by") != _LLAMA_CPP or len(entries) > 1:
            return entry
        properties = self._beside("/props")
        return entry | {
            "n_ctx": (properties.get("default_generation_settings") or {}).get("n_ctx") or entry.get("n_ctx"),
            "tools": (properties.get("chat_template_caps") or {}).get("supports_tools"),
        }

    def _beside(self, path: str) -> Json:
        """A page of the server's own API, if it has that."""
        with suppress(ModelError):
            return self.get(self.url.removesuffix("/v1") + path)
        return {}

    def _missing(self, fault: str, names: list[str]) -> MissingModelError:
        shown = ", ".join(map(one_line, names[:NAMES_SHOWN])) + ", …" * (len(names) > NAMES_SHOWN)
        cure = f"Set `model` to one of these: {shown}" if names else "Load one there"
        return MissingModelError(f"The server at {self.address} {fault}. {cure}.", "model-failed")


def _by(key: str, entries: object) -> dict[str, Json]:
    listed = entries if isinstance(entries, list) else []
    return {
        entry[key]: entry for entry in listed if isinstance(entry, dict) and isinstance(entry.get(key), str)
    }


def _named(name: str, entries: dict[str, Json]) -> Json:
    def plain(text: str) -> str:
        return text.strip().lower().removesuffix(":latest").removesuffix(".gguf")

    for entry in entries.values():
        if plain(name) in map(plain, [entry["id"], *(entry.get("aliases") or ())]):
            return entries.get(name, entry)
    match list(entries.values()):
        # llama-server with one model answers to any name.
        case [{"owned_by": owner, "n_params": _} as entry] if owner == _LLAMA_CPP:
            return entry
    return {}


def _embeds(entry: Json) -> bool:
    return entry["type"] == "embeddings" if "type" in entry else "embed" in entry["id"].lower()


def _is_loaded(entry: Json) -> bool:
    return "loaded" in (entry.get("state"), isinstance(s := entry.get("status"), dict) and s.get("value"))


def _described(entry: Json) -> Model:
    # A llama-server with several models tells a model's figures only while it is loaded.
    keys = ("id",) if "status" in entry else ("id", "root", "digest", "size", "n_params", "quantization")
    identity = [entry.get(key) for key in keys]
    kinds = {"llm": ["completion"], "vlm": ["completion"], "embeddings": ["embedding"]}
    has_tools = entry.get("tools") or "tool_use" in (entry.get("capabilities") or ())
    return Model(
        name=one_line(entry["id"]),
        digest=hashlib.sha256(repr(identity).encode()).hexdigest(),
        capabilities=frozenset(kinds.get(str(entry.get("type")), []) + ["tools"] * bool(has_tools)),
        context_tokens=next(filter(None, (count(entry.get(key)) for key in _CONTEXT_KEYS)), None),
        dimensions=count(entry.get("n_embd")),
        bytes=count(entry.get("size")) or 0,
    )


def _required(request: Request) -> Json:
    messages = [{"role": m["role"], "content": encodable(m["content"])} for m in request.messages]
    return {"model": request.model, "messages": messages, "max_tokens": request.max_tokens}


def _optional(request: Request) -> Json:
    fields: Json = {**SAMPLING, **_EXTENSIONS, "stream_options": {"include_usage": True}}
    if request.schema:
        schema = {"name": "reply", "schema": request.schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": schema}
    if request.likeliest_words:
        fields |= {"logprobs": True, "top_logprobs": request.likeliest_words}
    return fields


def _suspects(error: RefusedError, fields: set[str]) -> set[str]:
    """The fields that an error may be about: those it names, else the extensions, else all."""
    named = {field for field in fields if field in error.reason}
    if named or error.status not in (400, 422, 501):
        return named
    return fields & set(_EXTENSIONS) or fields & {"response_format", "logprobs", "top_logprobs"} or fields


def _piece(choice: Json) -> Piece:
    delta = choice.get("delta") or {}
    thought = delta.get("reasoning_content") or delta.get("reasoning") or ""
    likeliest = likeliest_first((choice.get("logprobs") or {}).get("content"))
    return Piece(delta.get("content") or "", thought, likeliest)


def _ending(reason: str, figures: Json, seconds_to_first: float, seconds_after: float) -> Ending:
    """llama.cpp times itself. Any other server is timed by the clock."""
    return Ending(
        cut_short=reason == "length",
        prompt_tokens=figures.get("prompt_tokens") or 0,
        cached_tokens=figures.get(
            "cache_n", (figures.get("prompt_tokens_details") or {}).get("cached_tokens")
        ),
        reading_seconds=(figures.get("prompt_ms") or 0) / 1000 or seconds_to_first,
        written_tokens=figures.get("completion_tokens") or 0,
        writing_seconds=(figures.get("predicted_ms") or 0) / 1000 or seconds_after,
    )
