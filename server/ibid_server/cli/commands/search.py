"""`ibid search`."""

from pathlib import Path

import click

from ibid_server.cli.filter_options import FilteredCommand, filter_options
from ibid_server.cli.open_engine import current_engine
from ibid_server.cli.passages import passage
from ibid_server.cli.terminal import common_options, complain, print_json
from ibid_server.limits import DEFAULT_HITS, checked_text


@click.command(cls=FilteredCommand)
@click.argument("query", nargs=-1)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=DEFAULT_HITS,
    show_default=True,
    help="The most passages to list.",
)
@click.option("--thorough", is_flag=True, help="Rerank the best passages with a slower model.")
@filter_options
@common_options
def search(
    query: tuple[str, ...], limit: int, thorough: bool, filters: tuple[str, ...], root: Path, as_json: bool
) -> None:
    """List the passages that best match QUERY. With filters alone, list the newest that pass."""
    text = checked_text(" ".join(query or filters), "query")
    with current_engine(root) as engine:
        found = engine.search(text, limit, "thorough" if thorough else "fast", filters if query else ())
    for notice in found.notices:
        complain(notice)
    if as_json:
        print_json(found)
    elif found.hits:
        click.echo("\n\n".join(passage(hit, hit.text, hit.symbol) for hit in found.hits))
    else:
        complain("Nothing matches. Try other words; `ibid status` shows what is indexed.")
