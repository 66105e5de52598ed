"""`ibid search`."""

import re
from pathlib import Path

import click

from ibid_server.cli.filter_options import FilteredCommand, filter_options
from ibid_server.cli.open_engine import nearest_engine
from ibid_server.cli.passages import passage, quickfix_entry
from ibid_server.cli.terminal import common_options, complain, print_json
from ibid_server.limits import DEFAULT_HITS, checked_text
from ibid_server.types import LONGEST_GIST, Hit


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
@click.option("--quickfix", is_flag=True, help="Print only FILE:LINE:COLUMN: TEXT for each passage.")
@filter_options
@common_options
def search(
    query: tuple[str, ...],
    limit: int,
    thorough: bool,
    quickfix: bool,
    filters: tuple[str, ...],
    root: Path,
    as_json: bool,
) -> None:
    """List the passages that best match QUERY. With filters alone, list the newest that pass."""
    text = checked_text(" ".join(query or filters), "query")
    with nearest_engine(root) as engine:
        found = engine.search(text, limit, "thorough" if thorough else "fast", filters if query else ())
    if as_json:
        print_json(found)
    elif found.hits and quickfix:
        click.echo("\n".join(_entry(hit, text) for hit in found.hits))
    elif found.hits:
        click.echo("\n\n".join(passage(hit, hit.text, hit.symbol) for hit in found.hits))
    for notice in found.notices:  # Last, since the passages would scroll them away.
        complain(notice)


def _entry(hit: Hit, query: str) -> str:
    """The first of its lines that hold most of the query's words."""
    words, lines = set(re.findall(r"\w{3,}", query.lower())), hit.text.split("\n")
    best = max(lines, key=lambda line: sum(word in line.lower() for word in words))
    return quickfix_entry(hit, hit.start_line + lines.index(best), 1, best.strip()[:LONGEST_GIST])
