"""Installs what is missing of Ollama and the models, step by step."""

import asyncio
import threading
import time
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from typing import Any

from ibid_server.config import Settings
from ibid_server.lsp.session import Session
from ibid_server.models.catalogue import machine_memory
from ibid_server.models.model_choice import choices
from ibid_server.models.progress import StoppedError
from ibid_server.models.setup import Setup, Step

SECONDS_BETWEEN_REPORTS = 0.2


async def setup(
    session: Session, run: bool = False, model: str | None = None, repo: str | None = None, token: Any = None
) -> dict[str, object]:
    """Plans, or with `run` does, what is missing of Ollama, a chat model and the embedder.

    Params: `{run?: boolean, model?: string, repo?: string, token?: string | number}`

    Result: `{ready: boolean, model: string, steps: {title: string, downloadBytes?: number, note?: string}[],
    downloadBytes: number, memoryBytes: number, choices: {name: string, downloadBytes: number, memoryBytes:
    number, description: string, recommended: boolean, installed: boolean}[], notices: string[], needsSetting:
    boolean}`

    `run` is the user's consent to the plan's downloads, so a model that cannot be pulled is an error, and no
    other takes its place. `repo` is a Hugging Face repository to import. A run reports `ibid/setupProgress`
    notifications, `{token, step: string, label: string, done: number, total?: number, inBytes: boolean}`,
    stops on `$/cancelRequest`, and goes on from there the next time. With `needsSetting`, questions go to
    another model until the `model` setting names this one.
    """
    settings = await session.settings()
    plan = Setup(settings, repo, model)
    if not run:
        return await asyncio.to_thread(lambda: _result(settings, plan, plan.preview(), []))
    plan = Setup(settings, repo, await asyncio.to_thread(plan.model))
    running = _Run(session, token)
    try:
        notices = await asyncio.to_thread(running.through, plan)
    finally:
        running.stopped.set()
    return await asyncio.to_thread(_result, settings, plan, [], notices)


def _result(settings: Settings, plan: Setup, steps: list[Step], notices: list[str]) -> dict[str, object]:
    shown = ({"title": s.title, "downloadBytes": s.download_bytes, "note": s.note or None} for s in steps)
    return {
        "ready": not steps,
        "model": plan.model(),
        "steps": [_without_absent(step) for step in shown],
        "downloadBytes": sum(step.download_bytes or 0 for step in steps),
        "memoryBytes": machine_memory(),
        "choices": choices(settings),
        "notices": notices,
        "needsSetting": not steps and plan.needs_setting(),
    }


class _Run:
    def __init__(self, session: Session, token: object) -> None:
        self.stopped = threading.Event()
        self._session, self._token, self._loop = session, token, asyncio.get_running_loop()
        self._label, self._reported = "", 0.0

    def through(self, plan: Setup) -> list[str]:
        with closing(plan.steps()) as steps:
            for step in steps:
                self._report(step, step.title, 0, None)
                step.run(partial(self._report, step))
        plan.result()
        return plan.notices

    def _report(self, step: Step, label: str, done: int, total: int | None, in_bytes: bool = False) -> None:
        if self.stopped.is_set():
            raise StoppedError("Setup was cancelled. Run it again to go on.")
        too_soon = label == self._label and time.monotonic() - self._reported < SECONDS_BETWEEN_REPORTS
        if self._token is None or too_soon:
            return
        self._label, self._reported = label, time.monotonic()
        amount = {"label": label, "done": done, "total": total, "inBytes": in_bytes}
        report = _without_absent({"token": self._token, "step": step.title, **amount})
        self._loop.call_soon_threadsafe(self._session.protocol.notify, "ibid/setupProgress", report)


def _without_absent(fields: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value is not None}
