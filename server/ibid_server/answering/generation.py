"""Streams the model's answer, and copes with a prompt that is too long or a model that fails."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from ibid_server.answering import prompt
from ibid_server.checking.passage import Passage
from ibid_server.errors import ModelError, PromptTooLongError
from ibid_server.models.chat import ChatModel, Message
from ibid_server.types import Question

OnDelta = Callable[[str], Awaitable[None]]


@dataclass
class Draft:
    passages: list[Passage]
    """Those that the model was given."""
    messages: list[Message] = field(default_factory=list)
    text: str = ""
    notices: list[str] = field(default_factory=list)
    finished: bool = False


async def generate(model: ChatModel, question: Question, draft: Draft, on_delta: OnDelta) -> None:
    """The question and the instructions are never cut: the worst passages go, then the conversation."""
    offered, history = len(draft.passages), question.history
    while not draft.finished:
        draft.messages = prompt.messages(question, history, draft.passages)
        try:
            await _stream(model, draft, on_delta)
        except ModelError as error:
            too_long = isinstance(error, PromptTooLongError) and not draft.text
            if too_long and len(draft.passages) > 1:
                draft.passages = draft.passages[:-1]
            elif too_long and history:
                history = ()
            else:
                draft.notices.append(f"The answer is incomplete. {error}" if draft.text else str(error))
                return
    left_out = (
        [f"{offered - len(draft.passages)} of {offered} passages"] if len(draft.passages) < offered else []
    )
    left_out += ["the conversation"] if history != question.history else []
    if left_out:
        draft.notices.append(
            f"The model's context had no room for {' or '.join(left_out)}. Raise `context_tokens`."
        )
    if not draft.text:
        draft.notices.append(f"{model.name} wrote nothing. Ask again, or choose another model.")
    elif model.cut_short:
        draft.notices.append("The answer was cut at its length limit. Ask a narrower question for the rest.")


async def complete(model: ChatModel, messages: list[Message], max_tokens: int, seconds: float) -> str:
    """A short reply that the caller can do without: empty when the model fails or takes too long."""
    with contextlib.suppress(ModelError, TimeoutError):
        async with (
            asyncio.timeout(seconds),
            contextlib.aclosing(model.stream(messages, max_tokens)) as deltas,
        ):
            return "".join([delta async for delta in deltas])
    return ""


async def _stream(model: ChatModel, draft: Draft, on_delta: OnDelta) -> None:
    async with contextlib.aclosing(model.stream(draft.messages, prompt.ANSWER_TOKENS)) as deltas:
        async for delta in deltas:
            if delta := (delta if draft.text else delta.lstrip()):
                draft.text += delta
                await on_delta(delta)
    draft.finished = True
