"""`ibid/models`: lists the chat models that Ollama has, and the one that questions go to.

Params: `{}`

Result: `{models: {name: string, bytes: number}[], current?: string, error?: string}`

Without Ollama or a model, `error` says what to do.
"""

import asyncio

from ibid_server.lsp.params import Params
from ibid_server.lsp.session import Session
from ibid_server.models.model_choice import Models, installed_models


async def handle(session: Session, _params: Params) -> Models:
    return await asyncio.to_thread(installed_models, await session.settings())
