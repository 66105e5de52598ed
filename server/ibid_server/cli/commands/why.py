"""`ibid why`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import click

from ibid_server.cli.answer_display import show_answer
from ibid_server.cli.open_engine import current_engine
from ibid_server.cli.terminal import common_options
from ibid_server.errors import UsageError
from ibid_server.sources import sources_for
from ibid_server.types import Question, Selection

QUESTION = "Why is this like this?"
_PLACE = re.compile(r"(.+?)(?::|#L)([0-9]{1,9})(?:[-,]L?([0-9]{1,9})|:[0-9]+)?", re.DOTALL)


@click.command()
@click.argument("place", metavar="FILE:LINES")
@click.argument("question", nargs=-1)
@click.option("--no-generate", is_flag=True, help="Quote the commits and notes, and ask no model.")
@click.option("--model", help="The Ollama chat model.")
@common_options
def why(
    place: str, question: tuple[str, ...], no_generate: bool, model: str | None, root: Path, as_json: bool
) -> None:
    """Explain lines such as pay.py:12-20 from the commits and notes behind them."""
    text = " ".join(question).strip() or QUESTION
    asked = Question(text, selection=_selection(place, root), generate=not no_generate, why=True)
    with current_engine(root, model=model) as engine:
        show_answer(engine, asked, as_json)


def _selection(place: str, root: Path) -> Selection:
    found = _PLACE.fullmatch(place)
    if not found or not 0 < int(found[2]) <= int(found[3] or found[2]):
        raise UsageError(f"{place} names no lines. Write them as in pay.py:12 or pay.py:12-20.")
    if (file := next(filter(os.path.isfile, _files_meant(found[1], root)), None)) is None:
        raise UsageError(f"There is no file {found[1]}. Check its path.")
    return Selection(file.resolve(), int(found[2]), int(found[3] or found[2]))


def _files_meant(path: str, root: Path) -> Iterator[Path]:
    """From the current folder or, as ibid prints paths, from the workspace or after a source's name."""
    yield from (Path.cwd() / path, root / path)
    name, _, inside = path.partition(":")
    yield from (Path(source.location, inside) for source in sources_for([root]) if source.name == name)
