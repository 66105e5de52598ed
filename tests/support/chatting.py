"""Asks a `ChatModel` from a test."""

import asyncio

SCHEMA = {"type": "object", "properties": {"line": {"enum": [3, 7]}}, "required": ["line"]}


def user(text):
    return [{"role": "user", "content": text}]


def reply(model, text="Hello", max_tokens=8, into=None, schema=None):
    deltas = [] if into is None else into

    async def read():
        async for delta in model.stream(user(text), max_tokens, schema):
            deltas.append(delta)

    asyncio.run(read())
    return "".join(deltas)
