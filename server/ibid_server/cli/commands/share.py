"""`ibid share`."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ibid_indexer.share.options import OPTIONS, parse_options
from ibid_indexer.share.storage import Storage
from ibid_server.cli.open_engine import engine_with_bar
from ibid_server.cli.terminal import common_options, print_result, store_option
from ibid_server.errors import IbidError, UsageError
from ibid_server.markdown import counted

if TYPE_CHECKING:
    from ibid_server.engine import Published

_uncommitted_option = click.option(
    "--uncommitted", is_flag=True, help="Include changed and untracked files, which stay private otherwise."
)


def _on_a_store(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives the command its URL and options as one `storage`."""

    @click.argument("url")
    @store_option(help=f"A setting of the store; may be repeated. The keys: {', '.join(OPTIONS)}.")
    @common_options
    @wraps(command)
    def opened(url: str, options: Sequence[str], **given: Any) -> None:
        try:
            storage = Storage(url, parse_options(options))
        except IbidError as error:
            raise UsageError(str(error)) from error
        command(storage, **given)

    return opened


@click.group()
def share() -> None:
    """Share vectors with a team, or publish a repository for it to search.

    URL is a folder or s3://BUCKET/PREFIX.
    """


@share.command()
@_on_a_store
@_uncommitted_option
def push(storage: Storage, root: Path, as_json: bool, uncommitted: bool) -> None:
    """Add this workspace's vectors to URL, without text or paths."""
    with engine_with_bar(root) as (engine, on_progress):
        result = engine.sharing.push(storage, uncommitted, on_progress)
    line = f"Pushed {counted(result.pushed, 'new vector')} to {storage.url}."
    print_result(result, as_json, line, *_left_out(result.left_out))


@share.command()
@_on_a_store
@click.option("--no-embed", is_flag=True, help="Leave the chunks that URL has no vectors for until later.")
def pull(storage: Storage, root: Path, as_json: bool, no_embed: bool) -> None:
    """Take the vectors of this workspace's text from URL, and embed the rest."""
    with engine_with_bar(root) as (engine, on_progress):
        result = engine.sharing.pull(storage, not no_embed, on_progress)
    lines = [f"Pulled {counted(result.pulled, 'vector')} and embedded {result.embedded:,}."]
    if result.refused:
        lines.append(f"Refused {counted(result.refused, 'damaged vector')}.")
    if result.missing:
        lines.append(f"`ibid index` adds the other {result.missing:,}.")
    print_result(result, as_json, *lines)


@share.command()
@_on_a_store
@click.option("--name", help="Its name in the store, with which its paths begin. Default: the folder's name.")
@_uncommitted_option
def publish(storage: Storage, root: Path, as_json: bool, name: str, uncommitted: bool) -> None:
    """Publish this workspace at URL, its whole text included, as a remote source.

    It replaces the publication of the same name. Whoever may read URL can read every published file.
    """
    with engine_with_bar(root) as (engine, on_progress):
        result = engine.sharing.publish(storage, name, uncommitted, on_progress)
    print_result(result, as_json, f"Published {_described(result)}.", *_left_out(result.left_out or []))


@share.command("list")
@_on_a_store
def list_publications(storage: Storage, root: Path, as_json: bool) -> None:
    """List what is published at URL."""
    from ibid_server.engine import publications_in

    found = publications_in(storage)
    lines = [f"{one.published_at}  {_described(one)}" for one in found] or ["Nothing is published there."]
    print_result({"publications": found}, as_json, *lines)


@share.command()
@_on_a_store
@click.argument("name")
def withdraw(storage: Storage, name: str, root: Path, as_json: bool) -> None:
    """Delete the publication NAME from URL."""
    from ibid_server.engine import withdraw_publication

    withdraw_publication(storage, name)
    print_result({"withdrawn": name}, as_json, f"Withdrew {name}.")


def _described(one: "Published") -> str:
    commit = f" at commit {one.commit[:12]}" if one.commit else ""
    return f"{one.name}{commit}: {counted(one.files, 'file')}, {counted(one.chunks, 'chunk')}"


def _left_out(paths: Sequence[str]) -> list[str]:
    return [f"Left out {counted(len(paths), 'uncommitted file')}, such as {paths[0]}."] if paths else []
