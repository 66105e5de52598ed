"""Streams a chat model's reply, with its special tokens kept out of the text both ways."""

import asyncio
import math
import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Self, TypedDict

from ibid_server.config import Settings
from ibid_server.errors import ModelError, PromptTooLongError
from ibid_server.models.api import Json, RefusedError, Server
from ibid_server.models.model_choice import Model, chat_model
from ibid_server.models.reading_speed import Speedometer
from ibid_server.models.server_choice import find_server

# An answer copies names from its evidence, and each penalty steers a model away from what it has read.
SAMPLING = {"temperature": 0.1, "repeat_penalty": 1.0, "presence_penalty": 0.0, "frequency_penalty": 0.0}
LIKELIEST_WORDS = 10
_TOO_LONG = re.compile(r"(exceeds|longer than).*context|prompt too long", re.IGNORECASE)
_TOKEN_NAMES = (
    r"s|bos|eos|pad|unk|think|SYS|tool_call|tool_response|(?:start|end)_of_\w+|(?:start|end)_function_\w+"
    r"|unused\d+|extra_id_\d+|SPECIAL_\d+|im_start|im_end|endoftext"
)
_BAR = r"[|\uff5c]"
_SPECIAL = re.compile(
    rf"<(?={_BAR}[^\s<>]{{1,60}}>|\w{{1,60}}{_BAR}>|/?(?:{_TOKEN_NAMES})>)"
    r"|\[(?=/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|THINK|IMG|gMASK|img|img-\d+)\])"
)
_OPEN, _CLOSE = "<think>", "</think>"
# After a quotation mark, the tag is the answer's subject.
_TAG = re.compile(r"(?<![`\"'])</?think>")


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

    async def stream(
        self, messages: Sequence[Message], max_tokens: int, schema: Json | None = None
    ) -> AsyncGenerator[str, None]:
        """Cancelling or closing the generator stops the generation.

        A JSON `schema` constrains the reply, but the model does not see it, so `messages` must ask for it.
        The reply can still fail to parse: it may be cut short, and Ollama before 0.31.2 ignores a schema
        for qwen3.5.
        """
        self.cut_short = False
        thoughts = ThoughtFilter()
        async with aclosing(
            self._events(messages, max_tokens, **({"format": schema} if schema else {}))
        ) as events:
            async for event in events:
                self.cut_short = event.get("done_reason") == "length"
                if text := thoughts.feed((event.get("message") or {}).get("content") or ""):
                    yield text
        if rest := thoughts.finish():
            yield rest

    async def next_word_chances(self, messages: Sequence[Message]) -> dict[str, float] | None:
        """The probabilities of the reply's likeliest first tokens, whatever the temperature.

        Tokens are as the model spells them, so `Yes`, `yes` and ` Yes` are three.
        None if the server gives none.
        """
        asked = self._events(messages, 1, logprobs=True, top_logprobs=LIKELIEST_WORDS)
        tokens = [token async for event in asked for token in event.get("logprobs") or ()]
        chances: dict[str, float] = {}
        for word in (tokens[0].get("top_logprobs") or ()) if tokens else ():
            chances[word["token"]] = chances.get(word["token"], 0) + math.exp(word["logprob"])
        return chances or None

    async def warm(self, messages: Sequence[Message]) -> None:
        """Loads the model and has it read `messages`, so that a prompt that starts alike is quicker."""
        async for _ in self._events(messages, 1):
            pass

    async def _events(
        self, messages: Sequence[Message], max_tokens: int, **fields: object
    ) -> AsyncGenerator[Json, None]:
        prompt = "".join(message["role"] + message["content"] for message in messages)
        fresh_share = await asyncio.to_thread(self._speedometer.begin, prompt)
        request = self._request(messages, max_tokens) | fields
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
        return {
            "model": self.name,
            "messages": [{"role": m["role"], "content": neutralised(m["content"])} for m in messages],
            "think": False,
            # Ollama would otherwise drop the start of a long prompt without a word.
            "truncate": False,
            "shift": False,
            "options": {"num_ctx": self.context_tokens, "num_predict": max_tokens, **SAMPLING},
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


def neutralised(text: str) -> str:
    """A tokenizer matches a special token exactly, so one space inside makes it ordinary text."""
    return _SPECIAL.sub(r"\g<0> ", text)


class ThoughtFilter:
    """Takes a reasoning model's `<think>` text out of a stream, wherever the deltas are cut."""

    def __init__(self) -> None:
        self._held = ""
        self._last = ""
        self._thinking = False

    def feed(self, delta: str) -> str:
        self._held += delta
        shown = ""
        while tag := self._next_tag():
            shown += self._release(tag[0])
            self._held = self._held[len(tag[1]) :]
            self._thinking = tag[1] == _OPEN
        return shown + self._release(self._settled())

    def finish(self) -> str:
        return self._release(len(self._held))

    def _next_tag(self) -> tuple[int, str] | None:
        if self._thinking:
            return (self._held.index(_CLOSE), _CLOSE) if _CLOSE in self._held else None
        match = _TAG.search(self._last + self._held, len(self._last))
        return (match.start() - len(self._last), match[0]) if match else None

    def _settled(self) -> int:
        """How much of the held text cannot be the start of a tag."""
        start = self._held.rfind("<")
        tail = self._held[start:]
        may_be_tag = start >= 0 and (_OPEN.startswith(tail) or _CLOSE.startswith(tail))
        return start if may_be_tag else len(self._held)

    def _release(self, length: int) -> str:
        text, self._held = self._held[:length], self._held[length:]
        if self._thinking:
            return ""
        text = text if self._last else text.lstrip()
        self._last = text[-1:] or self._last
        return text
