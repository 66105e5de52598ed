"""Questions and follow-ups at a prompt."""

import re
import sys
import threading
from collections.abc import Coroutine, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from ibid_server.cli.answer_display import show_answer
from ibid_server.cli.terminal import complain
from ibid_server.errors import IbidError
from ibid_server.types import Question, Turn

if TYPE_CHECKING:
    from ibid_server.engine import Engine

GREETING = "Ask about this workspace. Tab completes @names, /new starts afresh, and Ctrl-D ends."
PROMPT = "> "
REMEMBERED_TURNS = 12


def converse(engine: "Engine", template: Question, as_json: bool) -> None:
    """Ctrl-C drops the line that is being typed, or stops the answer that is being written."""
    _complete_with(engine)
    click.secho(GREETING, dim=True, err=True)
    history: tuple[Turn, ...] = ()
    while True:
        with _meanwhile(engine.warm(template.model, history)) if template.generate else nullcontext():
            if (text := _next_question()) is None:
                return
            asked = replace(template, text=text, history=history)
            history = () if text == "/new" else _turn(engine, asked, as_json)


@contextmanager
def _meanwhile(work: Coroutine[None, None, None]) -> Iterator[None]:
    """On a thread, since only the main one can read a line and hear Ctrl-C. It is cancelled at the end."""
    import asyncio

    with closing(asyncio.new_event_loop()) as loop:
        task = loop.create_task(work)
        thread = threading.Thread(target=loop.run_until_complete, args=[asyncio.wait([task])])
        thread.start()
        try:
            yield
        finally:
            loop.call_soon_threadsafe(task.cancel)
            thread.join()


def _turn(engine: "Engine", question: Question, as_json: bool) -> tuple[Turn, ...]:
    try:
        engine.update()
        said = show_answer(engine, question, as_json)
    except KeyboardInterrupt:
        complain("\nStopped.")
    except IbidError as error:
        complain(str(error))
    else:
        turns = (*question.history, Turn("user", question.text), Turn("assistant", said.text))
        return turns[-REMEMBERED_TURNS:]
    return question.history


def _next_question() -> str | None:
    """Or `/new`. None at the end."""
    while (text := _next_line()) not in (None, "/exit", "/quit"):
        if text != "/new" and re.fullmatch(r"/\w*|\?", text):
            complain(GREETING)
        elif text:
            return text
    return None


def _next_line() -> str | None:
    # `input` writes its prompt to standard output, which may be a pipe that wants the answers alone.
    on_screen = sys.stdout.isatty()
    click.echo("\n" if on_screen else f"\n{PROMPT}", nl=False, err=True)
    try:
        return input(PROMPT if on_screen else "").strip()
    except KeyboardInterrupt:
        return ""
    except EOFError:
        click.echo(err=True)
        return None


def _complete_with(engine: "Engine") -> None:
    def completer(word: str, number: int) -> str | None:
        texts = [item.text for item in engine.navigator.complete(word) if item.text.isprintable()]
        # readline puts the matches' common beginning in the word's place, which must not shorten the word.
        return [*([text for text in texts if text.startswith(word)] or texts[:1]), None][number]

    if sys.platform == "win32":  # It has no readline, and its console edits lines by itself.
        return
    with suppress(ImportError):
        import readline

        readline.set_completer(completer)
        readline.set_completer_delims(" ")
        readline.parse_and_bind(
            "bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete"
        )
