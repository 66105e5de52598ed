"""The filters as flags, for the commands that search."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from ibid_server.cli.paths import filter_from_root
from ibid_server.query.filters import KEYS, KINDS, parse_filter, quoted

_NEGATED = re.compile(rf"-(?:{'|'.join(KEYS)}):.*", re.DOTALL)


class FilteredCommand(click.Command):
    """Takes `-kind:test` for a word of the query, where click would see the option `-k`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {arg}" if _NEGATED.fullmatch(arg) else arg for arg in args])


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--lang`, `--not-lang` and the rest, and gives the command their sum as `filters`."""

    @wraps(command)
    def collect(**given: Any) -> None:
        for name in ("path", "not_path"):
            paths = (
                [filter_from_root(one, given["root"]) for one in value.split(",")] for value in given[name]
            )
            given[name] = list(map(",".join, paths))
        filters = [
            f"{sign}{key}:{','.join(quoted(one.strip()) for one in value.split(','))}"
            for key in KEYS
            for sign, name in (("", key), ("-", f"not_{key}"))
            for value in given.pop(name)
        ]
        for word in filters:
            parse_filter(word)  # A slip is named before the wait for the index.
        command(filters=tuple(filters), **given)

    for key, meaning in reversed(KEYS.items()):
        collect = _option(f"--not-{key}", key, f"Leave out what --{key} would keep.")(collect)
        collect = _option(f"--{key}", key, f"Filter by {meaning}.")(collect)
    return collect


def _option(flag: str, key: str, help_text: str) -> Callable[[Any], Any]:
    def complete(_context: click.Context, _option: click.Parameter, typed: str) -> list[str]:
        return [kind for kind in KINDS if key == "kind" and kind.startswith(typed)]

    if key == "path":
        return click.option(flag, multiple=True, type=click.Path(readable=False), help=help_text)
    metavar = "WHEN" if key in ("since", "until") else key.upper()
    return click.option(flag, multiple=True, metavar=metavar, help=help_text, shell_complete=complete)
