"""`ibid doctor`."""

from pathlib import Path

import click

from ibid_server.cli.terminal import common_options, plain, print_json

_COLOURS = {"ok": "green", "failed": "red", "skipped": "yellow"}


@click.command()
@common_options
def doctor(root: Path, as_json: bool) -> None:
    """Check each part, and say how to cure what is wrong."""
    from ibid_server.doctor import examine

    checks = []
    for check in examine(root):
        checks.append(check)
        if not as_json:
            state = click.style(f"{check.state:<8}", fg=_COLOURS[check.state])
            click.echo(f"{state}{check.name:<11}{plain(check.detail)}")
    healthy = all(check.state == "ok" for check in checks)
    if as_json:
        print_json({"ok": healthy, "checks": checks})
    if not healthy:
        raise SystemExit(1)
