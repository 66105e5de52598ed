"""Streams a chat model's reply."""

import asyncio
import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Self, TypedDict

from ibid_server.config import Settings
from ibid_server.errors import ModelError, PromptTooLongError
from ibid_server.models.api import Json, RefusedError, Server
from ibid_server.models.locate import find_server
from ibid_server.models.markers import ThoughtFilter, neutralised
from ibid_server.models.models import Model, chat_model
from ibid_server.models.speed import Speedometer

TEMPERATURE = 0.1
_TOO_LONG = re.compile(r"(exceeds|longer than).*context|prompt too long", re.IGNORECASE)


class Message(TypedDict):
    role: str
    content: str


class ChatModel:
    """Connecting is cheap and restarts ibid's own server, so each question connects anew."""

    def __init__(self, server: Server, model: Model, context_tokens: int) -> None:
        self._server = server
        # The port of ibid's own server changes with each start, and its speed does not.
        self._speedometer = Speedometer("own" if server.own else server.address, model.digest)
        self.name = model.name
        self.digest = model.digest
        self.context_tokens = model.context_within(context_tokens)
        self.reading_speed: float | None = self._speedometer.speed()
        """Prompt tokens a second; None until a prompt has been timed."""
        self.cut_short = False
        """Whether the last reply ran out of tokens."""

    @classmethod
    async def connect(cls, settings: Settings) -> Self:
        server = await asyncio.to_thread(find_server, settings)
        model = await asyncio.to_thread(chat_model, server, settings)
        return await asyncio.to_thread(cls, server, model, settings.context_tokens)

    async def stream(self, messages: Sequence[Message], max_tokens: int) -> AsyncGenerator[str, None]:
        """Cancelling or closing the generator stops the generation."""
        self.cut_short = False
        thoughts = ThoughtFilter()
        async with aclosing(self._events(messages, max_tokens)) as events:
            async for event in events:
                self.cut_short = event.get("done_reason") == "length"
                if text := thoughts.feed((event.get("message") or {}).get("content") or ""):
                    yield text
        if rest := thoughts.finish():
            yield rest

    async def warm(self, messages: Sequence[Message]) -> None:
        """Loads the model and has it read `messages`, so that a prompt that starts alike is quicker."""
        async with aclosing(self._events(messages, 1)) as events:
            async for _ in events:
                pass

    async def _events(self, messages: Sequence[Message], max_tokens: int) -> AsyncGenerator[Json, None]:
        prompt = "".join(message["role"] + message["content"] for message in messages)
        fresh_share = await asyncio.to_thread(self._speedometer.begin, prompt)
        request = self._request(messages, max_tokens)
        try:
            async with aclosing(self._server.chat(request)) as events:
                async for event in events:
                    yield event
                    if event.get("done"):
                        await asyncio.to_thread(self._time, event, fresh_share)
                        return
        except RefusedError as error:
            raise self._explained(error) from error
        raise self._server.broke_off()

    def _request(self, messages: Sequence[Message], max_tokens: int) -> Json:
        options = {"num_ctx": self.context_tokens, "num_predict": max_tokens, "temperature": TEMPERATURE}
        return {
            "model": self.name,
            "messages": [{"role": m["role"], "content": neutralised(m["content"])} for m in messages],
            "think": False,
            # Ollama would otherwise drop the start of a long prompt without a word.
            "truncate": False,
            "shift": False,
            "options": options,
        }

    def _time(self, last_event: Json, fresh_share: float) -> None:
        tokens = last_event.get("prompt_eval_count") or 0
        seconds = (last_event.get("prompt_eval_duration") or 0) / 1e9
        self.reading_speed = self._speedometer.end(fresh_share, tokens, seconds)

    def _explained(self, error: RefusedError) -> ModelError:
        if _TOO_LONG.search(error.reason):
            return PromptTooLongError(
                f"The prompt does not fit the {self.context_tokens} tokens of {self.name}. "
                "Shorten the question or the selection, or raise `context_tokens`."
            )
        if error.status == 404:
            return ModelError(
                f"Ollama no longer has the model {self.name}. Run `ibid setup` to download it.",
                "model-missing",
            )
        return ModelError(str(error), error.code)
