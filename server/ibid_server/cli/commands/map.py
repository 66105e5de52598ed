"""`ibid map`."""

from pathlib import Path

import click

from ibid_server.cli.answer_display import show_answer
from ibid_server.cli.open_engine import nearest_engine
from ibid_server.cli.terminal import common_options, complain, write_file
from ibid_server.errors import IbidError


@click.command("map")
@click.argument("path", default="")
@click.option(
    "--save", type=click.Path(dir_okay=False, path_type=Path), help="Also write it as a new Markdown note."
)
@common_options
def map_command(path: str, save: Path | None, root: Path, as_json: bool) -> None:
    """Give an overview of the workspace, or of the folder PATH, without a model."""
    if save and save.exists():
        raise IbidError(f"{save} exists. Choose another name for the note, or delete that file.")
    with nearest_engine(root) as engine:
        question = engine.overview_question(path, Path.cwd())
        answer = show_answer(engine, question, as_json, is_quiet=True)
    if save:
        from ibid_server.engine import note_text

        write_file(save.resolve(), note_text(question.text, answer, save.resolve()), "x")
        complain(f"Saved {save.resolve()}.")
