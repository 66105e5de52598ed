"""The `ibid` command. Each subcommand imports the engine only when it runs, so that help is instant."""

import atexit
import difflib
import gc
import inspect
import io
import logging
import sys
from importlib import import_module
from typing import Any

import click

from ibid_server.cli import commands
from ibid_server.cli.terminal import StandardErrorHandler, complain, wants_plain
from ibid_server.errors import IbidError, UsageError


def _summarise(command: click.Command) -> None:
    """In a list of commands, click would cut each summary off at the end of its line."""
    command.short_help = " ".join(inspect.cleandoc(command.help or "").partition("\n\n")[0].split())
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        _summarise(inner)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(commands.MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in commands.MODULES:
            return None
        members = vars(import_module(f"{commands.__name__}.{commands.MODULES[cmd_name]}")).values()
        command = next(one for one in members if isinstance(one, click.Command) and one.name == cmd_name)
        _summarise(command)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names, word = self.list_commands(ctx), args[0]
        if word not in names and not word.startswith("-") and not ctx.resilient_parsing:
            close = difflib.get_close_matches(word, names, n=1)
            cure = f"Did you mean `ibid {close[0]}`?" if close else "To ask a question, use `ibid ask`."
            ctx.fail(f"ibid has no command {word[:40]!r}. {cure}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except IbidError as error:
            complain(str(error))
            ctx.exit(2 if isinstance(error, UsageError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ibid-lsp", prog_name="ibid")
@click.pass_context
def main(context: click.Context) -> None:
    """Cited answers about a codebase and its notes, from a model on this machine."""
    # Python's last collections would take a tenth of a search's time.
    atexit.register(gc.freeze)
    if wants_plain():
        context.color = False
    logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=[StandardErrorHandler()])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
