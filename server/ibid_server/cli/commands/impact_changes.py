"""`ibid impact` and `ibid changes`."""

from pathlib import Path

import click

from ibid_server.cli.answer_display import show_answer
from ibid_server.cli.open_engine import nearest_engine
from ibid_server.cli.terminal import common_options


@click.command()
@click.argument("target")
@common_options
def impact(target: str, root: Path, as_json: bool) -> None:
    """List what may break if TARGET changes: its users, overrides, tests and notes.

    It is a symbol, a file, or lines such as pay.py:12.
    """
    with nearest_engine(root) as engine:
        show_answer(engine, engine.impact_question(target, Path.cwd()), as_json, is_quiet=True)


@click.command()
@click.argument("words", metavar="[RANGE]", nargs=-1)
@click.option("--strict", is_flag=True, help="Exit with 1 if the changes make a line of the docs untrue.")
@common_options
def changes(words: tuple[str, ...], strict: bool, root: Path, as_json: bool) -> None:
    """List the symbols that have changed, what they reach, and the docs that they make untrue.

    RANGE is a branch, a tag, A..B or a day, as in "since last week". Default: what is not committed.
    """
    with nearest_engine(root) as engine:
        answer = show_answer(engine, engine.changes_question(" ".join(words)), as_json, is_quiet=True)
    if strict and any(claim.verdict == "contradicted" for claim in answer.claims):
        raise SystemExit(1)
