"""`ibid index` and `ibid status`."""

from collections import defaultdict
from pathlib import Path

import click

from ibid_server.cli.open_engine import current_engine, engine_with_bar
from ibid_server.cli.terminal import common_options, complain, plain, print_json, print_result
from ibid_server.markdown import counted
from ibid_server.types import Status

PATHS_A_REASON = 5


@click.command()
@common_options
def index(root: Path, as_json: bool) -> None:
    """Bring the index up to date, vectors included."""
    with current_engine(root, all_vectors=True) as engine:
        found = engine.status()
    skipped = [f"Skipped {len(found.skipped):,}; `ibid status` says why."] if found.skipped else []
    print_result(found, as_json, f"Indexed {_counts(found)}.", *skipped)


@click.command()
@common_options
def status(root: Path, as_json: bool) -> None:
    """Show what is indexed, and what is left out and why."""
    with engine_with_bar(root) as (engine, on_progress):
        found = engine.status(on_progress)
    if as_json:
        print_json(found)
    elif not found.error:
        click.echo(plain("\n".join(_report(found))))
    if found.error:
        complain(found.error)
        raise SystemExit(1)


def _counts(found: Status) -> str:
    files, chunks = counted(found.files, "file"), counted(found.chunks, "chunk")
    return f"{files} in {chunks}, {found.embedded:,} of them with vectors"


def _report(found: Status) -> list[str]:
    by_reason = defaultdict(list)
    for skipped in found.skipped:
        by_reason[skipped.reason].append(skipped.path)
    lines = [f"{found.state.capitalize()}: {_counts(found)}.", f"Index: {found.index_path}", *found.notices]
    lines += [f"Questions and passages go to {found.remote_host}."] if found.remote_host else []
    for reason, paths in by_reason.items():
        lines += [f"Skipped, {reason}:", *(f"  {path}" for path in paths[:PATHS_A_REASON])]
        if len(paths) > PATHS_A_REASON:
            lines.append(f"  and {len(paths) - PATHS_A_REASON:,} more, which --json lists")
    return lines
