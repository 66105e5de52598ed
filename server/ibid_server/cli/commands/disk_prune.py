"""`ibid disk` and `ibid prune`, which free the room that ibid takes."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ibid_server.cli.terminal import common_options, consents, plain, print_json, print_result, size_of
from ibid_server.errors import IbidError
from ibid_server.folders import cache_folder

if TYPE_CHECKING:
    from ibid_server.cli.disk_usage import Item

MOST_NAMED = 3
_REMOVABLE = ("indexes", "vectors", "traces", "ollama", "models", "other")


@click.command()
@click.option("--remove", is_flag=True, help="Remove it, after asking. Your settings stay.")
@click.option("--keep", multiple=True, type=click.Choice(_REMOVABLE), help="Spare this too. May be repeated.")
@click.option("--settings", is_flag=True, help="Remove your settings as well.")
@click.option("--yes", "-y", is_flag=True, help="Remove without asking.")
@common_options
def disk(remove: bool, keep: tuple[str, ...], settings: bool, yes: bool, root: Path, as_json: bool) -> None:
    """Show what ibid keeps on disk for all workspaces, or remove it."""
    from ibid_server.cli import disk_usage

    items = disk_usage.survey(spared=keep if settings else (*keep, "settings"))
    going = [item for item in items if item.paths and not item.spared]
    total = sum(item.bytes for item in going)
    if not as_json:
        click.echo("\n".join(_row(item, remove) for item in items))
    if remove and going:
        if not (yes or consents("Removing", f"\nRemove {size_of(total)}?")):
            raise IbidError("Nothing was removed.")
        disk_usage.remove(going)
    if as_json:
        print_json({"items": items, "bytes": total, "removed": remove})
    elif not going:
        click.echo("\nThere is nothing to remove.")
    else:
        click.echo(
            f"\nRemoved {size_of(total)}." if remove else f"\nWith --remove, {size_of(total)} are freed."
        )


def _row(item: "Item", removing: bool) -> str:
    size = size_of(item.bytes) if item.paths else "-"
    row = f"{item.name:<9}{size:>9}  {item.description}{' (kept)' if removing and item.spared else ''}"
    folders = dict.fromkeys(path.parent if len(item.paths) > MOST_NAMED else path for path in item.paths)
    return "\n".join([row, *(click.style(f"{'':<20}{plain(str(folder))}", dim=True) for folder in folders)])


@click.command()
@click.option(
    "--days", type=click.IntRange(min=0), help="Also remove what has not been used for this many days."
)
@click.option(
    "--vectors", is_flag=True, help="Also empty the vector cache. Each index keeps its own vectors."
)
@common_options
def prune(days: int | None, vectors: bool, root: Path, as_json: bool) -> None:
    """Purge old text from every index, and remove those of folders that are gone, detached or long unused."""
    from ibid_indexer.store import pruning
    from ibid_server import engine

    pruned = engine.prune(0, pruning.DAYS_FOR_UNUSED if days is None else days)
    pruned += pruning.prune_vectors(cache_folder(), 0) if vectors else []
    purged, faults = engine.purge_indexes()
    lines = [
        *(f"Removed {f'the index of {one.root}' if one.root else one.path}: {one.reason}." for one in pruned),
        *(f"Purged the index of {folder} of text that has changed or gone." for folder in purged),
        *([f"Freed {size_of(sum(one.bytes for one in pruned))}."] if pruned else []),
    ]
    notices = [*faults, *engine.Traces().reminder()]
    result = {"removed": pruned, "purged": purged, "notices": notices}
    print_result(result, as_json, *lines or ["Nothing to remove."], *notices)
