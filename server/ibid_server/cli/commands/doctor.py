"""`ibid doctor`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ibid_server.cli.terminal import common_options, plain, print_json

if TYPE_CHECKING:
    from ibid_server.doctor import Check

_COLOURS = {"ok": "green", "failed": "red", "skipped": "yellow"}


@click.command()
@click.option(
    "--model",
    is_flag=False,
    flag_value="",
    metavar="[NAME]",
    help="Instead, ask a model six questions, and say whether it is good and quick enough.",
)
@common_options
def doctor(model: str | None, root: Path, as_json: bool) -> None:
    """Check each part, and say how to cure what is wrong."""
    import asyncio

    from ibid_server.doctor import examine, try_model

    async def trial(name: str) -> list["Check"]:
        return [shown(check) async for check in try_model(root, name)]

    def shown(check: "Check") -> "Check":
        if not as_json:
            state = click.style(f"{check.state:<8}", fg=_COLOURS[check.state])
            click.echo(f"{state}{check.name:<11}{plain(check.detail)}")
        return check

    checks = list(map(shown, examine(root))) if model is None else asyncio.run(trial(model))
    healthy = all(check.state == "ok" for check in checks)
    if as_json:
        print_json({"ok": healthy, "checks": checks})
    if not healthy:
        raise SystemExit(1)
