"""`ibid ask`."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from ibid_server.cli.answer_display import show_answer
from ibid_server.cli.conversation import converse
from ibid_server.cli.filter_options import FilteredCommand, filter_options
from ibid_server.cli.open_engine import current_engine
from ibid_server.cli.terminal import common_options, complain, has_terminal
from ibid_server.errors import IbidError, UsageError
from ibid_server.limits import checked_text
from ibid_server.types import Answer, Question

# Far more than any question may have, so that an endless pipe ends in a refusal.
MOST_PIPED_BYTES = 32_000_000


@click.command(cls=FilteredCommand)
@click.argument("question", nargs=-1)
@click.option("--deep", is_flag=True, help="Follow the code's calls and search again before answering.")
@click.option("--no-generate", is_flag=True, help="Quote the best passages, and ask no model.")
@click.option("--fresh", is_flag=True, help="Ask the model even if the answer is in the cache.")
@click.option("--model", help="The Ollama chat model.")
@click.option(
    "--save", type=click.Path(dir_okay=False, path_type=Path), help="Also write it as a new Markdown note."
)
@filter_options
@common_options
def ask(
    question: tuple[str, ...],
    deep: bool,
    no_generate: bool,
    fresh: bool,
    model: str | None,
    save: Path | None,
    filters: tuple[str, ...],
    root: Path,
    as_json: bool,
) -> None:
    """Answer QUESTION, citing files and lines.

    Without one, hold a conversation, or in a pipe read the question from standard input.
    """
    template = Question(
        "", mode="deep" if deep else "quick", generate=not no_generate, fresh=fresh, filters=filters
    )
    if not question and has_terminal():
        if save:
            raise UsageError("--save keeps one answer. Give the question with it.")
        with current_engine(root, model=model) as engine:
            return converse(engine, template, partial(show_answer, engine, as_json=as_json))
    text = checked_text(" ".join(question) if question else _piped(), "question")
    if save and save.exists():
        raise IbidError(f"{save} exists. Choose another name for the note, or delete that file.")
    with current_engine(root, model=model) as engine:
        answer = show_answer(engine, replace(template, text=text), as_json)
    if save:
        _save(text, answer, save.resolve())


def _piped() -> str:
    data = sys.stdin.buffer.read(MOST_PIPED_BYTES) if sys.stdin else b""
    return data.decode("utf-8-sig", "replace")


def _save(question: str, answer: Answer, file: Path) -> None:
    from ibid_server.engine import note_text

    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8", errors="replace", newline="\n") as note:
            note.write(note_text(question, answer, file))
    except OSError as error:
        raise IbidError(
            f"{file} cannot be written: {error.strerror}. Choose another place for it."
        ) from error
    complain(f"Saved {file}.")
