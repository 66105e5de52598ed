"""Streams a chat model's reply, with its special tokens kept out of the text both ways."""

import asyncio
import math
import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Self

from ibid_server.config import Settings
from ibid_server.errors import ModelError, PromptTooLongError
from ibid_server.models.api import Ending, Json, Message, Model, Piece, RefusedError, Request, Server
from ibid_server.models.track_record import TrackRecord

__all__ = ["ChatModel", "Message"]

LIKELIEST_WORDS = 10
THINKING_TOKENS = 2048
GREETING = Message(role="user", content="Hello")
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


class ChatModel:
    """Connecting is cheap and restarts ibid's own server, so each question connects anew."""

    def __init__(self, server: Server, model: Model, context_tokens: int) -> None:
        self._server = server
        self._context_is_full_size = 0 < (model.context_tokens or 0) <= context_tokens
        self.record = TrackRecord(server, model)
        self.name = model.name
        self.digest = model.digest
        self.rereads_prompts = model.rereads_prompts
        self.has_tools = "tools" in model.capabilities
        self.context_tokens = model.context_within(context_tokens)
        self.reading_speed: float | None = self.record.reading_speed()
        """Prompt tokens a second; None until a prompt has been timed."""
        self.thinks = self.record.thinks()
        """Whether it thought before its last reply, although it was asked not to."""
        self.cut_short = False
        """Whether the last reply ran out of tokens."""

    @classmethod
    async def connect(cls, settings: Settings) -> Self:
        return await asyncio.to_thread(cls._connected, settings)

    @classmethod
    def _connected(cls, settings: Settings) -> Self:
        # The servers' clients are slow to import, and a search has no use for them.
        from ibid_server.models.model_choice import chat_model
        from ibid_server.models.server_choice import find_server

        server = find_server(settings)
        return cls(server, chat_model(server, settings), settings.context_tokens)

    async def stream(
        self, messages: Sequence[Message], max_tokens: int, schema: Json | None = None
    ) -> AsyncGenerator[str, None]:
        """Cancelling or closing the generator stops the generation.

        A JSON `schema` constrains the reply, but the model does not see it, so `messages` must ask for it.
        The reply can still fail to parse: it may be cut short, and not every server keeps to a schema.

        A model that cannot be kept from thinking gets more tokens for that.
        """
        for allowance in [THINKING_TOKENS] if self.thinks else [0, THINKING_TOKENS]:
            request = replace(self._request(messages, max_tokens + allowance), schema=schema)
            wrote = False
            async with aclosing(self._texts(request)) as texts:
                async for text in texts:
                    wrote = True
                    yield text
            if wrote or not (self.thinks and self.cut_short):
                return
        raise ModelError(
            f"{self.name} cannot be kept from thinking, and used up its tokens before it answered. "
            "Choose a model that answers at once.",
            "model-failed",
        )

    async def next_word_chances(self, messages: Sequence[Message]) -> dict[str, float] | None:
        """The probabilities of the reply's likeliest first tokens, whatever the temperature.

        Tokens are as the model spells them, so `Yes`, `yes` and ` Yes` are three.
        None if the server gives none, or the model begins with a thought.
        """
        request = replace(self._request(messages, 1), likeliest_words=LIKELIEST_WORDS)
        pieces = [piece async for piece in self._pieces(request)]
        if self.thinks or any(piece.thought or _OPEN in piece.text for piece in pieces):
            return None
        chances: dict[str, float] = {}
        for word in next((piece.likeliest for piece in pieces if piece.likeliest), ()):
            chances[word["token"]] = chances.get(word["token"], 0) + math.exp(word["logprob"])
        return chances or None

    async def warm(self, messages: Sequence[Message]) -> None:
        """Loads the model and has it read `messages`, so that a prompt that starts alike is quicker."""
        # A model that keeps no prefix would only hold up the question with them.
        messages = messages[:1] if self.rereads_prompts else messages
        # Many chat templates need a user's message, and continue an assistant's that comes last.
        closing = [GREETING] * (messages[-1]["role"] != "user")
        request = self._request([*messages, *closing], 1)
        # So few tokens give only a rough speed, which must not displace that of whole prompts.
        async for _ in self._pieces(request, is_timed=self.reading_speed is None):
            pass

    def _request(self, messages: Sequence[Message], max_tokens: int) -> Request:
        plain = [Message(role=m["role"], content=neutralised(m["content"])) for m in messages]
        return Request(self.name, plain, self.context_tokens, max_tokens)

    async def _texts(self, request: Request) -> AsyncGenerator[str, None]:
        thoughts, thought_apart = ThoughtFilter(), False
        async with aclosing(self._pieces(request)) as pieces:
            async for piece in pieces:
                thought_apart |= bool(piece.thought.strip())
                if text := thoughts.feed(piece.text):
                    yield text
        if rest := thoughts.finish():
            yield rest
        self.thinks = thought_apart or thoughts.saw_thought
        await asyncio.to_thread(self.record.note_thinking, self.thinks)

    async def _pieces(self, request: Request, is_timed: bool = True) -> AsyncGenerator[Piece, None]:
        self.cut_short = False
        prompt = "".join(message["role"] + message["content"] for message in request.messages)
        fresh_share = await asyncio.to_thread(self.record.begin, prompt)
        try:
            async with aclosing(self._server.chat(request)) as parts:
                async for part in parts:
                    if isinstance(part, Piece):
                        yield part
                    elif is_timed:
                        await asyncio.to_thread(self._end, fresh_share, part)
        except RefusedError as error:
            if error.too_long:
                raise self._too_long() from error
            raise

    def _end(self, fresh_share: float, ending: Ending) -> None:
        self.cut_short = ending.cut_short
        self.record.end(fresh_share, ending)
        self.reading_speed = self.record.reading_speed()

    def _too_long(self) -> PromptTooLongError:
        cure = "give the model a larger context" if self._context_is_full_size else "raise `context_tokens`"
        return PromptTooLongError(
            f"The prompt does not fit the {self.context_tokens} tokens of {self.name}. "
            f"Shorten the question or the selection, or {cure}."
        )


def neutralised(text: str) -> str:
    """A tokenizer matches a special token exactly, so one space inside makes it ordinary text."""
    return _SPECIAL.sub(r"\g<0> ", text)


class ThoughtFilter:
    """Takes a reasoning model's `<think>` text out of a stream, wherever the deltas are cut."""

    def __init__(self) -> None:
        self._held = ""
        self._last = ""
        self._thinking = False
        self.saw_thought = False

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
            self.saw_thought |= bool(text.strip())
            return ""
        text = text if self._last else text.lstrip()
        self._last = text[-1:] or self._last
        return text
