"""`ibid source`."""

from pathlib import Path
from typing import Any

import click

from ibid_indexer.share.options import OPTIONS
from ibid_server.cli.terminal import common_options, complain, plain, print_json, print_result, store_option
from ibid_server.folders import cache_folder
from ibid_server.sources import detach


@click.group()
def source() -> None:
    """Search other folders, or a team's published index, along with this workspace."""


def _pairs(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [one.partition("=") for one in given]
    if not all(key and value for key, _, value in pairs):
        raise click.BadParameter("Write it as KEY=VALUE.")
    return {key: value for key, _, value in pairs}


@source.command()
@click.argument("name")
@click.argument("location", metavar="FOLDER|URL", type=click.Path(readable=False))
@click.option("--everywhere", is_flag=True, help="Attach it to every workspace, not only to this one.")
@store_option(callback=_pairs, help=f"For a published store: {', '.join(OPTIONS)}.")
@common_options
def add(
    name: str, location: str, everywhere: bool, options: dict[str, str], root: Path, as_json: bool
) -> None:
    """Attach a notes folder, a sibling repository or a published store as NAME."""
    from ibid_server.engine import attach_source, list_sources

    added = attach_source([root], name, location, everywhere, options)
    scope = added.workspace or "every workspace"
    use = (
        "A package in it is read when you ask about it"
        if added.packages
        else f"`source:{name}` searches it alone"
    )
    line = f"Attached {added.location} to {scope}. {use}."
    print_result({"sources": list_sources([root])}, as_json, line)


@source.command("list")
@common_options
def list_(root: Path, as_json: bool) -> None:
    """List this workspace's sources."""
    from ibid_server.engine import list_sources

    found = list_sources([root])
    if as_json:
        print_json({"sources": found})
    elif found:
        width = max(len(one["name"]) for one in found)
        click.echo("\n".join(_row(one, width) for one in found))
    else:
        complain("This workspace has no extra sources. `ibid source add NAME FOLDER` attaches one.")


@source.command()
@click.argument("name")
@common_options
def remove(name: str, root: Path, as_json: bool) -> None:
    """Detach the source NAME, and remove its index. Its files are left alone."""
    from ibid_indexer.store.database import index_folder, root_of
    from ibid_server.engine import Traces, forget_source, list_sources

    removed = detach(name, [root])
    lines = [f"Detached {removed.location} from {removed.workspace or 'every workspace'}."]
    if not removed.remote:
        forget_source(folder := Path(removed.location))
        is_kept = root_of(index_folder(cache_folder(), folder))
        lines += ["Its index stays while it is in other use."] if is_kept else Traces().reminder()
    print_result({"sources": list_sources([root])}, as_json, *lines)


def _row(one: dict[str, Any], width: int) -> str:
    marks = [mark for mark in ("remote", "packages", "everywhere", "missing") if one[mark]]
    marks += [f"{key}={value}" for key, value in one["options"].items()]
    return plain(f"{one['name']:{width}}  {one['location']}" + (f"  ({', '.join(marks)})" if marks else ""))
