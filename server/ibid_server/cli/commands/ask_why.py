"""`ibid ask` and `ibid why`."""

from dataclasses import replace
from pathlib import Path

import click

from ibid_server.cli.answer_display import show_answer
from ibid_server.cli.conversation import converse
from ibid_server.cli.filter_options import FilteredCommand, filter_options
from ibid_server.cli.open_engine import nearest_engine
from ibid_server.cli.paths import text_from_root
from ibid_server.cli.piped import Pipe
from ibid_server.cli.terminal import common_options, complain, has_terminal, write_file
from ibid_server.errors import IbidError, UsageError
from ibid_server.limits import checked_text
from ibid_server.types import Question

SECONDS_FOR_A_QUESTION = 30


@click.command(cls=FilteredCommand)
@click.argument("question", nargs=-1)
@click.option("--deep", is_flag=True, help="Read more, and follow the code's calls, before answering.")
@click.option("--no-generate", is_flag=True, help="Quote the best passages, and ask no model.")
@click.option("--fresh", is_flag=True, help="Ask the model even if the answer is in the cache.")
@click.option("--model", help="The chat model.")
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

    A log or a diff that is piped in, of up to 2 MB, is what it is about; `-` before it waits for a slow pipe.
    Without a question, hold a conversation, or read the question from the pipe.
    """
    template = Question(
        "", mode="deep" if deep else "quick", generate=not no_generate, fresh=fresh, filters=filters
    )
    if not question and has_terminal():
        if save:
            raise UsageError("--save keeps one answer. Give the question with it.")
        with nearest_engine(root, model=model) as engine:
            return converse(engine, template, as_json)
    pipe, waits = Pipe(), question[:1] == ("-",)
    typed = question[waits:]
    text = " ".join(typed) if typed else pipe.text(None if waits else SECONDS_FOR_A_QUESTION)
    text = checked_text(text, "question")
    if save and save.exists():
        raise IbidError(f"{save} exists. Choose another name for the note, or delete that file.")
    with nearest_engine(root, model=model) as engine:
        material = "" if not typed else pipe.text(None) if waits else pipe.text()
        asked = replace(template, text=text_from_root(text, root), material=text_from_root(material, root))
        answer = show_answer(engine, asked, as_json)
    if save:
        from ibid_server.engine import note_text

        write_file(save.resolve(), note_text(text, answer, save.resolve()), "x")
        complain(f"Saved {save.resolve()}.")


@click.command()
@click.argument("target")
@click.argument("question", nargs=-1)
@click.option("--no-generate", is_flag=True, help="Quote the commits and notes, and ask no model.")
@click.option("--model", help="The chat model.")
@common_options
def why(
    target: str, question: tuple[str, ...], no_generate: bool, model: str | None, root: Path, as_json: bool
) -> None:
    """Explain TARGET from the commits and notes behind it.

    It is lines such as pay.py:12-20, a file, a symbol or a commit.
    """
    with nearest_engine(root, model=model) as engine:
        asked = engine.why_question(target, " ".join(question), Path.cwd())
        show_answer(engine, replace(asked, generate=not no_generate), as_json)
