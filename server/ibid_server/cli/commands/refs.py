"""`ibid refs`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

from ibid_server.cli.filter_options import FilteredCommand, filter_options
from ibid_server.cli.open_engine import nearest_engine
from ibid_server.cli.passages import line_at, quickfix_entry
from ibid_server.cli.terminal import common_options, complain, print_json
from ibid_server.errors import UsageError
from ibid_server.limits import checked_text
from ibid_server.markdown import counted
from ibid_server.types import Reference, References


@click.command(cls=FilteredCommand)
@click.argument("words", metavar="NAME", nargs=-1, required=True)
@click.option("--follow", is_flag=True, help="Add a name's other spellings and columns, or a message's key.")
@click.option("--limit", type=click.IntRange(min=1), help="The most lines to list. Default: all.")
@click.option("--quickfix", is_flag=True, help="Print only FILE:LINE:COLUMN: TEXT for each line.")
@filter_options
@common_options
def refs(
    words: tuple[str, ...],
    follow: bool,
    limit: int | None,
    quickfix: bool,
    filters: tuple[str, ...],
    root: Path,
    as_json: bool,
) -> None:
    """List every line that holds NAME, or a text, by what the line does with it.

    A name counts as a whole word, and case matters. A text, which has spaces or quotes of its own, as
    in '"part"', counts anywhere. Put -- before a NAME that starts with a dash.
    """
    name, *written = words
    if not all(":" in word for word in written):
        raise UsageError("`ibid refs` takes one name, and then filters. Put quotes around several words.")
    checked_text(name, "name")
    with nearest_engine(root) as engine:
        found = engine.references(name, [*filters, *written], follow, limit)
    if as_json:
        print_json(found)
    elif found.total:
        click.echo("\n".join(map(_entry, found.references) if quickfix else grouped(found)))
    for notice in found.notices:
        complain(notice)


def grouped(found: References) -> Iterator[str]:
    for role, group in groupby(found.references, lambda one: one.role):
        yield click.style(f"{role}:", bold=True)
        yield from map(line_at, group)
    yield click.style(counted(found.total, "line"), bold=True)


def _entry(one: Reference) -> str:
    """Vim counts a column in bytes."""
    return quickfix_entry(one, one.start_line, len(one.text[: one.column - 1].encode()) + 1, one.gist)
