"""Streams the model's answer, and copes with a prompt that is too long or a model that fails."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from ibid_server.answering import prompt
from ibid_server.answering.recorder import Recorder
from ibid_server.errors import ModelError, Notice, PromptTooLongError
from ibid_server.evidence.gathering import Evidence
from ibid_server.models.api import Json
from ibid_server.models.chat import ChatModel, Message
from ibid_server.types import Turn

OnDelta = Callable[[str], Awaitable[None]]
CUT_SHORT = Notice("The answer was cut at its length limit. Ask a narrower question for the rest.")


@dataclass(frozen=True, kw_only=True)
class Draft:
    """What the model wrote; no text where there is no model."""

    text: str = ""
    passages_read: int = 0
    finished: bool = False
    cached: bool = False
    notices: tuple[Notice, ...] = ()


async def generate(
    model: ChatModel, evidence: Evidence, history: Sequence[Turn], recorder: Recorder, on_delta: OnDelta
) -> Draft:
    """The question and the instructions are never cut: the worst passages go, then the conversation."""
    text, passages, turns = "", evidence.passages, history
    while True:
        messages = prompt.messages(evidence.found, turns, passages)
        recorder.prompted(model.name, messages)
        try:
            async with contextlib.aclosing(
                model.stream(messages, prompt.shape_of(evidence.found.query).most_tokens)
            ) as deltas:
                async for delta in deltas:
                    if delta := (delta if text else delta.lstrip()):
                        text += delta
                        await on_delta(delta)
            break
        except ModelError as error:
            if text or not isinstance(error, PromptTooLongError) or not (passages[1:] or turns):
                fault = error.notice.after("The answer is incomplete.") if text else error.notice
                return Draft(text=text, passages_read=len(passages), notices=(fault,))
            passages, turns = (passages[:-1], turns) if passages[1:] else (passages, ())
    notices = _no_room_for(len(evidence.passages), len(passages), turns != history)
    if not text:
        notices.append(
            Notice(f"{model.name} wrote nothing. Ask again, or choose another model.", "model-failed")
        )
    elif model.cut_short:
        notices.append(CUT_SHORT)
    return Draft(text=text, passages_read=len(passages), finished=True, notices=tuple(notices))


async def complete(
    model: ChatModel, messages: list[Message], max_tokens: int, seconds: float, schema: Json | None = None
) -> str:
    """A short reply that the caller can do without: empty when the model fails or takes too long."""
    with contextlib.suppress(ModelError, TimeoutError):
        async with (
            asyncio.timeout(seconds),
            contextlib.aclosing(model.stream(messages, max_tokens, schema)) as deltas,
        ):
            return "".join([delta async for delta in deltas])
    return ""


def _no_room_for(offered: int, read: int, conversation: bool) -> list[Notice]:
    left_out = [f"{offered - read} of {offered} passages"] * (read < offered) + [
        "the conversation"
    ] * conversation
    message = f"The model's context had no room for {' or '.join(left_out)}. Raise `context_tokens`."
    return [Notice(message)] if left_out else []
