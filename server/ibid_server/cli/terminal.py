"""What the commands share: their common options, and safe output to a terminal or a pipe."""

import json
import logging
import math
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from ibid_server.errors import IbidError
from ibid_server.wire import to_wire

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _root(context: click.Context, _option: click.Parameter, given: Path | None) -> Path:
    if given or context.resilient_parsing:  # Completing a word in the shell needs no workspace.
        return (given or Path()).expanduser().resolve()
    from ibid_indexer.discovery import find_root

    return find_root(Path.cwd())


root_option = click.option(
    "--root",
    type=click.Path(path_type=Path),
    callback=_root,
    help="The workspace folder. Default: the enclosing repository, else the current folder.",
)
store_option = partial(click.option, "--option", "-o", "options", multiple=True, metavar="KEY=VALUE")


def common_options(command: Callable[..., None]) -> Callable[..., None]:
    return root_option(
        click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")(command)
    )


def print_json(value: object) -> None:
    click.echo(json.dumps(to_wire(value)))


def print_result(result: object, as_json: bool, *lines: str) -> None:
    """`lines` say the same to a person."""
    if as_json:
        print_json(result)
    else:
        click.echo(plain("\n".join(lines)))


def plain(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


def complain(message: str) -> None:
    click.echo(plain(message), err=True)


class StandardErrorHandler(logging.Handler):
    """Looks standard error up for each record, because a progress bar redirects it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(plain(self.format(record)), file=sys.stderr)


def write_file(file: Path, text: str, mode: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open(mode, encoding="utf-8", errors="replace", newline="\n") as stream:
            stream.write(text)
    except OSError as error:
        raise IbidError(f"{file} cannot be written: {error.strerror}. Choose another path.") from error


def size_of(count: int) -> str:
    if count >= 1e9:
        return f"{count / 1e9:.1f} GB"
    return f"{count / 1e6:.0f} MB" if count >= 1e6 else f"{math.ceil(count / 1e3)} kB"


def wants_plain() -> bool:
    return bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"


def is_styled() -> bool:
    """Whether results may have colours and links."""
    return sys.stdout.isatty() and not wants_plain()


def has_terminal() -> bool:
    """Whether there is someone to ask."""
    return sys.stdin is not None and sys.stdin.isatty()


def consents(work: str, question: str, default: bool = False) -> bool:
    if not has_terminal():
        raise IbidError(f"{work} needs your consent, and there is no terminal to ask on. Add --yes.")
    return click.confirm(question, default=default, err=True)
